"""One-against-rest SVMs on a kernel matrix, by dual coordinate descent (Hsieh et al. 2008).

Tuning fits thousands of them, and scikit-learn's SVC spends most of each such fit on copies and checks.
"""

from typing import Self

import numpy as np

from tcexplore.model.sampler.jit import kernel

_TOLERANCE = 1e-3
_MAX_PASSES = 500


@kernel
def _one_pass(
    gram: np.ndarray,
    signs: np.ndarray,
    slack: np.ndarray,
    order: np.ndarray,
    alpha: np.ndarray,
    margins: np.ndarray,
) -> float:
    """Move each paper's multiplier to its best value. Returns the steepest gradient that was met."""
    steepest = 0.0
    for paper in order:
        gradient = signs[paper] * margins[paper] - 1 + slack[paper] * alpha[paper]
        if alpha[paper] > 0 or gradient < 0:
            steepest = max(steepest, abs(gradient))
            step = max(-gradient / (gram[paper, paper] + slack[paper]), -alpha[paper])
            alpha[paper] += step
            change, row = np.float32(step * signs[paper]), gram[paper]
            for other in range(len(margins)):
                margins[other] += change * row[other]
    return steepest


class KernelSVM:
    """Squared hinge loss, in which a class weighs as much as all the rest. Labels count from 0."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, similarities: np.ndarray, labels: np.ndarray) -> Self:
        # A feature that all papers share stands in for the intercept.
        gram = np.add(similarities, 1, dtype=np.float32, order="C")
        self.coef_ = np.column_stack(
            [self._solve(gram, labels == label) for label in range(labels.max() + 1)]
        )
        return self

    def decision_function(self, similarities: np.ndarray) -> np.ndarray:
        """Papers × classes, from papers × training papers."""
        return similarities @ self.coef_ + self.coef_.sum(axis=0)

    def predict(self, similarities: np.ndarray) -> np.ndarray:
        return self.decision_function(similarities).argmax(axis=1)

    def _solve(self, gram: np.ndarray, member: np.ndarray) -> np.ndarray:
        signs = np.where(member, 1.0, -1.0)
        slack = np.where(member, member.mean(), 1 - member.mean()) / self.C
        alpha, margins = np.zeros(len(gram)), np.zeros(len(gram), np.float32)
        rng = np.random.default_rng(0)
        for _ in range(_MAX_PASSES):
            if _one_pass(gram, signs, slack, rng.permutation(len(gram)), alpha, margins) < _TOLERANCE:
                break
        return alpha * signs
