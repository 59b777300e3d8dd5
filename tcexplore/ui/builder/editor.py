"""The search as concepts and terms, each with its options and with what it finds."""

from dataclasses import replace

import numpy as np
import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import TcexploreError
from tcexplore.explore.headings import heading_search
from tcexplore.mesh.qualifiers import QUALIFIERS
from tcexplore.search.matching import Matches, ignored_options, offered_subheadings, term_matches
from tcexplore.search.terms import HeadingTerm, Strategy, Term, TextTerm
from tcexplore.ui.builder.state import add_links, link_to, term_name
from tcexplore.ui.links import heading_link, link, link_here
from tcexplore.ui.markup import joined, notice, section, write
from tcexplore.workspace.models.opening import OpenModel

_OPTIONS = {
    "explode": ("Explode", "Also find its narrower headings"),
    "major": ("Major topic", "Only papers in which it is a main subject"),
    "entry_terms": ("Entry terms", "Also search its name and synonyms in titles and abstracts"),
}
_ROW = Markup("<tr><td>{}</td>" + '<td class="tc-numeric">{}</td>' * 3 + "</tr>")
_HEAD = Markup(
    '<tr><th>{}</th><th class="tc-numeric">{}</th><th class="tc-numeric">Corpus</th><th></th></tr>'
)


def show_editor(view: OpenModel, matches: Matches, known: np.ndarray) -> None:
    strategy = matches.strategy
    hint = joined(
        [
            "OR widens a concept; AND starts another, which papers must also meet",
            link_to("Start afresh", Strategy()),
        ]
    )
    concepts = (_concept(view, matches, position, known) for position in range(len(strategy.concepts)))
    section("Your search", hint if strategy else "Add a heading or a word.", joined(concepts, ""))
    if ignored := sorted(
        {option for term in strategy.terms for option in ignored_options(view.corpus, term)}
    ):
        notice(
            f"This corpus does not record {' or '.join(ignored)}, so the counts here leave that option out. "
            "It is in the query, and PubMed will find fewer papers.",
            "warning",
        )
    _own_term(view, strategy, known)


def _concept(view: OpenModel, matches: Matches, position: int, known: np.ndarray) -> Markup:
    strategy, rows = matches.strategy, []
    for term in strategy.concepts[position]:
        name = term_name(view, term)
        remove = link_to(
            "×", strategy.changing(position, term, None), Markup('title="Remove {}"').format(name)
        )
        if isinstance(term, HeadingTerm):
            name = Markup("{}<br>{}").format(
                heading_link(term.ui, name), _options(view, strategy, position, term)
            )
        else:
            name = link(name, "papers", q=f'"{term.phrase}"')
        rows.append(_ROW.format(name, *_counts(matches.terms[term], known), remove))
    if len(rows) > 1:
        rows.append(
            _ROW.format(Markup("<b>Any of these</b>"), *_counts(matches.concepts[position], known), "")
        )
    head = _HEAD.format(
        f"{'AND concept' if position else 'Concept'} {position + 1}", "Known" * bool(known.any())
    )
    return Markup('<div class="tc-concept"><table>{}{}</table></div>').format(head, joined(rows, ""))


def _counts(found: np.ndarray, known: np.ndarray) -> tuple[str, str]:
    return f"{(found & known).sum():,}" if known.any() else "", f"{found.sum():,}"


def _options(view: OpenModel, strategy: Strategy, position: int, term: HeadingTerm) -> Markup:
    def switch(text: str, hint: str, on: bool, changed: HeadingTerm, **changes: object) -> Markup:
        attributes = Markup('class="tc-switch" role="switch" aria-checked="{}" title="{}"').format(
            str(on).lower(), hint
        )
        return link_to(text, strategy.changing(position, term, changed), attributes, **changes)

    switches = [
        switch(text, hint, getattr(term, option), replace(term, **{option: not getattr(term, option)}))  # type: ignore[arg-type]
        for option, (text, hint) in _OPTIONS.items()
    ]
    key = f"{position}.{term.ui}"
    is_open = st.query_params.get("subheadings_of") == key
    opener = link_here("Done" if is_open else "Subheadings…", subheadings_of=None if is_open else key)
    offered = offered_subheadings(view.corpus, view.mesh, term) if is_open else {}
    for code in offered.keys() if is_open else term.subheadings:
        codes = tuple(sorted({*term.subheadings} ^ {code}))
        text = f"/{QUALIFIERS[code]}" + (f" {offered[code]:,}" if offered.get(code) else "")
        changed = replace(term, subheadings=codes)
        switches.append(
            switch(text, "", code in term.subheadings, changed, subheadings_of=key if is_open else None)
        )
    if term.subheadings or (descriptor := view.mesh.get(term.ui)) is None or descriptor.subheadings:
        switches.insert(len(_OPTIONS), Markup('<span class="tc-add">{}</span>').format(opener))
    return joined(switches, "")


def _own_term(view: OpenModel, strategy: Strategy, known: np.ndarray) -> None:
    """What is typed is offered both as text and as the headings that it could mean."""
    typed = st.text_input(
        "A term of your own",
        key="own_term",
        max_chars=100,
        placeholder="A term of your own: a heading, a phrase or trunc*",
        label_visibility="collapsed",
        bind="query-params",
    ).strip()
    if not typed:
        return
    terms: list[Term] = [
        HeadingTerm(match.ui) for match in heading_search(view.corpus, view.mesh).find(typed, limit=3)
    ]
    try:
        terms.append(TextTerm.typed(typed))
    except TcexploreError as error:
        notice(str(error), "error")
    rows = (
        _ROW.format(
            heading_link(term.ui, term_name(view, term))
            if isinstance(term, HeadingTerm)
            else f"{term_name(view, term)} as text",
            *_counts(term_matches(view.corpus, view.mesh, term), known),
            add_links(view, strategy, term),
        )
        for term in terms
    )
    write(
        Markup("<table>{}{}</table>").format(_HEAD.format("", "Known" * bool(known.any())), joined(rows, ""))
    )
