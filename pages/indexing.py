"""Apply the model to a whole corpus: predict headings where there are none, or audit those that it has."""

import streamlit as st

from tcexplore.recommend.answers import require_indexed
from tcexplore.recommend.registry import Labels
from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.markup import title
from tcexplore.ui.recommending.auditing import show_audit
from tcexplore.ui.recommending.predicting import show_predicting

TASKS = {"Predict headings": show_predicting, "Audit": show_audit}

view = session.current()
title("Index or audit a corpus", below=f"With the recommender of “{view.entry.name}”.")
require_indexed(view, Labels.HEADINGS, view.mesh)
corpora = {entry.id: entry for entry in session.workspace().corpora.entries()}
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    task = choice("Task", list(TASKS), "task")
    chosen = st.selectbox(
        "Corpus",
        list(corpora),
        list(corpora).index(view.corpus_entry.id),
        lambda corpus: corpora[corpus].name,
        key="corpus",
        bind="query-params",
        width=360,
    )
TASKS[task](view, corpora[chosen])
