"""What users may do to a corpus or a model while its training runs, or waits to be resumed."""

import os
import shutil

import pytest

from support.command import tcexplore
from support.corpora import themed_records
from support.planted import InterruptionError, assert_same_model, interrupting, sweeps_run
from support.trainings import CANCELLED, ended, finished
from tcexplore.base.errors import NotFoundError
from tcexplore.corpus.record import Record
from tcexplore.model.sampler import checkpoint
from tcexplore.model.settings import TrainingSettings
from tcexplore.workspace.importing.storing import import_items
from tcexplore.workspace.jobs.control import restart_job
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.training.further import extend_model
from tcexplore.workspace.training.jobs import list_trainings
from tcexplore.workspace.training.models import train_model
from tcexplore.workspace.training.repairing import repair_model
from tcexplore.workspace.training.starting import start_extension, start_training

QUICK = TrainingSettings(topics=4, sweeps=10)
COMMAND = ("train", "themes", "--model", "new", "--topics", 4, "--sweeps", 10, "--topics-only", "--json")
TRAININGS = {
    "new": lambda home, _, progress: train_model(home, "themes", "new", QUICK, progress=progress),
    "replace": lambda home, _, progress: train_model(
        home, "themes", "small", QUICK, replace=True, progress=progress
    ),
    "extend": lambda home, model, progress: extend_model(home, model, 5, progress=progress),
    "repair": repair_model,
}


@pytest.fixture(autouse=True)
def checkpoint_every_sweep(monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN", 0)
    monkeypatch.setattr(checkpoint, "SAMPLING_PER_SAVING", 0)


def cancel(workspace, job, sweep):
    with pytest.raises(InterruptionError):
        finished(workspace, job, interrupting(sweep))
    return ended(job, CANCELLED)


def resume(workspace, job):
    """The model that it makes, and the sweeps that it ran."""
    restart_job(workspace, job)
    (again,), steps = list_trainings(workspace), []
    made = workspace.models.get(finished(workspace, again, steps.append).result)
    return open_model(workspace, made), sweeps_run(steps)


def once(action):
    """A listener that acts at the first step of the work."""
    waiting = [action]
    return lambda step: waiting and waiting.pop()()


def grow(workspace):
    import_items(workspace, "themes", [Record("7", title="More", abstract="insulin " * 30)], [])


def rename_corpus(workspace):
    workspace.corpora.rename(workspace.corpora.find("themes"), "Renamed")
    import_items(workspace, "themes", themed_records(seed=1), [])


@pytest.mark.parametrize("change", [grow, rename_corpus])
def test_resume_goes_on_with_the_version_that_it_began_on(workspace, change):
    unbroken = open_model(workspace, train_model(workspace, "themes", "unbroken", QUICK))
    job = cancel(workspace, start_training(workspace, "themes", "new", QUICK), 7)
    change(workspace)
    model, sweeps = resume(workspace, job)
    assert sweeps == [8, 9, 10]
    assert model.corpus_entry == unbroken.corpus_entry
    assert_same_model(model.estimator, unbroken.estimator)


@pytest.mark.parametrize(("how", "sweep"), [("replace", 7), ("extend", 87)])
def test_resume_finds_the_checkpoints_of_a_renamed_model(workspace, how, sweep):
    small = workspace.models.find("small")
    if how == "replace":
        job = start_training(workspace, "themes", "small", QUICK, replaced=small)
    else:
        job = start_extension(open_model(workspace, small), 10)
    job = cancel(workspace, job, sweep)
    workspace.models.rename(small, "Renamed")
    model, sweeps = resume(workspace, job)
    assert sweeps == [sweep + 1, sweep + 2, sweep + 3]
    assert workspace.models.entries() == [model.entry]
    assert (model.entry.id, model.entry.name, model.entry.version) == (small.id, "Renamed", 2)


@pytest.mark.parametrize("how", ["replace", "extend", "repair"])
def test_a_model_renamed_during_its_training_stays_one_model(workspace, how):
    small = workspace.models.find("small")
    TRAININGS[how](workspace, small, once(lambda: workspace.models.rename(small, "Renamed")))
    assert [(one.name, one.version) for one in workspace.models.entries()] == [("Renamed", 2)]


@pytest.mark.parametrize("has_grown", [False, True])
def test_the_repeated_command_trains_on_the_present_papers_and_says_if_they_changed(workspace, has_grown):
    with pytest.raises(InterruptionError):
        TRAININGS["new"](workspace, None, interrupting(7))
    if has_grown:
        grow(workspace)
    outcome = tcexplore(*COMMAND)
    assert outcome.json["documents"] == 160 + has_grown
    assert ("“themes” has changed since this training stopped" in outcome.err) == has_grown
    assert not list(workspace.root.glob("checkpoints/*"))


@pytest.mark.parametrize("how", TRAININGS)
def test_a_corpus_cannot_be_deleted_during_a_training(workspace, how):
    outcomes = []
    delete = once(lambda: outcomes.append(tcexplore("delete", "corpus", "themes", "--with-models", "--yes")))
    made = TRAININGS[how](workspace, workspace.models.find("small"), delete)
    assert "the training of" in outcomes[0].err
    assert len(open_model(workspace, made).corpus) == 160


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let open files be removed.")
@pytest.mark.parametrize("how", TRAININGS)
def test_no_model_is_stored_if_its_papers_vanish(workspace, how):
    before, corpus = workspace.models.entries(), workspace.corpora.find("themes").folder

    def remove(step):
        if step.stage == "Saving the model":
            shutil.rmtree(corpus.parent)

    with pytest.raises(NotFoundError, match="has been deleted"):
        TRAININGS[how](workspace, *before, remove)
    assert workspace.models.entries() == before
