import shlex
from dataclasses import replace

import pytest

from support.command import tcexplore
from support.corpora import themed_records
from support.evaluations import stopped_run
from tcexplore.evaluate import diagnostics
from tcexplore.model.settings import TrainingSettings
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.evaluating.runs import evaluations
from tcexplore.workspace.training.models import train_model

QUICK = ("--methods", "naive-bayes,frequency", "--folds", 2)


def scores(result):
    return {name: method["f2"] for name, method in result["methods"].items()}


def test_curves_thresholds_and_the_stored_run(workspace):
    result = tcexplore("evaluate", "themes", *QUICK, "--labels", "headings", "--json").json
    bayes = result["methods"]["naive-bayes"]
    assert [len(bayes[measure]) for measure in ("f2", "recall", "precision")] == [30, 30, 30]
    assert set(bayes["thresholds"]) == {"own", "tuned"}
    assert bayes["best_cutoff"] == 3
    assert [(band["band"], band["labels"]) for band in bayes["by_frequency"]] == [
        ("10–99", 8),
        ("100–999", 1),
    ]
    assert tcexplore("evaluations", "themes, headings", "--json").json == result
    assert "naive-bayes" in tcexplore("evaluations", "themes, headings").out
    tcexplore("evaluations", "themes, headings", "--delete")
    assert tcexplore("evaluations", "--json").json == []


@pytest.mark.parametrize("split", ["random", "year"])
def test_the_methods_record_repeats_the_run(workspace, tmp_path, split):
    store_corpus(
        workspace, "my papers", themed_records(), {"sources": [{"kind": "file", "name": "mine.ris"}]}
    )
    file = tmp_path / "record.txt"
    first = tcexplore(
        "evaluate", "my papers", *QUICK, "--split", split, "--seed", 7, "--record", file, "--json"
    )
    facts = dict(
        line.split(": ", 1) for line in file.read_text(encoding="utf-8").splitlines() if ": " in line
    )
    assert (facts["Seed"], facts["Source"]) == ("7", "File mine.ris")
    assert facts["MeSH year"] == str(workspace.mesh().year)
    assert facts["Year of MeSH's tree, entry terms, places and publication types"] == "2024"
    assert (first.json["mesh_year"], first.json["mesh_tree_year"]) == (2026, 2024)
    assert scores(tcexplore(*shlex.split(facts["Command"])[1:], "--json").json) == scores(first.json)


def test_a_stopped_run_keeps_its_methods_and_can_be_finished(workspace):
    name = stopped_run(workspace).name
    partial = tcexplore("evaluations", name, "--json")
    assert list(partial.json["methods"]) == ["frequency"]
    assert "Not finished: Naive Bayes" in partial.err
    finished = tcexplore("evaluations", name, "--finish", "--json").json
    assert scores(finished) == scores(tcexplore("evaluate", "themes", *QUICK, "--json").json)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--folds", 20], "too small for 20 folds"),
        (["--folds", 1], "from 2 to 20"),
        (["--methods", "svm"], "no method “svm”"),
        (["--methods", ","], "at least one method"),
        (["--topics", "many"], "whole numbers"),
        (["--topics", "1,200"], "without its comma"),
        (["--topics", "0"], "number of topics"),
        (["--test-from", 2005], "--split year"),
    ],
)
def test_mistakes_are_refused_before_any_work(workspace, options, message):
    outcome = tcexplore("evaluate", "themes", *options)
    assert outcome.code
    assert message in outcome.err
    assert "Counting words" not in outcome.err
    assert not evaluations(workspace).entries()


def test_a_damaged_run_is_named_and_can_be_deleted(workspace):
    entry = stopped_run(workspace)
    (entry.folder / "rows.npy").write_bytes(b"")
    assert "is damaged" in tcexplore("evaluations", entry.name).err
    assert tcexplore("evaluations", entry.name, "--delete").code == 0


def test_diagnostics_find_the_planted_topics_and_are_kept(workspace, monkeypatch):
    findings = tcexplore("diagnose", "small", "--topics", "1,8", "--seeds", 2, "--json").json
    one, four, _ = findings["sweep"]
    assert one["perplexity"] == pytest.approx(one["perplexity_without_topics"], rel=0.01)
    assert findings["perplexity"] == pytest.approx(four["perplexity"], rel=1e-5)
    assert four["perplexity"] < one["perplexity"] / 2
    assert findings["suggested_topics"] in (4, 8)
    assert findings["stability"]["seeds"] == [2, 3]
    assert findings["stability"]["mean"] > 0.6
    assert findings["coherence"] > 0.5
    monkeypatch.delattr(diagnostics, "read_examples")
    assert "topics recur" in tcexplore("diagnose", "small", "--held-out", "--seeds", 1).out


def test_diagnostics_without_headings(workspace):
    store_corpus(workspace, "bare", [replace(one, headings=()) for one in themed_records()], {"sources": []})
    train_model(workspace, "bare", "bare", TrainingSettings(topics=4, sweeps=40))
    findings = tcexplore("diagnose", "bare", "--topics", 1, "--seeds", 1, "--json").json
    assert [row["f2"] for row in findings["sweep"]] == [None, None]
    assert findings["suggested_topics"] == 4
