"""How papers, topics and headings divide between years and journals, and how two subsets differ."""

import streamlit as st

from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.exploring.filters import selection_bar
from tcexplore.ui.exploring.trends import show_comparison, show_journals, show_movements, show_years
from tcexplore.ui.markup import caption, title

view = session.current()
title("Trends")
if selected := selection_bar(view):
    selection = selected.selection
    shown = choice("Show", ["Years", "Journals", "Compare two sets"], "trend")
    if shown == "Years":
        counts = bool(selection) and st.toggle(
            "Counts instead of shares", key="year_counts", bind="query-params"
        )
        show_years(view, selection, counts=counts)
        show_movements(view, selection, "topics")
        show_movements(view, selection, "headings")
        caption(
            "Rises and falls are shares of the chosen papers, clearest first. A heading also rises when it "
            "is new to MeSH, and NLM has indexed mostly by algorithm since 2022."
        )
    elif shown == "Journals":
        show_journals(view, selection)
    else:
        show_comparison(view, selected)
