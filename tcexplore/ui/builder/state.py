"""The search being built. It lives in the address, so Back undoes a step and a link shares it."""

import streamlit as st
from markupsafe import Markup

from tcexplore.explore.headings import heading_name
from tcexplore.search.terms import Strategy, Term, TextTerm
from tcexplore.ui.links import link_here
from tcexplore.ui.markup import joined
from tcexplore.workspace.models.opening import OpenModel


def current_strategy() -> Strategy:
    return Strategy.decode(st.query_params.get("strategy", ""))


def term_name(view: OpenModel, term: Term) -> str:
    return f"“{term.phrase}”" if isinstance(term, TextTerm) else heading_name(view.corpus, view.mesh, term.ui)


def link_to(text: str, strategy: Strategy, attributes: str = "", **changes: object) -> Markup:
    """This page with another strategy. `attributes` go into the link's tag."""
    anchor = link_here(text, **{"strategy": strategy.encode() or None, "subheadings_of": None} | changes)
    return anchor.replace(Markup("<a "), Markup("<a {} ").format(attributes), 1)


def add_links(view: OpenModel, strategy: Strategy, term: Term) -> Markup:
    """A link for each concept that the term could join, and one for a new concept."""
    ui = getattr(term, "ui", None)
    if any(other == term or (ui and getattr(other, "ui", None) == ui) for other in strategy.terms):
        return Markup('<span class="tc-quiet tc-small">added</span>')
    count, name = len(strategy.concepts), term_name(view, term)
    places = {f"OR {number}" if count > 1 else "OR": f"concept {number}" for number in range(1, count + 1)}
    places["AND" if count else "Add"] = "a new concept"
    return joined(
        (
            link_to(
                text,
                strategy.adding(at, term),
                Markup('class="tc-add" title="Add {} to {}"').format(name, place),
            )
            for at, (text, place) in enumerate(places.items())
        ),
        "",
    )
