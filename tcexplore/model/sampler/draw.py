"""Drawing one token's topic with probability proportional to (count[term, t] + prior) * weight[t].

The mass has three parts, tried in this order:

    staying  the term's other tokens in the old topic. Most draws end here, and then nothing is written.
    others   the term's other topics: a short run or, for a dense term, all topics in order.
    prior    all topics, by weight alone. Rarely drawn.
"""

from typing import NamedTuple, Self

import numpy as np

from tcexplore.model.sampler import lanes
from tcexplore.model.sampler.counts import STRIDE, TermCounts, dense_width, is_dense, slot_for
from tcexplore.model.sampler.jit import inlined
from tcexplore.model.sampler.lanes import LANES


class Scratch(NamedTuple):
    """The document in hand. Arrays run over topics, padded with zeros to the width of a dense term."""

    words: np.ndarray  # n_dt
    headings: np.ndarray  # m_dt; left at zero when uncoupled
    weights: np.ndarray
    running: np.ndarray  # each lane's running sum of probabilities, block after block
    cumulative: np.ndarray  # (1 + LANES,): zero, then the cumulative sum over lanes

    @classmethod
    def new(cls, n_topics: int) -> Self:
        size = dense_width(n_topics)
        return cls(
            words=lanes.aligned(size, 0, np.int32),
            headings=lanes.aligned(size, 0, np.int32),
            weights=lanes.aligned(size, 0, np.float32),
            running=lanes.aligned(size, 0, np.float32),
            cumulative=lanes.aligned(2 * LANES, 0, np.float32)[LANES - 1 :],
        )


@inlined
def redraw(
    table: TermCounts,
    term: int,
    old: int,
    old_weight: np.float32,
    prior: np.float32,
    weight_sum: float,
    random: np.uint64,
    scratch: Scratch,
) -> tuple[bool, int, float]:
    """Return whether the counts were touched, the token's topic, and the sum of weights.

    The table and the weights still include the token; `old_weight` is its topic's weight without it.
    If the counts were touched, the caller has to reweigh the returned topic, even if it is the old one.
    """
    start, size, dense = table.starts[term], table.sizes[term], is_dense(table, term)
    if dense:
        old_slot = np.uint64(start + old)
        sums = _weigh_dense(table, start, old_slot, scratch)
    else:
        sums, old_slot = _weigh_run(table, start, size, old, scratch)
    staying = np.float32(table.counts[old_slot] - 1) * old_weight
    others = lanes.total(sums)
    sum_without = weight_sum + (np.float64(old_weight) - np.float64(scratch.weights[old]))

    target = _uniform(random) * (others + (staying + prior * np.float32(sum_without)))
    if target < staying:
        return False, old, weight_sum
    target -= staying
    table.counts[old_slot] -= 1
    table.totals[old] -= 1
    scratch.weights[old] = old_weight
    if dense:
        new = np.uint16(_locate_dense(table, start, old, lanes.cumulative_sum(sums), target, scratch))
        slot = np.uint64(start + new)
    else:
        slot = np.uint64(start + _locate(lanes.cumulative_sum(sums), target, size, scratch))
        new = table.topics[slot]
    # Rounding lands on an impossible topic about once in ten million draws. The prior's part takes those.
    if not (target < others and table.counts[slot] > 0 and scratch.weights[new] > 0):
        new = np.uint16(_draw_by_weight(scratch, random))
        slot = np.uint64(slot_for(table, term, new))
    table.counts[slot] += 1
    table.totals[new] += 1
    return True, new, sum_without  # type: ignore[return-value]


@inlined
def _weigh_run(table: TermCounts, start: int, size: int, old: int, scratch: Scratch) -> tuple[object, int]:
    """Each lane's sum of count * weight over the topics but the old one, and the old one's slot."""
    sums = lanes.zeros()
    block = old_block = old_lane_bit = 0
    while True:
        topics = lanes.load(table.topics, start + block)
        counts = lanes.without(lanes.load(table.counts, start + block), topics, old)
        weights = lanes.gather(scratch.weights, table.topics, start + block)
        sums = lanes.add(sums, lanes.multiply(counts, weights))
        lanes.store(scratch.running, block, sums)
        old_lane_bit |= lanes.matches(topics, old)
        old_block += LANES * (old_lane_bit == 0)
        block += LANES
        if block >= size:
            return sums, np.uint64(start + old_block + lanes.lowest_bit(old_lane_bit))  # type: ignore[return-value]


