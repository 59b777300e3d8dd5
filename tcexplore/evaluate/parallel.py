"""Running independent pieces of work side by side on this computer.

Threads suffice, since the samplers and the sparse products release the GIL. They share the corpus's counts,
and cannot outlive a process that is killed.
"""

import threading
from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from tcexplore.base.parallel import MAX_THREADS, Runner, Stage, all_cores, stage_step
from tcexplore.base.progress import Progress, Step
from tcexplore.model.settings import check_whole_number

# Each piece in progress holds its own model, so memory sets a limit before the processor does.
_MOST_BY_DEFAULT = 5
_POLL_SECONDS = 0.2


def on_threads(threads: int | None = None) -> Runner:
    threads = min(all_cores(), _MOST_BY_DEFAULT) if threads is None else threads
    check_whole_number("The number of threads", threads, 1, MAX_THREADS)
    return partial(_run, threads)


class _Watch:
    """Hears how far one piece has come, and ends it there once the run is over."""

    def __init__(self, stop: threading.Event) -> None:
        self.share = 0.0
        self._stop = stop

    def __call__(self, step: Step) -> None:
        if self._stop.is_set():
            raise CancelledError
        if step.total:
            self.share = max(self.share, step.done / step.total)


def _run(threads: int, stages: Sequence[Stage], progress: Progress) -> Generator[list[Any], None, None]:
    stop, pool = threading.Event(), ThreadPoolExecutor(threads, thread_name_prefix="evaluation")
    try:
        watches = [[_Watch(stop) for _ in stage.pieces] for stage in stages]
        # All are queued at once, so that no core waits for the last piece of a stage.
        started = [
            {pool.submit(piece, watch): watch for piece, watch in zip(stage.pieces, of_stage, strict=True)}
            for stage, of_stage in zip(stages, watches, strict=True)
        ]
        for index, futures in enumerate(started):
            running = True
            while running:
                shares = [1 if future.done() else watch.share for future, watch in futures.items()]
                progress(stage_step(stages, index, shares))
                # A wait without a timeout would not notice that the job was cancelled.
                running = bool(wait(futures, _POLL_SECONDS).not_done)
            yield [future.result() for future in futures]
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
