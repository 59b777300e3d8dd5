import numpy as np
import pandas as pd
import pytest

from support.corpora import DIABETES_TEXT, themed_records
from support.graphs import TINY
from tcexplore.base.errors import InputError, SettingsError
from tcexplore.classify import labels
from tcexplore.classify.crossvalidation import classify, cross_validate
from tcexplore.classify.features import Features, count
from tcexplore.classify.methods import METHODS
from tcexplore.classify.neighbours import KernelNeighbours
from tcexplore.classify.predicting import Predictor, least_margins
from tcexplore.classify.results import Results
from tcexplore.classify.settings import ClassifySettings
from tcexplore.corpus.record import Record
from tcexplore.graphs.ontology import mesh_ontology
from tcexplore.graphs.settings import GraphSettings
from tcexplore.mesh.table import builtin_mesh
from tcexplore.mesh.vocabulary import Descriptor, Mesh
from tcexplore.workspace.corpora.opening import open_corpus, store_corpus
from tcexplore.workspace.home import Workspace


def corpus_of(records):
    return open_corpus(store_corpus(Workspace(), "papers", records, {"sources": []}))


def papers(number, title="A title", abstract="An abstract", **fields):
    return [Record(title=title, abstract=abstract, **fields) for _ in range(number)]


def sizes(chosen):
    return dict(zip(chosen.classes, np.bincount(chosen.labels).tolist(), strict=True))


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_only_the_class_that_the_svm_predicts_has_a_positive_margin(classes):
    labels = np.arange(40) % classes
    points = np.eye(classes)[labels] + np.random.default_rng(0).normal(0, 0.1, (40, classes))
    svm = METHODS["text-svm"].estimator({"C": 1}).fit(points @ points.T, labels)
    for label, point in enumerate(np.eye(classes)):
        assert np.flatnonzero(least_margins(svm, point[None] @ points.T) > 0).tolist() == [label]


def test_the_nearest_papers_vote_with_their_similarity():
    neighbours = KernelNeighbours(3).fit(np.eye(4), np.array([0, 0, 0, 1]))
    shares = neighbours.predict_proba(np.array([[0.1, 0.2, 0.2, 0.6], [0, 0, 0, 0]]))
    np.testing.assert_allclose(shares, [[0.4, 0.6], [0, 0]])


def test_every_method_finds_planted_classes_and_predicts_a_new_text():
    corpus, ontology, settings = (
        corpus_of(themed_records(40)),
        mesh_ontology(builtin_mesh()),
        ClassifySettings(),
    )
    results = classify(corpus, ontology, settings)
    assert (results.scores["macro_f1"] > 0.9).all()
    assert (pd.crosstab(results.papers["fold"], results.papers["label"]) == 2).all(axis=None)
    predictor = Predictor(corpus, ontology, settings, results)
    for method in METHODS:
        answer = predictor.predict(DIABETES_TEXT, method)
        assert answer.classes["name"].iloc[0] == corpus.record(answer.nearest.index[0]).journal
        assert answer.classes["name"].iloc[0] == "Journal of diabetes"
        with pytest.raises(InputError, match="shares no"):
            predictor.predict("zzz qqq", method)


def test_the_combined_kernel_uses_the_graph_where_only_the_graph_can_tell():
    # No word recurs, but the concepts of one class have the same parent and grandparent.
    names = [f"{first}{second}x" for first in "bcdfg" for second in "aeiouklm"]
    places = {name: f"A0{number % 2}.1.{number}" for number, name in enumerate(names)}
    places |= {place: place for place in ("A00", "A00.1", "A01", "A01.1")}
    ontology = mesh_ontology(Mesh([Descriptor(ui, ui, (), (place,)) for ui, place in places.items()], 2024))
    truth, settings, methods = np.arange(40) % 2, ClassifySettings(), ["text-svm", "combined-svm"]
    answers = cross_validate(count(names, ontology, settings.graphs)[1], truth, ontology, settings, methods)
    assert answers.predicted[methods].eq(truth, axis=0).mean().tolist() == [0.5, 1]


def test_labels_that_mean_nothing_score_at_chance():
    rng, settings = np.random.default_rng(0), ClassifySettings()
    texts = [" ".join(f"word{number}" for number in rng.integers(500, size=20)) for _ in range(200)]
    truth = np.arange(200) % 2
    answers = cross_validate(
        count(texts, TINY, settings.graphs)[1], truth, TINY, settings, ["text-svm", "text-nb"]
    )
    assert answers.predicted.eq(truth, axis=0)[["text-svm", "text-nb"]].mean().between(0.35, 0.65).all()


@pytest.mark.parametrize("kernel", ["text", "concepts", "jaccard", "cosine"])
def test_a_held_out_paper_changes_nothing_for_another(kernel):
    training, tested = (
        ["heart, liver", "lung, liver, aspirin", "heart, heart, organ"],
        "liver, lung, pulse, novel",
    )

    def similarities(others):
        _, counts = count([*training, tested, *others], TINY, GraphSettings())
        learned = Features.learn(counts[np.arange(3)], TINY, GraphSettings())
        return learned.apply(counts[np.arange(3, 4 + len(others))]).kernel(kernel, prune=0.25)[0]

    assert similarities([]).any()
    np.testing.assert_allclose(similarities([]), similarities(["lung, lung, novel, pulse"] * 9), atol=1e-6)