@inlined
def _weigh_dense(table: TermCounts, start: int, old_slot: int, scratch: Scratch) -> object:
    """The same sums. `running` gets one stride, in which a column stands for every `STRIDE`th topic."""
    in_old, table.counts[old_slot] = table.counts[old_slot], 0
    first = second = third = fourth = lanes.zeros()
    for block in range(0, len(scratch.weights), STRIDE):
        first = lanes.add(first, _products(table, start, block, scratch))
        second = lanes.add(second, _products(table, start, block + LANES, scratch))
        third = lanes.add(third, _products(table, start, block + 2 * LANES, scratch))
        fourth = lanes.add(fourth, _products(table, start, block + 3 * LANES, scratch))
    table.counts[old_slot] = in_old
    second = lanes.add(first, second)
    third = lanes.add(second, third)
    lanes.store(scratch.running, 0, first)
    lanes.store(scratch.running, LANES, second)
    lanes.store(scratch.running, 2 * LANES, third)
    return lanes.add(third, fourth)


@inlined
def _products(table: TermCounts, start: int, block: int, scratch: Scratch) -> object:
    return lanes.multiply(lanes.load(table.counts, start + block), lanes.load(scratch.weights, block))


@inlined
def _locate_dense(
    table: TermCounts, start: int, old: int, cumulative: object, target: np.float32, scratch: Scratch
) -> int:
    """First the column of the stride, then the topic within it."""
    column = _locate(cumulative, target, STRIDE, scratch)
    target -= scratch.cumulative[np.uint64(column % LANES)]
    target -= scratch.running[np.uint64(max(column - LANES, 0))] * np.float32(column >= LANES)
    found = column
    for topic in range(column, len(scratch.weights) - STRIDE + column, STRIDE):
        count = table.counts[np.uint64(start + topic)] * (topic != old)
        target -= np.float32(count) * scratch.weights[np.uint64(topic)]
        found += STRIDE * (target >= 0)
    return found


@inlined
def reweigh(scratch: Scratch, topic: int, weight: np.float32) -> float:
    """Set a topic's weight, and return by how much the sum of weights grows."""
    growth = np.float64(weight) - np.float64(scratch.weights[topic])
    scratch.weights[topic] = weight
    return growth


@inlined
def sum_weights(scratch: Scratch) -> float:
    return np.float64(lanes.total(_accumulate_weights(scratch)))


@inlined
def advance(random: np.uint64) -> np.uint64:
    """The next state of the SplitMix64 generator. Each token gets one."""
    return random + np.uint64(0x9E3779B97F4A7C15)


@inlined
def _scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)


@inlined
def _uniform(random: np.uint64) -> np.float32:
    """In [0, 1)."""
    return np.float32(np.int32(_scramble(random) >> np.uint64(40))) * np.float32(2.0**-24)


@inlined
def _accumulate_weights(scratch: Scratch) -> object:
    sums = lanes.zeros()
    for block in range(0, len(scratch.weights), LANES):
        sums = lanes.add(sums, lanes.load(scratch.weights, block))
        lanes.store(scratch.running, block, sums)
    return sums


@inlined
def _draw_by_weight(scratch: Scratch, random: np.uint64) -> int:
    cumulative = lanes.cumulative_sum(_accumulate_weights(scratch))
    while True:
        random = advance(_scramble(random))
        topic = _locate(cumulative, _uniform(random) * lanes.last(cumulative), len(scratch.weights), scratch)
        if scratch.weights[topic] > 0:
            return topic


@inlined
def _locate(cumulative: object, target: np.float32, size: int, scratch: Scratch) -> int:
    """Find where `target` falls among `size` accumulated values: first the lane, then the block."""
    lanes.store(scratch.cumulative, 1, cumulative)
    lane = np.uint64(min(lanes.count_at_most(cumulative, target), LANES - 1))
    within_lane = target - scratch.cumulative[lane]
    position, block = np.int64(lane), 0
    while block < size - LANES:
        position += LANES * (scratch.running[np.uint64(block) + lane] <= within_lane)
        block += LANES
    return position  # type: ignore[return-value]
