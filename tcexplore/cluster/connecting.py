"""Reaching a scheduler, and making sure that its workers can do our work."""

import logging
import os
import pkgutil
import secrets
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from distributed import Client, LocalCluster

from tcexplore import __version__
from tcexplore.base.errors import ClusterError
from tcexplore.base.parallel import all_cores
from tcexplore.cluster.work import Cluster, explaining_losses
from tcexplore.storage.files import writing

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 20
_LOOPBACK = "127.0.0.1"


@contextmanager
def dask_silenced() -> Iterator[None]:
    """Turn Dask's logging off within the block, since its failures are raised as messages."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # Word counts go there on purpose.
            warnings.filterwarnings("ignore", "coroutine 'ActorFuture")  # one that Ctrl+C cut short
            yield
    finally:
        logger.setLevel(level)


@contextmanager
def local_client() -> Iterator[Client]:
    with (
        LocalCluster(
            n_workers=all_cores(),
            threads_per_worker=1,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,  # Shards cannot be spilled to the disk, so a limit would only stall their worker.
            silence_logs=logging.CRITICAL,
            # Ctrl+C reaches the workers too, but it is for this process to stop them.
            preload=["import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"],
        ) as local,
        remote_client(local.scheduler_address) as client,
    ):
        yield client


@contextmanager
def remote_client(address: str) -> Iterator[Client]:
    try:
        client = Client(address, timeout=CONNECT_SECONDS, direct_to_workers=True)
    except (ValueError, TypeError) as error:
        raise ClusterError(
            f"“{address}” is not the address of a scheduler. Give local, or the one that `dask scheduler` "
            "prints, such as tcp://10.0.0.5:8786. For tls://, Dask's configuration must name your keys."
        ) from error
    except OSError as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}. Check that `dask scheduler` is running there, and that "
            "this computer can reach its port."
        ) from error
    with client:
        yield client


def check_workers(cluster: Cluster, shared_folder: Path) -> None:
    """Raise if a worker is unfit. Only standard-library functions are sent, as it may lack tcexplore."""
    cluster.workers(FIRST_WORKER_SECONDS)
    marker = shared_folder.absolute() / f".cluster-{secrets.token_hex(8)}"
    with writing(shared_folder):
        shared_folder.mkdir(parents=True, exist_ok=True)
        marker.touch()
    try:
        with explaining_losses():
            versions = cluster.client.run(pkgutil.resolve_name, "tcexplore:__version__", on_error="return")
            seen = cluster.client.run(os.path.exists, str(marker))
    finally:
        marker.unlink()
    for worker, version in versions.items():
        if version != __version__:
            has = f"tcexplore {version}" if isinstance(version, str) else "no tcexplore"
            raise ClusterError(f"The worker {worker} has {has}. Install {__version__} on every worker.")
    for worker, is_seen in seen.items():
        if not is_seen:
            raise ClusterError(
                f"The worker {worker} cannot see the workspace {shared_folder}. Set TCEXPLORE_HOME to a "
                "folder that has the same path on every machine."
            )
