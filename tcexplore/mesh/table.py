"""MeSH as one Parquet file: a row a descriptor, and its years in the file's metadata."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from tcexplore.base.cache import held
from tcexplore.base.errors import StorageError
from tcexplore.base.resources import DATA_FOLDER
from tcexplore.mesh.vocabulary import Descriptor, Mesh

BUILTIN_TABLE = DATA_FOLDER / "mesh.parquet"

_STRINGS = pa.list_(pa.string())
# In the order of Descriptor's fields.
_SCHEMA = pa.schema(
    {
        "ui": pa.string(),
        "name": pa.string(),
        "entry_terms": _STRINGS,
        "tree_numbers": _STRINGS,
        "scope_note": pa.string(),
        "see_related": _STRINGS,
        "pharmacological_actions": _STRINGS,
        "synonyms": _STRINGS,
        # Codes with spaces between. Some 1,100 sets recur, and headings with the same set share one tuple.
        "subheadings": pa.string(),
    }
)


@held(at_most=1)
def builtin_mesh() -> Mesh:
    return read_table(BUILTIN_TABLE)


def read_table(path: Path) -> Mesh:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            metadata = file.schema_arrow.metadata or {}
            table = file.read(use_threads=False)
        year, tree_year = int(metadata[b"mesh_year"]), int(metadata.get(b"mesh_tree_year", 0))
        columns = [_values(table[name].combine_chunks()) for name in _SCHEMA.names[:-1]]
        subheadings = _subheadings(table)
    except (OSError, KeyError, ValueError, pa.ArrowException) as error:
        raise StorageError(
            f"The MeSH table {path} is missing or damaged. Load NLM's descriptor file again, or reinstall "
            "tcexplore if this is the built-in table."
        ) from error
    return Mesh(map(Descriptor, *columns, subheadings), year, tree_year)


def write_table(mesh: Mesh, path: Path) -> None:
    columns = {name: [getattr(descriptor, name) for descriptor in mesh] for name in _SCHEMA.names}
    columns["subheadings"] = list(map(" ".join, columns["subheadings"]))
    years = {key: str(year) for key, year in mesh.years.items()}
    table = pa.table(columns, schema=_SCHEMA.with_metadata(years))
    pq.write_table(
        table, path, compression="zstd", compression_level=15, use_dictionary=False, write_page_checksum=True
    )


def _subheadings(table: pa.Table) -> list[tuple[str, ...]]:
    if "subheadings" not in table.column_names:
        # A table of format 1 has none, so the built-in ones stand in.
        return [one.subheadings if one else () for one in map(builtin_mesh().get, table["ui"].to_pylist())]
    cells = table["subheadings"].to_pylist()
    sets = {cell: tuple(cell.split()) for cell in set(cells)}
    return [sets[cell] for cell in cells]


def _values(column: pa.Array) -> list[Any]:
    """Strings, or tuples of strings: slicing one flat tuple is far quicker than converting each row."""
    if column.type != _STRINGS:
        return column.to_pylist()
    flat = tuple(column.values.to_pylist())
    return [flat[start:end] for start, end in pairwise(column.offsets.to_pylist())]
