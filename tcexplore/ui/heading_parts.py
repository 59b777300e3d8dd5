"""The parts of the Heading page."""

from collections.abc import Sequence

import numpy as np
import streamlit as st
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.explore.headings import heading_name, mixture_words, narrower_headings, related_headings
from tcexplore.explore.network import heading_network
from tcexplore.explore.papers import papers_of_heading
from tcexplore.explore.topics import ranked_topics
from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.mesh.search import HeadingMatch
from tcexplore.mesh.vocabulary import CATEGORIES, Mesh, mesh_browser_address
from tcexplore.ui.about import predicted_notice
from tcexplore.ui.cloud import word_cloud
from tcexplore.ui.controls import choice, ranking_weight
from tcexplore.ui.downloads import download_table
from tcexplore.ui.drawing.network import draw_network
from tcexplore.ui.links import heading_link, link, link_here, outside_link, url
from tcexplore.ui.lists import HEADING, show_papers, show_topic_shares, ways_on
from tcexplore.ui.markup import caption, chips, joined, section, title, write
from tcexplore.ui.tables import Column, bar_column, paged, show_table
from tcexplore.workspace.models.opening import OpenModel

_SCOPES = ["This heading", "With narrower headings"]


def describe_heading(view: OpenModel, ui: str) -> Markup:
    facts = joined(
        [
            f"{counted(view.corpus.headings['papers'].get(ui, 0), 'paper')} in this corpus",
            "check tag" if ui in CHECK_TAGS else "",
            ways_on(with_heading=ui),
            outside_link("MeSH Browser", mesh_browser_address(ui)),
        ]
    )
    descriptor = view.mesh.get(ui)
    if descriptor is None:
        return facts
    natural_order = [term for term in descriptor.entry_terms if ", " not in term][:6]
    also = f"Also called: {'; '.join(natural_order)}" if natural_order else ""
    return Markup("<br>").join(filter(None, [facts, descriptor.scope_note, also]))


def tree_path(mesh: Mesh, tree_number: str) -> Markup:
    """From the category down to the heading at `tree_number`."""
    *broader, last = mesh.path(tree_number)
    category = link(CATEGORIES.get(tree_number[0], ""), "tree", branch=tree_number[0])
    steps = [category, *(heading_link(above.ui, above.name) for above in broader)]
    return Markup('{} <span class="tc-quiet tc-small">{}</span>').format(
        joined([*steps, Markup("<b>{}</b>").format(last.name)], " › "),
        link(tree_number, "tree", branch=tree_number),
    )


def _why_no_place(mesh: Mesh, ui: str) -> str:
    if ui not in mesh:
        return f"MeSH {mesh.year} does not have this heading. NLM has deleted it, or added it later."
    if mesh.tree_year < mesh.year and ui not in CHECK_TAGS:
        return Markup("It is newer than the tree in use, which is of {}. {} to see its place.").format(
            mesh.tree_year, link("Update MeSH", "pubmed")
        )
    return f"It has none in MeSH {mesh.tree_year}."


def show_tree(view: OpenModel, ui: str) -> None:
    descriptor = view.mesh.get(ui)
    if descriptor is None or not descriptor.tree_numbers:
        section("Place in the MeSH tree", _why_no_place(view.mesh, ui))
        return
    paths = (Markup("<li>{}</li>").format(tree_path(view.mesh, number)) for number in descriptor.tree_numbers)
    section("Place in the MeSH tree", body=Markup('<ul class="tc-paths">{}</ul>').format(joined(paths, "")))
    narrower = narrower_headings(view.corpus, view.mesh, ui)
    if not narrower.empty:
        links = (heading_link(row.ui, f"{row.name} ({row.papers:,})") for row in narrower.itertuples())
        write(Markup('<div class="tc-quiet tc-small">Narrower, with their papers:</div>') + chips(links))


def show_words_and_topics(view: OpenModel, mixture: np.ndarray, name: str, what: str) -> None:
    """`mixture` is p(t|c) for a heading or a branch, as `what` says."""
    left, right = st.columns(2, gap="large")
    with left:
        cloud = st.container(gap="xxsmall")
        words = mixture_words(view, mixture, 30, ranking_weight())
        with cloud:
            section("Words", "Size is in proportion to a word's probability, p(w|c).", word_cloud(words))
            download_table(words, f"{name}-words")
    with right:
        explanation = f"The topics in which this {what} is used, p(t|c)."
        show_topic_shares(
            view,
            ranked_topics(mixture, 6),
            f"{name}-topics",
            "Probability",
            title="Topics",
            explanation=explanation,
        )


def show_network(view: OpenModel, ui: str) -> None:
    if ui not in view.corpus.headings.index or (network := heading_network(view.corpus, ui)).edges.empty:
        return
    drawing = draw_network(
        network, lambda one: url("heading", ui=one), lambda one, other: url("heading", ui=one, also=other)
    )
    with st.container(gap="xxsmall"):
        section("Network", "A line leads to the papers that carry both headings.", drawing)
        download_table(network.table, f"{ui}-network")


def show_related(view: OpenModel, ui: str) -> None:
    shared = Column("Shared papers", lambda row: link(f"{row.shared:,}", "heading", ui=ui, also=row.ui), True)
    show_table(
        related_headings(view.corpus, ui, 10),
        [HEADING, shared],
        f"{ui}-related",
        title="Related headings",
        explanation="Most often given to the same papers, for how common they are.",
        empty="None in this corpus.",
    )


def show_heading_papers(view: OpenModel, ui: str) -> None:
    rows = view.corpus.rows_with([ui])
    with_narrower = view.corpus.rows_with(list(view.mesh.subtree(ui))) if ui in view.mesh else rows
    section("Papers", "The most typical of the heading come first.")
    if not len(rows) or (len(with_narrower) > len(rows) and choice("Show", _SCOPES, "scope") == _SCOPES[1]):
        rows = with_narrower
    show_papers(papers_of_heading(view, ui, rows), f"{ui}-papers", empty="None in this corpus.")


def show_shared_papers(view: OpenModel, ui: str, other: str) -> None:
    rows = np.intersect1d(view.corpus.rows_with([ui]), view.corpus.rows_with([other]))
    show_papers(
        papers_of_heading(view, ui, rows),
        f"{ui}-{other}-papers",
        title=f"Papers that also carry {heading_name(view.corpus, view.mesh, other)}",
        explanation=joined(
            [
                link_here("Back to the whole heading", also=None, page=None),
                ways_on(only_heading=f"{ui},{other}"),
            ]
        ),
    )


def show_other_matches(query: str, matches: Sequence[HeadingMatch]) -> None:
    best, *others = matches
    lead = "" if best.exact else f"The nearest match to “{query}” is shown."
    alternatives = joined((heading_link(match.ui, match.name) for match in others), "; ")
    if lead or others:
        caption(joined([lead, Markup("Other matches: {}").format(alternatives) if others else ""], " "))


def show_all_headings(view: OpenModel) -> None:
    lead = "The headings of this corpus, commonest first. The search covers all of MeSH."
    title("MeSH headings", below=joined([lead, link("Browse the MeSH tree", "tree")], " "))
    predicted_notice(view)
    headings = view.corpus.headings.sort_values("papers", ascending=False, kind="stable").reset_index()
    shown, pager = paged(len(headings), 30)
    show_table(
        headings.iloc[shown],
        [HEADING, bar_column("Papers", headings, "papers", "{:,}")],
        "headings",
        empty="No paper in this corpus has MeSH headings.",
        pager=pager,
        whole=headings,
    )
