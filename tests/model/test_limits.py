"""Kernels check no index, so limits are checked before they run, and tried here with checks compiled in."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tcexplore.base.errors import InputError, SettingsError
from tcexplore.model.estimator import TopicConceptModel
from tcexplore.model.inputs import MAX_DOCUMENT_HEADINGS, MAX_DOCUMENT_WORDS, MAX_TOKENS, training_matrices
from tcexplore.model.settings import MAX_TOPICS

AT_THE_EDGE = """
import numpy as np, pytest
from scipy import sparse
from tcexplore.model.sampler.chain import Chain
from tcexplore.model.estimator import TopicConceptModel
from tcexplore.model.inputs import MAX_DOCUMENT_HEADINGS, MAX_DOCUMENT_WORDS, MAX_TOKENS
from tcexplore.model.sampler.priors import Priors
from tcexplore.model.settings import MAX_PRIOR, MAX_TOPICS, MIN_PRIOR

# The longest document, in one word and in many; one word with the most headings; an empty document.
words = np.zeros((4, 40), np.int32)
words[0, 0], words[1], words[2, -1] = MAX_DOCUMENT_WORDS, MAX_DOCUMENT_WORDS // 40, 1
headings = np.ones((4, MAX_DOCUMENT_HEADINGS), np.int32)
for n_topics, preset, prior in [
    (MAX_TOPICS, "default", MIN_PRIOR), (MAX_TOPICS, "paper", MAX_PRIOR),
    (1, "default", 1), (64, "default", 1),
]:
    model = TopicConceptModel(n_topics, preset=preset, n_sweeps=2, n_shards=2)
    model.set_params(alpha=prior, beta=prior, gamma=prior).fit(words, headings)
    np.testing.assert_allclose(model.word_topic_counts_.sum(axis=1), words.sum(axis=0), rtol=1e-4)
    np.testing.assert_allclose(model.predict_proba(words).sum(axis=1), [1, 1, 1, 0], rtol=1e-3)

# The largest count, as if the rest of a corpus of MAX_TOKENS were this word in this topic.
tiny = sparse.csr_array(np.array([[3]], np.int32))
chain = Chain(tiny, tiny, Priors(np.ones(1), 1.0, 1.0), coupled=True, seed=0, n_shards=1)
chain.shards.tables.words.counts[0] = chain.shards.tables.words.totals[0] = MAX_TOKENS
chain.sweep()
assert chain.shards.tables.words.counts[0] == chain.shards.tables.words.totals[0] == MAX_TOKENS

chain.shards.by_number[0].words.terms[0] = 1
with pytest.raises(IndexError):  # The checks are really on.
    chain.sweep()
"""

TWO_AT_ONCE = """
from concurrent.futures import ThreadPoolExecutor
from support.planted import assert_same_model, planted_corpus
from tcexplore.model.estimator import TopicConceptModel

def train(_):
    return TopicConceptModel(20, n_sweeps=60, n_shards=4, n_threads=2).fit(*planted_corpus()[:2])

assert_same_model(*ThreadPoolExecutor(2).map(train, range(2)))
"""

CACHED = """
from installed import double
assert double(2) == 4
print(sum(double.stats.cache_hits.values()))
"""


def run_python(code, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in variables}
    environment |= {name: str(value) for name, value in variables.items() if value}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_the_limits_themselves_train_within_bounds(tmp_path):
    # Checked code must stay out of the ordinary cache.
    run_python(AT_THE_EDGE, tmp_path, NUMBA_BOUNDSCHECK=1, NUMBA_OPT=0, NUMBA_CACHE_DIR=tmp_path)


@pytest.mark.parametrize(
    ("words", "headings", "message"),
    [
        ([[1], [MAX_DOCUMENT_WORDS + 1]], None, "Document 2 has 20,001 words"),
        ([[1]], np.ones((1, MAX_DOCUMENT_HEADINGS + 1)), "Document 1 has 501 headings"),
        ([[MAX_TOKENS + 1]], None, "whole counts"),
    ],
)
def test_one_past_a_documents_limit_is_refused(words, headings, message):
    with pytest.raises(InputError, match=message):
        TopicConceptModel(2).fit(np.array(words), headings)


def test_one_past_the_limits_on_tokens_and_topics_is_refused():
    full, rest = divmod(MAX_TOKENS, MAX_DOCUMENT_WORDS)
    words = np.array([MAX_DOCUMENT_WORDS] * full + [rest])[:, None]
    assert training_matrices(words, None)[0].sum(dtype=np.int64) == MAX_TOKENS
    words[-1] += 1
    with pytest.raises(InputError, match="2,147,483,648 words"):
        TopicConceptModel(2).fit(words)
    with pytest.raises(SettingsError, match="topics"):
        TopicConceptModel(MAX_TOPICS + 1).fit(words[:1])


def test_two_trainings_at_once_survive_the_workqueue_threading_layer(request):
    run_python(TWO_AT_ONCE, request.config.rootpath / "tests", NUMBA_THREADING_LAYER="workqueue")


@pytest.mark.skipif(sys.platform != "linux", reason="finds the user's cache folder by XDG_CACHE_HOME")
def test_kernels_are_cached_for_the_user_when_the_install_folder_takes_no_files(tmp_path):
    source = "from tcexplore.model.sampler.jit import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"
    (tmp_path / "installed.py").write_text(source)
    (tmp_path / "__pycache__").touch()  # Unlike permissions, this stops root too.

    def hits(cache):
        return run_python(CACHED, tmp_path, XDG_CACHE_HOME=cache, NUMBA_CACHE_DIR=None)

    assert [hits(tmp_path / "cache"), hits(tmp_path / "cache")] == ["0", "1"]
    assert hits(tmp_path / "installed.py" / "nowhere") == "0"
