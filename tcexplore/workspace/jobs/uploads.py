"""Uploaded files, kept in the workspace until the background job that reads them has ended."""

import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.untyped_jobs import list_jobs, start_job

_FOLDER = "uploads"


def start_upload_job(
    workspace: Workspace, task: str, title: str, arguments: Mapping[str, Any], contents: Sequence[bytes]
) -> Job:
    """The task gets one more argument, `upload`, to give to `uploaded_files`."""
    with workspace.shelf(_FOLDER, "upload").exclusive("upload"):
        _sweep(workspace)
        folder = workspace.root / _FOLDER / secrets.token_hex(8)
        folder.mkdir()
        # Numbered, so that the name a browser sent never becomes a path.
        for number, content in enumerate(contents):
            (folder / f"{number:05d}").write_bytes(content)
        return start_job(workspace, task, title, {**arguments, "upload": folder.name})


@contextmanager
def uploaded_files(workspace: Workspace, upload: str) -> Iterator[list[Path]]:
    """In the order given. They are removed afterwards."""
    folder = workspace.root / _FOLDER / upload
    try:
        yield sorted(folder.iterdir())
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _sweep(workspace: Workspace) -> None:
    """Remove what killed jobs left behind."""
    in_use = {job.arguments.get("upload") for job in list_jobs(workspace) if job.status.is_active}
    for folder in (workspace.root / _FOLDER).glob("*/"):
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)
