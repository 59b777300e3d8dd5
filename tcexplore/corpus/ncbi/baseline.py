"""NLM's yearly baseline: all of PubMed in files of 30,000 citations, roughly in the order they were added."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from tcexplore.base.progress import Progress
from tcexplore.corpus.ncbi.connection import Connection, NetworkError, TransientError
from tcexplore.corpus.ncbi.download import download

_FILE_NAME = re.compile(r"pubmed\d\dn\d{4}\.xml\.gz")
_MD5 = re.compile(r"\b[0-9a-f]{32}\b")
# Shares of the baseline. The newest fiftieth, about half a year, is passed over as mostly not yet indexed;
# the eighth before it is about three years.
_UNINDEXED_SHARE, _RECENT_SHARE = 1 / 50, 1 / 8


def list_files(connection: Connection) -> list[str]:
    """The latest baseline's files, oldest first. Their prefix changes on no fixed day, so it is read."""
    names = sorted(set(_find_all(connection, "", _FILE_NAME, "its listing had no baseline files")))
    prefix = names[-1][: len("pubmedYY")]
    return [name for name in names if name.startswith(prefix)]


def choose_recent(names: Sequence[str], count: int) -> list[str]:
    """Up to `count` files, evenly spread over the last few years that are indexed; oldest first."""
    indexed = names[: len(names) - int(len(names) * _UNINDEXED_SHARE)]
    step = max(int(len(names) * _RECENT_SHARE) // count, 1)
    return sorted(indexed[::-step][:count])


def download_checked(connection: Connection, name: str, folder: Path, stage: str, progress: Progress) -> Path:
    expected = _find_all(connection, f"{name}.md5", _MD5, f"it sent no checksum for {name}")[0]
    path = folder / name
    for _ in range(2):  # The first try may have built on a damaged part from an earlier run.
        download(connection, name, path, stage, progress)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
        if digest.hexdigest() == expected:
            return path
        path.unlink()
    raise NetworkError(f"{name} was downloaded twice and did not match NLM's checksum. Try again later.")


def _find_all(connection: Connection, address: str, pattern: re.Pattern[str], if_none: str) -> list[str]:
    def attempt() -> list[str]:
        response = connection.get(address)
        connection.check(response)
        if found := pattern.findall(response.text.lower()):
            return found
        raise TransientError(if_none)

    return connection.with_retries(attempt)
