"""Where downloads and imports keep what they have so far, so that a second try goes on from there."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tcexplore.storage.files import remove_untouched
from tcexplore.workspace.home import Workspace

KEPT_DAYS = 7


@contextmanager
def resumable_folder(workspace: Workspace, *purpose: object) -> Iterator[Path]:
    """The same folder for the same `purpose`. It is removed if the block succeeds, and kept if it fails."""
    shelf = workspace.shelf("unfinished", "unfinished work")
    key = short_digest(purpose)
    with shelf.exclusive(key):
        remove_untouched(shelf.folder.glob("*/"), KEPT_DAYS)
        folder = shelf.folder / key
        folder.mkdir(exist_ok=True)
        yield folder
        shutil.rmtree(folder, ignore_errors=True)


def short_digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
