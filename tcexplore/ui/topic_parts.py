"""The two views of the Topics page: all topics, or one."""

import streamlit as st

from tcexplore.base.wording import counted
from tcexplore.explore.papers import NOTABLE_SHARE, papers_of_topic
from tcexplore.explore.topic_map import topic_neighbours
from tcexplore.explore.topics import search_topics, topic_headings, topic_words
from tcexplore.storage.shelf import MAX_NAME_LENGTH
from tcexplore.ui import session
from tcexplore.ui.about import predicted_notice
from tcexplore.ui.controls import choice, ranking_weight, search_box
from tcexplore.ui.exploring.trends import show_years
from tcexplore.ui.links import link
from tcexplore.ui.lists import (
    HEADING,
    PAPER_COUNT,
    TOPIC,
    WORD,
    show_papers,
    show_probabilities,
    show_topic_shares,
    ways_on,
)
from tcexplore.ui.markup import errors_as_notices, joined, title
from tcexplore.ui.tables import bar_column, paged, show_table
from tcexplore.ui.topic_names import show_unmatched_names
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.papers.selecting import Selection
from tcexplore.workspace.topics.listing import summarise_topics
from tcexplore.workspace.topics.names import rename_topic, topic_names


def all_topics(view: OpenModel) -> None:
    title("Topics", below="Each topic joins the words of abstracts to the MeSH headings that go with them.")
    predicted_notice(view)
    show_unmatched_names(view)
    topics = summarise_topics(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = search_box("Search topics", "Search by word, heading, name or number")
        order = choice("Sort by", ["Best match" if query else "Size", "Papers", "Name"], "sort")
    if query:
        topics = topics.loc[search_topics(view, topics["label"].to_dict(), query)]
    if order == "Papers":
        topics = topics.sort_values("papers", ascending=False, kind="stable")
    elif order == "Name":
        topics = topics.sort_values("label", key=lambda labels: labels.str.casefold(), kind="stable")
    topics = topics.reset_index()
    shown, pager = paged(len(topics), 25)
    show_table(
        topics.iloc[shown],
        [TOPIC, PAPER_COUNT, bar_column("Share of all words", topics, "share", "{:.2%}")],
        "topics",
        empty=f"No topic matches “{query}”. Try one word, or a broader one.",
        pager=pager,
        whole=topics,
    )


def rename_control(view: OpenModel, topic: int) -> None:
    # After a retraining the number is another topic's, so a form that was left open must not apply.
    key = f"rename-{view.entry.version}-{topic}"
    with st.popover("Rename", icon=":material/edit:"), st.form(key, border=False):
        name = st.text_input(
            "Name of this topic",
            topic_names(view.entry.folder).get(topic, ""),
            max_chars=MAX_NAME_LENGTH,
            placeholder="Leave empty for the automatic label",
        )
        if st.form_submit_button("Save", type="primary"):
            with errors_as_notices():
                rename_topic(session.workspace(), view.entry.folder, topic, name or "")
                st.rerun()


def one_topic(view: OpenModel, topic: int) -> None:
    summary = summarise_topics(view).loc[topic]
    title(
        summary["label"],
        above=joined([link("Topics", "topics"), f"Topic {topic}"], " › "),
        below=joined(
            [
                counted(summary["papers"], "paper"),
                f"{summary['share']:.2%} of all words",
                ways_on(with_topic=topic),
            ]
        ),
    )
    predicted_notice(view)
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        weight = ranking_weight()
        if not session.workspace().read_only:
            rename_control(view, topic)
    left, right = st.columns(2, gap="large")
    with left:
        show_probabilities(
            topic_words(view, topic, weight=weight),
            WORD,
            f"topic-{topic}-words",
            title="Words",
            explanation="The chance that a word of this topic is this one, p(w|t).",
        )
    with right:
        show_probabilities(
            topic_headings(view, topic, weight=weight),
            HEADING,
            f"topic-{topic}-headings",
            title="MeSH headings",
            explanation="The chance that a heading of this topic is this one, p(c|t).",
            empty="No MeSH heading goes with this topic.",
        )
    papers = papers_of_topic(view, topic)
    left, right = st.columns(2, gap="large")
    with left:
        show_topic_shares(
            view,
            topic_neighbours(view, topic, 4),
            f"topic-{topic}-neighbours",
            "Likeness",
            title="Neighbouring topics",
            empty="No other topic shares its words or headings.",
        )
    with right:
        show_years(view, Selection(with_topic=str(topic)))
    show_papers(
        papers,
        f"topic-{topic}-papers",
        "Share of its words",
        title="Papers",
        explanation=f"Papers with at least {NOTABLE_SHARE:.0%} of their words in this topic.",
    )
