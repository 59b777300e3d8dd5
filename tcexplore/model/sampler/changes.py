"""Changes to a table of counts: all that passes between shards, on threads or on a cluster."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from tcexplore.model.sampler import lanes
from tcexplore.model.sampler.jit import inlined, kernel


class Changes(NamedTuple):
    """What one shard did to the counts: for each term, some topics and the amounts to add to them."""

    starts: np.ndarray  # (terms + 1,) int64
    topics: np.ndarray  # uint16
    amounts: np.ndarray  # int32
    totals: np.ndarray  # (topics,) int32

    @classmethod
    def from_tokens(cls, terms: np.ndarray, topics: np.ndarray, shape: tuple[int, int]) -> Self:
        matrix = sparse.csr_array((np.ones(len(terms), np.int32), (terms, topics)), shape)
        totals = np.bincount(topics, minlength=shape[1]).astype(np.int32)
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint16), matrix.data, totals)

    @classmethod
    def summed(cls, changes: Sequence[Self]) -> Self:
        """The same effect in fewer entries: moves of one term in several shards often cancel or coincide."""
        if len(changes) == 1:
            return changes[0]
        every = stacked(changes)
        total = cls(
            np.zeros_like(every.starts[0]),
            np.empty_like(every.topics),
            np.empty_like(every.amounts),
            every.totals,
        )
        _sum(every, Tally.new(len(every.totals)), total)
        return cls(
            total.starts, total.topics[: total.starts[-1]], total.amounts[: total.starts[-1]], total.totals
        )


def stacked(changes: Sequence[Changes]) -> Changes:
    """For a kernel: `starts` gets a row for each of `changes`."""
    starts, topics, amounts, totals = zip(*changes, strict=True)
    offsets = np.cumsum([0, *map(len, topics[:-1])])[:, np.newaxis]
    total = np.sum(totals, axis=0).astype(np.int32)
    return Changes(np.stack(starts) + offsets, np.concatenate(topics), np.concatenate(amounts), total)


class Tally(NamedTuple):
    """One term's amounts by topic, with a bit for each topic that was touched. All zero between terms."""

    amounts: np.ndarray
    touched: np.ndarray

    @classmethod
    def new(cls, n_topics: int) -> Self:
        return cls(np.zeros(n_topics + 1, np.int32), np.zeros(n_topics // 64 + 1, np.uint64))


@inlined
def note(tally: Tally, topic: int, amount: int) -> None:
    tally.amounts[topic] += amount
    tally.touched[topic >> 6] |= np.uint64(1) << np.uint64(topic & 63)


@inlined
def note_changes(tally: Tally, every: Changes, term: int) -> None:
    """`every` is `stacked`."""
    for shard in range(len(every.starts)):
        for change in range(every.starts[shard, term], every.starts[shard, term + 1]):
            note(tally, every.topics[change], every.amounts[change])


@inlined
def drain(tally: Tally, topics: np.ndarray, amounts: np.ndarray, end: int) -> int:
    """Write the amounts that are not zero, in topic order, from `end` on. Returns the new end."""
    for group in range(len(tally.touched)):
        bits, tally.touched[group] = tally.touched[group], 0
        while bits:
            topic = 64 * group + lanes.lowest_bit(bits)
            bits &= bits - np.uint64(1)
            if tally.amounts[topic]:
                topics[end], amounts[end] = topic, tally.amounts[topic]
                tally.amounts[topic] = 0
                end += 1
    return end


@kernel
def _sum(every: Changes, tally: Tally, total: Changes) -> None:
    for term in range(len(total.starts) - 1):
        note_changes(tally, every, term)
        total.starts[term + 1] = drain(tally, total.topics, total.amounts, total.starts[term])
