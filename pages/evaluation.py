"""How far to trust the recommendations: the paper's benchmark on any corpus."""

import streamlit as st
from markupsafe import Markup

from tcexplore.recommend.registry import Labels
from tcexplore.storage.shelf import Entry
from tcexplore.ui import session
from tcexplore.ui.evaluation.details import show_details
from tcexplore.ui.evaluation.runs import choose_runs, describe_run, load_run, offer_to_finish, warn_if_unlike
from tcexplore.ui.evaluation.scores import show_paper_figures, show_scores
from tcexplore.ui.evaluation.starting import evaluation_form, offer_sample, show_jobs
from tcexplore.ui.links import link
from tcexplore.ui.markup import notice, title
from tcexplore.workspace.evaluating.runs import finished_methods, newest_first
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.tasks.evaluating import EVALUATE, FINISH
from tcexplore.workspace.untyped_jobs import list_jobs


def stored_results(workspace: Workspace, entries: list[Entry], is_working: bool) -> None:
    run, *others = runs = list(map(load_run, choose_runs(workspace, entries)))
    describe_run(run)
    if run.unfinished and not is_working:
        offer_to_finish(workspace, run)
    for other in others:
        warn_if_unlike(run, other)
    show_scores(runs)
    show_details(run)
    if run.settings.labels == Labels.CLASSES:
        show_paper_figures()


workspace = session.workspace()
entries, jobs = newest_first(workspace), list_jobs(workspace, EVALUATE, FINISH)
is_working = any(job.status.is_active for job in jobs)
title(
    "Evaluation",
    below=Markup(
        "Each method learns from some papers, then recommends MeSH labels for others, and is checked against "
        "the labels that NLM gave them. For the topics themselves, see {}."
    ).format(link("Model diagnostics", "diagnostics")),
)
with st.container():
    if not workspace.read_only:
        if not is_working:
            offer_sample(workspace, st.query_params.get("run") or next((entry.id for entry in entries), ""))
        with st.expander("New evaluation", expanded=not entries and not is_working):
            evaluation_form(workspace)
    elif not entries:
        notice("No evaluation is stored, and this dashboard is read-only, so it cannot run one.")
    show_jobs(jobs, lambda: sum(len(finished_methods(workspace, run)) for run in newest_first(workspace)))
if entries:
    stored_results(workspace, entries, is_working)
