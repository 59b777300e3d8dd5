"""The papers of a stored corpus and of an import as the parts of a new version, each paper once."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcexplore.base.progress import Progress, Step
from tcexplore.corpus.merging.best_fields import combine, says_the_same
from tcexplore.corpus.merging.copies import IDENTIFYING_COLUMNS, WITHDRAWN, find_papers
from tcexplore.corpus.merging.provenance import as_copy, stored_provenance
from tcexplore.corpus.merging.spool import Spool, SpooledRecords
from tcexplore.corpus.schema import to_records, to_table
from tcexplore.corpus.stored import Corpus
from tcexplore.corpus.tally import PartSummary
from tcexplore.corpus.writer import papers_per_part, write_part

STORING = "Storing the papers"
_PAPERS_PER_BLOCK = 1000


@dataclass
class Touched:
    """Counts over the papers that the import held, as merged. `updated` are stored ones that it changed."""

    updated: int = 0
    with_abstract: int = 0
    with_mesh: int = 0
    unrecognised: Counter[str] = field(default_factory=Counter)

    def count(self, table: pa.Table) -> None:
        lists = table["headings"].combine_chunks()
        headings = lists.flatten()
        known = pc.not_equal(headings.field("ui"), "")
        self.with_abstract += pc.sum(pc.not_equal(table["abstract"], ""), min_count=0).as_py()
        self.with_mesh += pc.count_distinct(lists.value_parent_indices().filter(known)).as_py()
        self.unrecognised.update(headings.field("name").filter(pc.invert(known)).to_pylist())

    def __add__(self, other: "Touched") -> "Touched":
        return Touched(
            *(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )


@dataclass(frozen=True)
class Copies:
    """Every record that goes into a merge. Rows run through `stored`, then `incoming`."""

    stored: Corpus | None
    incoming: SpooledRecords

    @property
    def first_incoming(self) -> int:
        return len(self.stored) if self.stored else 0

    def identifying_batches(self) -> Iterator[pa.RecordBatch]:
        stored = self.stored.batches(IDENTIFYING_COLUMNS) if self.stored else ()
        return chain(stored, self.incoming.batches(IDENTIFYING_COLUMNS))

    def provenance(self) -> np.ndarray:
        revisions = self.incoming.nlm_revisions()
        stored = [stored_provenance(self.stored)] if self.stored else []
        return np.concatenate([*stored, np.column_stack([revisions, np.zeros_like(revisions)])])

    def take(self, rows: np.ndarray) -> pa.Table:
        rising, order = np.unique(rows, return_inverse=True)
        old, new = np.split(rising, [np.searchsorted(rising, self.first_incoming)])
        pieces = [self.stored.take(old)] if self.stored else []
        table = pa.concat_tables([*pieces, self.incoming.take(new - self.first_incoming)])
        return table if np.array_equal(rows, rising) else table.take(order)


class WrittenPart(NamedTuple):
    summary: PartSummary
    touched: Touched
    provenance: np.ndarray


@dataclass(frozen=True)
class MergedPart:
    """The copies of its paper p, oldest first, are `rows[starts[p] : starts[p + 1]]`."""

    number: int
    first_paper: int
    total: int  # papers in all parts
    copies: Copies
    rows: np.ndarray
    provenance: np.ndarray  # of each of `rows`
    starts: np.ndarray

    def write(self, folder: Path, progress: Progress) -> WrittenPart:
        touched, provenance = Touched(), self.provenance[self.starts[:-1]]
        summary = write_part(folder, self.number, self._tables(touched, provenance, progress))
        return WrittenPart(summary, touched, provenance)

    def _tables(self, touched: Touched, provenance: np.ndarray, progress: Progress) -> Iterator[pa.Table]:
        """Brings `touched`, and the `provenance` of merged papers, up to date as it goes."""
        for first in range(0, len(self.starts) - 1, _PAPERS_PER_BLOCK):
            progress(Step(STORING, self.first_paper + first, self.total))
            starts = self.starts[first : first + _PAPERS_PER_BLOCK + 1]
            table = self._block(starts, touched, provenance[first : first + _PAPERS_PER_BLOCK])
            is_touched = self.rows[starts[1:] - 1] >= self.copies.first_incoming
            touched.count(table.select(["abstract", "headings"]).filter(is_touched))
            yield table

    def _block(self, starts: np.ndarray, touched: Touched, provenance: np.ndarray) -> pa.Table:
        """Only papers with several copies become Python objects; the rest pass through as columns."""
        span, sizes = slice(starts[0], starts[-1]), np.diff(starts)
        table, repeated = self.copies.take(self.rows[span]), sizes > 1
        if not repeated.any():
            return table
        is_copy = np.repeat(repeated, sizes)
        copies = map(as_copy, to_records(table.filter(is_copy)), *self.provenance[span][is_copy].T.tolist())
        papers = [list(islice(copies, size)) for size in sizes[repeated]]
        merged = [reduce(combine, paper) for paper in papers]
        provenance[repeated] = [(paper.revision, paper.borrowed) for paper in merged]
        stored = np.flatnonzero(self.rows[starts[:-1][repeated]] < self.copies.first_incoming)
        touched.updated += sum(not says_the_same(merged[one].record, papers[one][0].record) for one in stored)
        places = np.concatenate([np.flatnonzero(~repeated), np.flatnonzero(repeated)])
        tables = [table.filter(~is_copy), to_table([paper.record for paper in merged])]
        return pa.concat_tables(tables).take(np.argsort(places))


class Merge:
    """Papers keep the order in which they first appeared."""

    def __init__(self, stored: Corpus | None, incoming: Spool) -> None:
        self._copies = Copies(stored, SpooledRecords(incoming))
        first_incoming = self._copies.first_incoming
        deletions = {pmid: first_incoming + row for pmid, row in incoming.deletions.items()}
        papers, self.deleted = find_papers(self._copies.identifying_batches, deletions)
        self._rows = np.argsort(papers, kind="stable")[np.count_nonzero(papers == WITHDRAWN) :]
        self._starts = np.append(np.flatnonzero(papers[self._rows] == self._rows), len(self._rows))
        self.total = len(self._starts) - 1
        self.records = int((self._rows[self._starts[1:] - 1] >= first_incoming).sum())
        self.added = int((self._rows[self._starts[:-1]] >= first_incoming).sum())
        self.duplicates = len(self._rows) - self.total

    def parts(self) -> Iterator[MergedPart]:
        provenance = self._copies.provenance()
        for number, first in enumerate(range(0, self.total, papers_per_part())):
            starts = self._starts[first : first + papers_per_part() + 1]
            rows = self._rows[starts[0] : starts[-1]]
            yield MergedPart(
                number, first, self.total, self._copies, rows, provenance[rows], starts - starts[0]
            )
