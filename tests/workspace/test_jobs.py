import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from tcexplore.base.progress import Step
from tcexplore.corpus.record import Record
from tcexplore.model.settings import TrainingSettings
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.jobs import worker
from tcexplore.workspace.jobs.control import (
    Job,
    Status,
    cancel_job,
    dismiss_job,
    jobs_to_show,
    list_jobs,
    needed_job,
    read_job,
    restart_job,
    start_job,
)
from tcexplore.workspace.training.jobs import TrainModel


@pytest.fixture
def endless(workspace):
    corpus = workspace.corpora.find("themes").version_id
    return TrainModel(corpus, "new", TrainingSettings(topics=500, sweeps=100_000))


@pytest.fixture(autouse=True)
def idle_jobs():
    """Here they get real workers."""


def wait_for(job, condition):
    deadline = time.monotonic() + 120
    while not condition(status := read_job(job.folder).status):
        assert time.monotonic() < deadline, status
        time.sleep(0.05)
    return status


def test_a_killed_job_shows_as_failed_and_stores_nothing(workspace, endless):
    job = start_job(workspace, endless)
    assert start_job(workspace, endless).id == job.id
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
import time
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.training.starting import TrainingSettings, start_training
endless = TrainingSettings(topics=500, sweeps=100_000)
print(start_training(Workspace(), "themes", "new", endless).id, flush=True)
time.sleep(600)
"""


def test_a_job_outlives_the_server_and_all_that_shares_its_terminal(workspace):
    on_windows = os.name == "nt"
    apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if on_windows else {"process_group": 0}
    command = [sys.executable, "-c", SERVER]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **apart) as server:
        job = read_job(workspace.root / "jobs" / server.stdout.readline().strip())
        server.kill() if on_windows else os.killpg(server.pid, signal.SIGKILL)
    assert wait_for(job, lambda status: status.trace or not status.is_active).state == "running"
    cancel_job(workspace, job)
    assert wait_for(job, lambda status: not status.is_active).state == "cancelled"


def test_a_job_cancelled_at_once_ends_and_can_be_dismissed(workspace, endless):
    job = start_job(workspace, endless)
    cancel_job(workspace, job)
    assert wait_for(job, lambda status: not status.is_active).state == "cancelled"
    dismiss_job(workspace, read_job(job.folder))
    assert list_jobs(workspace) == []


def test_a_users_mistake_comes_back_as_its_message(workspace, endless):
    thin = store_corpus(workspace, "thin", [Record(abstract="few words")], {})
    job = start_job(workspace, replace(endless, settings=TrainingSettings(topics=2), corpus=thin.version_id))
    assert "too small to train on" in wait_for(job, lambda status: not status.is_active).error


def test_a_needed_job_that_was_stopped_starts_again_only_when_asked(workspace, endless):
    job = needed_job(workspace, endless)
    cancel_job(workspace, job)
    wait_for(job, lambda status: not status.is_active)
    stopped = needed_job(workspace, endless)
    assert stopped.id == job.id
    restart_job(workspace, stopped)
    (again,) = list_jobs(workspace)
    cancel_job(workspace, again)
    assert again.id != job.id


def test_finished_jobs_give_way_to_the_next_unless_they_ran_beside_it(tmp_path):
    def job(title, created, state, ended, resumable=False):
        return Job(tmp_path, title, created, [], Status(state, ended=ended), resumable, "", None)

    jobs = [job("newest", 5, "done", 6), job("beside", 4, "done", 7), job("before", 2, "done", 3)]
    shown = jobs_to_show([*jobs, job("failed", 1, "failed", 2), job("stopped", 0, "failed", 1, True)])
    assert [one.title for one in shown] == ["newest", "beside", "stopped"]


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
