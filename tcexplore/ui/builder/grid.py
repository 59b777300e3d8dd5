"""Known papers against the terms of a search and their own headings, with why each is missed."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.ui.builder.terms import add_links
from tcexplore.ui.downloads import download_table
from tcexplore.ui.links import heading_link, paper_link
from tcexplore.ui.markup import joined, section
from tcexplore.ui.tables import paged
from tcexplore.workspace.builder.counting import CountedSearch, HeadingTerm, Strategy
from tcexplore.workspace.builder.known import known_papers_grid, known_papers_table
from tcexplore.workspace.models.opening import OpenModel

# The download is papers × headings, held whole.
_MOST_TO_DOWNLOAD = 500
_CELL = Markup('<td class="{}">{}</td>')
_ROW = Markup(
    '<tr><td>{} <span class="tc-quiet tc-small">{}</span><div class="tc-small">{}</div></td>{}</tr>'
)


def show_grid(view: OpenModel, search: CountedSearch) -> None:
    shown, pager = paged(search.known, 12)
    grid = known_papers_grid(view, search, shown)
    columns = list(grid.columns.assign(starts=~grid.columns["concept"].duplicated()).itertuples())
    head = joined(map(_head, columns), "")
    lines = []
    for at, paper in enumerate(grid.papers.itertuples()):
        cells = (_CELL.format("tc-starts" * one.starts, "●" * int(one.marks[at])) for one in columns)
        year = "" if pd.isna(paper.year) else str(paper.year)
        identity = joined([year, paper.paper * paper.paper.isdecimal()])
        title, verdict = paper_link(paper.paper, paper.title), _verdict(search.strategy, paper)
        lines.append(_ROW.format(title, identity, verdict, joined(cells, "")))
    table = Markup('<div class="tc-table tc-grid"><table><tr><th>Paper</th>{}</tr>{}</table></div>{}').format(
        head, joined(lines, ""), pager
    )
    with st.container(gap="xxsmall", key="grid"):
        explanation = "Your terms in bold, by concept, then the commonest other headings of these papers."
        section("Known papers, term by term", explanation, table)
        part = f" (first {_MOST_TO_DOWNLOAD} papers)" * (search.known > _MOST_TO_DOWNLOAD)
        whole = partial(known_papers_table, view, search, _MOST_TO_DOWNLOAD)
        download_table(whole, "known-papers", f"CSV, with all headings{part}")


def _head(column: Any) -> Markup:
    term = Markup("<b>{}: {}</b>").format(column.concept, column.name)
    name = term if column.concept else heading_link(column.ui, column.name)
    cell = Markup('<th class="tc-turned{}"><span title="{}">{}</span></th>')
    return cell.format(" tc-starts" * column.starts, name.striptags(), name)


def _verdict(strategy: Strategy, paper: Any) -> Markup:
    if not paper.missed_by:
        return Markup('<span class="tc-quiet">{}</span>').format("Found" * paper.found)
    verdict = Markup('<span class="tc-missed">Missed by {}.</span> ').format(paper.missed_by)
    if not paper.is_indexed:
        return verdict + "It has no MeSH headings, so only words can find it."
    own = (
        Markup("<div>{} {}</div>").format(heading_link(ui, name), add_links(strategy, HeadingTerm(ui), name))
        for ui, name in paper.headings.items()
    )
    fold = Markup('<details><summary class="tc-quiet">Its own headings, rarest first</summary>{}</details>')
    return verdict + fold.format(joined(own, ""))
