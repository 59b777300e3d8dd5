"""The promise to programs: docs/python.md is true, and its examples run."""

import inspect
import re

import numpy as np
import pytest

import tcexplore
from support.corpora import DIABETES_TEXT, themed_records
from tcexplore.base.resources import APP_ROOT
from tcexplore.corpus.exports import ris_entry

MANUAL = (APP_ROOT / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "export.ris").write_text("".join(map(ris_entry, themed_records())), encoding="utf-8")
    first, second, third = ({} for _ in range(3))
    for example, names in zip(
        re.findall(r"```python\n(.*?)```", MANUAL, re.S), (first, second, third), strict=True
    ):
        exec(example, names)
    assert "Insulin" in first["answer"].headings["name"].tolist()[:3]
    assert len(second["papers"]) == 20
    assert second["result"].curve()["f2"].max() > 0.9
    assert third["estimator"].predict_proba(third["words"]).argmax(axis=1).tolist() == [0, 0, 1, 1]
    assert "Influenza" in capsys.readouterr().out


@pytest.mark.parametrize("name", tcexplore.__all__)
def test_a_public_name_is_described_with_arguments_that_it_takes(name):
    assert re.search(rf"`(with )?{name}\b", MANUAL)
    offered = getattr(tcexplore, name)
    for described in re.findall(rf"`{name}\((.*?)\)`", MANUAL):
        by_place, _, by_name = described.partition("*")
        positional, keywords = (re.findall(r"(?:^|, )(\w+)", part) for part in (by_place, by_name))
        signature = inspect.signature(offered)
        assert list(signature.bind_partial(*positional).arguments) == positional
        signature.bind_partial(*positional, **dict.fromkeys(keywords))


def test_settings_take_numpys_numbers(workspace):
    four, two = np.array([4, 2])
    tcexplore.train_model(workspace, "themes", "new", tcexplore.TrainingSettings(topics=four, sweeps=two))
    settings = tcexplore.EvaluationSettings(methods=["frequency"], topics=np.array([4]), folds=two)
    run = tcexplore.open_run(workspace, tcexplore.run_evaluation(workspace, "themes", settings))
    assert run.settings == settings


def test_an_answer_is_numbered_by_rank_and_says_when_the_text_was_cut(workspace):
    recommender = tcexplore.Recommender(workspace, tcexplore.find_model(workspace, "small"), "topic-concept")
    answer = recommender.for_text(f"{DIABETES_TEXT} " * 400, count=5)
    assert answer.headings.index.tolist() == [0, 1, 2, 3, 4]
    assert "6,000" in answer.note
    abstract = f"{DIABETES_TEXT} " * 100 + "Summary: Islets matter."
    whole = recommender.for_text(abstract.replace(" Summary", "\nSummary"))
    assert (whole.submission.record.text, whole.note) == (abstract, "")


def test_likely_slips_are_named(workspace, model):
    corpus, entry = tcexplore.find_corpus(workspace, "themes"), tcexplore.find_model(workspace, "small")
    slips = [
        (lambda: tcexplore.open_model(workspace, corpus), "find_model"),
        (lambda: tcexplore.Recommender(workspace, "small"), "find_model"),
        (lambda: tcexplore.open_corpus(entry), "find_corpus"),
        (lambda: tcexplore.open_run(workspace, entry), "run_evaluation"),
        (
            lambda: tcexplore.train_model(workspace, corpus, "new", tcexplore.TrainingSettings()),
            "its name",
        ),
        (lambda: tcexplore.import_files(workspace, "new", "export.ris"), "as a list"),
        (lambda: tcexplore.Selection(with_topic=3), "with_topic as text"),
        (lambda: tcexplore.heading_words(model, "Insulin"), "no descriptor id"),
    ]
    for slip, advice in slips:
        with pytest.raises(tcexplore.TcexploreError, match=advice):
            slip()


def test_python_names_a_topic_and_sees_the_name(workspace):
    entry = tcexplore.find_model(workspace, "small")
    model, other = (tcexplore.open_model(workspace, entry) for _ in range(2))
    automatic = tcexplore.summarise_topics(other)["label"].tolist()
    assert tcexplore.name_topic(model, np.int64(2), " Mine  now ") == "Mine now"
    assert tcexplore.summarise_topics(other)["label"].tolist() == [automatic[0], "Mine now", *automatic[2:]]
    for topic, name, advice in [(0, "x", "from 1 to 4"), (2, None, "as text"), (2, "x" * 81, "1 to 80")]:
        with pytest.raises(tcexplore.TcexploreError, match=advice):
            tcexplore.name_topic(model, topic, name)
    assert tcexplore.list_topic_names(entry)["carried"] == [{"name": "Mine now", "topic": 2}]
    assert tcexplore.name_topic(model, 2, "") == automatic[1]


def test_other_names_are_not_offered():
    with pytest.raises(AttributeError, match="no attribute 'build_model'"):
        tcexplore.build_model  # noqa: B018
