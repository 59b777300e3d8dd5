"""All topics, or one: its words and headings side by side, and its papers."""

import streamlit as st

from tcexplore.base.wording import counted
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
    show_paged,
    show_papers,
    show_probabilities,
    show_topic_shares,
    ways_on,
)
from tcexplore.ui.markup import errors_as_notices, joined, title
from tcexplore.ui.tables import bar_column
from tcexplore.ui.topic_names import rename_control, show_unmatched_names
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.papers.selecting import Selection
from tcexplore.workspace.topics.listing import list_topics
from tcexplore.workspace.topics.reading import NOTABLE_SHARE, Topic, read_topic, topic_headings, topic_words


def all_topics(view: OpenModel) -> None:
    title("Topics", below="Each topic joins the words of abstracts to the MeSH headings that go with them.")
    predicted_notice(view)
    show_unmatched_names(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = search_box("Search topics", "Search by word, heading, name or number")
        order = choice("Sort by", ["Best match" if query else "Size", "Papers", "Name"], "sort")
    topics = list_topics(view, query, order.lower())
    columns = [TOPIC, PAPER_COUNT, bar_column("Share of all words", topics, "share", "{:.2%}")]
    empty = f"No topic matches “{query}”. Try one word, or a broader one."
    show_paged(topics, columns, "topics", 25, empty=empty)


def one_topic(view: OpenModel, topic: Topic) -> None:
    number, size = topic.number, [counted(len(topic.papers), "paper"), f"{topic.share:.2%} of all words"]
    title(
        topic.label,
        above=joined([link("Topics", "topics"), f"Topic {number}"], " › "),
        below=joined([*size, ways_on(with_topic=number)]),
    )
    predicted_notice(view)
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        weight = ranking_weight()
        if not view.workspace.read_only:
            rename_control(view, topic)
    left, right = st.columns(2, gap="large")
    with left:
        show_probabilities(
            topic_words(view, number, weight=weight),
            WORD,
            f"topic-{number}-words",
            title="Words",
            explanation="The chance that a word of this topic is this one, p(w|t).",
        )
    with right:
        show_probabilities(
            topic_headings(view, number, weight=weight),
            HEADING,
            f"topic-{number}-headings",
            title="MeSH headings",
            explanation="The chance that a heading of this topic is this one, p(c|t).",
            empty="No MeSH heading goes with this topic.",
        )
    left, right = st.columns(2, gap="large")
    with left:
        show_topic_shares(
            topic.neighbours,
            f"topic-{number}-neighbours",
            "Likeness",
            title="Neighbouring topics",
            empty="No other topic shares its words or headings.",
        )
    with right:
        show_years(view, Selection(with_topic=str(number)))
    show_papers(
        topic.papers,
        f"topic-{number}-papers",
        "Share of its words",
        title="Papers",
        explanation=f"Papers with at least {NOTABLE_SHARE:.0%} of their words in this topic.",
    )


view = session.current()
chosen = None
if "topic" in st.query_params:
    with errors_as_notices():
        chosen = read_topic(view, st.query_params["topic"])
if chosen:
    one_topic(view, chosen)
else:
    all_topics(view)
