"""The three views of the Trends page: shares, what is rising and falling, and two subsets compared."""

from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.explore.enrichment import Kind, contrast, items
from tcexplore.explore.selection import Selection, eligible, selected
from tcexplore.explore.trends import MIN_YEARS, THIN, Movements, by_journal, by_year, shares
from tcexplore.ui.downloads import download_table
from tcexplore.ui.drawing.years import draw_counts, draw_shares, sparkline
from tcexplore.ui.exploring.filters import described, link_to_selection
from tcexplore.ui.exploring.preparing import text_index_is_ready
from tcexplore.ui.exploring.results import TOPIC_LABEL, narrowed_to, with_labels
from tcexplore.ui.links import link, link_here, url
from tcexplore.ui.lists import HEADING
from tcexplore.ui.markup import caption, notice, paragraph, section
from tcexplore.ui.tables import Column, bar_column, paged, show_table
from tcexplore.workspace.models.opening import OpenModel

_ROWS, _YEARS_BEFORE = 10, 3
# A difference this large would arise by chance once in a thousand comparisons.
_CLEAR_G2 = 10.83


def show_years(view: OpenModel, selection: Selection, chosen: np.ndarray, *, counts: bool = False) -> None:
    """The selection's share of each year's papers; its count if that is asked for or no share is sound."""
    table = by_year(view.corpus, chosen, _base(view, selection))
    if not table["papers"].any():
        section("By year", "No paper here has a year.")
        return

    def address(year: int) -> str:
        return url("papers", **replace(selection, in_years=str(year)).parameters())

    # A corpus often has a few strays from decades before the rest.
    drawn = table[table["papers"].cumsum().shift(-_YEARS_BEFORE, fill_value=1) > 0]
    if counts or not selection or drawn["thin"].all():
        title, chart = "Papers by year", draw_counts(drawn, address)
        explanation = "" if counts or not selection else f"No year has the {THIN} papers that a share needs."
    else:
        title, chart = "Share of each year's papers", draw_shares(drawn, address)
        thin = f" Hatched years have under {THIN} papers: too few for a share."
        explanation = "Lines are 95% intervals." + thin * bool(drawn["thin"].any())
    with st.container(gap="xxsmall", key="years"):
        section(title, explanation, chart)
        download_table(table, "by-year")


def show_journals(view: OpenModel, selection: Selection, chosen: np.ndarray) -> None:
    table = by_journal(view.corpus, chosen, _base(view, replace(selection, in_journal="")))
    shown, pager = paged(len(table), _ROWS)
    journal = Column(
        "Journal",
        lambda row: link(row.journal, "papers", **selection.adding("in_journal", row.journal).parameters()),
    )
    columns = [journal, bar_column("Papers", table, "papers", "{:,}")]
    if selection:
        columns += [
            Column("Of", lambda row: f"{row.total:,}", True),
            Column("Share (95% interval)", _share, True),
        ]
    options = {"title": "By journal", "empty": "No paper here has a journal.", "pager": pager, "whole": table}
    show_table(table.iloc[shown], columns, "by-journal", **options)


def show_movements(view: OpenModel, selection: Selection, chosen: np.ndarray, kind: Kind) -> None:
    movements = Movements(view.corpus, items(view, kind), chosen)
    if len(movements.years) < MIN_YEARS:
        section(
            f"Rising and falling {kind}",
            f"This needs {MIN_YEARS} years that each have {THIN} papers with {kind}. These papers have "
            f"{len(movements.years)}.",
        )
        return
    first, split, last = movements.years[0], movements.split, movements.years[-1]

    def course(row: Any) -> Markup:
        address = url("trends", **narrowed_to(selection, row).parameters())
        return Markup('<a href="{}" data-view aria-label="By year" title="By year">{}</a>').format(
            address, sparkline(movements.series(row.Index))
        )

    columns = [
        HEADING if kind == "headings" else TOPIC_LABEL,
        Column(f"{first}–{last}", course, True),
        Column(f"Before {split}", lambda row: f"{row.before:.1%}", True),
        Column("Since", lambda row: f"{row.since:.1%}", True),
    ]
    sides = {name: with_labels(view, side) for name, side in movements.sides.items()}
    for place, (name, side) in zip(st.columns(2, gap="large"), sides.items(), strict=True):
        with place:
            options = {"title": f"{name} {kind}", "empty": "None beyond chance.", "whole": side}
            show_table(side.head(_ROWS), columns, f"{name.lower()}-{kind}", **options)


