"""How well recommended labels match assigned ones, and the folds to measure it on.

A ranking is documents × places: label columns, best first, padded with `NO_LABEL` if the labels run out.
The truth is a sparse documents × labels matrix with an entry for each assignment.
"""

import numpy as np
import pandas as pd
from scipy import sparse

MAX_CUTOFF = 30
NO_LABEL = -1
FOREIGN_LABEL = -2  # a recommendation that the truth has no column for, and so is wrong
MEASURES = ("f2", "recall", "precision", "micro_f1")


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Zero where there is no whole."""
    return part / np.where(whole > 0, whole, np.inf)


def f_score(correct: np.ndarray, recommended: np.ndarray, assigned: np.ndarray, beta: float) -> np.ndarray:
    """The harmonic mean of precision and recall in which recall counts β² times, from counts of labels."""
    return ratio((1 + beta**2) * correct, beta**2 * assigned + recommended)


def average_scores(correct: np.ndarray, recommended: np.ndarray, assigned: np.ndarray) -> pd.DataFrame:
    """`MEASURES` and the mean number `recommended`, a row for each column of the first two arrays.

    Each array has a row a document. Those with nothing assigned have no recall, and are left out.
    """
    judged = assigned > 0
    correct, recommended, assigned = correct[judged], recommended[judged], assigned[judged, None]
    per_document = {
        "f2": f_score(correct, recommended, assigned, 2),
        "recall": ratio(correct, assigned),
        "precision": ratio(correct, recommended),
        "recommended": recommended,
    }
    means = pd.DataFrame({name: pd.DataFrame(values).mean() for name, values in per_document.items()})
    return means.assign(micro_f1=f_score(correct.sum(axis=0), recommended.sum(axis=0), assigned.sum(), 1))


def label_counts(truth: sparse.csr_array) -> np.ndarray:
    """How many labels each document has."""
    return np.diff(truth.indptr)


def hits(ranking: np.ndarray, truth: sparse.csr_array) -> np.ndarray:
    """Whether each ranked label is assigned to its document."""
    row_starts = np.arange(truth.shape[0], dtype=np.int64) * truth.shape[1]
    assignments = np.repeat(row_starts, label_counts(truth)) + truth.indices
    return np.isin(row_starts[:, None] + ranking, assignments) & (ranking >= 0)


def count_chosen(chosen: np.ndarray, truth: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """From a dense block of yes and no, two columns for `average_scores`: the right yeses, and all."""
    return truth.multiply(chosen).sum(axis=1)[:, None], chosen.sum(axis=1, keepdims=True)


def curve(ranking: np.ndarray, truth: sparse.csr_array) -> pd.DataFrame:
    """`average_scores` at each `cutoff`, from the first place of the ranking to its last."""
    correct, recommended = hits(ranking, truth).cumsum(axis=1), (ranking != NO_LABEL).cumsum(axis=1)
    scores = average_scores(correct, recommended, label_counts(truth))
    return scores.assign(cutoff=scores.index + 1)


def rank(scores: np.ndarray, places: int) -> np.ndarray:
    """The ranking of a dense documents × labels block. Of equal scores, the earlier column comes first."""
    filled = min(places, scores.shape[1])
    lowest = np.partition(scores, -filled, axis=1)[:, [-filled]]
    rows, columns = np.nonzero(scores >= lowest)
    in_order = columns[np.lexsort((-scores[rows, columns], rows))]
    row_starts = np.searchsorted(rows, np.arange(len(scores)))
    ranking = np.full((len(scores), places), NO_LABEL, np.int32)
    ranking[:, :filled] = in_order[row_starts[:, None] + np.arange(filled)]
    return ranking


def without_labels(ranking: np.ndarray, unwanted: np.ndarray) -> np.ndarray:
    """The ranking with the labels that the mask marks taken out, and the later ones moved up."""
    kept = np.where(unwanted[ranking], NO_LABEL, ranking)
    return np.take_along_axis(kept, np.argsort(kept == NO_LABEL, axis=1, kind="stable"), axis=1)


def random_folds(n_documents: int, n_folds: int, seed: int) -> np.ndarray:
    """The fold, from 0, in which each document is tested. Sizes differ by one at most."""
    return np.random.default_rng(seed).permutation(n_documents) % n_folds
