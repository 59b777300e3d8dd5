"""A linear SVM for every label, however rare.

Two things set it apart from the paper's SVM. A label learns only from its own papers, from hard negatives,
and from a few drawn at random, so 20,000 labels take about a minute. And a term's
weight is penalised less the more the term is correlated with the label, in the spirit of Wang and Manning's
NB-SVM (2012), so that a rare label comes to rest on the few words that name it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tcexplore.base.parallel import thread_map
from tcexplore.base.progress import Progress, Step
from tcexplore.model.sampler.jit import Rows, inlined, kernel, rows_of

# Added to every margin, so that a label with no model (0) scores below any that has one.
MARGIN_OFFSET = 2.0

_RIDGE = 0.5  # 1 / 2C
_LEAST_VARIANCE, _VARIANCE_PER_CORRELATION, _BIAS_VARIANCE = 0.2, 10.0, 0.1
_SMALLEST_WEIGHT = 0.04
_PASSES, _TOLERANCE, _SAFE_MARGIN = 6, 0.1, 0.15
_FEWEST_DRAWN, _MOST_DRAWN = 20, 2_000
_CHUNKS = 64


class _Scratch(NamedTuple):
    """Buffers reused for each label. `terms` holds each term's weight and that weight's prior variance."""

    terms: np.ndarray
    counts: np.ndarray
    duals: np.ndarray
    curvatures: np.ndarray
    columns: np.ndarray
    weights: np.ndarray


def with_bias(vectors: sparse.csr_array) -> sparse.csr_array:
    constant = sparse.csr_array(np.ones((vectors.shape[0], 1), np.float32))
    return sparse.hstack([vectors, constant], format="csr")


def learn_weights(
    vectors: sparse.csr_array,
    labels: sparse.csr_array,
    hard_negatives: sparse.csr_array,
    seed: int,
    threads: int,
    progress: Progress,
) -> sparse.csr_array:
    """(Terms + 1) × labels, so that `with_bias(vectors) @ weights` is the margin plus `MARGIN_OFFSET`."""
    papers_with = np.bincount(vectors.indices, minlength=vectors.shape[1]).astype(np.float32)
    learn = partial(_learn_chunk, rows_of(vectors), papers_with, labels.tocsc(), hard_negatives.tocsc(), seed)
    # Each chunk has common labels and rare ones, so they take about as long.
    chunks = [np.arange(first, labels.shape[1], _CHUNKS) for first in range(min(_CHUNKS, labels.shape[1]))]
    learned = []
    with thread_map(threads) as each:
        for done, weights in enumerate(each(learn, chunks), start=1):
            learned.append(weights)
            progress(Step("Learning", done, len(chunks)))
    return sparse.vstack(learned)[np.argsort(np.concatenate(chunks))].T.tocsr()


def _learn_chunk(
    vectors: Rows,
    papers_with: np.ndarray,
    labels: sparse.csc_array,
    hard_negatives: sparse.csc_array,
    seed: int,
    chunk: np.ndarray,
) -> sparse.csr_array:
    n_papers, n_terms = labels.shape[0], len(papers_with)
    scratch = _Scratch(
        np.tile(np.array([0, _LEAST_VARIANCE], np.float32), (n_terms, 1)),
        np.zeros(n_terms, np.float32),
        np.empty(n_papers, np.float32),
        np.empty(n_papers, np.float32),
        np.empty(n_terms + 1, np.int32),
        np.empty(n_terms + 1, np.float32),
    )
    random = np.random.default_rng([seed, chunk[0]])
    columns, weights = [], []
    for label in chunk:
        own, hard = (of.indices[of.indptr[label] : of.indptr[label + 1]] for of in (labels, hard_negatives))
        kept = 0
        if len(own):
            drawn = random.integers(n_papers, size=_FEWEST_DRAWN + min(len(own), _MOST_DRAWN))
            papers, firsts = np.unique(np.concatenate([own, hard, drawn]), return_index=True)
            signs = np.where(firsts < len(own), 1, -1).astype(np.float32)
            kept = _learn_label(vectors, papers_with, papers, signs, random.permutation(len(papers)), scratch)
        columns.append(scratch.columns[:kept].copy())
        weights.append(scratch.weights[:kept].copy())
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    shape = (len(chunk), n_terms + 1)
    return sparse.csr_array((np.concatenate(weights), np.concatenate(columns), starts), shape)


@kernel
def _learn_label(
    vectors: Rows,
    papers_with: np.ndarray,
    papers: np.ndarray,
    signs: np.ndarray,
    order: np.ndarray,
    scratch: _Scratch,
) -> int:
    """Leave the notable weights in `scratch.columns` and `scratch.weights`, and return their number."""
    starts, columns, _ = vectors
    _set_prior_variances(vectors, papers_with, papers, signs, scratch)
    scratch.columns[0] = len(papers_with)
    scratch.weights[0] = _descend(vectors, papers, signs, order, scratch) + MARGIN_OFFSET
    kept = 1
    for example, paper in enumerate(papers):
        if scratch.curvatures[example] > 0 or signs[example] > 0:
            for entry in range(starts[paper], starts[paper + 1]):
                term = columns[entry]
                if abs(scratch.terms[term, 0]) > _SMALLEST_WEIGHT:
                    scratch.columns[kept], scratch.weights[kept] = term, scratch.terms[term, 0]
                    kept += 1
                scratch.terms[term, 0], scratch.terms[term, 1] = 0, _LEAST_VARIANCE
    return kept


@inlined
def _set_prior_variances(
    vectors: Rows, papers_with: np.ndarray, papers: np.ndarray, signs: np.ndarray, scratch: _Scratch
) -> None:
    starts, columns, _ = vectors
    n_papers, n_own = len(starts) - 1, 0
    for example, paper in enumerate(papers):
        if signs[example] > 0:
            n_own += 1
            for entry in range(starts[paper], starts[paper + 1]):
                scratch.counts[columns[entry]] += 1
    label_spread = n_own * (1 - n_own / n_papers) + 1
    for example, paper in enumerate(papers):
        if signs[example] > 0:
            for entry in range(starts[paper], starts[paper + 1]):
                term = columns[entry]
                if scratch.counts[term]:
                    share = papers_with[term] / n_papers
                    spread = label_spread * (papers_with[term] * (1 - share) + 2)
                    correlation = abs(scratch.counts[term] - n_own * share) / np.sqrt(spread)
                    scratch.terms[term, 1] = _LEAST_VARIANCE + _VARIANCE_PER_CORRELATION * correlation
                    scratch.counts[term] = 0


@inlined
def _descend(
    vectors: Rows, papers: np.ndarray, signs: np.ndarray, order: np.ndarray, scratch: _Scratch
) -> float:
    """Dual coordinate descent on the squared hinge loss. Returns the bias."""
    starts, columns, values = vectors
    terms, duals, curvatures = scratch.terms, scratch.duals, scratch.curvatures
    for example in range(len(papers)):
        duals[example] = curvatures[example] = 0
    bias, active = -1.0, len(order)
    for sweep in range(_PASSES):
        place, steepest = 0, 0.0
        while place < active:
            # A new order for each pass, from a multiplicative hash.
            other = place + (place + sweep * 7919) * 2654435761 // 64 % (active - place)
            example, order[other] = order[other], order[place]
            entries = range(starts[papers[example]], starts[papers[example] + 1])
            margin = np.float32(bias)
            for entry in entries:
                margin += terms[columns[entry], 0] * values[entry]
            gradient = signs[example] * margin - 1 + _RIDGE * duals[example]
            if sweep and not duals[example] and gradient > _SAFE_MARGIN:
                active -= 1
                order[place] = order[active]
                continue
            order[place] = example
            place += 1
            if duals[example] or gradient < 0:
                if not curvatures[example]:
                    curvature = np.float32(_RIDGE + _BIAS_VARIANCE)
                    for entry in entries:
                        curvature += terms[columns[entry], 1] * values[entry] * values[entry]
                    curvatures[example] = curvature
                change = max(-gradient / curvatures[example], -duals[example])
                duals[example] += change
                steepest = max(steepest, abs(change) * curvatures[example])
                step = np.float32(change * signs[example])
                bias += _BIAS_VARIANCE * float(step)
                for entry in entries:
                    terms[columns[entry], 0] += step * values[entry] * terms[columns[entry], 1]
        if steepest < _TOLERANCE:
            break
    return bias
