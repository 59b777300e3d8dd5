"""A model's ensembles, one for each label space. They lie in its folder, and can always be trained again."""

from contextlib import suppress
from pathlib import Path
from typing import cast

from tcexplore.base.busy_files import move, remove_folder
from tcexplore.base.errors import StorageError
from tcexplore.base.progress import Progress, Step, no_progress
from tcexplore.explore.trained import TrainedModel
from tcexplore.recommend.answers import fit_scorer
from tcexplore.recommend.ensemble.scorer import DESIGN, Ensemble
from tcexplore.recommend.registry import DEFAULT_METHOD, Labels
from tcexplore.recommend.scorer import Scorer
from tcexplore.storage import kinds
from tcexplore.storage.files import DamagedError
from tcexplore.storage.manifests import MANIFEST
from tcexplore.workspace.home import Workspace


def ensemble_folder(workspace: Workspace, model: TrainedModel, labels: Labels) -> Path:
    """Another MeSH has other headings to offer, so it gets its own ensemble."""
    return model.folder / "recommenders" / f"{labels}-mesh{workspace.mesh().fingerprint}-v{DESIGN}"


def stored_ensemble(workspace: Workspace, model: TrainedModel, labels: Labels) -> Ensemble | None:
    """None if it is not trained yet, or is damaged."""
    folder = ensemble_folder(workspace, model, labels)
    with suppress(DamagedError):
        return Ensemble.load(folder, model, workspace.mesh())
    return None


def find_ensemble(
    workspace: Workspace,
    model: TrainedModel,
    labels: Labels = Labels.HEADINGS,
    progress: Progress = no_progress,
    threads: int | None = None,
) -> Ensemble:
    """The stored ensemble, trained first if need be."""
    if ensemble := stored_ensemble(workspace, model, labels):
        return ensemble
    progress(Step("Preparing the recommender"))
    folder = ensemble_folder(workspace, model, labels)
    with workspace.models.exclusive(f"{model.folder.parent.name}.{labels}"):
        if ensemble := stored_ensemble(workspace, model, labels):
            return ensemble
        ensemble = cast(
            Ensemble, fit_scorer(model, workspace.mesh(), DEFAULT_METHOD, labels, progress, threads)
        )
        progress(Step("Saving the recommender"))
        with workspace.models.draft() as draft:
            ensemble.save(draft)
            publish_into(model, draft, folder)
    return ensemble


def publish_into(model: TrainedModel, draft: Path, folder: Path) -> None:
    """Move a finished draft to `folder`, two levels inside the model's own."""
    if not (model.folder / MANIFEST).exists() or kinds.MODEL.manifest(model.folder) != model.manifest:
        raise StorageError("The model was deleted meanwhile, so there is nowhere to keep the result.")
    folder.parent.mkdir(exist_ok=True)
    remove_folder(folder)
    move(draft, folder)


def find_scorer(
    workspace: Workspace, model: TrainedModel, method: str, labels: Labels, progress: Progress = no_progress
) -> Scorer:
    if method == DEFAULT_METHOD:
        return find_ensemble(workspace, model, labels, progress)
    return fit_scorer(model, workspace.mesh(), method, labels, progress)
