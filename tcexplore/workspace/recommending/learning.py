"""Starting the job that trains a model's recommender. Light to import, since every start-up does."""

from typing import Any

from tcexplore.recommend.predicted import indexed_papers
from tcexplore.recommend.registry import Labels
from tcexplore.storage import kinds
from tcexplore.storage.shelf import Entry
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.models.opening import pinned_corpus
from tcexplore.workspace.untyped_jobs import needed_job

LEARN = "recommending:learn"


def learning_job(workspace: Workspace, model: Entry, labels: Labels = Labels.HEADINGS) -> Job:
    arguments = {"model": model.id, "version": model.version, "labels": labels.value}
    return needed_job(workspace, LEARN, f"Training the recommender of “{model.name}”", arguments)


def then_learn(workspace: Workspace, model: Entry) -> dict[str, Any]:
    """The result of a job that made a model. Its recommender is a job of its own, so the topics open now."""
    if has_indexed_papers(workspace, model):
        learning_job(workspace, model)
    return {"model": model.id}


def has_indexed_papers(workspace: Workspace, model: Entry) -> bool:
    return indexed_papers(kinds.CORPUS.manifest(pinned_corpus(workspace, model).folder)) > 0
