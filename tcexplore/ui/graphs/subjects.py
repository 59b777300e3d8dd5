"""Finding a paper to draw, and drawing it alone or beside another."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import streamlit as st

from tcexplore.base.errors import NotFoundError
from tcexplore.explore.papers import RankedPapers, papers_like
from tcexplore.graphs.text_graph import TextGraph
from tcexplore.ui.controls import search_box
from tcexplore.ui.graphs.choosing import choose_settings, paste_form, vocabulary_panel
from tcexplore.ui.graphs.similar import show_likeness, show_similar
from tcexplore.ui.graphs.view import HOW_TO_READ, graphs_of, show_graph
from tcexplore.ui.links import heading_link, link, paper_link
from tcexplore.ui.lists import PAPER
from tcexplore.ui.markup import joined, section, title
from tcexplore.ui.tables import Column, show_table
from tcexplore.workspace.models.opening import OpenModel


@dataclass(frozen=True)
class Subject:
    """`row` is None for a pasted text."""

    name: str
    text: str
    row: int | None = None


def stored_paper(view: OpenModel, key: str) -> Subject:
    row = view.corpus.find(key.strip())
    record = view.corpus.record(row)
    return Subject(paper_link(key, record.title), record.text, row)


def open_link(text: str, **changes: object) -> str:
    """Keeps how graphs are built, and drops what belonged to the last view."""
    kept = {
        name: value
        for name, value in st.query_params.items()
        if name in ("paper", "draft", "graph", "extractor")
    }
    return link(text, "graph", **(kept | changes))


def show_found(view: OpenModel, query: str, action: str, parameter: str) -> None:
    """The paper with that PMID, those with these words or, with no query, a few to try."""
    papers = papers_like(view, query)[:8]
    rows = [] if query else list(range(0, len(view.corpus), len(view.corpus) // 5 + 1))
    with suppress(NotFoundError):
        rows = [view.corpus.find(query)]
    if rows:
        papers = RankedPapers(view.corpus, np.array(rows), np.ones(len(rows)))
    opener = Column("", lambda row: open_link(action, **{parameter: row.paper}), True)
    show_table(
        papers.table(), [PAPER, opener], "found-papers", empty="No paper has this PMID or these words."
    )


def start(view: OpenModel) -> None:
    title(
        "Concept graphs",
        below="The concepts that a title and abstract name, joined as the vocabulary relates them.",
    )
    left, right = st.columns([3, 2], gap="large")
    with left:
        show_found(
            view, search_box("Find a paper", "Find a paper by PMID or words"), "Draw its graph", "paper"
        )
    with right:
        paste_form("Draw its graph", replaces=("paper", "other"))
    vocabulary_panel()


def compare(subject: Subject, first: TextGraph, other: Subject, second: TextGraph) -> None:
    shared = show_likeness(first, second)
    section(subject.name)
    show_graph(first, shared=shared)
    section(other.name)
    show_graph(second, "other-", shared)

    def concept(ui: str) -> str:
        node = first.nodes.loc[ui]
        return heading_link(node["heading"], node["name"]) if node["heading"] else node["name"]

    show_table(
        first.named_edges.loc[shared].assign(other_weight=second.edges["weight"].loc[shared]),
        [
            Column("From", lambda row: concept(row.source)),
            Column("To", lambda row: concept(row.target)),
            Column("Relation", lambda row: row.relation),
            Column("Weight in the first", lambda row: f"{row.weight:.2f}", True),
            Column("In the second", lambda row: f"{row.other_weight:.2f}", True),
        ],
        "shared-edges",
        title="Shared edges",
    )


def draw(view: OpenModel, subject: Subject) -> None:
    other = stored_paper(view, key) if (key := st.query_params.get("other")) else None
    trail = [link("Concept graphs", "graph"), open_link("First graph alone") if other else ""]
    title("Two graphs compared" if other else subject.name, above=joined(trail, " › "), below=HOW_TO_READ)
    with st.container(horizontal=True, gap="medium"):
        settings = choose_settings()
    graphs = graphs_of(view, settings)
    graph = graphs.maker.graph(subject.text)
    if other:
        compare(subject, graph, other, graphs.maker.graph(other.text))
        return
    show_graph(graph)
    if not graph.problem:
        show_similar(view, graphs, graph, subject.row, lambda key: open_link("Compare", other=key))
        section("Compare with any paper")
        if query := search_box("Find a paper to compare with", "Find a paper by PMID or words"):
            show_found(view, query, "Compare", "other")
