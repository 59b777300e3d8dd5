"""What the Overview's one search box finds."""

import streamlit as st
from markupsafe import Markup

from tcexplore.ui.links import link, word_link
from tcexplore.ui.lists import HEADING, PAPER, PAPER_COUNT, TOPIC, show_paged, show_papers
from tcexplore.ui.markup import joined, write
from tcexplore.ui.tables import show_table
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.reports.overview import SearchResults, search_model


def show_search_results(view: OpenModel, query: str) -> None:
    if not isinstance(found := search_model(view, query), SearchResults):
        show_table(found, [PAPER], "found-paper", title="The paper with this PMID")
        return
    words = joined(map(word_link, found.words), ", ")
    fetch = link("Build a corpus from this search on PubMed", "pubmed", q=query)
    write(joined([Markup("Words: {}").format(words) if words else "", fetch]))
    left, right = st.columns([2, 3], gap="large")
    with left:
        columns, empty = [HEADING, PAPER_COUNT], "No heading matches."
        show_table(found.headings, columns, "found-headings", title="MeSH headings", empty=empty)
    with right:
        columns, empty = [TOPIC, PAPER_COUNT], "No topic matches."
        show_paged(found.topics, columns, "found-topics", 5, "topics_page", title="Topics", empty=empty)
    show_papers(
        found.papers,
        "found-papers",
        title="Papers",
        explanation=Markup("Papers with any of your words, best match first. {}").format(
            link("Search for all of them, a phrase or a rare word, and filter", "papers", q=query)
        ),
        empty="No paper matches. Check the spelling, or try a broader word.",
    )
