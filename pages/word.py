"""One word: its topics, its headings and its papers."""

import streamlit as st

from tcexplore.base.wording import counted
from tcexplore.explore.papers import papers_of_word
from tcexplore.explore.topics import ranked_topics
from tcexplore.explore.words import topic_given_word, word_column, word_headings
from tcexplore.ui import session
from tcexplore.ui.about import predicted_notice
from tcexplore.ui.controls import ranking_weight
from tcexplore.ui.lists import HEADING, show_papers, show_probabilities, show_topic_shares, ways_on
from tcexplore.ui.markup import joined, title

view = session.current()
column = word_column(view, st.query_params.get("word", ""))
word, stem = view.vocabulary.words[column], view.vocabulary.stems[column]
papers = papers_of_word(view, word)

title(
    word,
    above="Word",
    below=joined(
        [f"In {counted(len(papers), 'paper')}, counting all forms of the stem “{stem}”", ways_on(q=word)]
    ),
)
predicted_notice(view)
weight = ranking_weight()
left, right = st.columns(2, gap="large")
with left:
    show_topic_shares(
        view,
        ranked_topics(topic_given_word(view, word), 7),
        "word-topics",
        "Share of its uses",
        title="Topics",
        explanation="The topics in which this word is used, p(t|w).",
    )
with right:
    show_probabilities(
        word_headings(view, word, weight=weight),
        HEADING,
        "word-headings",
        title="MeSH headings",
        explanation="The headings that this word points to, p(c|w).",
        empty="No paper in this corpus has MeSH headings.",
    )
show_papers(
    papers, "word-papers", title="Papers", explanation="Those in which the word weighs most come first."
)
