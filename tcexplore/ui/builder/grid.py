"""Known papers against the terms of a search and their own headings, with why each is missed."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.corpus.facts import as_mask, facts
from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.search.matching import Matches
from tcexplore.search.terms import HeadingTerm
from tcexplore.ui.builder.state import add_links, term_name
from tcexplore.ui.downloads import download_table
from tcexplore.ui.links import heading_link, paper_link
from tcexplore.ui.markup import joined, section
from tcexplore.ui.tables import paged
from tcexplore.workspace.models.opening import OpenModel

_PAPERS, _COLUMNS, _MIN_HEADINGS = 12, 22, 6
# The download is papers × headings, held whole.
_MOST_TO_DOWNLOAD = 500


def show_grid(view: OpenModel, matches: Matches, rows: np.ndarray) -> None:
    """`rows` are the known papers. Those that are missed come first."""
    rows = rows[np.argsort(matches.found[rows], kind="stable")]
    shown, pager = paged(len(rows), _PAPERS)
    strategy, page = matches.strategy, rows[shown]
    columns = [
        (Markup("<b>{}: {}</b>").format(number, term_name(view, term)), matches.terms[term], term is terms[0])
        for number, terms in enumerate(strategy.concepts, 1)
        for term in terms
    ]
    used = {term.ui for term in strategy.terms if isinstance(term, HeadingTerm)}
    others = _headings_of(view, page).drop([*used, *CHECK_TAGS], errors="ignore")
    for at, (ui, name) in enumerate(others.head(max(_COLUMNS - len(columns), _MIN_HEADINGS)).items()):
        columns.append((heading_link(ui, name), as_mask(view.corpus, view.corpus.rows_with([ui])), at == 0))
    head = (
        Markup('<th class="tc-turned{}"><span title="{}">{}</span></th>').format(
            " tc-starts" * starts, name.striptags(), name
        )
        for name, _, starts in columns
    )
    lines = []
    for row, paper in zip(page, view.corpus.citations(page).itertuples(), strict=True):
        cells = (
            Markup('<td class="{}">{}</td>').format("tc-starts" * starts, "●" * int(has[row]))
            for _, has, starts in columns
        )
        lines.append(
            Markup('<tr><td>{} {}<div class="tc-small">{}</div></td>{}</tr>').format(
                paper_link(paper.paper, paper.title),
                _identity(paper),
                _verdict(view, matches, row),
                joined(cells, ""),
            )
        )
    table = Markup('<div class="tc-table tc-grid"><table><tr><th>Paper</th>{}</tr>{}</table></div>{}').format(
        joined(head, ""), joined(lines, ""), pager
    )
    with st.container(gap="xxsmall", key="grid"):
        explanation = "Your terms in bold, by concept, then the commonest other headings of these papers."
        section("Known papers, term by term", explanation, table)
        label = "CSV, with all headings" + f" (first {_MOST_TO_DOWNLOAD} papers)" * (
            len(rows) > _MOST_TO_DOWNLOAD
        )
        download_table(lambda: _whole_grid(view, matches, rows[:_MOST_TO_DOWNLOAD]), "known-papers", label)


def _identity(paper: Any) -> Markup:
    parts = ["" if pd.isna(paper.year) else str(paper.year), paper.paper * paper.paper.isdecimal()]
    return Markup('<span class="tc-quiet tc-small">{}</span>').format(joined(parts))


def _headings_of(view: OpenModel, rows: np.ndarray) -> pd.Series:
    """Names by id: those on most of these papers first, then the rarest in the corpus."""
    columns, counts = np.unique(view.corpus.paper_headings[rows].indices, return_counts=True)
    headings = view.corpus.headings.iloc[columns]
    return headings["name"].iloc[np.lexsort((headings["papers"], -counts))]


def _verdict(view: OpenModel, matches: Matches, row: int) -> Markup:
    if not matches.strategy or matches.found[row]:
        return Markup('<span class="tc-quiet">{}</span>').format("Found" * bool(matches.strategy))
    reasons = []
    for position in matches.missed_concepts(row):
        near = ((term, matches.near_miss(term, row)) for term in matches.strategy.concepts[position])
        causes = "; ".join(f"{term_name(view, term)}: {cause}" for term, cause in near if cause)
        reasons.append(f"concept {position + 1}" + f" ({causes})" * bool(causes))
    verdict = Markup('<span class="tc-missed">Missed by {}.</span> ').format(" and ".join(reasons))
    if not facts(view.corpus).has_headings[row]:
        return verdict + "It has no MeSH headings, so only words can find it."
    own = _headings_of(view, np.array([row])).drop(list(CHECK_TAGS), errors="ignore")
    return verdict + Markup(
        '<details><summary class="tc-quiet">Its own headings, rarest first</summary>{}</details>'
    ).format(
        joined(
            (
                Markup("<div>{} {}</div>").format(
                    heading_link(ui, name), add_links(view, matches.strategy, HeadingTerm(ui))
                )
                for ui, name in own.items()
            ),
            "",
        )
    )


def _whole_grid(view: OpenModel, matches: Matches, rows: np.ndarray) -> pd.DataFrame:
    terms = {
        f"Concept {number}: {term_name(view, term)}": matches.terms[term][rows]
        for number, concept in enumerate(matches.strategy.concepts, 1)
        for term in concept
    }
    names = _headings_of(view, rows)
    carried = view.corpus.paper_headings[rows][:, view.corpus.headings.index.get_indexer(names.index)]
    marks = [
        pd.DataFrame({"found": matches.found[rows], **terms}),
        pd.DataFrame(carried.toarray(), columns=names),
    ]
    return pd.concat([view.corpus.citations(rows), *(part.astype(int) for part in marks)], axis=1)
