"""The papers that a search should find: giving them, the terms that they suggest, and which are missed."""

from dataclasses import asdict
from functools import lru_cache
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.corpus.pasted_pmids import find_pmids, passed_over, pmids_in
from tcexplore.explore.selection import Selection, selected
from tcexplore.explore.suggestions import suggest_headings, suggest_words
from tcexplore.explore.trained import TrainedModel
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.search.matching import Matches
from tcexplore.search.terms import Strategy
from tcexplore.ui.builder.state import add_links
from tcexplore.ui.controls import choice
from tcexplore.ui.links import link
from tcexplore.ui.lists import HEADING
from tcexplore.ui.markup import notice
from tcexplore.ui.tables import Column, paged, show_table
from tcexplore.workspace.models.opening import OpenModel

# They travel in the address, which servers and browsers limit.
_MAX_PMIDS = 500
_ROWS = 10
_SCOPES = ["All known papers", "Those still missed"]
_MISTAKE = "known-papers-mistake"


def known_papers_form(selection: Selection) -> None:
    def use() -> None:
        pmids = pmids_in(st.session_state["known-papers"])
        if not 0 < len(pmids) <= _MAX_PMIDS:
            st.session_state[_MISTAKE] = (
                f"This text has {counted(len(pmids), 'PMID')}. Give from 1 to {_MAX_PMIDS}: bare numbers, "
                "PubMed links, or citations that say “PMID”."
            )
            return
        if unread := passed_over(st.session_state["known-papers"]):
            quoted = "; ".join(f"“{shorten(line, 60)}”" for line in unread[:5])
            st.session_state[_MISTAKE] = (
                f"{counted(len(unread), 'part')} left out, as not clearly a PMID: {quoted}"
            )
        st.session_state["q"] = ""
        for name in {*asdict(selection), "page"} - {"q"}:
            st.query_params.pop(name, None)
        st.query_params["pmids"] = ",".join(pmids)

    label = "Change the list of known papers" if selection.pmids else "Start from papers that you know"
    with st.expander(label, expanded=not selection), st.form("known-papers-form", border=False):
        st.text_area(
            "PMIDs, PubMed links or citations with a PMID",
            selection.pmids.replace(",", " "),
            key="known-papers",
        )
        st.form_submit_button("Use these papers", on_click=use)
    if mistake := st.session_state.pop(_MISTAKE, ""):
        notice(mistake, "error")


def note_absent_papers(view: OpenModel, selection: Selection) -> None:
    present = find_pmids(view.corpus, selection.pmids)
    if absent := [pmid for pmid in pmids_in(selection.pmids) if pmid not in present]:
        fetch = link("Fetch them from PubMed", "pubmed", q=" OR ".join(f"{pmid}[pmid]" for pmid in absent))
        message = Markup("Not in this corpus, and so not counted here: {}. {}")
        notice(message.format(", ".join(absent), fetch), "warning")


def show_suggestions(view: OpenModel, selection: Selection, matches: Matches, known: np.ndarray) -> None:
    strategy, already_found = matches.strategy, Strategy()
    some_missed = (known & matches.found).any() and (known & ~matches.found).any()
    if some_missed and choice("Suggest terms for", _SCOPES, "suggest_for") == _SCOPES[1]:
        already_found = strategy
    text = Column("Word or phrase", lambda row: link(row.phrase, "papers", q=f'"{row.phrase}"'))
    counts = [
        Column("Missed" if already_found else "Known", lambda row: f"{row.known:,}", True),
        Column("Corpus", lambda row: f"{row.papers:,}", True),
        Column("", lambda row: add_links(view, strategy, row.term), True),
    ]
    kinds: list[tuple[str, Any]] = [("headings", HEADING), ("words", text)]
    tables = _suggestions(view, view.mesh, selection, already_found)
    for (kind, first), table in zip(kinds, tables, strict=True):
        shown, pager = paged(len(table), _ROWS, f"{kind}_page")
        show_table(
            table.iloc[shown],
            [first, *counts],
            f"suggested-{kind}",
            title=f"Suggested {kind}",
            explanation="Common in these papers, and rare in the rest." if kind == "headings" else "",
            empty=f"These papers have no {kind} that stand out.",
            pager=pager,
            whole=table.drop(columns="term"),
        )


@lru_cache(maxsize=16)
def _suggestions(
    model: TrainedModel, mesh: Mesh, selection: Selection, already_found: Strategy
) -> tuple[pd.DataFrame, pd.DataFrame]:
    known = selected(model, mesh, selection) & ~Matches(model.corpus, mesh, already_found).found
    return suggest_headings(model, mesh, known), suggest_words(model, mesh, known)
