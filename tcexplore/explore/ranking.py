"""Choosing the few words or headings that say most about something."""

import numpy as np

# Sievert and Shirley's weight λ: 1 ranks by probability alone, 0 by lift over the whole corpus alone.
BY_PROBABILITY = 1.0
BY_RELEVANCE = 0.5
WEIGHTS = {"relevance": BY_RELEVANCE, "probability": BY_PROBABILITY}


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """Positions of the highest scores, best first. Ties keep their order, so a list never reshuffles."""
    count = min(count, len(scores))
    if count < 1:
        return np.empty(0, dtype=np.intp)
    candidates = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]


def top_relevant(probabilities: np.ndarray, overall: np.ndarray, count: int, weight: float) -> np.ndarray:
    """Like `top`, for λ log p + (1 − λ) log(p / overall). Entries with no probability are left out."""
    present = np.flatnonzero(probabilities > 0)
    relevance = np.log(probabilities[present]) - (1 - weight) * np.log(overall[present])
    return present[top(relevance, count)]
