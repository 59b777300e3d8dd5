"""The vocabulary that graphs use: UMLS while a user has it loaded, else the workspace's MeSH."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tcexplore.base.errors import NotFoundError, StorageError
from tcexplore.base.progress import Progress, no_progress
from tcexplore.graphs.ontology import Ontology, mesh_ontology
from tcexplore.graphs.umls import convert, umls_ontology
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.storage import kinds
from tcexplore.storage.files import DamagedError
from tcexplore.storage.shelf import Entry, Shelf
from tcexplore.workspace.home import Workspace

UMLS = "UMLS"
_opening = threading.Lock()


def loaded_umls(workspace: Workspace) -> Entry | None:
    return _shelf(workspace).lookup(UMLS)


def load_umls(
    workspace: Workspace, source: Path, sources: Sequence[str] = (), progress: Progress = no_progress
) -> dict[str, int]:
    shelf = _shelf(workspace)
    with shelf.draft() as folder:
        sizes = convert(source, folder, sources, progress)
        kinds.UMLS.seal(folder, sizes | {"sources": list(sources)})
        shelf.publish(folder, UMLS, new_version=True)
    return sizes


def remove_umls(workspace: Workspace) -> None:
    if not (entry := loaded_umls(workspace)):
        raise NotFoundError("UMLS is not loaded, so graphs already use MeSH.")
    _shelf(workspace).delete(entry)


def graph_ontology(workspace: Workspace) -> Ontology:
    """One object until the vocabulary changes."""
    with _opening:
        if not (entry := loaded_umls(workspace)):
            return mesh_ontology(workspace.mesh())
        try:
            return _open(entry.folder, kinds.UMLS.manifest(entry.folder)["checksum"], workspace.mesh())
        except DamagedError as error:
            raise StorageError(
                f"The UMLS that was loaded is damaged. {error} Remove it or load it again."
            ) from error


def _shelf(workspace: Workspace) -> Shelf:
    return workspace.shelf("umls", UMLS)


@lru_cache(maxsize=1)
def _open(folder: Path, checksum: str, mesh: Mesh) -> Ontology:
    """`checksum` tells a vocabulary from a removed one that had its folder."""
    manifest = kinds.UMLS.verified(folder)
    return umls_ontology(folder, f"{UMLS} ({manifest['names']:,} names)", mesh)
