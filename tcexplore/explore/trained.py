"""A fitted model with the words, headings and papers that its numbers stand for."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from tcexplore.base.errors import NotFoundError
from tcexplore.base.text import WordVocabulary
from tcexplore.corpus.stored import Corpus
from tcexplore.explore.ranking import BY_PROBABILITY, top_relevant
from tcexplore.model.estimator import TopicConceptModel
from tcexplore.storage import kinds
from tcexplore.storage.arrays import load_array, load_sparse

# PubMed's stop list is made for searching and leaves these in. They say nothing about a topic.
_FUNCTION_WORDS = frozenset(
    {"after", "he", "her", "his", "many", "more", "not", "one", "only", "or", "other", "out", "she", "two"}
    | {"under", "up", "where", "whether", "who", "whom", "whose", "will"}
)


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / max(counts.sum(), 1)


class TrainedModel:
    """Documents are the corpus's rows. People number topics from 1; arrays, as ever, from 0."""

    def __init__(self, folder: Path, corpus: Corpus) -> None:
        self.folder = folder
        self.corpus = corpus
        self.manifest = kinds.MODEL.verified(folder)
        self.estimator = TopicConceptModel.load(folder / "estimator")
        words = pd.read_parquet(folder / "words.parquet")
        self.vocabulary = WordVocabulary(words["stem"].tolist(), words["word"].tolist())
        self.headings = corpus.headings.iloc[load_array(folder / "heading_columns.npy")]

    @property
    def n_topics(self) -> int:
        return self.estimator.word_topic_counts_.shape[1]

    def topic_column(self, topic: int | str) -> int:
        """The array position of a topic number as a person or a URL gives it."""
        number = str(topic)
        if not (number.isdecimal() and len(number) < 12 and 1 <= int(number) <= self.n_topics):
            raise NotFoundError(f"This model has no topic “{topic}”. Choose one from 1 to {self.n_topics}.")
        return int(number) - 1

    def relevant_words(self, probabilities: np.ndarray, count: int, weight: float) -> np.ndarray:
        """Columns, most relevant first. Only a ranking by probability alone keeps words such as "or"."""
        telling = probabilities if weight == BY_PROBABILITY else probabilities * self.is_telling
        return top_relevant(telling, self.word_shares, count, weight)

    def relevant_headings(self, probabilities: np.ndarray, count: int, weight: float) -> pd.DataFrame:
        """`ui`, `name` and `p`, most relevant first."""
        best = top_relevant(probabilities, self.heading_shares, count, weight)
        return self.headings.iloc[best][["name"]].assign(p=probabilities[best]).reset_index()

    @cached_property
    def is_telling(self) -> np.ndarray:
        return np.array([word not in _FUNCTION_WORDS for word in self.vocabulary.words])

    @cached_property
    def topic_shares(self) -> np.ndarray:
        """Each topic's share of all word tokens."""
        return _shares(self.estimator.word_topic_counts_.sum(axis=0))

    @cached_property
    def topic_heading_shares(self) -> np.ndarray:
        """Each topic's share of all heading tokens: the p(t) of the paper's p(t|c)."""
        return _shares(self.estimator.heading_topic_counts_.sum(axis=0))

    @cached_property
    def word_shares(self) -> np.ndarray:
        return _shares(self.estimator.word_topic_counts_.sum(axis=1))

    @cached_property
    def heading_shares(self) -> np.ndarray:
        return _shares(self.estimator.heading_topic_counts_.sum(axis=1))

    @cached_property
    def topic_papers(self) -> sparse.csr_array:
        """Topics × papers: the share of each paper's words in the topic, where that is notable."""
        return load_sparse(self.folder, "topic_papers")

    @cached_property
    def word_papers(self) -> sparse.csr_array:
        """Words × papers: tf-idf weights, each paper of unit length."""
        return load_sparse(self.folder, "word_papers")
