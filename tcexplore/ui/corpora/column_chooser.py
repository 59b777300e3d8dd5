"""A look at the start of an uploaded file, and the choice of which column is which."""

from textwrap import shorten

import pandas as pd
import streamlit as st
from markupsafe import Markup
from streamlit.typing import UploadedFile

from tcexplore.ui import session
from tcexplore.ui.markup import notice, write
from tcexplore.ui.tables import Column, table_markup
from tcexplore.workspace.importing.uploaded import Preview, Upload, preview_file

_LABELS = {
    "title": "Title",
    "abstract": "Abstract",
    "pmid": "PMID",
    "doi": "DOI",
    "year": "Year",
    "journal": "Journal",
    "authors": "Authors",
    "mesh": "MeSH headings",
}
_ROWS_TO_SHOW, _CHOOSERS_PER_LINE = 3, 4


def checked_upload(file: UploadedFile) -> Upload | None:
    """The file with its chosen columns; None while it has a fault, or needs columns to be chosen."""
    key = f"preview-{file.file_id}"
    if key not in st.session_state:
        st.session_state[key] = preview_file(session.workspace(), file.name, file.getvalue())
    preview: Preview = st.session_state[key]
    columns = {}
    if preview.problem:
        notice(preview.problem, "error")
    elif preview.header:
        with st.container(border=True):
            columns = _choose(file, preview)
    return Upload(file.name, file.getvalue(), columns) if preview.is_importable(columns) else None


def _choose(upload: UploadedFile, preview: Preview) -> dict[str, str]:
    advice = (
        "Say which column is which: at least the title, the abstract or the PMID. Other columns are kept."
        if preview.must_choose
        else "No column is called Abstract. If one of these holds the abstracts, choose it."
    )
    write(Markup("<p><strong>{}</strong>: {}</p>").format(upload.name, advice) + _first_rows(preview))
    chosen = {}
    for number, name in enumerate(_LABELS if preview.must_choose else ["abstract"]):
        if number % _CHOOSERS_PER_LINE == 0:
            places = st.columns(_CHOOSERS_PER_LINE)
        chosen[name] = places[number % _CHOOSERS_PER_LINE].selectbox(
            _LABELS[name],
            preview.header,
            preview.recognised.get(name),
            key=f"column-{upload.file_id}-{name}",
            placeholder="Not in this file",
        )
    return {name: column for name, column in chosen.items() if column}


def _first_rows(preview: Preview) -> Markup:
    table = pd.DataFrame(preview.rows[:_ROWS_TO_SHOW])
    columns = [
        Column(title, lambda row, place=place: shorten(row[place], 70, placeholder=" …"))  # type: ignore[misc]
        for place, title in enumerate(preview.header, start=1)
    ]
    return table_markup(table, columns)
