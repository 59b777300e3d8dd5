"""The background tasks that train a model's recommender, or apply it to a corpus."""

from typing import Any

from tcexplore.base.progress import Progress
from tcexplore.model.settings import TrainingSettings, topics_for
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.indexing import predicting as indexing
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.recommending.learning import then_learn
from tcexplore.workspace.training.models import train_model

INDEX, AUDIT = "recommending:index", "recommending:audit"


def index(workspace: Workspace, progress: Progress, model: str, corpus: str, name: str) -> dict[str, Any]:
    """Predict headings, then learn topics from the result, so that it can be explored by heading."""
    entry = indexing.index_corpus(
        workspace, workspace.models.require_id(model), workspace.corpora.require_id(corpus), name, progress
    )
    counts = open_corpus(entry).manifest
    titles_only = 2 * counts["with_abstract"] < counts["records"]
    settings = TrainingSettings(topics=topics_for(counts["with_abstract"]))
    free_name = workspace.models.unused_name(entry.name)
    made = train_model(
        workspace, entry.name, free_name, settings, include_titles=titles_only, progress=progress
    )
    return then_learn(workspace, made) | {key: counts[key] for key in ("records", "with_mesh", "predicted")}


def audit(workspace: Workspace, progress: Progress, model: str, corpus: str) -> dict[str, Any]:
    trained = open_model(workspace, workspace.models.require_id(model))
    indexing.find_audit(workspace, trained, workspace.corpora.require_id(corpus), progress)
    return {"model": model}
