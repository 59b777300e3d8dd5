"""Moving, reading and removing files that another process has open for a moment.

Windows refuses to rename or delete an open file, or a folder that holds one, and to open a file while it is
being replaced. Pages, jobs and virus scanners all open ours briefly, so these functions wait their turn.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from tenacity import retry, retry_if_exception, stop_after_delay, wait_random_exponential

_PATIENCE_SECONDS = 5


def is_busy(error: BaseException) -> bool:
    """Windows often reports an open file just as it reports a lack of rights."""
    return os.name == "nt" and isinstance(error, PermissionError)


_patiently = retry(
    retry=retry_if_exception(is_busy),
    wait=wait_random_exponential(multiplier=0.005, max=0.1),
    stop=stop_after_delay(_PATIENCE_SECONDS),
    reraise=True,
)


@_patiently
def move(source: Path, target: Path) -> None:
    """One atomic rename, of a file or a folder. A file at `target` is replaced."""
    source.replace(target)


@_patiently
def read_bytes(path: Path) -> bytes:
    return path.read_bytes()


def remove_folder(folder: Path) -> None:
    """As much of it as can be removed, if it exists."""
    with suppress(OSError):
        _patiently(shutil.rmtree)(folder)
    shutil.rmtree(folder, ignore_errors=True)
