"""Browse the MeSH hierarchy with the corpus's counts. Every branch has its own words and topics."""

from typing import Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.explore.headings import topic_given_headings
from tcexplore.explore.tree import CorpusTree, broader_branches, corpus_tree
from tcexplore.ui import session
from tcexplore.ui.about import predicted_notice
from tcexplore.ui.downloads import download, download_table
from tcexplore.ui.heading_parts import show_words_and_topics
from tcexplore.ui.links import heading_link, link
from tcexplore.ui.lists import ways_on
from tcexplore.ui.markup import joined, notice, title
from tcexplore.ui.report.clouds import cloud_words, clouds_html
from tcexplore.ui.tables import Column, bar_column, paged, show_table
from tcexplore.workspace.models.opening import OpenModel


def branch_cell(row: Any) -> Markup:
    detail = joined([row.branch, f"{row.narrower} narrower" if row.narrower else ""])
    return Markup('{} <span class="tc-quiet tc-small">{}</span>').format(
        link(row.name, "tree", branch=row.branch), detail
    )


def show_children(children: pd.DataFrame, heading: str) -> None:
    bar = bar_column("Papers, with narrower headings", children, "papers", "{:,}")
    columns = [
        Column("Branch", branch_cell),
        Column(
            bar.title, lambda row: link(Markup.escape(bar.cell(row)), "papers", in_branch=row.branch), True
        ),
    ]
    if children["ui"].any():
        columns.append(Column("This heading alone", lambda row: heading_link(row.ui, f"{row.own:,}"), True))
    shown, pager = paged(len(children), 16)
    show_table(children.iloc[shown], columns, "branches", title=heading, pager=pager, whole=children)


def one_branch(view: OpenModel, tree: CorpusTree, branch: str) -> None:
    name, ids, descriptor = tree.name(branch), tree.headings(branch).index.tolist(), view.mesh.at(branch)
    path = (link(tree.name(above), "tree", branch=above) for above in broader_branches(branch))
    size = f"{counted(tree.papers(branch).sum(), 'paper')} under {counted(len(ids), 'heading')}"
    own_page = heading_link(descriptor.ui, "This heading alone") if descriptor else ""
    title(
        name,
        above=joined([link("MeSH tree", "tree"), *path, branch], " › "),
        below=joined([size, own_page, ways_on(in_branch=branch) if ids else ""]),
    )
    predicted_notice(view)
    if not (children := tree.children(branch)).empty:
        show_children(children, "Narrower branches")
    if not (mixture := topic_given_headings(view, ids)).any():
        notice("No paper that this model learned from is in this branch, so it has no words or topics here.")
        return
    show_words_and_topics(view, mixture, branch, "branch")
    with st.container(horizontal=True):
        label = "Word clouds of every heading in this branch (HTML)"
        download(lambda: clouds_html(view, name, ids), f"{branch}-word-clouds.html", label)
        download_table(lambda: cloud_words(view, ids), f"{branch}-word-clouds", "Their words (CSV)")


view = session.current()
tree = corpus_tree(view.corpus, view.mesh)
if chosen := st.query_params.get("branch", "").strip().upper():
    one_branch(view, tree, chosen)
else:
    lead = "A paper counts once in every branch that holds one of its headings."
    title("MeSH tree", below=joined([lead, link("Find a heading by name", "heading")], " "))
    predicted_notice(view)
    if not view.corpus.manifest["with_mesh"]:
        notice("No paper in this corpus has MeSH headings, so every count is 0.", "warning")
    show_children(tree.children(""), "")
