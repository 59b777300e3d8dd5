"""Tf-idf vectors over all kinds of term, for the linear models and for finding similar papers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from tcexplore.model.sparse_products import row_of_each
from tcexplore.recommend.ensemble.analysis import KINDS_OF_TERM, AnalysedTexts

# The weight of each kind of term in a vector.
SVM_WEIGHTS = {
    "words": 1.0,
    "title": 0.5,
    "pairs": 0.7,
    "concepts": 0.5,
    "branches": 0.5,
    "ages": 0.2,
}
SIMILARITY_WEIGHTS = {"words": 1.0, "title": 0.35, "pairs": 0.5, "concepts": 0.5}

_MAX_TERMS_OF_A_KIND = 400_000
_IDF_FLOOR = 0.3


def _keys(kind: str, hashes: np.ndarray) -> np.ndarray:
    return hashes.astype(np.int64) + (KINDS_OF_TERM.index(kind) << 32)


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The position of each key, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    places = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)


@dataclass(frozen=True)
class TfIdf:
    """The terms of at least two training papers. `keys` are sorted; `columns` put the commonest first."""

    keys: np.ndarray
    columns: np.ndarray
    idf: np.ndarray

    @classmethod
    def fit(cls, texts: AnalysedTexts) -> Self:
        keys, papers = [], []
        for kind, counts in texts.terms.items():
            hashes, used_by = np.unique(counts.indices, return_counts=True)
            kept = np.sort(np.argsort(-used_by, kind="stable")[:_MAX_TERMS_OF_A_KIND])
            kept = kept[used_by[kept] > 1]
            keys.append(_keys(kind, hashes[kept]))
            papers.append(used_by[kept])
        used_by = np.concatenate(papers)
        by_use = np.argsort(-used_by, kind="stable")
        idf = np.log((len(texts) + 1) / (used_by[by_use] + 1)) + _IDF_FLOOR
        return cls(np.concatenate(keys), np.argsort(by_use).astype(np.int32), idf.astype(np.float32))

    def __len__(self) -> int:
        return len(self.keys)

    def columns_of(self, kind: str, hashes: np.ndarray) -> np.ndarray:
        """The column of each hashed term, or -1 for one that is not known."""
        return np.append(self.columns, np.int32(-1))[find(self.keys, _keys(kind, hashes))]

    def transform(self, texts: AnalysedTexts) -> dict[str, sparse.csr_array]:
        """For each kind, texts × terms with rows of unit length."""
        parts = {}
        for kind, counts in texts.terms.items():
            columns = self.columns_of(kind, counts.indices)
            known = columns >= 0
            weights = (1 + np.log(counts.data[known])) * self.idf[columns[known]]
            cells = (row_of_each(counts)[known], columns[known])
            parts[kind] = _unit_rows(sparse.csr_array((weights, cells), (len(texts), len(self))))
        return parts


def combine(parts: Mapping[str, sparse.csr_array], weights: Mapping[str, float]) -> sparse.csr_array:
    """The weighted sum of the parts that `TfIdf.transform` gave, with rows of unit length."""
    first, *others = (parts[kind] * np.float32(weight) for kind, weight in weights.items())
    return _unit_rows(sum(others, first))


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return normalize(matrix, copy=False) if matrix.nnz else matrix
