"""How often each word, or each heading, is assigned to each topic. Either kind is a "term" here."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from tcexplore.base.parallel import Map
from tcexplore.model.sampler import lanes
from tcexplore.model.sampler.changes import Changes, Tally, drain, note, note_changes, stacked
from tcexplore.model.sampler.jit import inlined, kernel
from tcexplore.model.sampler.lanes import LANES

# What a term costs to merge beside its run, in slots. It only balances the threads.
_WORK_PER_TERM = 4
# Four blocks are summed side by side, so that no addition waits for the one before.
STRIDE = 4 * LANES
DENSE_SHARE, FEWEST_DENSE = 0.25, 2 * LANES + 1


def dense_width(n_topics: int) -> int:
    """All topics and at least one more, in whole strides."""
    return (n_topics // STRIDE + 1) * STRIDE


def dense_from(n_topics: int) -> int:
    """With this many topics, reading all of a term's counts in order is quicker than looking up weights."""
    return max(int(DENSE_SHARE * n_topics), FEWEST_DENSE)


class TermCounts(NamedTuple):
    """A sparse terms × topics matrix with room to change in place.

    Term w owns the slots from `starts[w]` to `starts[w + 1]`, enough for every topic it could have at
    once. Its run is the first `sizes[w]` of them; the others hold a count of 0 for a topic one past the
    last, so that whole blocks of lanes can be read. Between sweeps a run is in topic order and without
    zeros, which makes a chain depend on its assignments alone and not on their history.

    A term with many topics is dense instead: slot t of its run is topic t, and its size is `dense_width`.
    """

    starts: np.ndarray  # (terms + 1,) int64
    sizes: np.ndarray  # (terms,) int32
    topics: np.ndarray  # (slots,) uint16
    counts: np.ndarray  # (slots,) int32
    totals: np.ndarray  # (topics,) int32

    @classmethod
    def empty(cls, frequencies: np.ndarray, n_topics: int) -> Self:
        """Make room for terms that have the given numbers of tokens in the whole corpus."""
        room = lanes.padded(np.clip(frequencies, 1, n_topics))
        room[frequencies >= dense_from(n_topics)] = dense_width(n_topics)
        starts = np.concatenate([[0], np.cumsum(room)]).astype(np.int64)
        return cls(
            starts,
            np.zeros(len(frequencies), np.int32),
            lanes.aligned(starts[-1], n_topics, np.uint16),
            lanes.aligned(starts[-1], 0, np.int32),
            np.zeros(n_topics, np.int32),
        )

    def to_sparse(self) -> sparse.csr_array:
        slots = np.flatnonzero(self.counts != 0)
        row_starts = np.searchsorted(slots, self.starts).astype(np.int32)
        shape = (len(self.sizes), len(self.totals))
        return sparse.csr_array((self.counts[slots], self.topics[slots].astype(np.int32), row_starts), shape)

    def copy_from(self, source: "TermCounts") -> None:
        _copy_runs(source, self)
        self.totals[:] = source.totals

    def changes_since(self, before: "TermCounts") -> Changes:
        most = int(before.sizes.sum() + self.sizes.sum()) + 1
        starts = np.zeros(len(self.starts), np.int64)
        topics, amounts = np.empty(most, np.uint16), np.empty(most, np.int32)
        _list_changes(before, self, starts, topics, amounts)
        return Changes(starts, topics[: starts[-1]], amounts[: starts[-1]], self.totals - before.totals)

    def add(self, changes: Sequence[Changes], map_parts: Map = map) -> None:
        """Apply the changes of all shards. `map_parts` may work on several ranges of terms at once."""
        every, n_topics = stacked(changes), len(self.totals)

        def add_part(terms: tuple[int, int]) -> None:
            _add_changes(self, *terms, every, Tally.new(n_topics), dense_from(n_topics))

        work = np.cumsum(self.sizes + _WORK_PER_TERM)
        cuts = np.searchsorted(work, work[-1:].sum() * np.arange(1, len(changes)) // len(changes))
        list(map_parts(add_part, pairwise([0, *cuts.tolist(), len(work)])))
        self.totals[:] += every.totals


@inlined
def is_dense(table: TermCounts, term: int) -> bool:
    return table.sizes[term] > len(table.totals)


@inlined
def slot_for(table: TermCounts, term: int, topic: int) -> int:
    """Find the slot of a topic in a term's run, taking an unused one if the topic is new to the term."""
    start = table.starts[term]
    if is_dense(table, term):
        return start + topic
    stop = start + table.sizes[term]
    unused = stop
    for slot in range(start, stop):
        if table.topics[slot] == topic:
            return slot
        if table.counts[slot] == 0:
            unused = slot
    if unused == stop:
        table.sizes[term] += 1
    table.topics[unused] = topic
    return unused


@kernel
def _copy_runs(source: TermCounts, target: TermCounts) -> None:
    for term in range(len(source.sizes)):
        start = source.starts[term]
        for block in range(start, start + max(source.sizes[term], target.sizes[term]), LANES):
            lanes.store(target.topics, block, lanes.load(source.topics, block))
            lanes.store(target.counts, block, lanes.load(source.counts, block))
        target.sizes[term] = source.sizes[term]


@kernel
def _list_changes(
    before: TermCounts, after: TermCounts, starts: np.ndarray, topics: np.ndarray, amounts: np.ndarray
) -> None:
    """Compare slot by slot: within a sweep no slot moves, though an emptied one may get a new topic."""
    end = 0
    for term in range(len(after.sizes)):
        start = after.starts[term]
        for slot in range(start, start + after.sizes[term]):
            amount = after.counts[slot] - before.counts[slot]
            if after.topics[slot] != before.topics[slot] and before.counts[slot] > 0:
                topics[end], amounts[end] = before.topics[slot], -before.counts[slot]
                end += 1
                amount = after.counts[slot]
            topics[end], amounts[end] = after.topics[slot], amount
            end += amount != 0
        starts[term + 1] = end


@kernel
def _add_changes(
    table: TermCounts, first_term: int, stop_term: int, every: Changes, tally: Tally, fewest_dense: int
) -> None:
    for term in range(first_term, stop_term):
        start, n_changes = table.starts[term], 0
        for shard in range(len(every.starts)):
            n_changes += every.starts[shard, term + 1] - every.starts[shard, term]
        if not n_changes:
            continue
        if is_dense(table, term):
            for shard in range(len(every.starts)):
                for change in range(every.starts[shard, term], every.starts[shard, term + 1]):
                    table.counts[np.uint64(start + every.topics[change])] += every.amounts[change]
            if _topics_in_use(table, term) >= fewest_dense:
                continue
        else:
            note_changes(tally, every, term)
        for slot in range(start, start + table.sizes[term]):
            note(tally, table.topics[slot], table.counts[slot])
            table.topics[slot], table.counts[slot] = len(table.totals), 0
        table.sizes[term] = drain(tally, table.topics, table.counts, start) - start
        if table.sizes[term] >= fewest_dense:
            _make_dense(table, term)


@inlined
def _topics_in_use(table: TermCounts, term: int) -> int:
    used = 0
    for slot in range(np.uint64(table.starts[term]), np.uint64(table.starts[term + 1])):
        used += table.counts[slot] != 0
    return used


@inlined
def _make_dense(table: TermCounts, term: int) -> None:
    """From the last slot down, since each count moves to a slot at or after its own."""
    start = table.starts[term]
    for slot in range(start + table.sizes[term] - 1, start - 1, -1):
        count, table.counts[slot] = table.counts[slot], 0
        table.counts[start + table.topics[slot]] = count
    for topic in range(len(table.totals)):
        table.topics[start + topic] = topic
    table.sizes[term] = table.starts[term + 1] - start
