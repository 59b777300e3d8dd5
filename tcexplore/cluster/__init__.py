"""Work on a Dask cluster. Dask itself is imported only by `connect`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tcexplore.base.errors import ClusterError

if TYPE_CHECKING:
    from tcexplore.cluster.work import Cluster

LOCAL = "local"


@contextmanager
def connect(address: str, shared_folder: Path) -> Iterator["Cluster"]:
    """`address` is a Dask scheduler's, or "local" for one worker process on each core of this computer.

    Every worker must run this version of tcexplore, and see `shared_folder`, the workspace, at that path.
    """
    if not find_spec("distributed"):
        raise ClusterError('A cluster needs Dask. In the folder of tcexplore, run: pip install ".[cluster]"')
    from tcexplore.cluster.connecting import check_workers, dask_silenced, local_client, remote_client
    from tcexplore.cluster.work import Cluster

    with dask_silenced(), local_client() if address == LOCAL else remote_client(address) as client:
        cluster = Cluster(client)
        check_workers(cluster, shared_folder)
        yield cluster
