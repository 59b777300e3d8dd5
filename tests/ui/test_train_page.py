import time

import pytest

from support.pages import PageRun
from tcexplore.storage.files import write_json
from tcexplore.workspace import untyped_jobs as jobs
from tcexplore.workspace.tasks.training import EXTEND, TRAIN
from tcexplore.workspace.training.checkpoints import checkpoints_of

NEW = {"corpus": "themes", "name": "new", "settings": {"topics": 3, "sweeps": 5}}
MORE = {"model": "small", "version": 1, "sweeps": 300}
KILLED = {"state": "running", "trace": [[1, -5.0]]}


def leave_job(workspace, task, arguments, status):
    folder = workspace.root / "jobs" / "old"
    write_json(
        folder / jobs.REQUEST, {"task": task, "title": "T", "arguments": arguments, "created": time.time()}
    )
    write_json(folder / jobs.STATUS, status)


def test_the_further_options_reach_the_job(workspace):
    page = PageRun("train")
    for box in page.app.checkbox:
        box.check()
    next(field for field in page.app.number_input if field.label == "Chains").set_value(3)
    page.click("Start training")
    (job,) = jobs.list_jobs(workspace)
    assert (
        job.arguments["settings"].items()
        >= {"chains": 3, "learn_priors": True, "stop_when_flat": True}.items()
    )


def test_a_model_is_extended_by_one_job_at_a_time(workspace):
    page = PageRun("train").click("Train further")
    assert "Adding 300 sweeps" in page.text
    assert "is being trained now" in page.click("Train further").errors
    assert [(job.task, job.arguments) for job in jobs.list_jobs(workspace)] == [(EXTEND, MORE)]


@pytest.mark.parametrize(
    ("task", "arguments", "status"), [(TRAIN, NEW, KILLED), (EXTEND, MORE, {"state": "cancelled"})]
)
def test_a_stopped_job_resumes_with_its_arguments(workspace, task, arguments, status):
    leave_job(workspace, task, arguments, status)
    PageRun("train").click("Resume")
    (job,) = jobs.list_jobs(workspace)
    assert (job.task, job.arguments, job.status.is_active) == (task, arguments, True)


@pytest.mark.parametrize(
    ("task", "arguments", "status"),
    [
        (TRAIN, NEW, {"state": "failed", "error": "Too few words."}),
        (TRAIN, NEW | {"name": "small"}, KILLED),
        (EXTEND, MORE | {"model": "deleted"}, KILLED),
    ],
)
def test_resume_is_not_offered_where_it_cannot_help(workspace, task, arguments, status):
    leave_job(workspace, task, arguments, status)
    labels = [button.label for button in PageRun("train").app.button]
    assert "Dismiss" in labels
    assert "Resume" not in labels


def test_discarding_frees_the_checkpoints(workspace):
    leave_job(workspace, TRAIN, NEW, KILLED)
    with checkpoints_of(workspace, "new") as folder:
        folder.mkdir(parents=True)
        PageRun("train").click("Delete for good")
        assert not folder.exists()
    assert jobs.list_jobs(workspace) == []
