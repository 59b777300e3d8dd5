"""What a model says about one word."""

import numpy as np

from tcexplore.base.errors import NotFoundError
from tcexplore.base.text import MIN_STEM_COUNT
from tcexplore.explore.trained import TrainedModel


def word_column(model: TrainedModel, word: str) -> int:
    """The column of a word in any of its forms."""
    columns = model.vocabulary.columns(word)
    if len(columns) != 1 or columns[0] is None:
        raise NotFoundError(
            f"This model does not know the word “{word}”. It leaves out stop words, numbers and words seen "
            f"fewer than {MIN_STEM_COUNT} times. Try another single word."
        )
    return columns[0]


def known_words(model: TrainedModel, text: str) -> list[str]:
    """The distinct words of `text` that the model knows, as it spells them."""
    columns = dict.fromkeys(model.vocabulary.columns(text))
    return [model.vocabulary.words[column] for column in columns if column is not None]


def topic_given_word(model: TrainedModel, word: str) -> np.ndarray:
    """p(t|w): how the word's uses divide between topics."""
    counts = model.estimator.word_topic_counts_[[word_column(model, word)]].toarray()[0]
    return counts / counts.sum()


def heading_given_word(model: TrainedModel, word: str) -> np.ndarray:
    """p(c|w) = Σ p(c|t) p(t|w)."""
    return topic_given_word(model, word) @ model.estimator.heading_given_topic_
