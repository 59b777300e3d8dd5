"""Classify papers by their concept graphs and by their words, and see which does better."""

import streamlit as st

from tcexplore.classify.methods import METHODS
from tcexplore.ui import session
from tcexplore.ui.graphs import classify_results as results
from tcexplore.ui.graphs.classify_form import show_jobs, start_form
from tcexplore.ui.links import link, link_here
from tcexplore.ui.markup import caption, joined, notice, section, title
from tcexplore.workspace.classifying.runs import (
    Classification,
    classifications,
    open_classification,
    readable_classifications,
)
from tcexplore.workspace.models.opening import OpenModel


def describe(run: Classification) -> str:
    papers, classes = len(run.results.papers), len(run.results.classes)
    return f"By {run.settings.label_name}: {papers:,} papers in {classes} classes"


def show_run(view: OpenModel, run: Classification) -> None:
    graphs = f"Graphs: {run.vocabulary}, {run.settings.preset} preset, {run.settings.extractor}."
    section(describe(run), joined([graphs, *run.results.notes], " "))
    results.show_scores(run.results)
    section("One method in detail")
    names = {method.title: name for name, method in METHODS.items()}
    method = names[st.selectbox("Method", names, key="classifier", bind="query-params", width=320)]
    results.show_tuning(run.results, method)
    with st.expander("Predict the class of a new text", expanded="draft" in st.query_params):
        results.show_prediction(view.corpus, run, method)
    results.show_classes(run.results, method)
    results.show_confusion(run.results, method)
    results.show_mistakes(view.corpus, run.results, method)


view, workspace = session.current(), session.workspace()
corpus = view.corpus_entry
title(
    "Classify papers",
    below=joined(
        [
            f"How well can the papers of “{corpus.name}” be told apart by their words, or by their",
            link("concept graphs?", "graph"),
        ],
        " ",
    ),
)
runs = readable_classifications(workspace, corpus)
if not workspace.read_only:
    with st.expander("New classification", expanded=not runs):
        start_form(corpus)
show_jobs(corpus)
wanted = st.query_params.get("result") or (runs[0].entry.id if runs else "")
if others := [run for run in runs if run.entry.id != wanted]:
    cleared = dict.fromkeys(["actual", "predicted", "page"])
    links = (
        link_here(f"{describe(run)}, {run.settings.preset}", result=run.entry.id, **cleared) for run in others
    )
    caption(joined(["Other results:", joined(links)], " "))
if entry := classifications(workspace, corpus).by_id(wanted):
    show_run(view, open_classification(corpus, entry))
elif wanted:
    notice("This corpus has no such result. Choose another, or start a new classification.", "warning")
elif workspace.read_only:
    notice("Nothing has been classified yet, and this dashboard is read-only.")
