"""The shapes of work that can be spread over threads or over a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from tcexplore.base.progress import Progress, Step

MAX_THREADS = 256

Map = Callable[..., Iterable[Any]]
"""Like the built-in `map`: results come in order, wherever they were worked out."""


@dataclass(frozen=True)
class Stage:
    """Pieces whose results are wanted together. Each takes a `Progress`, and depends on no other."""

    title: str
    pieces: Sequence[partial[Any]]


Runner = Callable[[Sequence[Stage], Progress], Generator[list[Any], None, None]]
"""Yields the results of each stage, in order. Where the pieces run never changes them."""


def stage_step(stages: Sequence[Stage], index: int, shares: Sequence[float]) -> Step:
    """`shares` says how far each piece of that stage has come, from 0 to 1."""
    place = f"Step {index + 1} of {len(stages)}, " if len(stages) > 1 else ""
    return Step(place + stages[index].title, int(100 * sum(shares) / len(shares)), 100)


def all_cores() -> int:
    from joblib import cpu_count  # It knows a container's limit, but is slow to import.

    return min(cpu_count(), MAX_THREADS)


@contextmanager
def thread_map(n_threads: int) -> Iterator[Map]:
    if n_threads == 1:
        yield map
    else:
        with ThreadPoolExecutor(n_threads) as pool:
            yield pool.map
