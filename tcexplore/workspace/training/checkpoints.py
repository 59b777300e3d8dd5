"""Where unfinished trainings keep their checkpoints: a folder for each model and version of its corpus.

A stored model goes by its id, so that renaming it loses nothing. A new one has only its name.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tcexplore.base.busy_files import move
from tcexplore.storage.files import remove_untouched
from tcexplore.storage.shelf import VersionId, require_writable
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.unfinished import short_digest

KEPT_DAYS = 30


@contextmanager
def checkpoints_of(workspace: Workspace, model: VersionId | str, corpus: VersionId) -> Iterator[Path]:
    """The folder for this training. If the block succeeds, no checkpoint of the model is kept."""
    require_writable(workspace.read_only)
    own = _folder(workspace, model, corpus)
    # Format 1 named the folder for the model alone. A checkpoint of other papers is never resumed.
    if not own.exists() and (former := own.with_name(model_key(model))).exists():
        move(former, own)
    remove_untouched(set(own.parent.glob("*/")) - {own}, KEPT_DAYS)
    yield own
    for begun in checkpointed_versions(workspace, model):
        discard_checkpoints(workspace, model, begun)


def checkpointed_versions(workspace: Workspace, model: VersionId | str) -> list[VersionId]:
    """The versions of corpora on which a training of this model has stopped."""
    names = (folder.name.split(".") for folder in workspace.root.glob(f"checkpoints/{model_key(model)}.*.*/"))
    return [VersionId(corpus, int(version)) for _, corpus, version in names]


def discard_checkpoints(workspace: Workspace, model: VersionId | str, corpus: VersionId) -> None:
    require_writable(workspace.read_only)
    shutil.rmtree(_folder(workspace, model, corpus), ignore_errors=True)


def _folder(workspace: Workspace, model: VersionId | str, corpus: VersionId) -> Path:
    return workspace.root / "checkpoints" / f"{model_key(model)}.{corpus.id}.{corpus.version}"


def model_key(model: VersionId | str) -> str:
    return short_digest(model.casefold() if isinstance(model, str) else model.id)
