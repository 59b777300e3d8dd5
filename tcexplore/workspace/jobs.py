"""Starting, watching and cancelling background work.

A job is a `python -m` subprocess, because Streamlit replaces `__main__` and `multiprocessing` would run a
page again. Its folder holds the request, a status that the worker rewrites, and a lock that the worker holds
for as long as it lives: an unfinished job whose lock is free has died.
"""

import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from tcexplore.busy_files import remove_folder
from tcexplore.resources import CHECKOUT
from tcexplore.storage import DamagedError, read_json, sealed_at, write_json, writing
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.shelf import require_writable

REQUEST, STATUS, LOCK, CANCEL, LOG = "request.json", "status.json", "worker.lock", "cancel", "log.txt"
_START_TIMEOUT_SECONDS = 60
# Neither Ctrl+C nor the closing of the server's terminal may reach a worker.
_DETACHED: dict[str, Any]
if sys.platform == "win32":
    # A hidden console of its own. With none at all, a virtual environment's Python would open a window.
    _DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    _DETACHED = {"start_new_session": True}

State = Literal["starting", "running", "done", "failed", "cancelled"]


@dataclass
class Status:
    state: State = "starting"
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    trace: list[tuple[int, float]] = field(default_factory=list)
    result: dict[str, Any] = field(default_factory=dict)
    error: str = ""

    @property
    def is_active(self) -> bool:
        return self.state in ("starting", "running")


@dataclass(frozen=True)
class Job:
    """A job as it stood when it was read."""

    folder: Path
    task: str
    title: str
    arguments: dict[str, Any]
    created: float
    status: Status

    @property
    def id(self) -> str:
        return self.folder.name


def start_job(workspace: Workspace, task: str, title: str, arguments: Mapping[str, Any]) -> Job:
    """Run a task of `tasks/`, or return the job that is already doing just this. It outlives the caller."""
    with workspace.shelf("jobs", "job").exclusive("start"):
        for job in list_jobs(workspace, task):
            if job.status.is_active and job.arguments == arguments:
                return job
        folder = workspace.root / "jobs" / secrets.token_hex(6)
        request = {"task": task, "title": title, "arguments": arguments, "created": time.time()}
        write_json(folder / REQUEST, request)
        _start_worker(folder)
    return read_job(folder)


def _start_worker(folder: Path) -> None:
    # -P keeps the folder that the user happens to be in from shadowing our imports.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "tcexplore.workspace.worker", str(folder)]
    import_path = os.pathsep.join(map(str, filter(None, [CHECKOUT, os.environ.get("PYTHONPATH")])))
    with (folder / LOG).open("wb") as log:
        worker = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=os.environ | {"PYTHONPATH": import_path},
            **_DETACHED,
        )
    threading.Thread(target=worker.wait, daemon=True).start()  # so that it leaves no zombie


def list_jobs(workspace: Workspace, *tasks: str) -> list[Job]:
    """Jobs of these tasks, or of all; newest first."""
    jobs = []
    for request in workspace.root.glob(f"jobs/*/{REQUEST}"):
        with suppress(DamagedError, TypeError):
            jobs.append(read_job(request.parent))
    return sorted((job for job in jobs if not tasks or job.task in tasks), key=lambda job: -job.created)


def latest_job(workspace: Workspace, task: str, arguments: Mapping[str, Any]) -> Job | None:
    """One that ended and is older than its model was for an earlier version, or for a deleted namesake."""
    model = workspace.models.by_id(arguments.get("model", ""))
    since = sealed_at(model.folder) / 1e9 if model else 0
    alike = (job for job in list_jobs(workspace, task) if job.arguments == arguments)
    return next((job for job in alike if job.status.is_active or job.created >= since), None)


def needed_job(workspace: Workspace, task: str, title: str, arguments: Mapping[str, Any]) -> Job:
    """For a result that is missing. A job that was cancelled or failed is not started again unasked."""
    if job := latest_job(workspace, task, arguments):
        if job.status.state != "done":
            return job
        dismiss_job(workspace, job)
    return start_job(workspace, task, title, arguments)


def restart_job(workspace: Workspace, job: Job) -> None:
    start_job(workspace, job.task, job.title, job.arguments)
    dismiss_job(workspace, job)


def read_job(folder: Path) -> Job:
    request = read_json(folder / REQUEST)
    status = _stored_status(folder)
    overdue = time.time() - request["created"] > _START_TIMEOUT_SECONDS
    if status.is_active and (status.state == "running" or overdue) and not _has_worker(folder):
        status = _stored_status(folder)  # It may have finished since we looked.
        if status.is_active:
            status.state = "failed"
            status.error = (
                "The work stopped unexpectedly, perhaps because the computer was shut down or ran out of "
                "memory. What was stored before is unchanged."
            )
    return Job(folder, status=status, **request)


def cancel_job(workspace: Workspace, job: Job) -> None:
    require_writable(workspace.read_only)
    with writing(job.folder):
        (job.folder / CANCEL).touch()


def dismiss_job(workspace: Workspace, job: Job) -> None:
    """Forget a job that has ended. What it stored stays."""
    require_writable(workspace.read_only)
    if not job.status.is_active:
        remove_folder(job.folder)


def _stored_status(folder: Path) -> Status:
    try:
        return Status(**read_json(folder / STATUS))
    except DamagedError:
        return Status()


def _has_worker(folder: Path) -> bool:
    try:
        with FileLock(folder / LOCK, blocking=False):
            return False
    except Timeout:
        return True
    except OSError:  # A workspace that we may not write to: trust the status.
        return True
