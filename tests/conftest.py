import ctypes
import os
import shutil
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from support.corpora import themed_records
from tcexplore.model.settings import TrainingSettings
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.training.models import train_model

pytest_plugins = ["support.browser", "support.ncbi"]

# The same examples on every run, and no deadline: a first call may have to compile a kernel.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """For the test processes, and the dozens of servers, jobs and commands that they start."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each compiles all of the source again
    # Idle library threads spin, on cores that other tests need.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # Programs that tests start run this very source, even where it is not installed.
    os.environ["PYTHONPATH"] = str(config.rootpath)
    if os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        import support.wine.sitecustomize as adjustments

        os.environ["PYTHONPATH"] += os.pathsep + str(Path(adjustments.__file__).parent)


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time of packing, and the test processes have to agree on every test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real workspace."""
    monkeypatch.setenv("TCEXPLORE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TCEXPLORE_READ_ONLY", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def idle_jobs(monkeypatch):
    """A job that a test starts in this process is recorded, but gets no worker to outlive the test."""
    monkeypatch.setattr("tcexplore.workspace.jobs.control.subprocess", mock.Mock())


@pytest.fixture(scope="session")
def trained_home(tmp_path_factory):
    """A workspace with the corpus "themes" and its model "small". Shared: copy it before changing it."""
    workspace = Workspace(tmp_path_factory.mktemp("trained"))
    store_corpus(workspace, "themes", themed_records(), {"sources": []})
    train_model(workspace, "themes", "small", TrainingSettings(topics=4, sweeps=80, seed=1))
    return workspace.root


@pytest.fixture
def workspace(trained_home, home):
    """The test's own copy of `trained_home`, at TCEXPLORE_HOME."""
    shutil.copytree(trained_home, home)
    return Workspace()


@pytest.fixture(scope="session")
def model(trained_home):
    workspace = Workspace(trained_home)
    return open_model(workspace, workspace.models.find("small"))
