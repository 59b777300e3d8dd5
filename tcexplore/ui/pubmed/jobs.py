"""Starting the jobs that fetch and train, and saying how far each got."""

import streamlit as st
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.storage.shelf import Entry
from tcexplore.ui import session
from tcexplore.ui.import_account import show_account
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.links import link
from tcexplore.ui.markup import errors_as_notices, notice
from tcexplore.ui.training.jobs import training_notices
from tcexplore.workspace.corpora.opening import check_corpus_name
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.importing.account import ImportAccount
from tcexplore.workspace.jobs.control import Job, dismiss_job
from tcexplore.workspace.tasks.fetching import BASELINE, COMPLETE, SEARCH
from tcexplore.workspace.untyped_jobs import list_jobs, start_job

_TITLES = {SEARCH: "“{}” from a search", COMPLETE: "Completion of “{}”", BASELINE: "“{}” from NLM's files"}


def start_fetch(workspace: Workspace, task: str, corpus: str, **arguments: object) -> None:
    corpus = check_corpus_name(corpus)
    start_job(workspace, task, _TITLES[task].format(corpus), {"corpus": corpus, **arguments})


def is_running(workspace: Workspace, task: str, **arguments: object) -> bool:
    """Whether a job with at least these arguments is at work."""
    jobs = list_jobs(workspace, task)
    return any(job.status.is_active and arguments.items() <= job.arguments.items() for job in jobs)


def show_fetch_jobs(workspace: Workspace) -> None:
    for job in list_jobs(workspace, *_TITLES):
        with st.container(gap="xsmall"):
            show_job(job, _show_result)
            if job.status.state in ("failed", "cancelled") and not workspace.read_only:
                _offer_to_go_on(workspace, job)


def _show_result(job: Job) -> None:
    result = job.status.result
    model = session.workspace().models.by_id(result.get("model", ""))
    if model:
        opener = link(f"Explore its {counted(result['topics'], 'topic')}", "", model=model.id)
        notice(Markup("The model “{}” is ready. <b>{}</b>").format(model.name, opener), "success")
        training_notices(model)
    elif error := result.get("training_error"):
        notice(f"The papers are stored, but no model could be trained. {error}", "warning")
    show_account(ImportAccount(**result["account"]), next_steps=model is None)


def _offer_to_go_on(workspace: Workspace, job: Job) -> None:
    if corpus := _stored_by(workspace, job):
        trainer = link("Train a model on them", "train", corpus=corpus.name)
        notice(Markup("The papers are safely stored in “{}”. {}.").format(corpus.name, trainer))
    elif st.button("Resume", key=f"resume-{job.id}", help="What was downloaded is not fetched again."):
        with errors_as_notices():
            start_fetch(workspace, job.task, **job.arguments)
            dismiss_job(workspace, job)
            st.rerun()


def _stored_by(workspace: Workspace, job: Job) -> Entry | None:
    """A job that is cancelled or killed in training leaves no result, but its corpus is newer than it."""
    corpus = workspace.corpora.lookup(job.arguments["corpus"])
    return corpus if corpus and corpus.folder.stat().st_mtime > job.created else None
