import os
import shutil
from dataclasses import replace

import pytest

from support.corpora import themed_records
from support.evaluations import QUICK, quick_run, stopped_run
from support.pages import PageRun
from tcexplore.base.errors import NotFoundError, SettingsError, StorageError
from tcexplore.base.progress import no_progress
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.diagnosing.findings import model_diagnostics
from tcexplore.workspace.diagnosing.trials import diagnose, start_diagnosis
from tcexplore.workspace.evaluating.methods_record import methods_record
from tcexplore.workspace.evaluating.running import (
    finish_evaluation,
    run_evaluation,
    start_evaluation,
    start_finishing,
)
from tcexplore.workspace.evaluating.runs import delete_run, list_runs, open_run, shared_run
from tcexplore.workspace.managing.changing import plan_deletion
from tcexplore.workspace.models.opening import open_model


def test_a_job_evaluates_the_version_that_it_began_on(workspace):
    corpus = workspace.corpora.find("themes")
    job = start_evaluation(workspace, corpus, QUICK)
    store_corpus(workspace, "themes", themed_records(40), {"sources": []}, new_version=True)
    workspace.corpora.rename(corpus, "renamed")
    made = job.request.run(workspace, no_progress)
    (entry,) = list_runs(workspace)
    run = open_run(workspace, entry)
    assert (made, job.uses) == (entry.version_id, [corpus.version_id])
    assert (run.corpus.version, run.papers) == (1, len(themed_records()))


def test_the_methods_record_repeats_a_run_whose_corpus_was_renamed(workspace):
    run = open_run(workspace, quick_run(workspace))
    workspace.corpora.rename(workspace.corpora.find("themes"), "renamed")
    assert "Name: themes, version 1" in methods_record(run)
    assert "tcexplore evaluate renamed " in methods_record(run)


def test_runs_stay_in_order_when_a_workspace_is_copied(workspace):
    older, newer = (quick_run(workspace, name=name, methods=("frequency",)) for name in ("B", "A"))
    for path in (newer.folder, *newer.folder.iterdir()):
        os.utime(path, (0, 0))
    assert list_runs(workspace) == [newer, older]
    (newer.folder / "manifest.json").write_text("")
    assert list_runs(workspace) == [older, newer]


def test_a_run_never_takes_the_papers_of_a_corpus_that_has_its_corpus_id(workspace):
    """As format 1 allowed."""
    records = [replace(one, title=f"Stranger {one.title}") for one in themed_records()]
    stranger = store_corpus(workspace, "stranger", records, {"sources": []})
    run, holder = open_run(workspace, stopped_run(workspace)), workspace.corpora.find("themes").folder.parent
    workspace.models.delete(workspace.models.find("small"))
    shutil.rmtree(holder)
    stranger.folder.parent.rename(holder)
    text = PageRun("evaluation").text
    assert "The corpus “themes” of this run has been deleted" in text
    assert "stranger" not in (text + methods_record(run)).casefold()
    for finish in (start_finishing, finish_evaluation):
        with pytest.raises(NotFoundError, match="has been deleted"):
            finish(run)


def test_a_run_that_is_being_finished_stays_and_shows_each_new_method(workspace):
    entry = stopped_run(workspace)
    job = start_finishing(before := shared_run(workspace, entry))
    assert shared_run(workspace, entry) is before
    with pytest.raises(SettingsError, match="Finishing “themes, classes”"):
        delete_run(workspace, entry)
    job.request.run(workspace, no_progress)
    assert (before.unfinished, shared_run(workspace, entry).unfinished) == (["Naive Bayes"], [])


def test_deleting_a_run_stops_it_and_leaves_nothing(workspace):
    with pytest.raises(StorageError, match="was deleted"):
        run_evaluation(
            workspace, "themes", QUICK, on_result=lambda _: delete_run(workspace, *list_runs(workspace))
        )
    assert not list(workspace.root.glob("evaluations/*/"))


def test_a_diagnosis_holds_its_model_and_follows_a_renaming(workspace):
    model = open_model(workspace, workspace.models.find("small"))
    job = start_diagnosis(model, (), 1)
    workspace.models.rename(model.entry, "renamed")
    assert job.request.run(workspace, no_progress) == model.entry.version_id == job.uses[0]
    assert model_diagnostics(model).stability.shape == (4, 1)


def test_a_model_and_its_corpus_stay_while_it_is_checked(workspace):
    model, refusals = open_model(workspace, workspace.models.find("small")), []

    def progress(step):
        for entry in (model.entry, model.corpus_entry):
            with pytest.raises(SettingsError, match="in use by a check of its topics"):
                plan_deletion(workspace, entry, with_models=True)
            refusals.append(entry)

    diagnose(model, [], 1, progress=progress)
    assert refusals
    assert plan_deletion(workspace, model.entry).entry == model.entry
