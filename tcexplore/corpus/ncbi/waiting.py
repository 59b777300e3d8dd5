"""Waiting for the network in a way that a deadline, Ctrl+C or a job's Cancel can end.

A blocking socket allows none of these: its timeout starts afresh with every byte that drips in, a look-up of
the server's name has none, and on Windows it is deaf to Ctrl+C. So requests run as coroutines on a thread of
their own, and the caller only watches.
"""

import asyncio
import threading
from collections.abc import Awaitable
from concurrent.futures import wait
from functools import cache
from typing import TypeVar

_WATCH_SECONDS = 0.1
_starting = threading.Lock()

T = TypeVar("T")


def wait_for(work: Awaitable[T], seconds: float | None = None) -> T:
    """The result of `work`, or `TimeoutError` after `seconds`. An interruption stops the work too."""
    with _starting:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, seconds), loop)
    try:
        while not future.done():
            wait([future], _WATCH_SECONDS)
        return future.result()
    finally:
        future.cancel()


def pause(seconds: float) -> None:
    wait_for(asyncio.sleep(seconds))


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ncbi", daemon=True).start()
    return loop
