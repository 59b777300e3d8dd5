"""Apply the model to a whole corpus: predict headings where there are none, or audit those that it has."""

import streamlit as st

from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.markup import title
from tcexplore.ui.recommending.auditing import show_audit
from tcexplore.ui.recommending.predicting import show_predicting
from tcexplore.workspace.recommending.readiness import check_can_recommend

TASKS = {"Predict headings": show_predicting, "Audit": show_audit}

view = session.current()
title("Index or audit a corpus", below=f"With the recommender of “{view.entry.name}”.")
check_can_recommend(view)
corpora = view.workspace.corpora
corpus = corpora.require_addressed(st.query_params.get("corpus") or view.corpus_entry.id)
names, key = {entry.id: entry.name for entry in corpora.entries()}, f"corpus-{corpus.id}"
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    task = choice("Task", list(TASKS), "task")
    st.selectbox(
        "Corpus",
        list(names),
        list(names).index(corpus.id),
        lambda chosen: names[chosen],
        key=key,
        on_change=lambda: st.query_params.update(corpus=st.session_state[key]),
        width=360,
    )
TASKS[task](view, corpus)
