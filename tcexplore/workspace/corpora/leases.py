"""Marks on the versions of corpora that long work is reading, so that they are not removed under it.

A lease is a lock, which ends with its process however that ends.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tcexplore.base.errors import NotFoundError
from tcexplore.storage.shelf import Entry
from tcexplore.workspace.home import Workspace

# The lock held by whatever takes a lease, or removes a version because it has none.
LEASING = "leasing"


@contextmanager
def leased(workspace: Workspace, corpus: Entry) -> Iterator[None]:
    """Keep this version stored until the block ends."""
    path = workspace.corpora.folder / f"{_prefix(corpus)}{secrets.token_hex(8)}.lock"
    lease = FileLock(path, thread_local=False)
    with workspace.corpora.exclusive(LEASING):
        if not corpus.folder.exists():
            raise NotFoundError(f"Version {corpus.version} of “{corpus.name}” has been removed.")
        lease.acquire()
    try:
        yield
    finally:
        lease.release()
        with suppress(OSError):  # On Windows, a page that is trying the lock has the file open.
            path.unlink()


def is_leased(workspace: Workspace, corpus: Entry) -> bool:
    return any(map(_is_held, workspace.corpora.folder.glob(f"{_prefix(corpus)}*.lock")))


def _prefix(corpus: Entry) -> str:
    return f".lease.{corpus.id}.{corpus.version}."


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return False
    except (Timeout, PermissionError):
        return True
