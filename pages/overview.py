"""What corpus and model this is, one search box, and ways in."""

import streamlit as st
from markupsafe import Markup

from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.ui import session
from tcexplore.ui.about import corpus_notices, describe_training, predicted_notice, years_covered
from tcexplore.ui.controls import search_box
from tcexplore.ui.downloads import download, download_table
from tcexplore.ui.drawing.topic_map import EXPLANATION, draw_topic_map, topic_map_table
from tcexplore.ui.links import link, url
from tcexplore.ui.lists import HEADING, TOPIC
from tcexplore.ui.markup import caption, figures, joined, section, title
from tcexplore.ui.search_results import show_search_results
from tcexplore.ui.tables import bar_column, show_table
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.listing import summarise_topics


def report(view: OpenModel) -> str:
    # Loaded on demand: this is the first page, and a start waits for what it imports.
    from tcexplore.ui.report.model_report import report_html

    return report_html(view)


def map_of_topics(view: OpenModel) -> None:
    table = topic_map_table(view, view.mesh, summarise_topics(view))
    largest = f" The {len(table):,} largest are drawn." if len(table) < view.n_topics else ""
    with st.container(gap="xxsmall"):
        drawing = draw_topic_map(table, f"{url('topics')}&topic={{}}".format)
        section("Topic map", EXPLANATION + largest, drawing)
        with st.container(horizontal=True):
            download_table(table, "topic-map")
            download(lambda: report(view), f"{view.entry.id}-report.html", "Report for a colleague (HTML)")


def ways_in(view: OpenModel) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        topics = summarise_topics(view).reset_index()
        largest = topics.nlargest(8, "papers")
        show_table(
            largest,
            [TOPIC, bar_column("Papers", largest, "papers", "{:,}")],
            "topics",
            title="Start from a topic",
            explanation=Markup(
                "A topic is a theme that the model found: words and headings that go together. {}"
            ).format(link(f"See all {len(topics):,}", "topics")),
            whole=topics,
        )
    with right:
        headings = view.corpus.headings.sort_values("papers", ascending=False, kind="stable").reset_index()
        commonest = headings[~headings["ui"].isin(CHECK_TAGS)].head(13)
        show_table(
            commonest,
            [HEADING, bar_column("Papers", commonest, "papers", "{:,}")],
            "headings",
            title="Start from a MeSH heading",
            explanation="The commonest, leaving out check tags such as Humans.",
            empty="No paper in this corpus has MeSH headings.",
            whole=headings,
        )


view = session.current()
title(
    f"Explore “{view.corpus_entry.name}”",
    below=joined(
        [
            "Click any topic, heading or word to reach its papers",
            link("Get headings for your own abstract", "recommend"),
            link("Explore your own PubMed search", "pubmed"),
        ]
    ),
)
query = search_box("Search", "Search anything: try “breast cancer” or a PMID", ("topics_page",))
if query:
    predicted_notice(view)
    show_search_results(view, query)
else:
    figures(
        [
            (f"{len(view.corpus):,}", "papers"),
            *([(years, "published")] if (years := years_covered(view.corpus)) else []),
            (f"{view.n_topics:,}", "topics"),
            (f"{len(view.corpus.headings):,}", "MeSH headings"),
            (f"{len(view.vocabulary):,}", "distinct words"),
        ]
    )
    corpus_notices(view)
    map_of_topics(view)
    ways_in(view)
    caption(describe_training(view))
