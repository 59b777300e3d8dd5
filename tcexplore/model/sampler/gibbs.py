"""One collapsed Gibbs sweep over a shard's documents: the word step and the heading step.

Both steps draw a topic t for a token of term w with probability proportional to

    (count[w, t] + prior) * weight[t],

where the weight depends on the document but not on the term:

    words     (n_dt + α_t) / (n_t + Vβ), times ((n_dt + 1) / n_dt) ** m_dt when coupled
    headings  n_dt / (m_t + Mγ)

Indices are unsigned where it matters, since numba tests each signed one for a negative value.
"""

from typing import NamedTuple

import numpy as np

from tcexplore.model.sampler import lanes
from tcexplore.model.sampler.counts import TermCounts
from tcexplore.model.sampler.draw import Scratch, advance, redraw, reweigh, sum_weights
from tcexplore.model.sampler.jit import inlined, kernel

# Reached when one word carries over 30 headings. Larger factors would swamp the running sum of weights.
MAX_COUPLING = 2.0**30
_LOOK_AHEAD = 4


class Tokens(NamedTuple):
    """The word tokens, or the heading tokens, of a shard, document after document."""

    starts: np.ndarray  # (documents + 1,) int64
    terms: np.ndarray  # (tokens,) uint32
    topics: np.ndarray  # (tokens,) uint16


class WordPriors(NamedTuple):
    alpha: np.ndarray  # (topics,) float32
    beta: np.float32
    coupling: np.ndarray  # from `coupling_factors`; a table of one row ignores headings, as the paper does


def coupling_factors(most_headings: int, most_words: int) -> np.ndarray:
    """Tabulate ((n + 1) / n) ** m by [m, n]. The column n = 0 counts only for m = 0, where it is 1."""
    log_ratios = np.log1p(1 / np.arange(most_words + 1).clip(min=1))
    exponents = np.outer(np.arange(most_headings + 1), log_ratios)
    return np.exp(exponents.clip(max=np.log(MAX_COUPLING))).astype(np.float32)


@kernel
def sweep_words(
    words: Tokens,
    headings: Tokens,
    table: TermCounts,
    priors: WordPriors,
    random: np.uint64,
    scratch: Scratch,
) -> None:
    """Redraw every word's topic."""
    coupled, smoothing = len(priors.coupling) > 1, np.float32(len(table.sizes)) * priors.beta
    for document in range(len(words.starts) - 1):
        _count_topics(words, document, scratch.words)
        for topic in range(np.uint64(len(table.totals))):
            scratch.weights[topic] = _weight(
                scratch.words[topic], priors.alpha[topic], table.totals[topic], smoothing
            )
        weight_sum = sum_weights(scratch)
        if coupled:
            _count_topics(headings, document, scratch.headings)
            for token in tokens_of(headings, document):
                held = headings.topics[token]
                weight_sum += reweigh(scratch, held, _word_weight(table, scratch, held, 0, priors, smoothing))

        for token in tokens_of(words, document):
            _prefetch(table, words, token)
            term, old, random = words.terms[token], words.topics[token], advance(random)
            if coupled and (scratch.headings[old] > 0) & (scratch.words[old] == 1):
                continue  # a heading needs at least one word in its topic
            weight = _word_weight(table, scratch, old, -1, priors, smoothing)
            moved, new, weight_sum = redraw(
                table, term, old, weight, priors.beta, weight_sum, random, scratch
            )
            if moved:
                words.topics[token] = new
                scratch.words[old] -= 1
                scratch.words[new] += 1
                weight_sum += reweigh(scratch, new, _word_weight(table, scratch, new, 0, priors, smoothing))


@kernel
def sweep_headings(
    words: Tokens, headings: Tokens, table: TermCounts, gamma: np.float32, random: np.uint64, scratch: Scratch
) -> None:
    """Redraw every heading's topic from among the topics of its document's words."""
    smoothing = np.float32(len(table.sizes)) * gamma
    for document in range(len(words.starts) - 1):
        if headings.starts[document] == headings.starts[document + 1]:
            continue
        _count_topics(words, document, scratch.words)
        for topic in range(np.uint64(len(table.totals))):
            scratch.weights[topic] = _weight(scratch.words[topic], 0, table.totals[topic], smoothing)
        weight_sum = sum_weights(scratch)

        for token in tokens_of(headings, document):
            _prefetch(table, headings, token)
            term, old, random = headings.terms[token], headings.topics[token], advance(random)
            weight = _weight(scratch.words[old], 0, table.totals[old] - 1, smoothing)
            moved, new, weight_sum = redraw(table, term, old, weight, gamma, weight_sum, random, scratch)
            if moved:
                headings.topics[token] = new
                weight_sum += reweigh(
                    scratch, new, _weight(scratch.words[new], 0, table.totals[new], smoothing)
                )


@inlined
def tokens_of(tokens: Tokens, document: int) -> range:
    return range(np.uint64(tokens.starts[document]), np.uint64(tokens.starts[document + 1]))


@inlined
def _count_topics(tokens: Tokens, document: int, counts: np.ndarray) -> None:
    for topic in range(len(counts)):
        counts[topic] = 0
    for token in tokens_of(tokens, document):
        counts[tokens.topics[token]] += 1


@inlined
def _weight(in_document: int, alpha: float, total: int, smoothing: np.float32) -> np.float32:
    return (np.float32(in_document) + np.float32(alpha)) / (np.float32(total) + smoothing)


@inlined
def _word_weight(
    table: TermCounts, scratch: Scratch, topic: int, extra: int, priors: WordPriors, smoothing: np.float32
) -> np.float32:
    """A topic's weight if it had `extra` more of the document's words."""
    in_document = np.int32(scratch.words[topic] + extra)
    weight = _weight(in_document, priors.alpha[topic], np.int32(table.totals[topic] + extra), smoothing)
    if len(priors.coupling) == 1:
        return weight
    return weight * priors.coupling[np.uint32(scratch.headings[topic]), np.uint32(in_document)]


@inlined
def _prefetch(table: TermCounts, tokens: Tokens, token: np.uint64) -> None:
    """Ask for the run of a coming token, and for the place of the run of one further on."""
    last = np.uint64(len(tokens.terms) - 1)
    start = table.starts[tokens.terms[min(token + np.uint64(_LOOK_AHEAD), last)]]
    lanes.prefetch(table.topics, start)
    lanes.prefetch(table.counts, start)
    term = tokens.terms[min(token + np.uint64(2 * _LOOK_AHEAD), last)]
    lanes.prefetch(table.starts, term)
    lanes.prefetch(table.sizes, term)