def show_comparison(view: OpenModel, selection: Selection, chosen: np.ndarray) -> None:
    """The selection against the subset that was set aside in `versus`, or else against the rest."""
    versus = Selection.read(dict(parse_qsl(st.query_params.get("versus", ""))))
    if not selection:
        waiting = (
            f"Set B is the papers {described(view, versus)}. Now choose set A"
            if versus
            else "Choose some papers"
        )
        notice(f"{waiting} with the search box or the filters above.")
        return
    if versus.reads_text and not text_index_is_ready(view, wait=True):
        return
    others = selected(view, view.mesh, versus)
    shared, others = int((others & chosen).sum()), others & ~chosen
    if versus:
        change = link_here("Compare with the rest instead", versus=None)
        second = f"{described(view, versus)}" + f", leaving out {shared:,} that are in A" * bool(shared)
    else:
        aside = urlencode(selection.parameters())
        change = link_to_selection("Make A the set B, and choose another A", Selection(), versus=aside)
        second = "that make up the rest of the corpus"
    paragraph(
        Markup("<b>A</b>: {} {}.\n<b>B</b>: {} {}. {}").format(
            counted(chosen.sum(), "paper"),
            described(view, selection),
            counted(others.sum(), "paper"),
            second,
            change,
        )
    )
    if not (chosen.any() and others.any()):
        notice("Both sets need papers. Change the filters.")
        return
    for kind in ("topics", "headings"):
        table = with_labels(view, contrast(items(view, kind), chosen, others))
        sides = {"A": table[table["g2"] > _CLEAR_G2], "B": table[table["g2"] < -_CLEAR_G2][::-1]}
        for place, (name, side) in zip(st.columns(2, gap="large"), sides.items(), strict=True):
            with place:
                _show_side(side, kind, name, selection if name == "A" else versus)
    caption("Shares of each set's papers, with 95% intervals. Only differences with p < 0.001 are listed.")


def _show_side(side: pd.DataFrame, kind: Kind, name: str, source: Selection) -> None:
    shown = side.head(_ROWS).reset_index(drop=True)

    def column(title: str, prefix: str) -> Column:
        rows = list(
            shares(shown[f"{prefix}papers"].to_numpy(), shown[f"{prefix}total"].to_numpy()).itertuples()
        )

        def cell(row: Any) -> Markup:
            own = rows[row.Index]
            count = counted(own.papers, "paper")
            # Only the set that is named has an address; the rest of a corpus has none.
            count = (
                link(count, "papers", **narrowed_to(source, row).parameters())
                if source and title == name
                else count
            )
            return Markup('{}<br><span class="tc-small">{}</span>').format(_share(own), count)

        return Column(title, cell, True)

    show_table(
        shown,
        [HEADING if kind == "headings" else TOPIC_LABEL, column("A", ""), column("B", "other_")],
        f"{kind}-of-{name}",
        title=f"{kind.capitalize()} commoner in {name}",
        empty="None beyond chance.",
        whole=side,
    )


def _base(view: OpenModel, selection: Selection) -> np.ndarray:
    """What a share is a share of: the papers that could have been chosen, in the years and journal given."""
    frame = Selection(in_years=selection.in_years, in_journal=selection.in_journal)
    subject = replace(selection, in_years="", in_journal="")
    frame = frame if subject else replace(frame, in_journal="")
    return eligible(view, selection) & selected(view, view.mesh, frame)


def _share(row: Any) -> Markup:
    if row.thin:
        return Markup('<span class="tc-quiet">too few</span>')
    return Markup('{:.1%} <span class="tc-quiet tc-small">({:.1f}–{:.1f})</span>').format(
        row.share, 100 * row.low, 100 * row.high
    )
