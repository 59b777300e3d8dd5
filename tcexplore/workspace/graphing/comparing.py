"""The papers whose graphs are most like one, and two graphs compared."""

from dataclasses import dataclass

import pandas as pd

from tcexplore.explore.papers import RankedPapers
from tcexplore.graphs.kernels import KERNELS
from tcexplore.workspace.graphing.corpus_graphs import IndexGraphs, corpus_graphs
from tcexplore.workspace.graphing.drawing import ConceptGraph, paper_graph
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job, needed_job

__all__ = ["KERNELS"]
_LISTED = 50


@dataclass(frozen=True)
class SimilarGraphs:
    """`searched` of `total` papers were compared. `job` is indexing the rest, unless that is not allowed."""

    papers: RankedPapers
    searched: int
    total: int
    job: Job[int] | None


@dataclass(frozen=True)
class Comparison:
    """`shared` has the first graph's `named_edges` that `other` has too, with their `other_weight`."""

    other: ConceptGraph
    shared: pd.DataFrame
    all_edges: int
    kernels: dict[str, float]


def similar_graphs(workspace: Workspace, drawn: ConceptGraph, kernel: str) -> SimilarGraphs:
    """The other papers that share an edge with `drawn`, by falling value of one of the `KERNELS`."""
    graphs = corpus_graphs(workspace, drawn.corpus, drawn.settings)
    corpus, index, job = graphs.corpus, graphs.index(), None
    if len(index.rows) < len(corpus) and not workspace.read_only:
        job = needed_job(workspace, IndexGraphs(drawn.corpus.version_id, drawn.settings))
    ranked = RankedPapers.by_score(corpus, *index.similar(drawn.graph, kernel))
    others = ranked[ranked.rows != corpus.find(drawn.paper)] if drawn.paper else ranked
    return SimilarGraphs(others[:_LISTED], len(index.rows), len(corpus), job)


def compare_graphs(workspace: Workspace, drawn: ConceptGraph, paper: str) -> Comparison:
    """`drawn` against the graph of the paper with this PMID or key, built in the same way."""
    other = paper_graph(workspace, drawn.corpus, paper, drawn.settings)
    first, second = drawn.graph.named_edges, other.graph.edges
    shared = first.join(second["weight"].rename("other_weight"), how="inner")
    all_edges = len(first) + len(second) - len(shared)
    return Comparison(other, shared, all_edges, drawn.graph.similarities(other.graph))
