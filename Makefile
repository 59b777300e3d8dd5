PYTHON ?= python3
BIN = .venv/bin
# Runs Windows' Python under Wine, and with --setup installs the Windows wheels of requirements files.
WINE_PYTHON ?= ../shared/tools/windows-python

.PHONY: run test test-quick test-windows lint pins tools

run:
	$(PYTHON) run.py $(ARGS)

test:
	$(PYTHON) run.py test $(ARGS)

# The library's quick tests, and those of the two promises.
QUICK = base storage mesh search explore evaluate formats corpus/test_*.py corpus/readers/test_read_file.py \
	model/test_chain.py model/test_estimator.py recommend/test_inputs.py recommend/test_sources.py \
	workspace/test_importing.py workspace/test_models.py test_public_api.py test_structure.py
test-quick:
	$(PYTHON) run.py test $(wildcard $(addprefix tests/,$(QUICK))) $(ARGS)

test-windows: tools
	PATH="$(CURDIR)/$(BIN):$$PATH" $(WINE_PYTHON) --setup requirements.txt tests/requirements.txt
	$(WINE_PYTHON) -m pytest --numprocesses 2 --dist loadfile -m "not browser" $(ARGS)

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Compile the exact versions again after a change to pyproject.toml's dependencies.
pins: tools
	$(BIN)/uv pip compile $(PIN_OPTIONS) pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile $(PIN_OPTIONS) pyproject.toml --extra dev -c requirements.txt -o tests/requirements.txt
# One version of each package serves every Python, so that all users run what the tests ran.
PIN_OPTIONS = --quiet --universal --fork-strategy fewest --python-version 3.11 --no-header --no-annotate

tools:
	@$(PYTHON) -c "import run; run.install(with_test_tools=True)"
