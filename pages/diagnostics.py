"""Whether a model's training settled, and how good, how stable and how many its topics are."""

import streamlit as st

from tcexplore.ui import session
from tcexplore.ui.about import describe_training
from tcexplore.ui.evaluation.diagnostics import show_headline, show_stability, show_sweep, show_topic_quality
from tcexplore.ui.evaluation.starting import show_jobs
from tcexplore.ui.figures import likelihood_curve
from tcexplore.ui.markup import section, title
from tcexplore.workspace.diagnosing.trials import finished_trials, stored_diagnostics
from tcexplore.workspace.tasks.evaluating import DIAGNOSE
from tcexplore.workspace.untyped_jobs import list_jobs

view, workspace = session.current(), session.workspace()
stored = stored_diagnostics(workspace, view.entry)
jobs = [job for job in list_jobs(workspace, DIAGNOSE) if job.arguments["model"] == view.entry.id]


def watch(seeds: bool) -> None:
    """Each job is shown under the button that started it."""
    with st.container():
        started_here = [job for job in jobs if bool(job.arguments["seeds"]) == seeds]
        show_jobs(started_here, lambda: len(finished_trials(workspace, view.entry)))


title("Model diagnostics", below=describe_training(view))
show_headline(view, stored)
section("Did the training settle?", "If the curve still climbs at its end, train again with more sweeps.")
likelihood_curve(view.estimator.log_likelihood_trace_, key="trace")
show_topic_quality(view, stored)
show_sweep(view, stored.sweep)
watch(seeds=False)
show_stability(view, stored)
watch(seeds=True)
