import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import f1_score, fbeta_score, precision_score, recall_score

from tcexplore.base import metrics
from tcexplore.base.metrics import FOREIGN_LABEL, NO_LABEL


def test_a_curve_worked_by_hand():
    truth = sparse.csr_array([[1, 1, 0, 0], [0, 0, 1, 0]])
    curve = metrics.curve(np.array([[0, 2, 1], [3, 2, 0]]), truth)
    assert curve["cutoff"].tolist() == [1, 2, 3]
    assert curve["recall"].tolist() == pytest.approx([1 / 4, 3 / 4, 1])
    assert curve["precision"].tolist() == pytest.approx([1 / 2, 1 / 2, 1 / 2])
    # The mean of each paper's F2, not the F2 of the means.
    assert curve["f2"].tolist() == pytest.approx([5 / 18, (1 / 2 + 5 / 6) / 2, (10 / 11 + 5 / 7) / 2])
    assert curve["micro_f1"].tolist() == pytest.approx([2 / 5, 4 / 7, 6 / 9])


@pytest.mark.parametrize("cutoff", [1, 7, 30])
def test_scores_match_scikit_learn(cutoff):
    random = np.random.default_rng(cutoff)
    truth = random.random((200, 40)) < 0.2
    truth[:, 0] |= ~truth.any(axis=1)
    scores = random.random(truth.shape) + 0.3 * truth
    chosen = scores >= np.sort(scores)[:, [-cutoff]]
    ours = metrics.curve(metrics.rank(scores, 30), sparse.csr_array(truth)).iloc[cutoff - 1]
    assert ours["f2"] == pytest.approx(fbeta_score(truth, chosen, beta=2, average="samples"))
    assert ours["recall"] == pytest.approx(recall_score(truth, chosen, average="samples"))
    assert ours["precision"] == pytest.approx(precision_score(truth, chosen, average="samples"))
    assert ours["micro_f1"] == pytest.approx(f1_score(truth, chosen, average="micro"))


def test_a_classifier_that_chooses_nothing_scores_zero():
    truth = sparse.csr_array([[1, 0], [1, 1]])
    counts = metrics.count_chosen(np.array([[False, False], [True, True]]), truth)
    scores = metrics.average_scores(*counts, metrics.label_counts(truth)).iloc[0]
    assert scores[["f2", "recall", "precision"]].tolist() == [0.5, 0.5, 0.5]


def test_papers_without_labels_are_not_judged():
    curve = metrics.curve(np.array([[0], [0]]), sparse.csr_array([[1, 0], [0, 0]]))
    assert curve.iloc[0][list(metrics.MEASURES)].tolist() == [1, 1, 1, 1]


def test_padding_is_no_recommendation_and_a_foreign_label_is_a_wrong_one():
    truth = sparse.csr_array([[1, 1], [1, 0]])
    curve = metrics.curve(np.array([[0, NO_LABEL], [0, FOREIGN_LABEL]]), truth)
    assert curve["precision"].tolist() == [1, 3 / 4]


def test_ties_go_to_the_earlier_label_and_short_rankings_are_padded():
    assert metrics.rank(np.array([[1.0, 2, 2], [0, 0, 0]]), 2).tolist() == [[1, 2], [0, 1]]
    assert metrics.rank(np.array([[1.0, 2]]), 3).tolist() == [[1, 0, NO_LABEL]]


def test_taking_labels_out_moves_the_others_up():
    ranking = np.array([[2, 0, 1, NO_LABEL]])
    assert metrics.without_labels(ranking, np.array([True, False, False])).tolist() == [[2, 1, -1, -1]]


def test_folds_are_even_and_follow_the_seed():
    folds = metrics.random_folds(103, 5, seed=1)
    assert np.bincount(folds).tolist() == [21, 21, 21, 20, 20]
    assert (folds == metrics.random_folds(103, 5, seed=1)).all()
    assert (folds != metrics.random_folds(103, 5, seed=2)).any()
