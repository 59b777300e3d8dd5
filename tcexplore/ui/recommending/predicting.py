"""Giving a corpus's unindexed papers predicted headings."""

import streamlit as st
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.recommend.predicted import indexed_papers
from tcexplore.storage.shelf import MAX_NAME_LENGTH, Entry
from tcexplore.ui import session
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.links import link
from tcexplore.ui.markup import errors_as_notices, notice, paragraph
from tcexplore.workspace.corpora.opening import corpus_counts
from tcexplore.workspace.indexing.predicting import check_indexing
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.tasks.recommending import INDEX
from tcexplore.workspace.untyped_jobs import list_jobs, start_job


def show_predicting(view: OpenModel, corpus: Entry) -> None:
    workspace, counts = session.workspace(), corpus_counts(corpus)
    unindexed = counts["records"] - indexed_papers(counts)
    if unindexed:
        paragraph(
            f"“{corpus.name}” has {counted(unindexed, 'paper')} that no indexer has given headings. This "
            "makes a copy in which they have predicted ones, and a model of it to explore by heading. "
            "Predicted headings are marked as such, and no evaluation takes them for the truth."
        )
        with st.form("predict", border=False, width=520):
            suggestion = f"{corpus.name[: MAX_NAME_LENGTH - 12]} (predicted)"
            name = st.text_input("Name of the copy", suggestion, key=f"copy-{corpus.id}")
            if st.form_submit_button("Predict headings", type="primary", disabled=workspace.read_only):
                with errors_as_notices():
                    name = check_indexing(workspace, corpus, name)
                    arguments = {"model": view.entry.id, "corpus": corpus.id, "name": name}
                    start_job(workspace, INDEX, f"Predicting headings for “{corpus.name}”", arguments)
    else:
        others = link("import one", "corpora")
        notice(
            Markup("Every paper of “{}” is indexed. Choose another corpus, or {}.").format(
                corpus.name, others
            )
        )
    for job in list_jobs(workspace, INDEX):
        show_job(job, _finished)


def _finished(job: Job) -> None:
    result = job.status.result
    left = result["records"] - result["with_mesh"]
    rest = f", and {left:,} none, for lack of usable text" if left else ""
    explore = link("Explore them by heading", "heading", model=result["model"])
    message = Markup("{} got predicted headings{}. {}.")
    notice(message.format(counted(result["predicted"], "paper"), rest, explore), "success")
