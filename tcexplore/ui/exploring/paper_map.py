"""The paper map in the browser: `static/paper_map.js` draws what is packed here."""

from base64 import b64encode
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup
from PIL.ImageColor import getrgb

from tcexplore.explore.paper_map import EXTENT, paper_map
from tcexplore.explore.selection import Selection, outline, selected
from tcexplore.ui.downloads import download_table
from tcexplore.ui.drawing.paper_colours import colour_papers, label_regions
from tcexplore.ui.drawing.topic_map import legend
from tcexplore.ui.links import paper_link, url
from tcexplore.ui.markup import caption, joined, write
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.listing import summarise_topics

MAX_DRAWN = 100_000
_LEAST_SHARE_FOR_A_LABEL = 0.005
_SCRIPT = (Path(__file__).parents[1] / "static" / "paper_map.js").read_text(encoding="utf-8")
# Titles stay on the server: this asks for the one under the pointer.
_POINTER = """export default function ({ setStateValue }) {
  const tell = (event) => setStateValue("row", event.detail);
  window.addEventListener("tcexplore-pointed", tell);
  return () => window.removeEventListener("tcexplore-pointed", tell);
}"""
_FAINT, _OPACITY = [138, 151, 159, 28], 200
_HINT = "Drag a lasso round some papers, or click a label. Rest on a dot for its title; click it to open it."


def show_paper_map(view: OpenModel, selection: Selection, chosen: np.ndarray, colouring: str) -> None:
    stored = paper_map(view)
    shades, colours, keys = colour_papers(view.corpus, stored, chosen, colouring)
    stride = -(-len(view.corpus) // MAX_DRAWN)
    data = {
        "model": f"{view.entry.id}/{view.entry.version}",
        "places": _packed(stored.points[::stride] / EXTENT * 65535, "<u2"),
        "shades": _packed(np.where(chosen, shades + 1, 0)[::stride], "u1"),
        "palette": [_FAINT, *([*getrgb(colour), _OPACITY] for colour in colours)],
        "stride": stride,
        "focus": np.median(stored.points[chosen], axis=0).tolist() if selection and chosen.any() else None,
        "regions": _regions(view, selection, colouring),
        "outline": outline(selection.in_area) if selection.in_area else [],
        "paperAddress": url("paper", paper="row-"),
    }
    with st.container(gap="xxsmall"):
        st.components.v2.component("paper_map", js=_SCRIPT, isolate_styles=False)(data=data, key="paper-map")
        _pointed_paper(view)
        if keys:
            write(legend(keys))
        if stride > 1:
            caption(f"One paper in {stride} is drawn. A lasso takes in all of them.")
        download_table(lambda: _table(view, chosen), "paper-map")


@st.fragment
def _pointed_paper(view: OpenModel) -> None:
    pointer = st.components.v2.component("pointer", js=_POINTER)
    row = pointer(key="pointer", on_row_change=lambda: None).row
    line = Markup('<span class="tc-quiet">{}</span>').format(_HINT)
    if isinstance(row, int) and 0 <= row < len(view.corpus):
        paper = view.corpus.citations([row]).iloc[0]
        line = joined(
            [
                paper_link(paper.paper, paper.title),
                "" if pd.isna(paper.year) else str(paper.year),
                paper.journal,
            ]
        )
    write(Markup('<div class="tc-pointed">{}</div>').format(line))


def _packed(values: np.ndarray, kind: str) -> str:
    return b64encode(values.astype(kind).tobytes()).decode()


def _regions(view: OpenModel, selection: Selection, colouring: str) -> list[dict[str, Any]]:
    # A label stands for its whole topic, so it takes the place of any earlier label or lasso.
    others = replace(selection, in_area="", with_topic="").parameters()
    matching = selected(view, view.mesh, Selection(**others))
    address = url("map", **others, colour=None if colouring == "Topic" else colouring)
    return [
        {
            "place": [row.x, row.y],
            "text": row.text,
            "link": {"href": f"{address}&with_topic={row.topic}", "title": f"{row.topic} {row.label}"},
        }
        for row in label_regions(paper_map(view), summarise_topics(view), matching).itertuples()
        if row.chosen >= min(row.papers, max(_LEAST_SHARE_FOR_A_LABEL * matching.sum(), 1))
    ]


def _table(view: OpenModel, chosen: np.ndarray) -> pd.DataFrame:
    stored, rows = paper_map(view), np.flatnonzero(chosen)
    x, y = stored.points[rows].T
    return view.corpus.citations(rows).assign(x=x, y=y, main_topic=stored.main_topics[rows])
