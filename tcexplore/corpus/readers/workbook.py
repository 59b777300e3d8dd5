"""The rows of Excel workbooks: .xlsx, and the older .xls that Web of Science and Ovid still export."""

import io
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from struct import error as struct_error
from zipfile import BadZipFile

import openpyxl
import xlrd
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils.escape import unescape

from tcexplore.corpus.readers.columns import UnknownColumnsError
from tcexplore.corpus.readers.items import Item, Skipped
from tcexplore.corpus.readers.table import Row, read_table, trimmed
from tcexplore.files.inline_markup import text_of_runs
from tcexplore.files.limits import MAX_COLUMNS, MAX_SHEET_ROWS
from tcexplore.files.unpack import PlainFile
from tcexplore.mesh.vocabulary import Mesh

Sheet = tuple[str, Iterable[Sequence[object]]]

# Passing over an empty row, or an empty cell, takes this much less time than reading a line.
_EMPTY_ROWS_TO_A_LINE, _CELLS_TO_A_LINE = 8, 64

# Neither library has one error for "this is no workbook". SyntaxError covers their XML parsers.
_UNREADABLE = (
    *(xlrd.XLRDError, xlrd.compdoc.CompDocError, BadZipFile, zlib.error, struct_error, EOFError),
    *(OSError, LookupError, SyntaxError, TypeError, ValueError, AssertionError),
)


def read_workbook(file: PlainFile, chosen: Mapping[str, str], mesh: Mesh) -> Iterator[Item]:
    """Every sheet that holds citations. The others, such as notes or a search history, count as skipped."""
    passed_over: dict[str, UnknownColumnsError] = {}
    found_citations = False
    for title, rows in _sheets(file):
        try:
            for item in read_table(file.name, rows, chosen, mesh):
                found_citations = True
                yield item
        except UnknownColumnsError as error:
            passed_over[title] = error
    if passed_over and not found_citations:
        raise max(passed_over.values(), key=lambda error: len(error.header))
    yield from (Skipped("sheet without citations", f"sheet {title}") for title in passed_over)


def _sheets(file: PlainFile) -> Iterator[tuple[str, Iterator[Row]]]:
    with _reading(file):
        for title, values in _xlsx_sheets(file) if file.is_office_document else _xls_sheets(file):
            yield title, _rows(file, title, values)


def _rows(file: PlainFile, title: str, values: Iterable[Sequence[object]]) -> Iterator[Row]:
    width = number = 0
    with _reading(file):
        for number, row in enumerate(values, 1):
            if number > MAX_SHEET_ROWS:
                raise file.past_limit(
                    f"it has more than the limit of {MAX_SHEET_ROWS:,} rows", f"sheet {title}"
                )
            if not row:
                continue
            place = f"row {number:,} of sheet {title}"
            if len(row) > MAX_COLUMNS:
                raise file.too_many_columns(place)
            file.count_lines(1 + len(row) // _CELLS_TO_A_LINE)
            cells = trimmed(["" if value is None else _as_text(value) for value in row])
            width = max(width, len(cells))
            yield Row(place, cells + [""] * (width - len(cells)))
    file.count_lines(number // _EMPTY_ROWS_TO_A_LINE)


@contextmanager
def _reading(file: PlainFile) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        if "not a valid column name" in str(error):  # openpyxl's words for a column past ZZZ.
            raise file.too_many_columns("") from error
        raise file.error(
            "it is not an Excel workbook, is damaged, or has a password. Save it as .xlsx or as CSV."
        ) from error


def _xlsx_sheets(file: PlainFile) -> Iterator[Sheet]:
    # openpyxl warns about styles, which do not matter here.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        workbook = openpyxl.load_workbook(file.stream, read_only=True, data_only=True, rich_text=True)
    for sheet in workbook.worksheets:
        # Programs other than Excel often state a sheet's size wrongly.
        sheet.reset_dimensions()
        yield sheet.title, sheet.iter_rows(values_only=True)


def _xls_sheets(file: PlainFile) -> Iterator[Sheet]:
    # xlrd logs to standard output unless given somewhere else.
    workbook = xlrd.open_workbook(file_contents=file.stream.read(), logfile=io.StringIO(), ragged_rows=True)
    for sheet in workbook.sheets():
        yield sheet.name, ([_xls_value(cell, workbook.datemode) for cell in row] for row in sheet.get_rows())


def _xls_value(cell: xlrd.sheet.Cell, date_mode: int) -> object:
    return xlrd.xldate_as_datetime(cell.value, date_mode) if cell.ctype == xlrd.XL_CELL_DATE else cell.value


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, CellRichText):
        value = text_of_runs(
            (str(run), run.font.vertAlign if isinstance(run, TextBlock) else None) for run in value
        )
    # A carriage return inside a cell is stored as _x000D_.
    return unescape(str(value))
