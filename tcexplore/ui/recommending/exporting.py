"""Taking the headings elsewhere."""

from collections.abc import Callable, Iterable

import pandas as pd
import streamlit as st

from tcexplore.mesh.vocabulary import Mesh
from tcexplore.recommend.answers import Recommendation
from tcexplore.recommend.exports import FORMATS, keyword_line, pubmed_query
from tcexplore.ui.downloads import download
from tcexplore.ui.links import pubmed_search_link
from tcexplore.ui.markup import caption, joined

_FILES = {"csv": "CSV", "jsonl": "JSON Lines", "ris": "RIS"}


def offer_files(answers: Callable[[], Iterable[Recommendation]], mesh: Mesh, name: str) -> None:
    """`answers` runs only on a click."""

    def content(kind: str) -> Callable[[], bytes]:
        return lambda: "".join(FORMATS[kind](answers(), mesh)).encode()

    with st.container(horizontal=True, gap="medium"):
        for kind, label in _FILES.items():
            download(content(kind), f"{name}.{kind}", label)


def show_lines(headings: pd.DataFrame, mesh: Mesh) -> None:
    if not (query := pubmed_query(headings, mesh)):
        return
    search = pubmed_search_link("Run it", query)
    lines = {
        "Keywords for a manuscript, without check tags": keyword_line(headings),
        joined(
            ["PubMed query, from the first few subjects, or from all that you accept or add", search]
        ): query,
    }
    for label, line in lines.items():
        with st.container(gap="xxsmall"):
            caption(label)
            st.code(line, language=None, wrap_lines=True)
