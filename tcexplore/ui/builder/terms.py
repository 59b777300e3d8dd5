"""Terms as links that change the search. It lives in the address, so Back undoes a step."""

from typing import Any

from markupsafe import Markup

from tcexplore.ui.links import heading_link, link, link_here
from tcexplore.ui.markup import joined
from tcexplore.ui.tables import Column
from tcexplore.workspace.builder.counting import CountedSearch, Strategy, Term


def link_to(text: str, strategy: Strategy, attributes: str = "", **changes: object) -> Markup:
    """This page with another strategy. `attributes` go into the link's tag."""
    anchor = link_here(text, **{"strategy": strategy.encode() or None, "subheadings_of": None} | changes)
    return anchor.replace(Markup("<a "), Markup("<a {} ").format(attributes), 1)


def term_link(row: Any) -> Markup:
    return heading_link(row.ui, row.name) if row.ui else link(row.name, "papers", q=f'"{row.term.phrase}"')


def count_columns(search: CountedSearch, known: str = "Known") -> list[Column]:
    corpus = Column("Corpus", lambda row: f"{row.papers:,}", True)
    return [Column(known, lambda row: f"{row.known:,}", True), corpus] if search.known else [corpus]


def add_column(strategy: Strategy) -> Column:
    return Column("", lambda row: add_links(strategy, row.term, row.name), True)


def add_links(strategy: Strategy, term: Term, name: str) -> Markup:
    """A link for each concept that the term could join, and one for a new concept."""
    ui = getattr(term, "ui", None)
    if any(other == term or (ui and getattr(other, "ui", None) == ui) for other in strategy.terms):
        return Markup('<span class="tc-quiet tc-small">added</span>')
    count = len(strategy.concepts)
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
