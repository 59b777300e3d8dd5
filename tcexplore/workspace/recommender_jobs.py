"""Starting the job that trains a model's recommender. Light to import, since every start-up does."""

from typing import Any

from tcexplore.recommend.predicted import indexed_papers
from tcexplore.recommend.registry import Labels
from tcexplore.storage import read_manifest
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs import Job, needed_job
from tcexplore.workspace.models import pinned_corpus
from tcexplore.workspace.shelf import Entry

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
    return indexed_papers(read_manifest(pinned_corpus(workspace, model).folder, "corpus")) > 0
