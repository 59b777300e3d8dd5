"""Uploaded files, kept in the workspace until the background job that reads them has ended."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job, list_jobs, start_job
from tcexplore.workspace.jobs.requests import Request, Result

_FOLDER = "uploads"


@dataclass(frozen=True)
class UploadRequest(Request[Result]):
    """A request that reads uploaded files. `start_upload_job` fills in `upload`."""

    upload: str = field(default="", kw_only=True)

    @contextmanager
    def uploaded(self, workspace: Workspace) -> Iterator[list[Path]]:
        """The files in the order given. They are removed afterwards."""
        folder = workspace.root / _FOLDER / self.upload
        try:
            yield sorted(folder.iterdir())
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def start_upload_job(
    workspace: Workspace, request: UploadRequest[Result], contents: Sequence[bytes]
) -> Job[Result]:
    with workspace.shelf(_FOLDER, "upload").exclusive("upload"):
        _sweep(workspace)
        folder = workspace.root / _FOLDER / secrets.token_hex(8)
        folder.mkdir()
        # Numbered, so that the name a browser sent never becomes a path.
        for number, content in enumerate(contents):
            (folder / f"{number:05d}").write_bytes(content)
        return start_job(workspace, replace(request, upload=folder.name))


def _sweep(workspace: Workspace) -> None:
    """Remove what killed jobs left behind."""
    active = (job.request for job in list_jobs(workspace) if job.status.is_active)
    in_use = {request.upload for request in active if isinstance(request, UploadRequest)}
    for folder in (workspace.root / _FOLDER).glob("*/"):
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)
