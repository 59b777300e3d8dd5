"""From one row of a table, or one JSON object, to a record."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from tcexplore.corpus.author_names import split_authors
from tcexplore.corpus.placeholders import MISSING_VALUES, without_placeholders
from tcexplore.corpus.readers.columns import OVID_ID_COLUMNS, is_vendor_export, kept_names, match_columns
from tcexplore.corpus.readers.headings import parse_headings, separate_keywords, split_at_commas
from tcexplore.corpus.readers.ris import Origin, origin_of
from tcexplore.corpus.readers.values import (
    abstract_text,
    find_doi,
    find_year,
    one_line,
    page_range,
    parse_pmid,
    vendor_abstract,
    without_markup,
)
from tcexplore.corpus.record import Record
from tcexplore.mesh.vocabulary import Mesh

Cell = str | list[str]

_SEPARATORS = re.compile(r"[;|\n]")
# How pandas and R write a list into a cell.
_PRINTED_LIST = re.compile(r"""(?:\[|c\()\s*(?:['"].*['"])?\s*[\])]""", re.DOTALL)
_QUOTED_ITEM = re.compile(r"""(['"])(.*?)\1\s*(?:,|[\])]$)""", re.DOTALL)


class RowReader:
    """Reads the rows under one header. Columns that are no field of a record go to its `extra`."""

    def __init__(self, header: Sequence[str], chosen: Mapping[str, str], mesh: Mesh) -> None:
        self.positions = match_columns(header, chosen)
        self._others = [index for index in range(len(header)) if index not in self.positions.values()]
        self._names = kept_names(header, self._others)
        self._from_vendor = is_vendor_export(header)
        self._mesh = mesh
        self._ovid_id = [header.index(tag) for tag in OVID_ID_COLUMNS if tag in header]

    def record(self, row: Sequence[Cell]) -> Record:
        cells = {field: row[index] for field, index in self.positions.items() if _is_given(row[index])}

        def text(field: str) -> str:
            return _as_text(cells.get(field, ""), " ")

        def items(field: str) -> tuple[str, ...]:
            return _as_items(cells.get(field, ""))

        indexed, keywords = separate_keywords(items("index_terms"), self._mesh)
        record = Record(
            pmid=parse_pmid(text("pmid")) or self._ovid_pmid(row),
            doi=find_doi(text("doi")),
            title=without_markup(text("title")) if self._from_vendor else text("title"),
            abstract=(vendor_abstract if self._from_vendor else abstract_text)(text("abstract")),
            authors=without_placeholders(_authors(cells.get("authors", ""))),
            journal=text("journal"),
            year=find_year(text("year")),
            volume=text("volume"),
            issue=text("issue"),
            pages=page_range(text("pages"), text("last_page")),
            languages=items("languages"),
            publication_types=items("publication_types"),
            headings=parse_headings(self._heading_texts(cells.get("mesh", "")), self._mesh) or indexed,
            substances=items("substances"),
            keywords=items("keywords") + keywords,
            indexing_method=text("indexing_method"),
        )
        # What could not be understood, such as a PMID that Excel rounded to 3.2E+07, is kept as it stands.
        unread = [
            self.positions[one]
            for one in ("pmid", "doi", "year")
            if one in cells and not getattr(record, one)
        ]
        extra = ((self._names[index], cell_text(row[index])) for index in self._others + unread)
        record.extra = {column: value for column, value in extra if value}
        return record

    def _ovid_pmid(self, row: Sequence[Cell]) -> str:
        """Ovid's own number is the PMID in MEDLINE, and in no other database."""
        if len(self._ovid_id) < 2:
            return ""
        database, number = (_as_text(row[index], " ") for index in self._ovid_id)
        return parse_pmid(number) if origin_of([database]) is Origin.MEDLINE else ""

    def _heading_texts(self, cell: Cell) -> Sequence[str]:
        texts = _as_items(cell)
        if isinstance(cell, str) and len(texts) == 1 and not self._mesh.resolve(texts[0]):
            return split_at_commas(texts[0], self._mesh)
        return texts


def cell_text(cell: Cell) -> str:
    """What is kept of a cell that is no field."""
    return _as_text(cell, "; ")


def list_cell(items: Sequence[str], *, of_authors: bool = False) -> str:
    """A cell that reads as these items: with semicolons between them, or as JSON if those mislead."""
    text = "; ".join(items)
    is_plain = text not in MISSING_VALUES and (_authors if of_authors else _as_items)(text) == tuple(items)
    return text if is_plain else json.dumps(items, ensure_ascii=False)


def _is_given(cell: Cell) -> bool:
    return bool(cell) and (isinstance(cell, list) or cell.strip() not in MISSING_VALUES)


def _as_text(cell: Cell, separator: str) -> str:
    return one_line(cell if isinstance(cell, str) else separator.join(cell))


def _as_list(cell: Cell) -> Cell:
    """The items of a cell that holds a JSON list of texts, else the cell."""
    if isinstance(cell, str) and cell.startswith('["'):
        with suppress(ValueError, RecursionError, AttributeError):
            return [item.encode(errors="replace").decode() for item in json.loads(cell)]
    return cell


def _as_items(cell: Cell) -> tuple[str, ...]:
    cell = _as_list(cell)
    if isinstance(cell, str):
        printed = _PRINTED_LIST.fullmatch(cell.strip())
        cell = [item for _, item in _QUOTED_ITEM.findall(printed[0])] if printed else _SEPARATORS.split(cell)
    return tuple(filter(None, map(one_line, cell)))


def _authors(cell: Cell) -> tuple[str, ...]:
    names = _as_items(cell := _as_list(cell))
    return split_authors(names[0]) if isinstance(cell, str) and len(names) == 1 else names
