"""The short fields of every paper as arrays, for filtering and counting without reading any text."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from tcexplore.base.cache import remembered
from tcexplore.corpus.stored import Corpus


class Facts:
    """Each is read when it is first needed."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    @cached_property
    def years(self) -> np.ndarray:
        """0 where it is not known."""
        return self._corpus.column("year").fill_null(0).to_numpy()

    @cached_property
    def journals(self) -> pd.Categorical:
        """The categories run from the commonest down. A paper with no journal has none."""
        names = self._corpus.column("journal").to_pandas()
        names = names.where(names != "")
        return pd.Categorical(names, names.value_counts().index)

    @cached_property
    def has_headings(self) -> np.ndarray:
        return np.diff(self._corpus.paper_headings.indptr) > 0


@remembered()
def facts(corpus: Corpus) -> Facts:
    return Facts(corpus)


def as_mask(corpus: Corpus, rows: Sequence[int] | np.ndarray) -> np.ndarray:
    mask = np.zeros(len(corpus), bool)
    mask[np.asarray(rows, np.intp)] = True
    return mask
