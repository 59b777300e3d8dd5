"""The selection in the address, and the bar that changes it and carries it from page to page."""

from collections.abc import Callable
from dataclasses import asdict

import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import NotFoundError, TcexploreError
from tcexplore.base.wording import counted
from tcexplore.corpus.facts import facts
from tcexplore.explore.headings import heading_search
from tcexplore.explore.papers import RankedPapers
from tcexplore.explore.selection import Selection, describe, describe_part, select, year_range
from tcexplore.ui.about import predicted_notice
from tcexplore.ui.controls import search_box
from tcexplore.ui.exploring.preparing import text_index_is_ready
from tcexplore.ui.links import link_here, url
from tcexplore.ui.markup import joined, notice, write
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.listing import summarise_topics

_PAGES = {"papers": "List", "map": "Map", "trends": "Trends", "builder": "Build a search"}
_MISTAKE = "filter-mistake"
_SYNTAX = "Search: words, “a phrase”, trunc*, OR, NOT"


def selection_bar(view: OpenModel, page: str) -> tuple[Selection, RankedPapers] | None:
    """None while the papers cannot be chosen yet, or at all; the page then says why."""
    with st.container(horizontal=True, gap="xsmall"):
        query = search_box("Search titles and abstracts", _SYNTAX)
        selection = Selection.read({**st.query_params.to_dict(), "q": query})
        _filters(view, selection)
    if mistake := st.session_state.pop(_MISTAKE, ""):
        notice(mistake, "error")
    needs_text = selection.reads_text or page == "builder"
    if (needs_text or page == "papers") and not text_index_is_ready(view, wait=needs_text) and needs_text:
        return None
    try:
        papers = select(view, view.mesh, selection)
    except TcexploreError as error:
        afresh = link_here("Clear the filters", **dict.fromkeys(asdict(selection)))
        notice(Markup("{} {}").format(error, afresh), "error")
        return None
    carried = selection.parameters() | {"strategy": st.query_params.get("strategy", "")}
    tabs = {text: url(name, **carried) for name, text in _PAGES.items()}
    write(_chips(view, selection, len(papers)) + tab_links(tabs, _PAGES[page]))
    predicted_notice(view)
    return selection, papers


def tab_links(addresses: dict[str, str], current: str) -> Markup:
    tab = Markup('<a href="{}" data-view="stay" aria-current="{}">{}</a>')
    tabs = (tab.format(address, str(text == current).lower(), text) for text, address in addresses.items())
    return Markup('<div class="tc-tabs">{}</div>').format(joined(tabs, ""))


def link_to_selection(text: str, selection: Selection, **changes: object) -> Markup:
    """This page with other papers."""
    parameters = {name: value or None for name, value in asdict(selection).items()}
    return link_here(text, **parameters, page=None, **changes)


def described(view: OpenModel, selection: Selection) -> str:
    """Completes "Papers …"."""
    return (
        describe(view.corpus, view.mesh, summarise_topics(view)["label"].to_dict(), selection)
        or "of the whole corpus"
    )


def _chips(view: OpenModel, selection: Selection, count: int) -> Markup:
    labels = summarise_topics(view)["label"].to_dict() if selection.with_topic else {}
    chips = (
        Markup('<span>{}<span class="tc-remove" title="Remove this filter">{}</span></span>').format(
            describe_part(view.corpus, view.mesh, labels, *part),
            link_to_selection("×", selection.without(*part)),
        )
        for part in selection.parts()
    )
    total = counted(len(view.corpus), "paper")
    return Markup('<div class="tc-chips tc-filters"><b>{}</b>{}</div>').format(
        f"{count:,} of {total}" if selection else f"All {total}", joined(chips, "")
    )


def _filters(view: OpenModel, selection: Selection) -> None:
    """Each control adds its value to the address and empties itself; the chips show what is in force."""

    def options(label: str, name: str, read: Callable[[str], object], width: int) -> dict:
        def apply() -> None:
            typed, st.session_state[f"add-{name}"] = st.session_state[f"add-{name}"], None
            try:
                if typed and typed.strip():
                    st.query_params[name] = getattr(selection.adding(name, read(typed)), name)
                    st.query_params.pop("page", None)
            except TcexploreError as error:
                st.session_state[_MISTAKE] = str(error)

        shown = {"label": label, "placeholder": label, "label_visibility": "collapsed", "width": width}
        return {**shown, "key": f"add-{name}", "on_change": apply}

    def heading(typed: str) -> str:
        if not (matches := heading_search(view.corpus, view.mesh).find(typed, limit=1)):
            raise NotFoundError(f"No MeSH heading matches “{typed}”. Try another spelling or a broader term.")
        return matches[0].ui

    def years(typed: str) -> str:
        year_range(typed)
        return typed.strip()

    topics = [f"{topic} {label}" for topic, label in summarise_topics(view)["label"].items()]
    st.selectbox(
        options=topics, index=None, **options("Topic", "with_topic", lambda one: one.split()[0], 170)
    )
    if len(view.corpus.headings):
        st.text_input(value=None, **options("MeSH heading", "with_heading", heading, 140))
    if journals := facts(view.corpus).journals.categories.tolist():
        st.selectbox(options=journals, index=None, **options("Journal", "in_journal", str, 170))
    if view.corpus.manifest["years"]:
        st.text_input(value=None, **options("Years: from-to", "in_years", years, 140))
