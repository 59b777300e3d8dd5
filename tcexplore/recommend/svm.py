"""The paper's two SVMs: one linear classifier a label, on counts or on cosine-normalised tf-idf."""

from functools import partial
from typing import ClassVar

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from tcexplore.base.progress import Progress, Step
from tcexplore.recommend.examples import Documents, Examples
from tcexplore.recommend.svm_solver import BLOCK_SIZE, train_block
from tcexplore.recommend.tuning import DecidingScorer

# Weights are dense, so time and memory grow with the labels: 250 MB for these and 30,000 words.
MAX_LABELS = 2_048
_UNSCORED = -1e6


class CountSvm(DecidingScorer):
    """The decision value, which is positive where the SVM says yes."""

    parameter = "C"
    grid: ClassVar[tuple[float, ...]] = (0.0003, 0.001, 0.003, 0.01, 0.05)

    def _train(self, examples: Examples, value: float, progress: Progress) -> None:
        features, self._n_labels = self._features(examples.documents), len(examples.space)
        learned = min(self._n_labels, MAX_LABELS)
        self._weights = np.empty((features.shape[1] + 1, learned), np.float32)
        for start in range(0, learned, BLOCK_SIZE):
            block = slice(start, min(start + BLOCK_SIZE, learned))
            report = partial(progress, Step("Learning", start, learned))
            labels = examples.labels[:, block]
            self._weights[:, block] = train_block(features, labels, value, self.settings.seed, report)
        if learned < self._n_labels:
            self.limits_ = [
                f"To bound time and memory, the SVM learns only the {learned:,} commonest headings of its "
                "training papers, and ranks the others last."
            ]

    def score(self, documents: Documents) -> np.ndarray:
        scores = np.full((len(documents), self._n_labels), _UNSCORED, np.float32)
        scores[:, : self._weights.shape[1]] = (
            self._features(documents) @ self._weights[:-1] + self._weights[-1]
        )
        return scores

    def _features(self, documents: Documents) -> sparse.csr_array:
        return documents.words.astype(np.float32)


class TfidfSvm(CountSvm):
    """Weighted as in the Reuters benchmark that the paper follows: (1 + log tf) · idf, of unit length."""

    grid = (0.1, 0.25, 0.5, 1.0, 3.0)

    def _train(self, examples: Examples, value: float, progress: Progress) -> None:
        self._weighting = TfidfTransformer(sublinear_tf=True).fit(super()._features(examples.documents))
        super()._train(examples, value, progress)

    def _features(self, documents: Documents) -> sparse.csr_array:
        return sparse.csr_array(self._weighting.transform(super()._features(documents)))
