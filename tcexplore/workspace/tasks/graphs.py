"""The background tasks of concept graphs."""

from pathlib import Path
from typing import Any

from tcexplore.base.progress import Progress, Step
from tcexplore.classify.settings import ClassifySettings
from tcexplore.graphs.settings import GraphSettings
from tcexplore.workspace.classifying.runs import run_classification
from tcexplore.workspace.graphing.corpus_graphs import build_index, corpus_graphs
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.vocabularies.umls import load_umls

INDEX, CLASSIFY, LOAD_UMLS = "graphs:index", "graphs:classify", "graphs:read_umls"


def index(
    workspace: Workspace, progress: Progress, corpus: str, version: int, settings: dict[str, Any]
) -> dict[str, Any]:
    progress(Step("Reading the vocabulary"))
    graphs = corpus_graphs(
        workspace, workspace.corpora.require_id(corpus, version), GraphSettings(**settings)
    )
    return {"papers": len(build_index(workspace, graphs, progress).rows)}


def classify(
    workspace: Workspace, progress: Progress, corpus: str, version: int, settings: dict[str, Any]
) -> dict[str, Any]:
    run = run_classification(
        workspace, workspace.corpora.require_id(corpus, version), ClassifySettings(**settings), progress
    )
    return {"run": run.entry.id}


def read_umls(workspace: Workspace, progress: Progress, folder: str, sources: list[str]) -> dict[str, Any]:
    return load_umls(workspace, Path(folder).expanduser(), sources, progress)
