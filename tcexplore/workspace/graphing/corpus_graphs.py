"""A corpus's graphs. Their index lies beside its versions, and is deleted with them."""

import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from tcexplore import __version__
from tcexplore.base.errors import StorageError
from tcexplore.base.progress import Progress, no_progress
from tcexplore.graphs.index import GraphIndex, index_corpus, survey
from tcexplore.graphs.maker import GraphMaker
from tcexplore.graphs.ontology import Ontology
from tcexplore.graphs.settings import GraphSettings
from tcexplore.storage import kinds
from tcexplore.storage.files import DamagedError
from tcexplore.storage.shelf import Entry, Shelf
from tcexplore.workspace.corpora.leases import leased
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.unfinished import short_digest
from tcexplore.workspace.vocabularies.umls import graph_ontology

_INDEX = "graph index"
_surveying = threading.Lock()


@dataclass(frozen=True)
class CorpusGraphs:
    """`surveyed` indexes the papers that gave the idf: all of a small corpus, a sample of a large one."""

    entry: Entry
    maker: GraphMaker
    surveyed: GraphIndex

    @property
    def index_name(self) -> str:
        return derived_name(self.entry, self.maker.ontology, asdict(self.maker.settings))


def derived_name(corpus: Entry, ontology: Ontology, settings: object) -> str:
    """The same for work that would give the same result."""
    return short_digest([__version__, corpus.version, ontology.fingerprint, settings])


def corpus_graphs(workspace: Workspace, corpus: Entry, settings: GraphSettings) -> CorpusGraphs:
    checksum = kinds.CORPUS.manifest(corpus.folder)["checksum"]
    with _surveying:
        return _survey(corpus, checksum, graph_ontology(workspace), settings)


def stored_index(workspace: Workspace, graphs: CorpusGraphs) -> GraphIndex | None:
    """None if there is none, or if it is damaged: it can be built again."""
    if not (entry := _indexes(workspace, graphs.entry).lookup(graphs.index_name)):
        return None
    try:
        return _load(entry.folder, kinds.GRAPH_INDEX.manifest(entry.folder)["checksum"])
    except DamagedError:
        return None


def build_index(workspace: Workspace, graphs: CorpusGraphs, progress: Progress = no_progress) -> GraphIndex:
    if stored := stored_index(workspace, graphs):
        return stored
    shelf = _indexes(workspace, graphs.entry)
    with leased(workspace, graphs.entry), shelf.draft() as folder:
        index = index_corpus(open_corpus(graphs.entry), graphs.maker, progress)
        index.save(folder)
        details = {"vocabulary": graphs.maker.ontology.title, "corpus_version": graphs.entry.version}
        kinds.GRAPH_INDEX.seal(folder, details)
        shelf.publish(folder, graphs.index_name, new_version=True)
    return index


def indexes_of_version(workspace: Workspace, corpus: Entry) -> list[Path]:
    """The folders of the indexes that say they are of this version of the corpus."""
    folders = []
    for index in _indexes(workspace, corpus).entries():
        with suppress(StorageError):
            if kinds.GRAPH_INDEX.manifest(index.folder).get("corpus_version") == corpus.version:
                folders.append(index.folder.parent)
    return folders


def _indexes(workspace: Workspace, corpus: Entry) -> Shelf:
    return Shelf(corpus.folder.with_name("graphs"), _INDEX, workspace.read_only)


@lru_cache(maxsize=6)
def _survey(corpus: Entry, checksum: str, ontology: Ontology, settings: GraphSettings) -> CorpusGraphs:
    """`checksum`, here and below, tells a stored thing from a deleted one that had its folder."""
    return CorpusGraphs(corpus, *survey(open_corpus(corpus), ontology, settings))


@lru_cache(maxsize=2)
def _load(folder: Path, checksum: str) -> GraphIndex:
    kinds.GRAPH_INDEX.verified(folder)
    return GraphIndex.load(folder)
