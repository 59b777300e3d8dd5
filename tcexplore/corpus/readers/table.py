"""Tables of citations, whatever they were saved as: find the header, then read the rows under it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from tcexplore.corpus.readers.columns import (
    ESSENTIAL_FIELDS,
    UnknownColumnsError,
    column_key,
    match_columns,
)
from tcexplore.corpus.readers.items import Item, Skipped, unless_empty
from tcexplore.corpus.readers.rows import RowReader
from tcexplore.corpus.readers.values import one_line
from tcexplore.files.unpack import file_error
from tcexplore.mesh.vocabulary import Mesh

OPENING_ROWS = 40

_PREVIEW_ROWS = 5
_LONGEST_COLUMN_NAME = 80
_SHORTEST_PROSE = 8
_WIDEST_KEPT = 256


class Row(NamedTuple):
    place: str
    cells: list[str]


def filled(cells: Sequence[str]) -> int:
    return len(list(filter(None, map(str.strip, cells))))


def trimmed(cells: list[str]) -> list[str]:
    """Without the thousands of empty cells that follow a row if someone has formatted all of its columns."""
    is_padded = len(cells) > _WIDEST_KEPT and not any(cells[_WIDEST_KEPT:])
    return cells[:_WIDEST_KEPT] if is_padded else cells


def known_columns(cells: Sequence[str], chosen: Mapping[str, str]) -> int:
    """How many fields this row would name as a header; 0 if it could not be one."""
    names = [cell if len(cell) <= _LONGEST_COLUMN_NAME else "" for cell in cells]
    found = match_columns(names, chosen)
    return len(found) if ESSENTIAL_FIELDS.intersection(found) else 0


def likely_header(opening: Sequence[Row]) -> int:
    """Where names are no guide: the first row that is about as full as those below it."""
    usual = Counter(filled(row.cells) for row in opening).most_common(1)[0][0]
    return next(index for index, row in enumerate(opening) if filled(row.cells) >= usual)


def read_table(name: str, rows: Iterable[Row], chosen: Mapping[str, str], mesh: Mesh) -> Iterator[Item]:
    rest = (row for row in rows if filled(row.cells))
    opening = list(islice(rest, OPENING_ROWS))
    if not opening:
        return
    start = _find_header(name, opening, chosen)
    header = _column_names(opening[start].cells)
    reader = RowReader(header, chosen, mesh)
    for place, cells in chain(opening[start + 1 :], rest):
        if filled(cells[len(header) :]):
            # A separator inside a cell was not quoted, so the cells after it are in the wrong columns.
            yield Skipped("more cells than the header has columns", place)
        elif cells != opening[start].cells:
            yield unless_empty(reader.record(_padded(cells, len(header))), place)


def _find_header(name: str, opening: list[Row], chosen: Mapping[str, str]) -> int:
    guess = likely_header(opening)
    # A chooser offers the names that `_column_names` gives, which the file itself may not have.
    scores = [known_columns(_column_names(row.cells), chosen) for row in opening]
    start = scores.index(max(scores)) if any(scores) else guess
    header = _column_names(opening[start].cells)
    below = [_padded(row.cells, len(header)) for row in opening[start + 1 :]]
    keys = set(map(column_key, header))
    if absent := [column for column in chosen.values() if column and column_key(column) not in keys]:
        cause = f"it has no column called {absent[0]!r}."
    elif not scores[start] or (not chosen and _has_unclaimed_text(header, below)):
        cause = "no column is called Title or Abstract."
    else:
        return start
    advice = f"Rename the columns, or choose which is which. They are: {', '.join(header[:20])}."
    message = str(file_error(name, f"{cause} {advice}", opening[start].place))
    raise UnknownColumnsError(message, header, below[:_PREVIEW_ROWS])


def _has_unclaimed_text(header: list[str], rows: list[list[str]]) -> bool:
    """Only PMIDs were recognised, though some other column reads like titles or abstracts."""
    found = match_columns(header, {})
    others = (cell for row in rows for index, cell in enumerate(row) if index not in found.values())
    only_ids = found.keys() & ESSENTIAL_FIELDS == {"pmid"}
    return only_ids and any(len(cell.split()) >= _SHORTEST_PROSE for cell in others)


def _column_names(cells: Sequence[str]) -> list[str]:
    """A name for every column, each different."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = one_line(cell) or f"Column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))
