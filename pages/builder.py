"""Build a PubMed or Ovid search by clicking, and see which of the papers that it should find it misses."""

import streamlit as st

from tcexplore.corpus.facts import as_mask
from tcexplore.search.matching import Matches
from tcexplore.ui import session
from tcexplore.ui.builder.editor import show_editor
from tcexplore.ui.builder.grid import show_grid
from tcexplore.ui.builder.known import known_papers_form, note_absent_papers, show_suggestions
from tcexplore.ui.builder.output import show_output
from tcexplore.ui.builder.state import current_strategy
from tcexplore.ui.exploring.filters import selection_bar
from tcexplore.ui.markup import section, title

view = session.current()
title(
    "Search builder",
    below="Choose the papers that your search should find: by filter, on the map, or by PMID.",
)
if found := selection_bar(view, "builder"):
    selection, papers = found
    rows = papers.rows if selection else papers.rows[:0]
    known, matches = as_mask(view.corpus, rows), Matches(view.corpus, view.mesh, current_strategy())
    known_papers_form(selection)
    note_absent_papers(view, selection)
    left, right = st.columns(2, gap="large")
    with left:
        if len(rows):
            show_suggestions(view, selection, matches, known)
        else:
            section("Suggestions", "They appear once some papers of this corpus are chosen above.")
    with right:
        show_editor(view, matches, known)
        if matches.strategy:
            show_output(view, selection, matches, known)
    if len(rows):
        show_grid(view, matches, rows)
