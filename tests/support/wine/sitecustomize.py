"""Makes Wine more like Windows, in every Python that the tests start there."""

import _winapi
import time

_TICK_SECONDS = 1 / 64
_fine_time = time.time


def _ticking_time():
    return _fine_time() // _TICK_SECONDS * _TICK_SECONDS


# Dask waits for two equal readings of Windows' coarse clock, which Wine's never gives.
time.time = _ticking_time
# Wine lacks it, and shutil copies just as well without.
vars(_winapi).pop("CopyFile2", None)
