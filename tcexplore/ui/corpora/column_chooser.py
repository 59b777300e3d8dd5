"""A look at the start of an uploaded file, and the choice of which column is which."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from textwrap import shorten

import pandas as pd
import streamlit as st
from markupsafe import Markup
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tcexplore.base.errors import InputError
from tcexplore.corpus.readers import UnknownColumnsError, read_file
from tcexplore.corpus.readers.columns import ESSENTIAL_FIELDS, match_columns
from tcexplore.corpus.record import Record
from tcexplore.ui import session
from tcexplore.ui.markup import notice, write
from tcexplore.ui.tables import Column, table_markup
from tcexplore.workspace.importing.sources import refuse_model_file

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
_RECORDS_TO_SEE, _ROWS_TO_SHOW, _CHOOSERS_PER_LINE = 20, 3, 4
_SHORTEST_ABSTRACT = 200


@dataclass(frozen=True)
class _Opening:
    """`header` and `rows` hold the columns that are open to choice, if any are."""

    problem: str = ""
    must_choose: bool = False
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    fields: Sequence[str] = field(default_factory=lambda: list(_LABELS))


def check_upload(upload: UploadedFile) -> Mapping[str, str] | None:
    """The `columns` to import this file with; None while it has a fault, or needs columns to be chosen."""
    key = f"opening-{upload.file_id}"
    if key not in st.session_state:
        st.session_state[key] = _read_opening(upload)
    opening: _Opening = st.session_state[key]
    if opening.problem:
        notice(opening.problem, "error")
        return None
    if not opening.header:
        return {}
    with st.container(border=True):
        chosen = _choose(upload, opening)
    return chosen if ESSENTIAL_FIELDS.intersection(chosen) or not opening.must_choose else None


def _read_opening(upload: UploadedFile) -> _Opening:
    items = read_file(io.BytesIO(upload.getvalue()), session.workspace().mesh(), name=upload.name)
    try:
        refuse_model_file(upload.getvalue(), upload.name)
        records = list(islice((item for item in items if isinstance(item, Record)), _RECORDS_TO_SEE))
    except UnknownColumnsError as error:
        return _Opening(must_choose=True, header=error.header, rows=error.rows)
    except InputError as error:
        return _Opening(problem=str(error))
    if any(record.abstract for record in records):
        return _Opening()
    # The titles were recognised, but abstracts may lie in a column of another name.
    cells = (cell for record in records for cell in record.extra.items())
    header = list(dict.fromkeys(column for column, text in cells if len(text) >= _SHORTEST_ABSTRACT))
    rows = [[record.extra.get(column, "") for column in header] for record in records]
    return _Opening(header=header, rows=rows, fields=["abstract"])


def _choose(upload: UploadedFile, opening: _Opening) -> dict[str, str]:
    advice = (
        "Say which column is which: at least the title, the abstract or the PMID. Other columns are kept."
        if opening.must_choose
        else "No column is called Abstract. If one of these holds the abstracts, choose it."
    )
    write(Markup("<p><strong>{}</strong>: {}</p>").format(upload.name, advice) + _preview(opening))
    recognised = match_columns(opening.header, {})
    chosen = {}
    for number, name in enumerate(opening.fields):
        if number % _CHOOSERS_PER_LINE == 0:
            places = st.columns(_CHOOSERS_PER_LINE)
        chosen[name] = places[number % _CHOOSERS_PER_LINE].selectbox(
            _LABELS[name],
            opening.header,
            recognised.get(name),
            key=f"column-{upload.file_id}-{name}",
            placeholder="Not in this file",
        )
    return {name: column for name, column in chosen.items() if column}


def _preview(opening: _Opening) -> Markup:
    table = pd.DataFrame(opening.rows[:_ROWS_TO_SHOW])
    columns = [
        Column(title, lambda row, place=place: shorten(row[place], 70, placeholder=" …"))  # type: ignore[misc]
        for place, title in enumerate(opening.header, start=1)
    ]
    return table_markup(table, columns)
