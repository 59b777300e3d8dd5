"""The baselines that only count: labels, and the words seen with each. Their tables stay sparse."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from tcexplore.base.progress import Progress
from tcexplore.recommend.examples import Documents, Examples
from tcexplore.recommend.scorer import Scorer
from tcexplore.recommend.tuning import DecidingScorer


class Frequency(Scorer):
    """The share of training papers that have the label, whatever the text."""

    def _learn(self, examples: Examples, progress: Progress) -> None:
        self._shares = examples.labels.mean(axis=0).astype(np.float32)

    def score(self, documents: Documents) -> np.ndarray:
        return np.tile(self._shares, (len(documents), 1))


class Centroid(Scorer):
    """A word's profile is its distribution over labels. A text's scores are the mean of its words'."""

    def _learn(self, examples: Examples, progress: Progress) -> None:
        self._profiles = normalize(_words_with_labels(examples), norm="l1", copy=False)

    def score(self, documents: Documents) -> np.ndarray:
        shares = normalize(documents.words.astype(np.float32), norm="l1")
        return safe_sparse_dot(shares, self._profiles, dense_output=True)


class NaiveBayes(DecidingScorer):
    """The log-odds of a multinomial naive Bayes classifier for each label against its absence.

    A word's weight is split into a part for the word, a part for the label, and a part for the pair that is
    zero unless they were seen together, so no dense words × labels table is needed.
    """

    parameter = "smoothing"
    grid = (0.0001, 0.001, 0.01, 0.1, 0.3, 1.0, 3.0)

    def _train(self, examples: Examples, value: float, progress: Progress) -> None:
        pairs = _words_with_labels(examples)
        uses = examples.documents.words.sum(axis=0)
        tokens = pairs.sum(axis=0, dtype=np.float64)
        unseen = value * len(uses)
        self._of_word = np.log(value / (uses + value))
        self._of_label = np.log((uses.sum() - tokens + unseen) / (tokens + unseen))
        uses_of_pair = np.repeat(uses.astype(np.float32), np.diff(pairs.indptr))
        elsewhere = (uses_of_pair - pairs.data + value) / (uses_of_pair + value)
        pairs.data = np.log1p(pairs.data / value) - np.log(elsewhere)
        self._of_pair = pairs
        # Half a paper on each side keeps the odds finite for a label that all papers have, or none.
        papers = examples.labels.sum(axis=0)
        self._prior = np.log((papers + 0.5) / (len(examples) - papers + 0.5))

    def score(self, documents: Documents) -> np.ndarray:
        words = documents.words.astype(np.float32)
        odds = np.outer(words.sum(axis=1), self._of_label) + self._prior
        odds += (words @ self._of_word)[:, None]
        return odds + safe_sparse_dot(words, self._of_pair, dense_output=True)


def _words_with_labels(examples: Examples) -> sparse.csr_array:
    """Words × labels: the uses of each word in the papers that have each label."""
    return examples.documents.words.T.tocsr().astype(np.float32) @ examples.labels.astype(np.float32)
