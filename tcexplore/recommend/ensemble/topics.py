"""The Topic-Concept model as a source."""

import numpy as np
from scipy import sparse

from tcexplore.model.estimator import TopicConceptModel
from tcexplore.model.sparse_products import Signal, with_values

_SMALLEST_SHARE = 0.01
_PASSES = 6
_SMALLEST_COUNT = 0.05


def topics_of(estimator: TopicConceptModel, words: sparse.csr_array) -> sparse.csr_array:
    """Texts × topics: p(t|d), without the traces."""
    shares = estimator.transform(words)
    return sparse.csr_array(np.where(shares >= _SMALLEST_SHARE, shares, np.float32(0)))


def label_given_topic(mixtures: sparse.csr_array, labels: sparse.csr_array) -> sparse.csr_array:
    """Topics × labels, p(c|t), from these papers alone: the model's own has seen the papers held aside.

    This is the paper's heading step with the word topics held fixed, in expectation: each assignment is
    shared among its document's topics in proportion to p(c|t) p(t|d).
    """
    topic_papers = mixtures.T.tocsr()
    counts = topic_papers @ labels
    for _ in range(_PASSES):
        given = _shares(counts)
        surprise = with_values(labels, 1 / (Signal(mixtures, given).at(labels) + 1e-12))
        counts = with_values(given, given.data * Signal(topic_papers, surprise).at(given))
        counts.data[counts.data < _SMALLEST_COUNT] = 0
        counts.eliminate_zeros()
    return _shares(counts)


def _shares(counts: sparse.csr_array) -> sparse.csr_array:
    return with_values(counts, counts.data / np.repeat(counts.sum(axis=1), np.diff(counts.indptr)))
