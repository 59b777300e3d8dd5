"""Objects that stay on their workers between calls: Dask's actors. One that is lost is not made again."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from distributed import Client, Future, KilledWorker

from tcexplore.base.errors import WorkerLostError

POLL_SECONDS = 0.5


class Actors:
    """One actor on each worker, with `threads` threads each. All end on `close`, or when one is lost."""

    def __init__(
        self,
        client: Client,
        present: Callable[[], Collection[str]],
        create: Callable[[int], object],
        threads: Mapping[str, int],
    ) -> None:
        """`present` gives the addresses of the living workers, and `threads` those to use."""
        self._client, self._present, self._addresses = client, present, set(threads)
        self.threads = list(threads.values())
        self._futures: list[Future] = []
        with self._noticing_losses():
            for address, count in threads.items():
                self._futures.append(
                    client.submit(partial(create, count), actor=True, workers=[address], pure=False)
                )
            self._actors = list(map(self._result, self._futures))

    def call(self, method: str, *arguments: object) -> list[Any]:
        """Each actor's result of `method`, called on all at once with the same arguments."""
        return self.call_each(method, [arguments] * len(self.threads))

    def call_each(self, method: str, arguments: Iterable[tuple]) -> list[Any]:
        """Each actor's result of `method`, called with its own tuple of `arguments`."""
        with self._noticing_losses():
            calls = [getattr(actor, method)(*own) for actor, own in zip(self._actors, arguments, strict=True)]
            return list(map(self._result, calls))

    def close(self) -> None:
        futures, self._futures = self._futures, []
        if futures and self._client.status == "running":
            with suppress(OSError):
                self._client.cancel(futures)

    def _result(self, future: Any) -> Any:
        """The future's result. Raises if a worker is lost, where Dask would wait for ever."""
        while True:
            with suppress(TimeoutError):
                return future.result(POLL_SECONDS)
            if not self._addresses.issubset(self._present()):
                raise OSError("A worker has left the cluster")

    @contextmanager
    def _noticing_losses(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, CancelledError, KilledWorker) as error:
            self._present()  # Raises if it is the scheduler that has gone.
            self.close()
            raise WorkerLostError(
                f"Workers keep being lost ({error}). Check that they have enough memory and that their "
                "ports can be reached. Then run the same command again, to go on from the last checkpoint."
            ) from error
