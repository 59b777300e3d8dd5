import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tcexplore.base.progress import Step
from tcexplore.workspace.jobs import worker
from tcexplore.workspace.jobs.control import cancel_job, dismiss_job, read_job, restart_job
from tcexplore.workspace.tasks.training import TRAIN
from tcexplore.workspace.untyped_jobs import list_jobs, needed_job, start_job

ENDLESS = {"corpus": "themes", "name": "new", "settings": {"topics": 500, "sweeps": 100_000}}


@pytest.fixture(autouse=True)
def idle_jobs():
    """Here they get real workers."""


def wait_for(job, condition):
    deadline = time.monotonic() + 120
    while not condition(status := read_job(job.folder).status):
        assert time.monotonic() < deadline, status
        time.sleep(0.05)
    return status


def test_a_killed_job_shows_as_failed_and_stores_nothing(workspace):
    job = start_job(workspace, TRAIN, "Training", ENDLESS)
    assert start_job(workspace, TRAIN, "A second click", ENDLESS).id == job.id
    wait_for(job, lambda status: status.trace)
    # On Windows, a virtual environment's Python is a launcher with the real one as its child.
    *_, process = (
        one for one in psutil.Process().children(recursive=True) if str(job.folder) in one.cmdline()
    )
    process.kill()
    status = wait_for(job, lambda status: not status.is_active)
    assert status.state == "failed"
    assert "stopped unexpectedly" in status.error
    assert [entry.name for entry in workspace.models.entries()] == ["small"]


SERVER = """
import json, sys, time
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.untyped_jobs import start_job
print(start_job(Workspace(), sys.argv[1], "Training", json.loads(sys.argv[2])).id, flush=True)
time.sleep(600)
"""


def test_a_job_outlives_the_server_and_all_that_shares_its_terminal(workspace):
    on_windows = os.name == "nt"
    apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if on_windows else {"process_group": 0}
    command = [sys.executable, "-c", SERVER, TRAIN, json.dumps(ENDLESS)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **apart) as server:
        job = read_job(workspace.root / "jobs" / server.stdout.readline().strip())
        server.kill() if on_windows else os.killpg(server.pid, signal.SIGKILL)
    assert wait_for(job, lambda status: status.trace or not status.is_active).state == "running"
    cancel_job(workspace, job)
    assert wait_for(job, lambda status: not status.is_active).state == "cancelled"


def test_a_job_cancelled_at_once_ends_and_can_be_dismissed(workspace):
    job = start_job(workspace, TRAIN, "Training", ENDLESS)
    cancel_job(workspace, job)
    assert wait_for(job, lambda status: not status.is_active).state == "cancelled"
    dismiss_job(workspace, read_job(job.folder))
    assert list_jobs(workspace) == []


def test_a_users_mistake_comes_back_as_its_message(workspace):
    job = start_job(workspace, TRAIN, "Training", ENDLESS | {"corpus": "absent"})
    assert "no corpus named “absent”" in wait_for(job, lambda status: not status.is_active).error


def test_a_needed_job_that_was_stopped_starts_again_only_when_asked(workspace):
    job = needed_job(workspace, TRAIN, "Training", ENDLESS)
    cancel_job(workspace, job)
    wait_for(job, lambda status: not status.is_active)
    stopped = needed_job(workspace, TRAIN, "Training", ENDLESS)
    assert stopped.id == job.id
    restart_job(workspace, stopped)
    (again,) = list_jobs(workspace)
    cancel_job(workspace, again)
    assert again.id != job.id


def test_time_left_comes_from_the_present_stage_alone(tmp_path, monkeypatch):
    reporter = worker.Reporter(tmp_path)
    for now, step in [
        (0, Step("Reading", 0, 10)),
        (50, Step("Sampling", 1, 101)),
        (55, Step("Sampling", 11, 101)),
    ]:
        monkeypatch.setattr(worker, "monotonic", lambda now=now: now)
        reporter(step)
    assert reporter.status.seconds_left == 45
