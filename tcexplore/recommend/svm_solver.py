"""Linear SVMs for a block of labels at once.

The problem and the method are LIBLINEAR's: squared hinge loss, a regularised bias, dual coordinate descent.
LIBLINEAR reads the documents once for each label, draws from one random generator for all threads, and cannot
be stopped. Here one pass over the documents serves every label of the block, side by side in SIMD lanes.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from tcexplore.model.sampler.jit import kernel

BLOCK_SIZE = 128
MAX_PASSES = 30
TOLERANCE = 0.1  # LIBLINEAR's own, on the largest projected gradient


def train_block(
    features: sparse.csr_array,
    labels: sparse.csr_array,
    cost: float,
    seed: int,
    after_pass: Callable[[], None],
) -> np.ndarray:
    """Return (features + 1) × labels weights, whose last row is the bias. `cost` is the SVM's C."""
    n_documents, n_labels = labels.shape
    with_bias = sparse.hstack(
        [features, np.ones((n_documents, 1), np.float32)], format="csr", dtype=np.float32
    )
    rows = (with_bias.indptr.astype(np.int64), with_bias.indices.astype(np.uint32), with_bias.data)
    # Whole registers: the spare lanes have the sign 0, and so never move a weight.
    width = -(-n_labels // 32) * 32
    signs = np.zeros((n_documents, width), np.int8)
    signs[:, :n_labels] = 2 * labels.astype(np.int8).toarray() - 1
    duals = np.zeros((n_documents, width), np.float32)
    weights = np.zeros((with_bias.shape[1], width), np.float32)
    ridge, random = np.float32(1 / (2 * cost)), np.random.default_rng(seed)
    for _ in range(MAX_PASSES):
        steps, gradients = np.zeros((2, width), np.float32)
        _descend(*rows, random.permutation(n_documents), signs, ridge, duals, weights, steps, gradients)
        after_pass()
        if gradients[:n_labels].max() < TOLERANCE:
            break
    return weights[:, :n_labels]


@kernel
def _descend(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    order: np.ndarray,
    signs: np.ndarray,
    ridge: float,
    duals: np.ndarray,
    weights: np.ndarray,
    steps: np.ndarray,
    largest_gradients: np.ndarray,
) -> None:
    width = len(steps)
    for document in order:
        curvature = ridge
        for label in range(width):
            steps[label] = 0
        for entry in range(starts[document], starts[document + 1]):
            value, row = values[entry], weights[columns[entry]]
            curvature += value * value
            for label in range(width):
                steps[label] += value * row[label]
        dual, sign = duals[document], signs[document]
        for label in range(width):
            gradient = np.float32(sign[label]) * steps[label] - np.float32(1) + ridge * dual[label]
            change = max(-gradient / curvature, -dual[label])
            dual[label] += change
            steps[label] = change * np.float32(sign[label])
            largest_gradients[label] = max(largest_gradients[label], abs(change) * curvature)
        for entry in range(starts[document], starts[document + 1]):
            value, row = values[entry], weights[columns[entry]]
            for label in range(width):
                row[label] += value * steps[label]
