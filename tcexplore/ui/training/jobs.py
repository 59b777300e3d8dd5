"""Trainings on the Train page: running, finished, or stopped and ready to resume."""

import streamlit as st
from markupsafe import Markup

from tcexplore.model.too_long import describe_too_long, left_out_by
from tcexplore.storage import kinds
from tcexplore.storage.shelf import Entry
from tcexplore.ui import session
from tcexplore.ui.deleting import deletion_confirmed
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.links import link
from tcexplore.ui.markup import errors_as_notices, notice, write
from tcexplore.ui.topic_names import unmatched_notice
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job, dismiss_job, restart_job
from tcexplore.workspace.tasks.training import BUILD_SAMPLE, EXTEND, TRAIN
from tcexplore.workspace.training.checkpoints import discard_checkpoints
from tcexplore.workspace.untyped_jobs import list_jobs


def is_training(workspace: Workspace, name: str) -> bool:
    """Whether a job is at work on the model of this name."""
    active = [job for job in list_jobs(workspace, TRAIN, EXTEND) if job.status.is_active]
    return any(_model_name(workspace, job).casefold() == name.casefold() for job in active)


def show_trainings(workspace: Workspace) -> None:
    for job in list_jobs(workspace, TRAIN, EXTEND, BUILD_SAMPLE):
        if job.task == BUILD_SAMPLE and not job.status.is_active:
            continue
        if _can_resume(workspace, job):
            _offer_resume(workspace, job)
        else:
            show_job(job, _finished)


def _finished(job: Job) -> None:
    model = job.status.result["model"]
    explore, check = (
        link("Explore this model", "", model=model),
        link("check its quality", "diagnostics", model=model),
    )
    notice(Markup("Finished. {}, or {}.").format(explore, check), "success")
    if entry := session.workspace().models.by_id(model):
        training_notices(entry)


def training_notices(entry: Entry) -> None:
    """What a training that has just ended could not use: papers that are too long, and topic names."""
    with errors_as_notices():
        if left_out := describe_too_long(left_out_by(kinds.MODEL.manifest(entry.folder))):
            notice(left_out, "warning")
        unmatched_notice(entry)


def _model_name(workspace: Workspace, job: Job) -> str:
    if job.task == TRAIN:
        return job.arguments["name"]
    entry = workspace.models.by_id(job.arguments["model"])
    return entry.name if entry else ""


def _can_resume(workspace: Workspace, job: Job) -> bool:
    """A job that failed before its first sweep has a cause that resuming would only meet again."""
    stopped = job.status.state == "cancelled" or (job.status.state == "failed" and job.status.trace)
    if not stopped or workspace.read_only or is_training(workspace, _model_name(workspace, job)):
        return False
    stored = workspace.models.lookup(_model_name(workspace, job))
    return (stored and stored.version) == job.arguments.get("version")


def _offer_resume(workspace: Workspace, job: Job) -> None:
    with st.container(border=True):
        write(Markup("<strong>{}</strong>").format(job.title))
        if job.status.state == "failed":
            notice(job.status.error, "error")
        ending = "Cancelled. " if job.status.state == "cancelled" else ""
        notice(f"{ending}Resume goes on from the last checkpoint, to the same model as an unbroken training.")
        with st.container(horizontal=True):
            st.button("Resume", key=f"resume-{job.id}", on_click=restart_job, args=(workspace, job))
            if deletion_confirmed("Discard", "Discard what this training has done so far?", job.id):
                _discard(workspace, job)
                st.rerun()


def _discard(workspace: Workspace, job: Job) -> None:
    discard_checkpoints(workspace, _model_name(workspace, job))
    dismiss_job(workspace, job)
