"""Where unfinished trainings keep their checkpoints: a folder for each model name."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tcexplore.storage.files import remove_untouched
from tcexplore.storage.shelf import require_writable
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.unfinished import short_digest

KEPT_DAYS = 30


@contextmanager
def checkpoints_of(workspace: Workspace, name: str) -> Iterator[Path]:
    """The folder for training this model. It is removed if the block succeeds, and kept if not."""
    require_writable(workspace.read_only)
    own = _folder(workspace, name)
    remove_untouched(set(own.parent.glob("*/")) - {own}, KEPT_DAYS)
    yield own
    discard_checkpoints(workspace, name)


def discard_checkpoints(workspace: Workspace, name: str) -> None:
    require_writable(workspace.read_only)
    shutil.rmtree(_folder(workspace, name), ignore_errors=True)


def _folder(workspace: Workspace, name: str) -> Path:
    return workspace.root / "checkpoints" / short_digest(name.casefold())
