"""What the graphs of one corpus version share: their idf, and the index of them all that is kept in it."""

from dataclasses import asdict, dataclass
from pathlib import Path

from tcexplore import __version__
from tcexplore.base.busy_files import remove_folder
from tcexplore.base.cache import held
from tcexplore.base.progress import Progress, Step
from tcexplore.corpus.stored import Corpus
from tcexplore.graphs.index import GraphIndex, index_corpus, learn_idf
from tcexplore.graphs.maker import GraphMaker
from tcexplore.graphs.ontology import Ontology
from tcexplore.graphs.settings import GraphSettings
from tcexplore.storage import kinds
from tcexplore.storage.derived import Derived
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.home import Entry, VersionId, Workspace
from tcexplore.workspace.jobs.requests import Request
from tcexplore.workspace.unfinished import short_digest
from tcexplore.workspace.vocabularies.umls import graph_ontology, vocabulary_id


@dataclass(frozen=True)
class CorpusGraphs:
    """`sampled` indexes the papers that gave the idf: all of a small corpus, a sample of a large one."""

    corpus: Corpus
    maker: GraphMaker
    sampled: GraphIndex
    stored: Derived

    def index(self) -> GraphIndex:
        """The index of all papers or, until `IndexGraphs` has stored that, `sampled`."""
        return _load(self.stored.folder) if self.stored.exists() else self.sampled


@dataclass(frozen=True)
class IndexGraphs(Request[int]):
    """Store the index of all papers' graphs. The result is the number of papers."""

    corpus: VersionId
    settings: GraphSettings

    def title(self, workspace: Workspace) -> str:
        return f"Building the graphs of “{workspace.corpora.get(self.corpus).name}”"

    def run(self, workspace: Workspace, progress: Progress) -> int:
        progress(Step("Reading the vocabulary"))
        entry = workspace.corpora.get(self.corpus)
        graphs = corpus_graphs(workspace, entry, self.settings)
        if not graphs.stored.exists():
            index = index_corpus(graphs.corpus, graphs.maker, progress)
            with graphs.stored.draft() as folder:
                index.save(folder)
        remove_folder(entry.folder.with_name("graphs"))  # Where format 1 workspaces kept indexes.
        return len(graphs.corpus)


def corpus_graphs(workspace: Workspace, corpus: Entry, settings: GraphSettings) -> CorpusGraphs:
    return _open(workspace.root, corpus.version_id, settings, *vocabulary_id(workspace))


def inputs_digest(corpus: Entry, ontology: Ontology, settings: object) -> str:
    """A name that is the same for all work on this corpus that would give the same result."""
    return short_digest([__version__, corpus.version, ontology.fingerprint, settings])


@held(at_most=6)
def _open(root: Path, version: VersionId, settings: GraphSettings, *vocabulary: object) -> CorpusGraphs:
    workspace = Workspace(root)
    entry, ontology = workspace.corpora.get(version), graph_ontology(workspace)
    corpus, name = open_corpus(entry), f"graph_index-{inputs_digest(entry, ontology, asdict(settings))}"
    stored = Derived(kinds.GRAPH_INDEX, entry.folder, name)
    return CorpusGraphs(corpus, *learn_idf(corpus, ontology, settings), stored)


_load = held(at_most=2)(GraphIndex.load)
