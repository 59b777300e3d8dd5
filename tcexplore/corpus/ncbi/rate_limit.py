"""One pace of requests for every thread and process that names the same folder."""

import os
import time
from pathlib import Path

from filelock import FileLock

from tcexplore.storage.files import writing

# Requests that leave evenly can arrive bunched.
_MARGIN = 1.1


def wait_for_turn(folder: Path, requests_per_second: float) -> None:
    """Sleep until the next request is allowed. An empty file's modification time records the last."""
    gap = _MARGIN / requests_per_second
    last_request = folder / "last-ncbi-request"
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(last_request.with_suffix(".lock")):
            if last_request.exists():
                since = time.time() - last_request.stat().st_mtime
                time.sleep(min(max(gap - since, 0), gap))  # The clock may have been set back.
            last_request.touch()
            os.utime(last_request, (now := time.time(), now))
