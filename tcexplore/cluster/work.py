"""Tasks on a cluster. Dask runs a task again elsewhere if its worker is lost."""

import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from distributed import Client, Future, KilledWorker, wait
from distributed.client import ClosedClientError

from tcexplore.base.errors import ClusterError
from tcexplore.base.parallel import Stage, stage_step
from tcexplore.base.progress import Progress, no_progress
from tcexplore.cluster.actors import POLL_SECONDS, Actors

Item = TypeVar("Item")
Result = TypeVar("Result")

# Long enough for a nanny or a batch system to start a worker again.
NO_WORKER_SECONDS = 120
_TASKS_PER_THREAD = 3
_GO_ON = "Run the same command again; an import or a training goes on from where it stopped."


@contextmanager
def explaining_losses() -> Iterator[None]:
    try:
        yield
    except (OSError, CancelledError, ClosedClientError) as error:
        raise ClusterError(f"The connection to the cluster was lost. {_GO_ON}") from error


class Cluster:
    def __init__(self, client: Client) -> None:
        self.client = client

    def workers(self, patience: float = NO_WORKER_SECONDS) -> dict[str, int]:
        """The threads of each worker, by its address. With no worker, it waits `patience` seconds for one."""
        deadline = time.monotonic() + patience
        with explaining_losses():
            while not (threads := self._threads()):
                if time.monotonic() > deadline:
                    raise ClusterError(
                        "The scheduler has no workers. Start some with: dask worker "
                        + self.client.scheduler.address
                    )
                time.sleep(POLL_SECONDS)
        return dict(sorted(threads.items()))

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The results in order, from one task an item. Only a few run at a time, so none pile up."""
        most, waiting = 0, deque[Future]()
        try:
            for item in items:
                waiting.append(self._submit(partial(function, item)))
                if len(waiting) >= most:  # Workers come and go, so ask again.
                    most = _TASKS_PER_THREAD * sum(self.workers().values())
                while len(waiting) >= most:
                    yield self._result(waiting.popleft())
            while waiting:
                yield self._result(waiting.popleft())
        finally:
            waiting.clear()  # Dask drops a task whose future is gone.

    def run(self, stages: Sequence[Stage], progress: Progress) -> Generator[list[Any], None, None]:
        """Each stage's results. A shared argument is sent once, as a task, so that it outlives a worker."""
        pieces = chain.from_iterable(stage.pieces for stage in stages)
        arguments = {id(argument): argument for piece in pieces for argument in piece.args}
        sent = {key: self._submit(partial(_itself, argument)) for key, argument in arguments.items()}
        started = [
            [
                self._submit(piece.func, *(sent[id(argument)] for argument in piece.args), no_progress)
                for piece in stage.pieces
            ]
            for stage in stages
        ]
        for index, futures in enumerate(started):
            results = []
            for future in futures:
                progress(stage_step(stages, index, [each.done() for each in futures]))
                results.append(self._result(future))
            yield results

    def actors(self, create: Callable[[int], object], most: int) -> Actors:
        """An object on each of the `most` largest workers. `create` gets the worker's number of threads."""
        largest = Counter(self.workers()).most_common(most)
        return Actors(self.client, self.workers, create, dict(largest))

    def _threads(self) -> dict[str, int]:
        if self.client.status != "running":
            raise ClosedClientError
        return self.client.nthreads()

    def _submit(self, function: Callable[..., Any], *arguments: object) -> Future:
        with explaining_losses():
            return self.client.submit(function, *arguments, pure=False)

    def _result(self, future: Future) -> Any:
        """The task's result. Raises what the task raised."""
        with explaining_losses():
            while not future.done():
                with suppress(TimeoutError):
                    wait([future], POLL_SECONDS)
                if not future.done():
                    self.workers()
            if (error := future.exception()) is None:
                return future.result()
        if isinstance(error, KilledWorker):
            raise ClusterError(
                f"Several workers died on one task, probably for lack of memory. Give each more. {_GO_ON}"
            ) from error
        raise error


def _itself(value: Item) -> Item:
    return value