def test_the_smallest_classes_without_any_edge_give_a_note_and_no_nan():
    corpus = corpus_of(papers(5, abstract="foo", journal="A") + papers(5, abstract="bar", journal="B"))
    results = classify(corpus, TINY, ClassifySettings())
    assert results.notes == ["Papers with no edge, at which graph kernels can only guess: 10."]
    assert results.scores["accuracy"][["text-svm", "cosine-svm"]].tolist() == [1, 0.5]
    for table in (results.scores, results.comparisons, results.per_class("cosine-knn")):
        assert not table.isna().any(axis=None)


def test_scores_and_the_paired_test_worked_by_hand():
    truth = np.arange(20) % 2
    answers = dict.fromkeys(METHODS, truth) | {"concepts-svm": np.where(np.arange(20) < 16, 0, truth)}
    table = pd.DataFrame({**answers, "label": truth, "fold": np.arange(20) // 4})
    results = Results(table, ["a", "b"], {name: [] for name in METHODS}, [])
    assert results.scores.loc["concepts-svm", ["macro_f1", "accuracy"]].tolist() == pytest.approx(
        [7 / 15, 0.6]
    )
    assert results.confusion("concepts-svm").tolist() == [[10, 0], [8, 2]]
    assert results.per_class("concepts-svm")["recall"].tolist() == [1, 0.2]
    assert results.comparisons["p"].tolist() == pytest.approx([2 / 2**8, 1, 1])
    assert results.comparisons["answer"].tolist() == ["Yes", "No clear difference", "No clear difference"]


def test_the_largest_journals_are_sampled_and_everything_left_out_is_counted():
    by_journal = [
        papers(number, journal=name) for name, number in {"A": 9, "B": 6, "C": 3, "D": 2, "": 1}.items()
    ]
    corpus = corpus_of(
        [*(paper for group in by_journal for paper in group), Record(title="Alone", journal="A")]
    )
    chosen = labels.choose_papers(corpus, ClassifySettings(classes=3, per_class=7))
    assert sizes(chosen) == {"A": 7, "B": 6}
    assert [note.split()[-1] for note in chosen.notes] == ["1.", "1.", "2.", "2.", "(3)."]
    assert (labels.choose_papers(corpus, ClassifySettings(classes=3, per_class=7)).rows == chosen.rows).all()


def test_more_papers_than_a_kernel_holds_are_sampled(monkeypatch):
    monkeypatch.setattr(labels, "MAX_KERNEL_PAPERS", 20)
    chosen = labels.choose_papers(
        corpus_of(papers(30, journal="A") + papers(6, journal="B")), ClassifySettings()
    )
    assert sizes(chosen) == {"A": 14, "B": 6}
    assert "at most 20" in chosen.notes[-1]


def test_a_keyword_must_be_in_both_title_and_abstract_and_can_be_hidden():
    corpus = corpus_of(
        papers(5, "Spinal-cord injuries", "The spinal cord.")
        + papers(6, "INSULIN", "Two insulins, and a spinal cord.")
        + papers(2, "Insulin", "Proinsulin.")
        + papers(1, "Insulin and spinal cord", "Insulin and spinal cord.")
    )
    settings = ClassifySettings(("Spinal  cord", "insulin", "c++"), hide_keywords=True)
    chosen = labels.choose_papers(corpus, settings)
    assert sizes(chosen) == {"spinal cord": 5, "insulin": 6}
    assert "more than one keyword: 1." in " ".join(chosen.notes)
    assert labels.labelled_texts(corpus, [5], settings)[0].split() == ["Two", ",", "and", "a", "."]


def test_a_column_is_read_as_people_fill_it_in():
    values = ["Include"] * 4 + ["include ", ""] + ["Exclude"] * 5
    corpus = corpus_of([Record(abstract="Text", extra={"Decision": value}) for value in values])
    assert sizes(labels.choose_papers(corpus, ClassifySettings(column="decision"))) == {
        "Exclude": 5,
        "Include": 5,
    }
    with pytest.raises(SettingsError, match="Choose one of: Decision"):
        labels.choose_papers(corpus, ClassifySettings(column="verdict"))


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (papers(9, journal="A"), r"has “A” \(9\)\."),
        (papers(9, journal="A") + papers(4, journal="B"), r"“B” \(4\)"),
        (papers(9), "has none"),
    ],
)
def test_a_single_class_is_refused_with_what_there_is(records, message):
    with pytest.raises(SettingsError, match=message):
        labels.choose_papers(corpus_of(records), ClassifySettings())


@pytest.mark.parametrize(
    "options",
    [
        {"classes": 1},
        {"per_class": 4},
        {"keywords": ("one", "One")},
        {"keywords": ("a", "b"), "column": "c"},
        {"prune": float("nan")},
        {"preset": "other"},
        {"extractor": "other"},
        {"seed": -1},
    ],
)
def test_impossible_settings_are_refused(options):
    with pytest.raises(SettingsError):
        ClassifySettings(**options)
