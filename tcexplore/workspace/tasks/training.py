"""The background tasks that end in a model."""

from typing import Any

from tcexplore.base.progress import Progress
from tcexplore.model.settings import TrainingSettings
from tcexplore.storage.shelf import SAMPLE
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.recommending.learning import then_learn
from tcexplore.workspace.training.models import extend_model, find_model, repair_model, train_model

BUILD_SAMPLE, TRAIN, REPAIR = "training:build_sample", "training:train", "training:repair"
EXTEND = "training:extend"


def build_sample(workspace: Workspace, progress: Progress) -> dict[str, Any]:
    return then_learn(workspace, find_model(workspace, SAMPLE, progress))


def train(
    workspace: Workspace,
    progress: Progress,
    corpus: str,
    name: str,
    settings: dict[str, Any],
    include_titles: bool = False,
    version: int | None = None,
) -> dict[str, Any]:
    """`version` is that of the model of this name which is to be replaced."""
    chosen, replace = TrainingSettings(**settings), version is not None
    entry = train_model(
        workspace, corpus, name, chosen, replace=replace, include_titles=include_titles, progress=progress
    )
    return then_learn(workspace, entry)


def extend(workspace: Workspace, progress: Progress, model: str, version: int, sweeps: int) -> dict[str, Any]:
    """`version` is the one to go on from, so that running a job again never adds its sweeps twice."""
    entry = workspace.models.require_id(model)
    if entry.version == version:
        entry = extend_model(workspace, entry, sweeps, progress=progress)
    return then_learn(workspace, entry)


def repair(workspace: Workspace, progress: Progress, model: str) -> dict[str, Any]:
    return then_learn(workspace, repair_model(workspace, workspace.models.require_id(model), progress))
