"""The headings that a stored corpus spells otherwise than its index does: few, and all that MeSH can mend."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tcexplore.base.cache import held

Spelling = tuple[str, str]
"""A heading's id, which is empty if it was not recognised, and its name in the source."""

INDEX, SPELLINGS = "headings.parquet", "other_spellings.parquet"
_SCHEMA = pa.schema({"ui": pa.string(), "name": pa.string()})


def write_names(path: Path, pairs: list[Spelling]) -> None:
    pq.write_table(pa.table([[ui for ui, _ in pairs], [name for _, name in pairs]], schema=_SCHEMA), path)


def read_names(path: Path) -> list[Spelling]:
    with pq.ParquetFile(path) as file:
        return _pairs(file.read(use_threads=False))


def other_spellings(folder: Path) -> list[Spelling]:
    """A version of format 1 does not list them, so its records are read, once in a process."""
    if (folder / SPELLINGS).exists():
        return read_names(folder / SPELLINGS)
    return _found_once(folder)


def find_other_spellings(folder: Path) -> list[Spelling]:
    """Sorted, from the records and the index in `folder`."""
    index = read_names(folder / INDEX)
    ids, names = (pa.array([pair[at] for pair in index], pa.string()) for at in (0, 1))
    found: set[Spelling] = set()
    for headings in _headings(folder):
        ui, name = headings.field("ui"), headings.field("name")
        differs = pc.not_equal(name, names.take(pc.index_in(ui, ids))).fill_null(True)
        found.update(_pairs(pa.table([ui, name], schema=_SCHEMA).filter(differs)))
    return sorted(found)


_found_once = held(at_most=64)(find_other_spellings)


def _headings(folder: Path) -> Iterator[pa.StructArray]:
    for path in folder.glob("records/*.parquet"):
        with pq.ParquetFile(path) as file:
            yield from (batch["headings"].flatten() for batch in file.iter_batches(columns=["headings"]))


def _pairs(table: pa.Table) -> list[Spelling]:
    return list(zip(table["ui"].to_pylist(), table["name"].to_pylist(), strict=True))
