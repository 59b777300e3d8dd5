"""What the Overview's one search box finds."""

from contextlib import suppress

import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import NotFoundError
from tcexplore.explore.headings import heading_search
from tcexplore.explore.papers import papers_like
from tcexplore.explore.topics import search_topics
from tcexplore.explore.words import known_words
from tcexplore.ui.links import link, word_link
from tcexplore.ui.lists import HEADING, PAPER, PAPER_COUNT, TOPIC, show_papers
from tcexplore.ui.markup import joined, write
from tcexplore.ui.tables import paged, show_table
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.listing import summarise_topics


def show_search_results(view: OpenModel, query: str) -> None:
    with suppress(NotFoundError):
        row = view.corpus.find(query.upper().removeprefix("PMID").strip(": "))
        show_table(view.corpus.citations([row]), [PAPER], "found-paper", title="The paper with this PMID")
        return
    words = joined(map(word_link, known_words(view, query)), ", ")
    fetch = link("Build a corpus from this search on PubMed", "pubmed", q=query)
    write(joined([Markup("Words: {}").format(words) if words else "", fetch]))
    left, right = st.columns([2, 3], gap="large")
    with left:
        _headings(view, query)
    with right:
        topics = summarise_topics(view)
        found = topics.loc[search_topics(view, topics["label"].to_dict(), query)].reset_index()
        shown, pager = paged(len(found), 5, "topics_page")
        show_table(
            found.iloc[shown],
            [TOPIC, PAPER_COUNT],
            "found-topics",
            title="Topics",
            empty="No topic matches.",
            pager=pager,
            whole=found,
        )
    show_papers(
        papers_like(view, query),
        "found-papers",
        title="Papers",
        explanation=Markup("Papers with any of your words, best match first. {}").format(
            link("Search for all of them, a phrase or a rare word, and filter", "papers", q=query)
        ),
        empty="No paper matches. Check the spelling, or try a broader word.",
    )


def _headings(view: OpenModel, query: str) -> None:
    counts = view.corpus.headings["papers"]
    rows = [
        (match.ui, match.name, counts.get(match.ui, 0))
        for match in heading_search(view.corpus, view.mesh).find(query, limit=8)
    ]
    table = pd.DataFrame(rows, columns=["ui", "name", "papers"])
    show_table(
        table, [HEADING, PAPER_COUNT], "found-headings", title="MeSH headings", empty="No heading matches."
    )
