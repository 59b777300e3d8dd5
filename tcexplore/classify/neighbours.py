"""k nearest neighbours on a kernel matrix."""

from typing import Self

import numpy as np

from tcexplore.base.metrics import rank, ratio


class KernelNeighbours:
    """Each of the `k` most similar papers votes for its class with its similarity. Labels count from 0."""

    def __init__(self, k: int) -> None:
        self.k = k

    def fit(self, similarities: np.ndarray, labels: np.ndarray) -> Self:
        self.members_ = np.eye(labels.max() + 1)[labels]
        return self

    def predict_proba(self, similarities: np.ndarray) -> np.ndarray:
        """Papers × classes, from papers × training papers. A paper that is like no other gets no votes."""
        nearest = rank(similarities, min(self.k, len(self.members_)))
        votes = np.einsum("pk,pkc->pc", np.take_along_axis(similarities, nearest, 1), self.members_[nearest])
        return ratio(votes, votes.sum(axis=1, keepdims=True))

    def predict(self, similarities: np.ndarray) -> np.ndarray:
        return self.predict_proba(similarities).argmax(axis=1)
