"""The papers whose graphs are most like one, and two graphs compared."""

from collections.abc import Callable
from dataclasses import asdict

from tcexplore.explore.papers import RankedPapers
from tcexplore.graphs.index import GraphIndex
from tcexplore.graphs.kernels import KERNELS
from tcexplore.graphs.text_graph import TextGraph
from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.job_panel import show_needed_job
from tcexplore.ui.lists import PAPER
from tcexplore.ui.markup import caption, figures, section
from tcexplore.ui.tables import Column, bar_column, paged, show_table
from tcexplore.workspace.graphing.corpus_graphs import CorpusGraphs, stored_index
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.tasks.graphs import INDEX
from tcexplore.workspace.untyped_jobs import needed_job

_LISTED = 50


def show_similar(
    view: OpenModel,
    graphs: CorpusGraphs,
    graph: TextGraph,
    row: int | None,
    compare: Callable[[str], str],
) -> None:
    """`row` is the paper itself, if it is one. `compare` gives the link that compares it with another."""
    section(
        "Papers with the most similar graphs", "Jaccard counts the shared edges; cosine also weighs them."
    )
    kernel = choice("Kernel", [name.capitalize() for name in KERNELS], "kernel")
    ranked = RankedPapers.by_score(
        view.corpus, *_index(graphs, len(view.corpus)).similar(graph, kernel.lower())
    )
    papers = ranked[ranked.rows != row][:_LISTED]
    shown, pager = paged(len(papers), 10)
    table = papers[shown].table()
    show_table(
        table,
        [PAPER, bar_column(kernel, table, "score"), Column("", lambda paper: compare(paper.paper), True)],
        "similar-graphs",
        empty="No other paper shares an edge with this graph.",
        pager=pager,
        whole=papers.table,
    )


def show_likeness(first: TextGraph, second: TextGraph) -> list[int]:
    """Both kernels' values. Returns the keys of the shared edges."""
    shared = first.edges.index.intersection(second.edges.index)
    values = first.similarities(second)
    figures(
        [
            (f"{len(shared):,}", f"shared edges, of {len(first.edges.index.union(second.edges.index)):,}"),
            *((f"{value:.3f}", f"{name.capitalize()} kernel") for name, value in values.items()),
        ]
    )
    return shared.tolist()


def _index(graphs: CorpusGraphs, n_papers: int) -> GraphIndex:
    """Of the whole corpus. Until a job has built that, of the papers that are at hand."""
    workspace = session.workspace()
    if len(graphs.surveyed.rows) == n_papers:
        return graphs.surveyed
    if stored := stored_index(workspace, graphs):
        return stored
    caption(f"Only {len(graphs.surveyed.rows):,} of the {n_papers:,} papers have been searched so far.")
    if not workspace.read_only:
        entry = graphs.entry
        arguments = {"corpus": entry.id, "version": entry.version, "settings": asdict(graphs.maker.settings)}
        show_needed_job(needed_job(workspace, INDEX, "Building the graphs of all papers", arguments))
    return graphs.surveyed
