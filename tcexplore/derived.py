"""Folders that are worked out from a stored corpus or model, and kept beside its sealed files.

They are never exported, and one that is damaged counts as missing, so that it is simply made again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from tcexplore.busy_files import move, remove_folder
from tcexplore.errors import StorageError
from tcexplore.storage import (
    sealed_at,
    verified_manifest,
    write_manifest,
    writing,
)


@contextmanager
def deriving(folder: Path) -> Iterator[Path]:
    """An empty draft that becomes `folder` if the block succeeds."""
    draft = folder.with_name(f".{folder.name}")
    with writing(folder), FileLock(draft.with_suffix(".lock")):
        remove_folder(draft)
        draft.mkdir()
        try:
            yield draft
            write_manifest(draft, folder.name, {})
            remove_folder(folder)
            move(draft, folder)
        finally:
            remove_folder(draft)


def is_derived(folder: Path) -> bool:
    return _is_intact(folder, sealed_at(folder))


@lru_cache(maxsize=32)
def _is_intact(folder: Path, sealed: int) -> bool:
    try:
        verified_manifest(folder, folder.name)
    except StorageError:
        return False
    return True
