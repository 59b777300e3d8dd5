"""The Dirichlet priors, the likelihood that they give to counts, and learning them from counts."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import digamma, gammaln

from tcexplore.model.settings import MAX_PRIOR, MIN_PRIOR

_FIXED_POINT_STEPS = 10


@dataclass(frozen=True, slots=True)
class Priors:
    alpha: np.ndarray  # (topics,): topics in a document
    beta: float  # words in a topic
    gamma: float  # headings in a topic


class Histogram(NamedTuple):
    """The distinct values among some counts, and how often each occurs."""

    values: np.ndarray  # (distinct,)
    times: np.ndarray  # (distinct,), or (topics, distinct) for one histogram a topic

    @classmethod
    def of(cls, counts: np.ndarray) -> Self:
        return cls(*np.unique(counts, return_counts=True))

    def log_rising(self, prior: float | np.ndarray) -> float:
        """Σ log Γ(count + prior) − log Γ(prior)"""
        return float(np.sum(self.times * (gammaln(self.values + prior) - gammaln(prior))))

    def log_rising_slope(self, prior: float | np.ndarray) -> np.ndarray:
        return np.sum(self.times * (digamma(self.values + prior) - digamma(prior)), axis=-1)


def log_likelihood(cells: Histogram, totals: Histogram, prior: float | np.ndarray, prior_sum: float) -> float:
    """The log probability of the draws behind a table of counts whose rows are Dirichlet-multinomial."""
    return cells.log_rising(prior) - totals.log_rising(prior_sum)


def learn_alpha(alpha: np.ndarray, by_topic: Histogram, lengths: Histogram) -> np.ndarray:
    """Raise the likelihood by Minka's fixed-point iteration, with one value for each topic."""
    for _ in range(_FIXED_POINT_STEPS):
        alpha = (
            alpha * by_topic.log_rising_slope(alpha[:, np.newaxis]) / lengths.log_rising_slope(alpha.sum())
        )
        alpha = alpha.clip(MIN_PRIOR, MAX_PRIOR)
    return alpha


def learn_symmetric(prior: float, cells: Histogram, totals: Histogram, n_terms: int) -> float:
    """The same iteration for β or γ, with one value for all terms."""
    if not totals.values.any():
        return prior
    for _ in range(_FIXED_POINT_STEPS):
        prior *= cells.log_rising_slope(prior) / (n_terms * totals.log_rising_slope(n_terms * prior))
        prior = float(np.clip(prior, MIN_PRIOR, MAX_PRIOR))
    return prior
