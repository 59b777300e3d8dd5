"""One timed training, ours or a peer's. `sampler.py` runs each in a process of its own."""

import gzip
import json
import sys
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import gammaln

ALPHA_SUM, BETA = 50, 0.001
EVERY = 10
PEERS = ("tomotopy", "topica-sparse", "topica-warp")

Trace = list[tuple[float, float]]  # seconds of sampling so far, and log-likelihood per token


def log_likelihood(words: sparse.csr_array, topics: np.ndarray, n_topics: int) -> float:
    """The one formula for all samplers: log p(words, topics) per token, from the topic of each token."""
    entries = words.tocoo()
    documents, terms = (np.repeat(axis, entries.data) for axis in entries.coords)

    def part(rows: np.ndarray, columns: np.ndarray, width: int, prior: float) -> float:
        cells = np.unique(rows.astype(np.int64) * width + columns, return_counts=True)[1]
        of_rows = gammaln(np.bincount(rows) + width * prior) - gammaln(width * prior)
        return (gammaln(cells + prior) - gammaln(prior)).sum() - of_rows.sum()

    of_topics = part(documents, topics, n_topics, ALPHA_SUM / n_topics)
    return float(of_topics + part(topics, terms, words.shape[1], BETA)) / len(topics)


def peak_megabytes() -> float:
    """Unlike getrusage, this does not start from the parent's peak."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1e3


def token_lists(words: sparse.csr_array) -> list[list[str]]:
    names = np.arange(words.shape[1]).astype(str).astype(object)
    rows = (slice(*bounds) for bounds in pairwise(words.indptr))
    return [np.repeat(names[words.indices[row]], words.data[row]).tolist() for row in rows]


def run_ours(
    words: Any, headings: Any, topics: int, sweeps: int, threads: int, shards: int | None
) -> tuple[Trace, Any]:
    """The estimator as users run it, with its headings, sample averaging and trace inside the time."""
    from tcexplore.model.estimator import TopicConceptModel
    from tcexplore.model.sampler.training import compile_kernels

    compile_kernels()
    model = TopicConceptModel(topics, preset="paper", n_sweeps=sweeps, n_threads=threads, n_shards=shards)
    trace, started = [], perf_counter()
    model.fit(
        words, headings, progress=lambda step: trace.append((perf_counter() - started, step.log_likelihood))
    )
    return [point for point in trace if point[1]], lambda: model.assignments_.words


def run_tomotopy(words: Any, topics: int, sweeps: int, threads: int) -> tuple[Trace, Any]:
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=ALPHA_SUM / topics, eta=BETA, seed=0)
    model.optim_interval = 0
    for document in token_lists(words):
        model.add_doc(document)
    trace, seconds = [], 0.0
    for done in range(0, sweeps, EVERY):
        started = perf_counter()
        model.train(min(EVERY, sweeps - done), workers=threads)
        seconds += perf_counter() - started
        trace.append((seconds, model.ll_per_word))
    return trace, lambda: np.concatenate([document.topics for document in model.docs])


def run_topica(words: Any, topics: int, sweeps: int, threads: int, sampler: str) -> tuple[Trace, Any]:
    import topica

    corpus = topica.Corpus.from_documents(token_lists(words))
    model = topica.LDA(
        topics, alpha_sum=ALPHA_SUM, beta=BETA, optimize_interval=0, num_threads=threads, sampler=sampler
    )
    trace, started = [], perf_counter()
    # Its one kept sample comes a sweep after `iters`. The clock stops at the last report, before that sweep.
    model.fit(
        corpus,
        iters=sweeps,
        num_samples=1,
        sample_interval=1,
        keep_theta_draws=False,
        progress=lambda _, __, figures: trace.append((perf_counter() - started, figures.get("ll"))),
        progress_interval=EVERY,
    )

    def assignments() -> np.ndarray:
        with TemporaryDirectory() as folder:
            model.save_state(f"{folder}/state.gz")
            with gzip.open(f"{folder}/state.gz", "rt") as file:
                return np.array([int(line.rpartition(" ")[2]) for line in file if line[0] != "#"])

    return trace, assignments


def run(
    folder: str, sampler: str, topics: int, sweeps: int, threads: int, shards: int | None
) -> dict[str, Any]:
    words, headings = (sparse.load_npz(f"{folder}/{kind}.npz") for kind in ("words", "headings"))
    if sampler == "ours":
        trace, assignments = run_ours(words, headings, topics, sweeps, threads, shards)
    elif sampler == "tomotopy":
        trace, assignments = run_tomotopy(words, topics, sweeps, threads)
    else:
        trace, assignments = run_topica(words, topics, sweeps, threads, sampler.removeprefix("topica-"))
    megabytes = peak_megabytes()
    return {"trace": trace, "megabytes": megabytes, "final": log_likelihood(words, assignments(), topics)}


if __name__ == "__main__":
    print(json.dumps(run(*json.loads(sys.argv[1]))))
