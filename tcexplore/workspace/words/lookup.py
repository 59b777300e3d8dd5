"""One word: its topics, headings and papers."""

from dataclasses import dataclass

import pandas as pd

from tcexplore.explore.papers import RankedPapers, papers_of_word
from tcexplore.explore.ranking import BY_RELEVANCE
from tcexplore.explore.words import heading_given_word, topic_given_word, word_column
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.listing import likeliest_topics


@dataclass(frozen=True)
class Word:
    spelling: str  # the commonest form of its stem
    stem: str
    topics: pd.DataFrame  # `topic`, `p` = p(t|w), `label`, `words`
    papers: RankedPapers


def look_up_word(model: OpenModel, text: str) -> Word:
    """`text` is the word in any of its forms."""
    column, vocabulary = word_column(model, text), model.vocabulary
    topics = likeliest_topics(model, topic_given_word(model, text), 7)
    return Word(vocabulary.words[column], vocabulary.stems[column], topics, papers_of_word(model, text))


def word_headings(model: OpenModel, word: str, count: int = 12, weight: float = BY_RELEVANCE) -> pd.DataFrame:
    """`ui`, `name`, `p` = p(c|w), most relevant first."""
    return model.relevant_headings(heading_given_word(model, word), count, weight)
