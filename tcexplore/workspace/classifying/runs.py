"""Classification runs. They lie beside their corpus's versions, and are deleted with them."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache

import pandas as pd

from tcexplore.base.errors import StorageError
from tcexplore.base.progress import Progress, no_progress
from tcexplore.classify.crossvalidation import classify
from tcexplore.classify.predicting import Predictor
from tcexplore.classify.results import Results
from tcexplore.classify.settings import ClassifySettings
from tcexplore.graphs.ontology import Ontology
from tcexplore.storage import kinds
from tcexplore.storage.files import DamagedError
from tcexplore.storage.shelf import Entry, Shelf
from tcexplore.workspace.corpora.leases import leased
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.graphing.corpus_graphs import derived_name
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.vocabularies.umls import graph_ontology

_KIND, _PAPERS = "classification", "papers.parquet"


@dataclass(frozen=True)
class Classification:
    entry: Entry
    corpus: Entry
    created: str
    vocabulary: str
    settings: ClassifySettings
    results: Results = field(compare=False)


def classifications(workspace: Workspace, corpus: Entry) -> Shelf:
    return Shelf(corpus.folder.with_name("classifications") / str(corpus.version), _KIND, workspace.read_only)


def run_classification(
    workspace: Workspace, corpus: Entry, settings: ClassifySettings, progress: Progress = no_progress
) -> Classification:
    """A stored run of the same papers, vocabulary and settings is not repeated."""
    shelf, ontology = classifications(workspace, corpus), graph_ontology(workspace)
    name = derived_name(corpus, ontology, asdict(settings))
    if entry := shelf.lookup(name):
        with suppress(StorageError):
            return open_classification(corpus, entry)
    with leased(workspace, corpus), shelf.draft() as folder:
        results = classify(open_corpus(corpus), ontology, settings, progress)
        results.papers.to_parquet(folder / _PAPERS)
        details = {
            "vocabulary": ontology.title,
            "settings": asdict(settings),
            "classes": results.classes,
            "choices": results.choices,
            "notes": results.notes,
        }
        kinds.CLASSIFICATION.seal(folder, details)
        return open_classification(corpus, shelf.publish(folder, name, new_version=True))


def open_classification(corpus: Entry, entry: Entry) -> Classification:
    try:
        return _read(corpus, entry)
    except DamagedError as error:
        raise StorageError(f"This classification is damaged. {error} Run it again.") from error


def _read(corpus: Entry, entry: Entry) -> Classification:
    manifest = kinds.CLASSIFICATION.verified(entry.folder)
    papers = pd.read_parquet(entry.folder / _PAPERS)
    return Classification(
        entry,
        corpus,
        manifest["created"],
        manifest["vocabulary"],
        ClassifySettings(**manifest["settings"]),
        Results(papers, manifest["classes"], manifest["choices"], manifest["notes"]),
    )


def readable_classifications(workspace: Workspace, corpus: Entry) -> list[Classification]:
    """Newest first. A damaged one says so when it is asked for by its id."""
    runs = []
    for entry in classifications(workspace, corpus).entries():
        with suppress(DamagedError):
            runs.append(_read(corpus, entry))
    return sorted(runs, key=lambda run: run.created, reverse=True)


def predictor(workspace: Workspace, run: Classification) -> Predictor:
    return _predictor(run, graph_ontology(workspace))


@lru_cache(maxsize=1)
def _predictor(run: Classification, ontology: Ontology) -> Predictor:
    return Predictor(open_corpus(run.corpus), ontology, run.settings, run.results)
