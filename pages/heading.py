"""Find a MeSH heading, and see its words, topics, place in the tree, related headings and papers."""

import streamlit as st
from markupsafe import Markup

from tcexplore.explore.headings import (
    heading_name,
    heading_search,
    is_newly_recognised,
    topic_given_heading,
)
from tcexplore.ui import session
from tcexplore.ui.about import predicted_notice
from tcexplore.ui.controls import search_box
from tcexplore.ui.exploring.trends import show_years
from tcexplore.ui.heading_parts import (
    describe_heading,
    show_all_headings,
    show_heading_papers,
    show_network,
    show_other_matches,
    show_related,
    show_shared_papers,
    show_tree,
    show_words_and_topics,
)
from tcexplore.ui.links import link
from tcexplore.ui.markup import joined, notice, title
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.papers.selecting import Selection


def one_heading(view: OpenModel, ui: str) -> None:
    name = heading_name(view.corpus, view.mesh, ui)
    title(name, above=joined([link("MeSH headings", "heading"), ui], " › "), below=describe_heading(view, ui))
    predicted_notice(view)
    if other := st.query_params.get("also"):
        show_shared_papers(view, ui, other)
        return
    if ui in view.headings.index:
        show_words_and_topics(view, topic_given_heading(view, ui), ui, "heading")
    elif is_newly_recognised(view, ui):
        notice(
            Markup(
                "This heading was not yet recognised when the model was trained. {} to get its words "
                "and topics."
            ).format(link("Train a model anew", "train"))
        )
    else:
        notice(
            "No paper that this model learned from carries this heading, so it has no words or topics here."
            + " Try a broader or narrower heading from the tree below."
            * bool(view.mesh.parents(ui) or view.mesh.children(ui))
        )
    left, right = st.columns(2, gap="large")
    with left:
        show_tree(view, ui)
        show_network(view, ui)
    with right:
        show_related(view, ui)
        if ui in view.corpus.headings.index:
            show_years(view, Selection(only_heading=ui))
    show_heading_papers(view, ui)


view = session.current()
query = search_box("Find a heading", "Find a heading by name, synonym or id", clears=("ui", "also"))
if chosen := st.query_params.get("ui"):
    one_heading(view, chosen.strip().upper())
elif not query:
    show_all_headings(view)
elif matches := heading_search(view.corpus, view.mesh).find(query, limit=7):
    show_other_matches(query, matches)
    one_heading(view, matches[0].ui)
else:
    notice(f"No MeSH heading matches “{query}”. Try another spelling or a broader term.", "warning")
