"""Pool the labels that the sources propose for each text, and describe each for the ranker."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from tcexplore.model.sparse_products import Signal, ones, row_of_each, with_values
from tcexplore.recommend.ensemble.linear import MARGIN_OFFSET, with_bias
from tcexplore.recommend.ensemble.reading import Reading
from tcexplore.recommend.ensemble.sources import Sources, votes
from tcexplore.recommend.ensemble.terms import FOR_COMPARING, FOR_LEARNING, vectors
from tcexplore.recommend.ensemble.thesaurus import Thesaurus

SOURCES = ("linear", "neighbours", "topics", "dictionary")
NEIGHBOURS = 60
_COMMONEST_LABELS = 16

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Candidates:
    """`pool` is texts × labels. Each of the `features` has a value for each of its entries.

    `neighbours` is texts × training papers: cosines, in falling order.
    """

    pool: sparse.csr_array
    features: Features
    neighbours: sparse.csr_array

    @property
    def table(self) -> np.ndarray:
        return np.array(list(self.features.values()), np.float32).T


def find_candidates(
    reading: Reading, sources: Sources, thesaurus: Thesaurus, used: Collection[str] = SOURCES
) -> Candidates:
    """`used` leaves sources out, to measure what each adds."""
    parts = sources.terms.parts(reading)
    neighbours = Signal(vectors(parts, FOR_COMPARING), sources.term_papers).best(NEIGHBOURS)
    margins = Signal(with_bias(vectors(parts, FOR_LEARNING)), sources.term_labels)
    vote = votes(neighbours, sources.paper_labels, NEIGHBOURS, 2)
    by_topic = Signal(reading.topics, sources.topic_labels)
    overlap = thesaurus.overlap(reading.terms["words"])
    proposals = {
        "linear": margins.best(60),
        "neighbours": vote.best(40),
        "topics": by_topic.best(15),
        "dictionary": reading.mentions["times"] @ thesaurus.concept_labels + overlap.best(50),
    }
    first, *others = (ones(proposals[source]) for source in used)
    pool = ones(sum(others, first)).sorted_indices()
    features = _of_labels(pool, sources, thesaurus) | _of_texts(pool, reading)
    if "linear" in used:
        features |= _linear(pool, margins.at(pool), sources, thesaurus)
    if "neighbours" in used:
        features |= _neighbours(pool, vote.at(pool), neighbours, sources)
    if "topics" in used:
        features |= {"topics": np.log(by_topic.at(pool) + 1e-5)}
    if "dictionary" in used:
        features |= _dictionary(pool, overlap.at(pool), reading, sources, thesaurus)
    return Candidates(pool, features, neighbours)


def _of_labels(pool: sparse.csr_array, sources: Sources, thesaurus: Thesaurus) -> Features:
    papers = sources.papers[pool.indices]
    return {
        "share of papers": np.log((papers + 0.5) / sources.paper_labels.shape[0]),
        "unseen": papers == 0,
        **{f"trait {number}": trait for number, trait in enumerate(thesaurus.traits[pool.indices].T)},
        **{f"label {column}": pool.indices == column for column in range(_COMMONEST_LABELS)},
    }


def _of_texts(pool: sparse.csr_array, reading: Reading) -> Features:
    return {"length": np.log1p(reading.terms["words"].sum(axis=1))[row_of_each(pool)]}


def _linear(pool: sparse.csr_array, margins: np.ndarray, sources: Sources, thesaurus: Thesaurus) -> Features:
    """The margin, and how likely the label's relatives and usual companions look by theirs."""
    rows = row_of_each(pool)
    likely = with_values(pool, expit(4 * (margins - MARGIN_OFFSET)))
    places = np.empty(pool.nnz)
    places[np.lexsort((-margins, rows))] = np.arange(pool.nnz) - pool.indptr[rows]
    expected = likely.sum(axis=1)[rows]
    in_families = likely @ thesaurus.parents
    n_parents = np.diff(thesaurus.parents.indptr)[pool.indices]
    return {
        "margin": margins.clip(0, 5),
        "likely": likely.data,
        "place": np.log1p(places),
        "expected labels": np.log1p(expected),
        "children": Signal(likely, thesaurus.parents).at(pool),
        "grandchildren": Signal(in_families, thesaurus.parents).at(pool),
        "parents": Signal(likely, thesaurus.children, largest=True).at(pool),
        "siblings": np.log1p(Signal(in_families, thesaurus.children).at(pool) - n_parents * likely.data),
        "company": np.sqrt(Signal(likely, sources.label_labels).at(pool) / (expected + 1e-6)),
        "best companion": Signal(likely, sources.label_labels, largest=True).at(pool),
    }


def _neighbours(
    pool: sparse.csr_array, vote: np.ndarray, neighbours: sparse.csr_array, sources: Sources
) -> Features:
    rows, labels = row_of_each(pool), sources.paper_labels
    close = votes(neighbours, labels, 10, 4)
    return {
        "vote": np.sqrt(vote),
        "log vote": np.log(vote + 0.003),
        "close vote": np.sqrt(close.at(pool)),
        "nearest with it": Signal(neighbours, labels, largest=True).at(pool),
        "nearest": np.append(neighbours.data, 0)[neighbours.indptr[rows]],
        "mean cosine": neighbours.sum(axis=1)[rows] / NEIGHBOURS,
        "their labels": np.log1p(close.left @ np.diff(labels.indptr))[rows],
    }


def _dictionary(
    pool: sparse.csr_array, overlap: np.ndarray, reading: Reading, sources: Sources, thesaurus: Thesaurus
) -> Features:
    mentions, links = reading.mentions, thesaurus.concept_labels
    ways = {way: Signal(mentions[way], links, way not in ("times", "whole")).at(pool) for way in mentions}
    named = ones(mentions["times"]) @ links
    return {
        "named": ways["times"] > 0,
        "times": np.log1p(ways["times"]),
        "whole": np.log1p(ways["whole"]),
        "in title": ways["title"],
        "early": ways["early"],
        "length of name": np.log1p(ways["length"]),
        "reliability": Signal(ones(mentions["times"]), sources.concept_labels, largest=True).at(pool),
        "papers naming it": np.log1p(sources.named[pool.indices]),
        "recognised": sources.recognised[pool.indices],
        "child named": Signal(named, thesaurus.parents, largest=True).at(pool),
        "parent named": Signal(named, thesaurus.children, largest=True).at(pool),
        "overlap": overlap,
        "title overlap": thesaurus.overlap(reading.terms["title"]).at(pool),
    }
