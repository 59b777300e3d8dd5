"""Atomic files. A kill leaves the old state or the new."""

import json
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tcexplore.base.busy_files import is_busy, move, read_bytes
from tcexplore.base.errors import StorageError


class DamagedError(StorageError):
    """A stored file is missing or differs from what was written."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"The file {path.name} in {path.parent} {cause}.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk, a locked folder or a file that is open elsewhere into a message."""
    try:
        yield
    except OSError as error:
        advice = "Close any program that has a file there open" if is_busy(error) else "Free some space"
        raise StorageError(
            f"Could not write to {path}: {error.strerror or error}. {advice} or check the folder's "
            "permissions, then try again. What was stored before is unchanged."
        ) from error


def sync(path: Path) -> None:
    """Make sure that a file's bytes are on the disk before a rename makes it visible."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path that takes the place of `path` if the block succeeds."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            sync(draft)
            move(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def write_json(path: Path, content: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1), encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_bytes(path))
    except FileNotFoundError as error:
        raise DamagedError(path, "is missing") from error
    except (OSError, ValueError) as error:
        raise DamagedError(path, "cannot be read") from error
    if not isinstance(content, dict):
        raise DamagedError(path, "cannot be read")
    return content


def remove_untouched(folders: Iterable[Path], days: int) -> None:
    for folder in folders:
        with suppress(FileNotFoundError):  # Another process has just finished with it.
            if time.time() - folder.stat().st_mtime > days * 86_400:
                shutil.rmtree(folder, ignore_errors=True)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def folder_size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
