"""The topics of new text, with the model's topics held fixed.

Each distinct word spreads its tokens over the topics in proportion to p(w|t) · (n_dt + α_t), where n_dt
leaves out one token of the word itself, and the spread is refined a fixed number of times (CVB0).
Nothing is random, so one text has one answer.
"""

import numpy as np
from scipy import sparse

from tcexplore.model.sampler import lanes
from tcexplore.model.sampler.jit import inlined, kernel
from tcexplore.model.sampler.lanes import LANES

PASSES = 10


def pad_topics(values: np.ndarray) -> np.ndarray:
    """Lay out an array whose last axis is topics as the kernel reads it: float32, in whole blocks."""
    n_topics = values.shape[-1]
    result = np.zeros((*values.shape[:-1], lanes.padded(n_topics)), np.float32)
    result[..., :n_topics] = values
    return result


def infer_topics(words: sparse.csr_array, word_rows: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """Return documents × topics, p(t|d). `word_rows` is words × topics, p(w|t), from `pad_topics`."""
    starts, terms = words.indptr.astype(np.int64), words.indices.astype(np.int64)
    width = word_rows.shape[1]
    spreads = np.empty((np.diff(starts).max(initial=0), width), np.float32)
    counts = np.zeros((words.shape[0], width), np.float32)
    repeats = words.data.astype(np.float32)
    _spread_words(
        starts, terms, repeats, word_rows, pad_topics(alpha), spreads, np.empty(width, np.float32), counts
    )
    counts = counts[:, : len(alpha)].clip(min=0)
    totals = counts.sum(axis=1, keepdims=True)
    return np.divide(counts, totals, out=counts, where=totals > 0)


@kernel
def _spread_words(
    starts: np.ndarray,
    terms: np.ndarray,
    repeats: np.ndarray,
    word_rows: np.ndarray,
    alpha: np.ndarray,
    spreads: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
) -> None:
    for document in range(len(counts)):
        first, stop = starts[document], starts[document + 1]
        in_document = counts[document]
        # All words start from p(w|t) · α_t alone, so that the first word does not steer the others.
        for entry in range(first, stop):
            spread = spreads[entry - first]
            for topic in range(len(alpha)):
                spread[topic] = 0
                weights[topic] = word_rows[terms[entry], topic] * alpha[topic]
            _respread(weights, repeats[entry], spread, in_document)
        for _ in range(PASSES):
            for entry in range(first, stop):
                spread, row = spreads[entry - first], word_rows[terms[entry]]
                for topic in range(len(alpha)):
                    others = max(in_document[topic] - spread[topic], np.float32(0))
                    weights[topic] = row[topic] * (others + alpha[topic])
                _respread(weights, repeats[entry], spread, in_document)


@inlined
def _respread(weights: np.ndarray, repeats: float, spread: np.ndarray, in_document: np.ndarray) -> None:
    sums = lanes.zeros()
    for block in range(0, len(weights), LANES):
        sums = lanes.add(sums, lanes.load(weights, block))
    scale = np.float32(1) / lanes.total(sums)
    for topic in range(len(weights)):
        share = weights[topic] * scale
        in_document[topic] += repeats * (share - spread[topic])
        spread[topic] = share
