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
_HEAD = Markup('<th class="tc-turned{}"><span title="{}">{}</span></th>')
_CELL = Markup('<td class="{}">{}</td>')
_ROW = Markup(
    '<tr><td>{} <span class="tc-quiet tc-small">{}</span><div class="tc-small">{}</div></td>{}</tr>'
)


def show_grid(view: OpenModel, search: CountedSearch) -> None:
    shown, pager = paged(search.known, 12)
    grid = known_papers_grid(view, search, shown)
    columns = list(grid.columns.assign(starts=~grid.columns["concept"].duplicated()).itertuples())
    head = []
    for one in columns:
        name = (
            Markup("<b>{}: {}</b>").format(one.concept, one.name)
            if one.concept
            else heading_link(one.ui, one.name)
        )
        head.append(_HEAD.format(" tc-starts" * one.starts, name.striptags(), name))
    lines = []
    for at, paper in enumerate(grid.papers.itertuples()):
        cells = joined(
            (_CELL.format("tc-starts" * one.starts, "●" * int(one.marks[at])) for one in columns), ""
        )
        identity = joined(
            ["" if pd.isna(paper.year) else str(paper.year), paper.paper * paper.paper.isdecimal()]
        )
        lines.append(
            _ROW.format(
                paper_link(paper.paper, paper.title), identity, _verdict(search.strategy, paper), cells
            )
        )
    table = Markup('<div class="tc-table tc-grid"><table><tr><th>Paper</th>{}</tr>{}</table></div>{}').format(
        joined(head, ""), joined(lines, ""), pager
    )
    with st.container(gap="xxsmall", key="grid"):
        explanation = "Your terms in bold, by concept, then the commonest other headings of these papers."
        section("Known papers, term by term", explanation, table)
        part = f" (first {_MOST_TO_DOWNLOAD} papers)" * (search.known > _MOST_TO_DOWNLOAD)
        download_table(
            partial(known_papers_table, view, search, _MOST_TO_DOWNLOAD),
            "known-papers",
            f"CSV, with all headings{part}",
        )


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
