import random
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support.corpora import HUMANS, themed_records
from support.examples import corpus_of, examples_of
from tcexplore.base.errors import SettingsError
from tcexplore.base.metrics import FOREIGN_LABEL
from tcexplore.base.parallel import Stage
from tcexplore.base.progress import Step, no_progress
from tcexplore.corpus.record import Heading
from tcexplore.evaluate.crossvalidation import cross_validate
from tcexplore.evaluate.folds import run_fold
from tcexplore.evaluate.parallel import on_threads
from tcexplore.evaluate.plan import plan_evaluation
from tcexplore.evaluate.settings import EvaluationSettings, SplitBy
from tcexplore.mesh.table import builtin_mesh
from tcexplore.recommend.counting import Frequency
from tcexplore.recommend.registry import Labels
from tcexplore.recommend.scorer import Classifier

QUICK = EvaluationSettings(labels=Labels.HEADINGS, topics=(4,), sweeps=40, folds=2)


def evaluate(corpus, settings=QUICK, threads=1):
    plan = plan_evaluation(corpus, builtin_mesh(), settings)
    return {
        result.name: result for result in cross_validate(plan, settings.contenders(), on_threads(threads))
    }


def test_every_method_beats_the_floor_whatever_the_threads(model):
    results = evaluate(model.corpus)
    best = {name: result.curve()["f2"].max() for name, result in results.items()}
    assert best.pop("frequency") + 0.2 < min(best.values())
    for name, result in evaluate(model.corpus, threads=3).items():
        pd.testing.assert_frame_equal(result.scores, results[name].scores)


def test_with_shuffled_labels_no_method_beats_the_floor(tmp_path):
    """Each paper has words of its own, so a method that had seen a test paper would recognise it."""
    draw, records = random.Random(0), themed_records(400)
    for number, (record, other) in enumerate(
        zip(records, draw.sample(themed_records(400), 400), strict=True)
    ):
        record.headings, record.abstract = other.headings, record.abstract + f" mark{number}" * 30
    corpus = corpus_of(records, tmp_path)
    results = evaluate(corpus)
    best = {name: result.means()["f2"].max() for name, result in results.items()}
    assert max(best.values()) < best["frequency"] + 0.02

    # The check can fail: the same papers on both sides are recognised.
    twice = examples_of(corpus).take(np.tile(np.arange(400), 2))
    (svm,) = replace(QUICK, methods=("svm-tfidf",)).contenders()
    assert (
        run_fold(twice, np.arange(800) < 400, svm, no_progress).scores["f2"].max() > best["frequency"] + 0.2
    )


def test_check_tags_leave_the_truth_and_the_ranking(model):
    floor = evaluate(model.corpus, replace(QUICK, methods=("frequency",)))["frequency"]
    assert floor.curve()["precision"].iloc[0] == 1
    assert 0.1 < floor.curve(check_tags=False)["precision"].iloc[0] <= 0.25
    assert floor.curve(check_tags=False)["recall"].iloc[7] == 1


def test_a_method_may_name_labels_that_it_never_saw(model, monkeypatch):
    def learn(self, examples, progress):
        named = pd.DataFrame({"ui": ["D001943", "D015027"], "name": ["Breast Neoplasms", "Zebrafish"]})
        self.space_ = replace(examples.space, table=pd.concat([examples.space.table, named]))
        self._shares = np.array([0] * len(examples.space) + [2, 1], np.float32)

    monkeypatch.setattr(Frequency, "_learn", learn)
    monkeypatch.setattr(Frequency, "classifiers", lambda self, *_: {"own": Classifier(self, 0)})
    (contender,) = replace(QUICK, methods=("frequency",)).contenders()
    result = run_fold(examples_of(model.corpus), np.arange(160) % 4 == 0, contender, no_progress)
    assert (result.ranking[:, 1] == FOREIGN_LABEL).all()
    precision = result.scores.query("check_tags").set_index("cutoff")["precision"]
    assert precision[[1, 2, 0]].tolist() == [1, 0.5, 0.5]


def test_numbers_of_topics_stand_side_by_side():
    contenders = replace(QUICK, methods=("topic-concept", "knn"), topics=(300, 600)).contenders()
    assert [one.name for one in contenders] == ["knn", "topic-concept", "topic-concept@600"]
    assert contenders[2].training.topics == 600


def test_a_split_by_year_tests_the_newest_fifth_and_counts_what_it_leaves_out(tmp_path):
    records = themed_records()
    records[0].year, records[1].abstract, records[2].headings = None, "", ()
    plan = plan_evaluation(corpus_of(records, tmp_path), builtin_mesh(), replace(QUICK, split=SplitBy.YEAR))
    assert plan.test_from == 2008
    assert plan.tested_rows.tolist() == list(range(128, 160))
    assert plan.left_out == {"no abstract": 1, "no MeSH headings": 1, "no year": 1}


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        ({"headings": ()}, {}, "No paper in this corpus has MeSH headings"),
        ({"headings": (Heading("D005260", "Female"),)}, {"labels": Labels.CLASSES}, "it has 0"),
        ({"headings": (HUMANS,)}, {"folds": 5}, "too small for 5 folds.*has 40.*fewer folds"),
        ({"year": 2000}, {"split": SplitBy.YEAR}, "split at random"),
        ({}, {"split": SplitBy.YEAR, "test_from": 2030}, "Choose a year from 2001 to 2001"),
    ],
)
def test_corpora_that_cannot_be_evaluated(tmp_path, change, settings, message):
    corpus = corpus_of([replace(record, **change) for record in themed_records(40)], tmp_path)
    with pytest.raises(SettingsError, match=message):
        plan_evaluation(corpus, builtin_mesh(), replace(QUICK, **settings))


def test_closing_a_run_stops_the_work_in_progress():
    started, stopped = threading.Event(), threading.Event()

    def endless(progress):
        started.set()
        try:
            while not stopped.wait(0.01):
                progress(Step("Working"))
        finally:
            stopped.set()

    stages = on_threads(2)(
        [Stage("quick", [lambda _: started.wait()]), Stage("slow", [endless])], no_progress
    )
    assert next(stages) == [True]
    stages.close()
    assert stopped.is_set()
