"""The paper's two kernels, as products of sparse graphs × edges matrices."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from tcexplore.base.errors import SettingsError
from tcexplore.model.sparse_products import ones, with_values

MAX_KERNEL_PAPERS = 5_000
_BLOCK_CELLS = 2_500_000

Kernel = Callable[[sparse.csr_array, sparse.csr_array], np.ndarray]


@dataclass(frozen=True)
class Edges:
    """The edges of `n_graphs` graphs: for each its graph, the key of its two concepts, and its weight."""

    n_graphs: int
    graph: np.ndarray
    key: np.ndarray
    weight: np.ndarray

    def pruned(self, threshold: float) -> "Edges":
        kept = self.weight >= threshold
        return Edges(self.n_graphs, self.graph[kept], self.key[kept], self.weight[kept])

    def matrix(self, keys: np.ndarray) -> sparse.csr_array:
        """Graphs × `keys`. An edge of weight zero is still stored, since Jaccard counts it."""
        places = (self.graph, pd.Index(keys).get_indexer(self.key))
        return sparse.csr_array((self.weight.astype(np.float32), places), shape=(self.n_graphs, len(keys)))


def kernel_matrix(kernel: Kernel, first: Edges, second: Edges) -> np.ndarray:
    keys = np.union1d(first.key, second.key)
    return kernel(first.matrix(keys), second.matrix(keys))


def jaccard(first: sparse.csr_array, second: sparse.csr_array) -> np.ndarray:
    """Shared edges over all edges, for each row of `first` and of `second`; 0 where either has none."""
    shared = _products(ones(first), ones(second))
    either = np.add.outer(*(np.diff(rows.indptr).astype(np.float32) for rows in (first, second)))
    either -= shared
    return np.divide(shared, either, out=shared, where=either > 0)


def cosine(first: sparse.csr_array, second: sparse.csr_array) -> np.ndarray:
    """The dot product of edge weights over their norms; 0 where either has no weight."""
    return _products(unit_rows(first), unit_rows(second))


KERNELS: dict[str, Kernel] = {"jaccard": jaccard, "cosine": cosine}


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    norms = np.repeat(np.sqrt(matrix.multiply(matrix).sum(axis=1)), np.diff(matrix.indptr))
    return with_values(matrix, np.divide(matrix.data, norms, out=np.zeros(len(norms)), where=norms > 0))


def _products(first: sparse.csr_array, second: sparse.csr_array) -> np.ndarray:
    if first.shape[0] * second.shape[0] > MAX_KERNEL_PAPERS**2:
        raise SettingsError(
            f"A kernel matrix of {first.shape[0]:,} by {second.shape[0]:,} papers would not fit in memory. "
            f"Take a sample of at most {MAX_KERNEL_PAPERS:,}."
        )
    columns = second.T.tocsr()
    products = np.empty((first.shape[0], second.shape[0]), np.float32)
    # Most pairs share something, so a sparse result would be larger than the dense one.
    step = max(_BLOCK_CELLS // max(second.shape[0], 1), 1)
    for start in range(0, len(products), step):
        products[start : start + step] = (first[start : start + step] @ columns).toarray()
    return products
