"""Starting a classification, and watching it."""

from dataclasses import asdict

import streamlit as st

from tcexplore.base.errors import SettingsError
from tcexplore.classify.labels import user_columns
from tcexplore.classify.settings import FOLDS, MAX_CLASSES, ClassifySettings
from tcexplore.graphs.kernels import MAX_KERNEL_PAPERS
from tcexplore.storage.shelf import Entry
from tcexplore.ui import session
from tcexplore.ui.graphs.choosing import EXTRACTOR_HELP, EXTRACTOR_TITLES, PRESET_HELP, PRESET_TITLES
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.markup import errors_as_notices, notice
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.jobs.control import dismiss_job
from tcexplore.workspace.tasks.graphs import CLASSIFY
from tcexplore.workspace.untyped_jobs import list_jobs, start_job

_JOURNAL, _KEYWORDS, _COLUMN = _LABELS = ("Journal", "Keywords", "A column of mine")


def start_form(corpus: Entry) -> None:
    kind = st.segmented_control("Label papers by", _LABELS, default=_JOURNAL, required=True)
    columns = user_columns(open_corpus(corpus)) if kind == _COLUMN else []
    if kind == _COLUMN and not columns:
        notice(
            "This corpus has no columns of yours. Import a spreadsheet with a column that holds the classes."
        )
        return
    with st.form("classify", border=False), errors_as_notices():
        keywords, hide, column, classes = "", False, "", ClassifySettings.classes
        if kind == _KEYWORDS:
            keywords = st.text_input(
                "Keywords, with commas between them",
                placeholder="insulin, hypertension, breast cancer",
                help="A paper gets the keyword that both its title and its abstract hold.",
            )
            hide = st.checkbox("Hide the keywords from the classifiers")
        with st.container(horizontal=True):
            if kind == _COLUMN:
                column = st.selectbox("Column", columns, width=220)
            if kind != _KEYWORDS:
                classes = st.number_input("Largest classes", 2, MAX_CLASSES, classes, width=140)
            per_class = st.number_input(
                "Papers a class, at most", FOLDS, MAX_KERNEL_PAPERS, ClassifySettings.per_class, width=170
            )
            preset = st.selectbox("Graph", PRESET_TITLES, help=PRESET_HELP, width=220)
            extractor = st.selectbox("Find concepts by", EXTRACTOR_TITLES, help=EXTRACTOR_HELP, width=170)
        if st.form_submit_button("Compare classifiers", type="primary"):
            if kind == _KEYWORDS and not keywords.strip(" ,;"):
                raise SettingsError("Give at least two keywords, with commas between them.")
            settings = ClassifySettings(
                tuple(keywords.replace(";", ",").split(",")),
                column,
                classes,
                per_class,
                hide,
                PRESET_TITLES[preset],
                EXTRACTOR_TITLES[extractor],
            )
            as_json = asdict(settings) | {"keywords": list(settings.keywords)}
            arguments = {"corpus": corpus.id, "version": corpus.version, "settings": as_json}
            start_job(session.workspace(), CLASSIFY, f"Classifying by {settings.label_name}", arguments)


def show_jobs(corpus: Entry) -> None:
    """A finished job gives way to its results."""
    workspace = session.workspace()
    for job in reversed(list_jobs(workspace, CLASSIFY)):
        if (job.arguments["corpus"], job.arguments["version"]) != (corpus.id, corpus.version):
            continue
        if job.status.state != "done":
            show_job(job)
        elif not workspace.read_only:
            dismiss_job(workspace, job)
            for name in ("actual", "predicted", "page"):
                st.query_params.pop(name, None)
            st.query_params["result"] = job.status.result["run"]
