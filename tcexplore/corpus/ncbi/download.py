"""Downloading a large file so that a broken transfer goes on where it stopped, now or on a later run."""

from collections.abc import Iterator
from pathlib import Path

import httpx

from tcexplore.base.progress import Progress, Step
from tcexplore.corpus.ncbi.connection import Connection, NetworkError, TransientError
from tcexplore.storage.files import writing

# NLM's largest files are under a tenth of this.
MAX_DOWNLOAD_BYTES = 2 << 30


class MissingFileError(NetworkError):
    """The server has no such file."""


def download(connection: Connection, address: str, target: Path, stage: str, progress: Progress) -> None:
    """Download to `target`, which appears once whole. The caller checks it: the file may have changed."""
    if target.exists():
        return
    transfer = _Transfer(connection, address, target.with_name(f"{target.name}.part"), stage, progress)
    with writing(target.parent):
        while not connection.with_retries(transfer.advance):
            pass
        transfer.part.replace(target)


class _Transfer:
    def __init__(
        self, connection: Connection, address: str, part: Path, stage: str, progress: Progress
    ) -> None:
        self.part = part
        self._connection, self._address = connection, address
        self._stage, self._progress = stage, progress
        self._furthest = self._size()

    def advance(self) -> bool:
        """Whether the file is whole. A break counts as a failure only if it got no further than before."""
        try:
            self._request_rest()
        except httpx.TransportError:
            if self._size() <= self._furthest:
                raise
            self._furthest = self._size()
            return False
        return True

    def _size(self) -> int:
        return self.part.stat().st_size if self.part.exists() else 0

    def _request_rest(self) -> None:
        start = self._size()
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        with self._connection.stream(self._address, headers) as (response, blocks):
            resumed = response.headers.get("Content-Range", "").startswith(f"bytes {start}-")
            if response.status_code == 416 or (response.status_code == 206 and not resumed):
                self.part.unlink(missing_ok=True)
                raise TransientError("it could not go on from where the download had stopped")
            # NLM answers for a missing file with a web page and status 200.
            is_page = response.is_success and "html" in response.headers.get("Content-Type", "")
            if is_page or response.status_code == 404:
                raise MissingFileError(
                    f"{self._connection.service.name} has no file {self._address}. Try again later, or "
                    f"{self._connection.service.instead}."
                )
            self._connection.check(response)
            self._save(response, blocks, start if resumed else 0)

    def _save(self, response: httpx.Response, blocks: Iterator[bytes], start: int) -> None:
        length = response.headers.get("Content-Length", "")
        total = start + int(length) if length.isdecimal() else 0
        with self.part.open("ab" if start else "wb") as file:
            for block in blocks:
                file.write(block)
                if max(total, file.tell()) > MAX_DOWNLOAD_BYTES:
                    raise NetworkError(
                        f"{self._address} is larger than the limit of {MAX_DOWNLOAD_BYTES >> 30} GB, so it "
                        f"is not one of NLM's files. Check {self._connection.service.variable}."
                    )
                self._progress(Step(f"{self._stage} (MB)", file.tell() >> 20, total >> 20))
