"""Build a PubMed or Ovid search by clicking, and see which of the papers that it should find it misses."""

import streamlit as st

from tcexplore.ui import session
from tcexplore.ui.builder.editor import show_editor
from tcexplore.ui.builder.grid import show_grid
from tcexplore.ui.builder.known import known_papers_form, show_suggestions
from tcexplore.ui.builder.output import show_output
from tcexplore.ui.exploring.filters import selection_bar
from tcexplore.ui.markup import section, title
from tcexplore.workspace.builder.counting import Strategy, count_search

view = session.current()
title(
    "Search builder",
    below="Choose the papers that your search should find: by filter, on the map, or by PMID.",
)
if selected := selection_bar(view, in_builder=True):
    search = count_search(view, selected.selection, Strategy.decode(st.query_params.get("strategy", "")))
    known_papers_form(search)
    left, right = st.columns(2, gap="large")
    with left:
        if search.known:
            show_suggestions(view, search)
        else:
            section("Suggestions", "They appear once some papers of this corpus are chosen above.")
    with right:
        show_editor(view, search)
        if search.strategy:
            show_output(view, search)
    if search.known:
        show_grid(view, search)
