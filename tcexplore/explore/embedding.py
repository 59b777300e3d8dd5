"""Sparse vectors as points in a plane: exact nearest neighbours, then a layout of their graph."""

import numpy as np
from scipy import sparse

from tcexplore.base.progress import Progress, Step
from tcexplore.model.sampler.jit import kernel
from tcexplore.model.sparse_products import SparseProduct

NEIGHBOURS = 12
_BLOCK = 2000
_EPOCHS, _REPULSIONS = 300, 5


def nearest(
    queries: sparse.csr_array, known: sparse.csr_array, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the rows of `known` with the largest dot products, and those. 0 marks an empty slot."""
    postings = known.T.tocsr()
    rows = np.zeros((queries.shape[0], NEIGHBOURS + 1), np.int32)
    products = np.zeros(rows.shape, np.float32)
    for first in range(0, len(rows), _BLOCK):
        progress(Step("Finding similar papers", first, len(rows)))
        part = slice(first, first + _BLOCK)
        rows[part], products[part] = SparseProduct(queries[part], postings).best_by_row(NEIGHBOURS + 1)
    return rows, products


def lay_out(start: np.ndarray, rows: np.ndarray, products: np.ndarray, progress: Progress) -> np.ndarray:
    """Neighbours attract and random pairs repel, as in UMAP. One thread, so that every run agrees."""
    points = start.astype(np.float32)
    heads, ranks = np.nonzero((products > 0) & (rows != np.arange(len(rows))[:, None]))
    tails, chances = rows[heads, ranks], 1 / np.sqrt(np.maximum(ranks, 1))
    chance = np.random.default_rng(0)
    for epoch in range(_EPOCHS):
        progress(Step("Placing the papers", epoch, _EPOCHS))
        edges = np.flatnonzero(chance.random(len(heads)) < chances)
        strangers = chance.integers(len(points), size=(len(edges), _REPULSIONS), dtype=np.int32)
        _move(points, heads[edges], tails[edges], strangers, np.float32(1 - epoch / _EPOCHS))
    return points


@kernel
def _move(
    points: np.ndarray, heads: np.ndarray, tails: np.ndarray, strangers: np.ndarray, rate: float
) -> None:
    for edge in range(len(heads)):
        head, tail = heads[edge], tails[edge]
        dx, dy = points[head, 0] - points[tail, 0], points[head, 1] - points[tail, 1]
        pull = rate / (1 + dx * dx + dy * dy)
        points[tail, 0] += pull * dx
        points[tail, 1] += pull * dy
        x, y = points[head, 0] - pull * dx, points[head, 1] - pull * dy
        push_x = push_y = 0.0
        for draw in range(strangers.shape[1]):
            other = strangers[edge, draw]
            dx, dy = x - points[other, 0], y - points[other, 1]
            squared = dx * dx + dy * dy
            push = 4 * rate / ((0.1 + squared) * (1 + squared))
            push_x += push * dx
            push_y += push * dy
        points[head, 0], points[head, 1] = x + push_x, y + push_y
