"""Errors that a user can act on. Each message names the cause and says what to do."""

from typing import Any


class TcexploreError(Exception):
    """Shown as one message, without a traceback."""

    def __reduce__(self) -> tuple[Any, ...]:
        # An error from a cluster's worker is rebuilt from its message, whatever its constructor takes.
        return Exception.__new__, (type(self), *self.args), self.__dict__


class InputError(TcexploreError):
    """A file or a text cannot be used."""


class SettingsError(TcexploreError, ValueError):
    """A setting is impossible, alone or for this corpus."""


class NotFoundError(TcexploreError):
    """No corpus, model, topic, heading, word or paper goes by that name."""


class StorageError(TcexploreError):
    """Something stored is damaged or too new, or the workspace cannot be written."""


class ClusterError(TcexploreError):
    """A Dask cluster cannot be reached or used, or was lost."""


class WorkerLostError(ClusterError):
    """A worker has gone, with what it held. The others may still do the work."""
