"""Each fast part of the ensemble against a slow, obvious one."""

import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.preprocessing import normalize

from tcexplore.base.progress import no_progress
from tcexplore.mesh.table import builtin_mesh
from tcexplore.model.sparse_products import SparseProduct, row_of_each
from tcexplore.recommend.ensemble import linear_solver as linear
from tcexplore.recommend.ensemble.ages import age_terms
from tcexplore.recommend.ensemble.analysis import MENTION_MEASURES, TextAnalyser
from tcexplore.recommend.ensemble.files import load_part, save_part
from tcexplore.recommend.ensemble.ranker import Ranker, best_count
from tcexplore.recommend.ensemble.sources.topics import label_given_topic


def random_matrix(rows, columns, seed, density=0.3):
    return sparse.random_array((rows, columns), density=density, rng=seed, dtype=np.float32, format="csr")


@pytest.mark.parametrize("largest", [False, True])
def test_a_sparse_product_is_the_product_of_its_matrices(largest):
    left, right, cells = random_matrix(9, 12, 0), random_matrix(12, 30, 1), random_matrix(9, 30, 2)
    terms = left.toarray()[:, :, None] * right.toarray()
    dense, product = terms.max(axis=1) if largest else terms.sum(axis=1), SparseProduct(left, right, largest)
    assert product.at(cells) == pytest.approx(dense[row_of_each(cells), cells.indices], abs=1e-6)
    best = product.best(20)
    for row, scores in enumerate(dense):
        expected = [column for column in np.argsort(-scores, kind="stable")[:20] if scores[column] > 0]
        assert best.indices[best.indptr[row] : best.indptr[row + 1]].tolist() == expected


def test_matrices_that_do_not_fit_never_reach_a_kernel():
    with pytest.raises(ValueError, match="multiplied"):
        SparseProduct(random_matrix(3, 5, 0), random_matrix(4, 5, 0)).best(2)
    with pytest.raises(ValueError, match="cells"):
        SparseProduct(random_matrix(3, 5, 0), random_matrix(5, 5, 0)).at(random_matrix(3, 6, 0))


def test_the_linear_models_reach_the_optimum_of_their_objective():
    vectors = normalize(random_matrix(120, 25, 3))
    dense = vectors.toarray()
    labels = sparse.csr_array((dense[:, :3] > 0.2).astype(np.float32))
    everything = sparse.csr_array(np.ones((120, 3), np.float32))
    learned = [
        linear.learn_weights(vectors, labels, everything, 0, threads, no_progress) for threads in (1, 3)
    ]
    assert (learned[0] != learned[1]).nnz == 0
    margins = (linear.with_bias(vectors) @ learned[0]).toarray() - linear.MARGIN_OFFSET
    for own, found in zip(labels.toarray().T, margins.T, strict=True):
        papers, together, count = (dense > 0).sum(axis=0), own @ (dense > 0), own.sum()
        spread = (count * (1 - count / 120) + 1) * (papers * (1 - papers / 120) + 2)
        variance = np.append(
            0.2 + 10 * (together > 0) * abs(together - count * papers / 120) / spread**0.5, 0.1
        )

        def objective(weights, own=own, variance=variance):
            shortfall = np.maximum(1 - (2 * own - 1) * (dense @ weights[:-1] + weights[-1] - 1), 0)
            return (weights**2 / variance).sum() / 2 + (shortfall**2).sum()

        best = optimize.minimize(objective, np.zeros(26)).x
        assert np.abs(found - (dense @ best[:-1] + best[-1] - 1)).mean() < 0.05


def test_labels_go_to_the_topics_that_explain_them():
    # Topic 2 is in every paper, so by co-occurrence alone it would claim half of each label.
    mixtures = sparse.csr_array(np.array([[0.5, 0, 0.5], [0, 0.5, 0.5]] * 10, np.float32))
    labels = sparse.csr_array(np.array([[1, 0, 1], [0, 1, 1]] * 10, np.float32))
    given = label_given_topic(mixtures, labels).toarray()
    assert given.sum(axis=1) == pytest.approx(1)
    assert given.argmax(axis=1).tolist() == [0, 1, 2]
    assert given[2, 2] > 0.7


def test_the_ranker_learns_true_probabilities():
    random = np.random.default_rng(0)
    features = random.normal(size=(30_000, 3)).astype(np.float32)
    chances = 1 / (1 + np.exp(1 - 2 * features[:, 0] * (features[:, 1] > 0)))
    named = dict(zip("abc", features.T, strict=True))
    ranker = Ranker.fit([(named, random.random(len(chances)) < chances)], 0, no_progress)
    assert np.abs(ranker.probabilities(named) - chances).mean() < 0.03


def test_the_ranker_takes_features_by_name_and_refuses_others(tmp_path):
    margin, vote = np.random.default_rng(0).normal(size=(2, 100))
    save_part(tmp_path, "ranker", Ranker.fit([({"margin": margin, "vote": vote}, vote > 0)], 0, no_progress))
    probabilities = load_part(tmp_path, "ranker", Ranker).probabilities
    in_order = probabilities({"margin": margin, "vote": vote})
    assert probabilities({"vote": vote, "margin": margin}).tolist() == in_order.tolist()
    for names, differing in ("margin", "vote"), ("margin rank", "rank, vote"), ("margin vote rank", "rank"):
        with pytest.raises(ValueError, match=f"ranker: {differing}"):
            probabilities(dict.fromkeys(names.split(), margin))


def test_the_number_of_labels_follows_their_probabilities():
    assert best_count(np.array([0.02, 0.9, 0.8, 0, 0.01, 0.95])) == 3
    doubtful = np.array([0.9, 0.9, 0.3, 0.25, 0.01])
    assert (best_count(doubtful), best_count(doubtful, beta=2)) == (2, 4)
    assert best_count(np.zeros(4)) == 0


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("A 70-year-old man.", ["age 10"]),
        ("Mean age was 47.5 years (60% women).", ["mean 8"]),
        ("Children aged 7 to 14 years.", ["range 3", "range 4"]),
        ("Infants at 6 months of age.", ["age 1"]),
        ("The dosage was 40 mg over 12 years.", []),
    ],
)
def test_ages_become_terms(text, terms):
    assert age_terms(text) == terms


def test_mentions_are_described_by_place_and_extent():
    pressure, blood = "D001794", "D001769"
    text = "Blood pressure in rats\nWe took blood and measured blood pressure."
    texts = TextAnalyser(builtin_mesh(), [pressure, blood]).analyse([text], sparse.csr_array((1, 1)))
    found = {way: texts.mentions[way].toarray()[0].tolist() for way in MENTION_MEASURES}
    assert found == {"times": [2, 3], "whole": [2, 1], "title": [1, 0.5], "early": [1, 1], "length": [14, 5]}
