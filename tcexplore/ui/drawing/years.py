"""Columns by year, each a link to its papers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.ui.markup import joined

_MAX_YEAR_LABELS = 9
_COLUMN = Markup('<a href="{}" data-view class="{}" title="{}" aria-label="{}">{}</a>')


def draw_shares(table: pd.DataFrame, address: Callable[[int], str]) -> Markup:
    """`table` is `trends.by_year`. A thin year is hatched, and gets no column; not all may be thin."""
    drawn = table[~table["thin"]]
    # The long interval of one small year must not flatten all the rest, so it is cut off at the top.
    top = _round_up(min(drawn["high"].max(), 1.5 * drawn["share"].max() or 1), 1)

    def column(row: Any) -> Markup:
        text = f"{row.year}: {row.papers:,} of {counted(row.total, 'paper')}"
        if row.thin:
            return _column(address(row.year), f"{text}, too few for a share", Markup(), "tc-thin")
        marks = Markup('<i style="height:{:.1%}"></i><u style="bottom:{:.1%};height:{:.1%}"></u>').format(
            row.share / top, row.low / top, (min(row.high, top) - row.low) / top
        )
        interval = f"{row.share:.1%} (95% interval {row.low:.1%} to {row.high:.1%})"
        return _column(address(row.year), f"{text}, {interval}", marks)

    return _chart(table, column, [f"{100 * top * part:.3g}%" for part in (1, 0.5, 0)])


def draw_counts(table: pd.DataFrame, address: Callable[[int], str]) -> Markup:
    """`table` has `year` and `papers`."""
    top = _round_up(max(table["papers"].max(), 2), np.inf)

    def column(row: Any) -> Markup:
        bar = Markup('<i style="height:{:.1%}"></i>').format(row.papers / top)
        return _column(address(row.year), f"{row.year}: {counted(row.papers, 'paper')}", bar)

    return _chart(table, column, [f"{top * part:,.0f}" for part in (1, 0.5, 0)])


def sparkline(values: Sequence[float] | np.ndarray) -> Markup:
    heights = np.asarray(values) / max(np.max(values), 1e-12)
    bars = "".join(f'<i style="height:{height:.0%}"></i>' for height in heights.tolist())
    return Markup(f'<span class="tc-spark" aria-hidden="true">{bars}</span>')


def _round_up(value: float, limit: float) -> float:
    """The next of 2, 4, 6, 8 or 10 times a power of ten, whose half is a round number too."""
    step = 2 * 10 ** np.floor(np.log10(value or 1))
    return float(min(np.ceil((value or 1) / step) * step, limit))


def _column(address: str, text: str, marks: Markup, kind: str = "") -> Markup:
    return _COLUMN.format(address, kind, text, text, marks)


def _chart(table: pd.DataFrame, column: Callable[[Any], Markup], ticks: list[str]) -> Markup:
    """A year with no papers keeps its place, but no gap is wider than ten years."""
    columns = {row.year: column(row) for row in table.itertuples()}
    years = sorted({year for known in columns for year in range(known, min(known + 11, max(columns) + 1))})
    step = next((step for step in (1, 2, 5, 10, 20) if len(years) <= step * _MAX_YEAR_LABELS), 50)
    cells = (
        Markup("<div>{}<span>{}</span></div>").format(columns.get(year, ""), "" if year % step else year)
        for year in years
    )
    axis = joined((Markup("<span>{}</span>").format(tick) for tick in ticks), "")
    return Markup(
        '<div class="tc-years"><div class="tc-axis">{}</div><div class="tc-columns">{}</div></div>'
    ).format(axis, joined(cells, ""))
