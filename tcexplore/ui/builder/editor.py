"""The search as concepts and terms, each with its options and with what it finds."""

from dataclasses import replace
from typing import Any

import streamlit as st
from markupsafe import Markup

from tcexplore.ui.builder.terms import add_column, count_columns, link_to, term_link
from tcexplore.ui.links import link_here
from tcexplore.ui.markup import joined, notice, section, write
from tcexplore.ui.tables import Column, table_markup
from tcexplore.workspace.builder.counting import (
    CountedSearch,
    HeadingTerm,
    Strategy,
    list_subheadings,
    look_up_term,
    takes_subheadings,
)
from tcexplore.workspace.models.opening import OpenModel

_OPTIONS = {
    "explode": ("Explode", "Also find its narrower headings"),
    "major": ("Major topic", "Only papers in which it is a main subject"),
    "entry_terms": ("Entry terms", "Also search its name and synonyms in titles and abstracts"),
}


def show_editor(view: OpenModel, search: CountedSearch) -> None:
    hint = "OR widens a concept; AND starts another, which papers must also meet"
    hint = (
        joined([hint, link_to("Start afresh", Strategy())]) if search.strategy else "Add a heading or a word."
    )
    section(
        "Your search", hint, joined((_concept(view, search, at) for at in range(len(search.concepts))), "")
    )
    if search.ignored_options:
        notice(
            f"This corpus does not record {' or '.join(search.ignored_options)}, so the counts here leave "
            "that option out. It is in the query, and PubMed will find fewer papers.",
            "warning",
        )
    _own_term(view, search)


def _concept(view: OpenModel, search: CountedSearch, position: int) -> Markup:
    def name(row: Any) -> Markup:
        if row.ui:
            return Markup("{}<br>{}").format(
                term_link(row), _options(view, search.strategy, position, row.term)
            )
        return term_link(row) if row.term else Markup("<b>Any of these</b>")

    def remove(row: Any) -> Markup | str:
        title = Markup('title="Remove {}"').format(row.name)
        return link_to("×", search.strategy.changing(position, row.term, None), title) if row.term else ""

    title = f"{'AND concept' if position else 'Concept'} {position + 1}"
    columns = [Column(title, name), *count_columns(search), Column("", remove, True)]
    return Markup('<div class="tc-concept">{}</div>').format(table_markup(search.concepts[position], columns))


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
    for one in list_subheadings(view, term).itertuples() if is_open or term.subheadings else []:
        if (is_on := one.code in term.subheadings) or is_open:
            text = f"/{one.name}" + f" {one.papers:,}" * bool(is_open and one.papers)
            changed = replace(term, subheadings=tuple(sorted({*term.subheadings} ^ {one.code})))
            switches.append(switch(text, "", is_on, changed, subheadings_of=key if is_open else None))
    if takes_subheadings(view, term):
        switches.insert(len(_OPTIONS), Markup('<span class="tc-add">{}</span>').format(opener))
    return joined(switches, "")


def _own_term(view: OpenModel, search: CountedSearch) -> None:
    typed = st.text_input(
        "A term of your own",
        key="own_term",
        max_chars=100,
        placeholder="A term of your own: a heading, a phrase or trunc*",
        label_visibility="collapsed",
        bind="query-params",
    ).strip()
    if typed:
        choices = look_up_term(view, search.selection, typed)
        if choices.problem:
            notice(choices.problem, "error")
        name = Column("", lambda row: term_link(row) + ("" if row.ui else " as text"))
        write(table_markup(choices.terms, [name, *count_columns(search), add_column(search.strategy)]))
