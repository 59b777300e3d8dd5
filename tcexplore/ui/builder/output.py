"""What a search finds, and the search itself, ready to paste into PubMed or Ovid."""

from functools import partial

import numpy as np
import streamlit as st

from tcexplore.base.errors import TcexploreError
from tcexplore.base.wording import counted
from tcexplore.corpus.ncbi.client import DISCLAIMER_ADDRESS
from tcexplore.corpus.pasted_pmids import pmids_in
from tcexplore.explore.headings import heading_name
from tcexplore.explore.selection import Selection
from tcexplore.search.matching import Matches
from tcexplore.search.syntax import ovid_lines, pubmed_query
from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.downloads import download
from tcexplore.ui.links import link, outside_link, pubmed_search_link
from tcexplore.ui.markup import caption, figures, joined, notice
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.pubmed.identity import open_pubmed

_LAST_COUNT = "builder-pubmed-count"


def show_output(view: OpenModel, selection: Selection, matches: Matches, known: np.ndarray) -> None:
    found = (
        [(f"{(matches.found & known).sum():,} of {known.sum():,}", "known papers found")]
        if known.any()
        else []
    )
    figures(
        [
            *found,
            (
                link(f"{matches.found.sum():,}", "papers", by_search=matches.strategy.encode()),
                "found in this corpus",
            ),
        ]
    )
    written = (matches.strategy, view.mesh, partial(heading_name, view.corpus, view.mesh))
    query = pubmed_query(*written)
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        syntax = choice("Copy it for", ["PubMed", "Ovid MEDLINE"], "syntax")
        text = query if syntax == "PubMed" else "\n".join(ovid_lines(*written))
        download(lambda: text, "search.txt", "Text file")
    st.code(text, language=None, wrap_lines=True, line_numbers=syntax != "PubMed")
    if syntax != "PubMed":
        caption(
            "Enter the lines in order into an empty search history, or paste them into the search launcher."
        )
    if any(getattr(term, "subheadings", ()) for term in matches.strategy.terms):
        caption(
            "Under an exploded heading PubMed adds narrower subheadings too. Ovid and the counts here do not."
        )
    _pubmed_count(" ".join(query.split()), pmids_in(selection.pmids))


def _pubmed_count(query: str, pmids: list[str]) -> None:
    """Nothing is sent until the button is pressed."""
    if st.button("Count in PubMed", icon=":material/travel_explore:"):
        st.session_state[_LAST_COUNT] = ((query, pmids), _ask(query, pmids))
    asked, answer = st.session_state.get(_LAST_COUNT, (None, None))
    if asked == (query, pmids):
        notice(*answer)
    ways = [
        f"This sends the search{' and your PMIDs' * bool(pmids)} to NCBI",
        outside_link("Its disclaimer", DISCLAIMER_ADDRESS),
        pubmed_search_link("Open in PubMed", query),
        link("Fetch as a corpus", "pubmed", q=query),
    ]
    caption(joined(ways))


def _ask(query: str, pmids: list[str]) -> tuple[str, str]:
    """A message and its tone."""
    try:
        with (
            st.spinner("Asking PubMed…"),
            open_pubmed(session.workspace(), patient=False) as pubmed,
        ):
            hits = pubmed.search(query)
            message = f"PubMed finds {counted(hits.count, 'paper')}"
            if pmids:
                listed = " OR ".join(f"{pmid}[pmid]" for pmid in pmids)
                message += f", with {pubmed.count(f'({query}) AND ({listed})'):,} of your {len(pmids):,}"
    except TcexploreError as error:
        return str(error), "error"
    return " ".join([f"{message}.", *hits.warnings]), "warning" if hits.warnings else "success"
