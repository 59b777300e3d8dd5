"""Stored headings as the MeSH in use has them: under their current names, and mended.

To mend is to look a name up again. That recognises a heading that is newer than the MeSH it was imported
with, and parts it from the older heading whose entry term it was.
"""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tcexplore.corpus.readers.headings import merged, parse_headings, split_at_commas
from tcexplore.corpus.record import Heading, Record
from tcexplore.corpus.schema import to_headings
from tcexplore.corpus.spellings import Spelling
from tcexplore.mesh.vocabulary import Mesh, fold

_Rows = TypeVar("_Rows", pa.Table, pa.RecordBatch)


@dataclass(frozen=True)
class Renaming:
    """`names` holds the current name of every id, in the order of the stored index and then the mended ones.

    `mends` holds the ids that a spelling stands for now: several, if it was a list with commas between.
    """

    names: dict[str, str]
    mends: dict[Spelling, tuple[str, ...]] = field(default_factory=dict)
    changes_records: bool = False

    @classmethod
    def of(cls, index: Mapping[str, str], spellings: list[Spelling], year: int, mesh: Mesh) -> Self:
        """The renaming of a corpus with this `index` and these `spellings`, stored under MeSH `year`."""
        mends = {one: ids for one in spellings if (ids := _look_up(one, mesh, is_newer=mesh.year > year))}
        names = {ui: mesh.name_of(ui, name) for ui, name in index.items()}
        names |= {ui: mesh[ui].name for ids in mends.values() for ui in ids}
        return cls(names, mends, names != index or bool(mends) or any(ui for ui, _ in spellings))

    @cached_property
    def digest(self) -> str:
        """A checksum of `mends`, or "" if there are none. Results stored from papers' ids record it."""
        return f"{zlib.crc32(repr(self.mends).encode()):08x}" if self.mends else ""

    def headings(self, headings: tuple[Heading, ...]) -> tuple[Heading, ...]:
        """One paper's headings, renamed and mended."""
        return merged(new for old in headings for new in self._heading(old, is_alone=len(headings) == 1))

    def rows(self, rows: _Rows) -> _Rows:
        """These stored records, which may have any of their columns, with current headings."""
        if not (self.changes_records and "headings" in rows.schema.names):
            return rows
        lists = rows["headings"]
        lists = lists.combine_chunks() if isinstance(lists, pa.ChunkedArray) else lists
        return rows.set_column(
            rows.schema.names.index("headings"), "headings", self._renamed(self._mended(lists))
        )

    def paper_headings(self, lists: pa.ListArray) -> sparse.csr_array:
        """Papers × `names`, from the headings that `rows` returns."""
        columns = pc.index_in(lists.flatten().field("ui"), self._arrays[0])
        papers = pc.list_parent_indices(lists).filter(columns.is_valid())
        cells = np.asarray(papers, np.int32), np.asarray(columns.drop_null())
        carried = sparse.csr_array((np.ones(len(papers), bool), cells), (len(lists), len(self.names)))
        return carried.astype(np.int8)

    def _heading(self, heading: Heading, is_alone: bool) -> Iterable[Heading]:
        ids = self.mends.get(heading[:2], ())
        # Only a whole cell can have been a list, and its stars and slashes no longer say whose they were.
        if not ids or (ids[1:] and (heading.major or heading.qualifiers or not is_alone)):
            ids = (heading.ui,)
        return (heading._replace(ui=ui, name=self.names.get(ui, heading.name)) for ui in ids)

    def _mended(self, lists: pa.ListArray) -> pa.ListArray:
        """The lists with their headings mended. Only the few papers concerned become Python objects."""
        has_name = pc.is_in(lists.flatten().field("name"), self._names_to_mend)
        papers = np.unique(pc.list_parent_indices(lists).filter(has_name))
        if not len(papers):
            return lists
        mended = [self.headings(to_headings(paper)) for paper in lists.take(papers).to_pylist()]
        order = np.arange(len(lists))
        order[papers] = len(lists) + np.arange(len(papers))
        return pa.concat_arrays([lists, pa.array(mended, lists.type)]).take(order)

    def _renamed(self, lists: pa.ListArray) -> pa.ListArray:
        headings, (ids, names) = lists.flatten(), self._arrays
        fields = {one.name: headings.field(one.name) for one in headings.type}
        fields["name"] = pc.coalesce(names.take(pc.index_in(fields["ui"], ids)), fields["name"])
        renamed = pa.StructArray.from_arrays(list(fields.values()), fields=list(headings.type))
        starts = np.append(0, np.cumsum(lists.value_lengths())).astype(np.int32)
        return pa.ListArray.from_arrays(starts, renamed, lists.type)

    @cached_property
    def _names_to_mend(self) -> pa.Array:
        return pa.array([name for _, name in self.mends], pa.string())

    @cached_property
    def _arrays(self) -> tuple[pa.Array, pa.Array]:
        return pa.array(list(self.names), pa.string()), pa.array(list(self.names.values()), pa.string())


def with_current_headings(record: Record, mesh: Mesh) -> Record:
    """The record with renamed and mended headings, for one that is kept outside a corpus."""
    index = {heading.ui: heading.name for heading in record.headings if heading.ui}
    unrecognised = [heading[:2] for heading in record.headings if not heading.ui]
    renaming = Renaming.of(index, unrecognised, mesh.year, mesh)
    return replace(record, headings=renaming.headings(record.headings))


def with_current_names(table: pd.DataFrame, mesh: Mesh) -> pd.DataFrame:
    """The table with the current `name` of each `ui`."""
    return table.assign(name=list(map(mesh.name_of, table["ui"], table["name"])))


def _look_up(spelling: Spelling, mesh: Mesh, is_newer: bool) -> tuple[str, ...]:
    """The ids that a spelling stands for; none if it stays as it is."""
    ui, name = spelling
    found = mesh.resolve(name)
    if not ui:
        names = split_at_commas(name, mesh) if is_newer and not found else [name]
        return tuple(heading.ui for heading in parse_headings(names, mesh) if heading.ui in mesh)
    if not (is_newer and found and found.ui != ui and fold(found.name) == fold(name)):
        return ()
    # When "X" is renamed "X as Topic", a publication type may take its name. That is never a paper's heading.
    return () if any(place.startswith("V") for place in found.tree_numbers) else (found.ui,)
