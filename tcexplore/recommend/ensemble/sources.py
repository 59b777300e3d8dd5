"""The four sources, learned from indexed papers: linear models, nearest papers, topics and the dictionary."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from tcexplore.base.progress import Progress, Step
from tcexplore.model.settings import TrainingSettings
from tcexplore.model.sparse_products import Signal, ones, place_of_each, row_of_each, with_values
from tcexplore.recommend.ensemble.linear import learn_weights
from tcexplore.recommend.ensemble.reading import Reading
from tcexplore.recommend.ensemble.terms import FOR_COMPARING, FOR_LEARNING, Terms, vectors
from tcexplore.recommend.ensemble.thesaurus import Thesaurus
from tcexplore.recommend.ensemble.topics import label_given_topic

_VOTERS, _NEAR_MISSES = 30, 100
# Comparing every paper with every other is linear in their number if commoner terms are left out.
_MOST_PAPERS_OF_A_TERM = 1_500
_BATCH = 2_000


@dataclass(frozen=True)
class Sources:
    """Each matrix is named for its rows, then its columns.

    `concept_labels` is the share of the papers naming a concept that got its label; `recognised`, for each
    label, the share of its papers that name it. `label_labels` is p(column | row).
    """

    terms: Terms
    term_labels: sparse.csr_array
    term_papers: sparse.csr_array
    paper_labels: sparse.csr_array
    topic_labels: sparse.csr_array
    concept_labels: sparse.csr_array
    label_labels: sparse.csr_array
    papers: np.ndarray
    named: np.ndarray
    recognised: np.ndarray

    @classmethod
    def learn(
        cls,
        reading: Reading,
        labels: sparse.csr_array,
        similar: sparse.csr_array,
        thesaurus: Thesaurus,
        settings: TrainingSettings,
        progress: Progress,
    ) -> Self:
        """`similar` is these papers' part of `similar_papers`."""
        terms = Terms.learn(reading)
        parts = terms.parts(reading)
        mentioned = ones(reading.mentions["times"])
        named = ones(mentioned @ thesaurus.concept_labels)
        near_misses = votes(similar, labels, _VOTERS, 2).best(_NEAR_MISSES) + named
        weights = learn_weights(
            vectors(parts, FOR_LEARNING), labels, near_misses, settings.seed, settings.threads or 1, progress
        )
        papers, links = labels.sum(axis=0), thesaurus.concept_labels
        confirmed = Signal(mentioned.T.tocsr(), labels).at(links)
        return cls(
            terms,
            weights,
            vectors(parts, FOR_COMPARING).T.tocsr(),
            labels,
            label_given_topic(reading.topics, labels),
            with_values(links, (confirmed + 0.6) / (mentioned.sum(axis=0)[row_of_each(links)] + 2)),
            _company(labels, papers),
            papers,
            named.sum(axis=0),
            (named.multiply(labels).sum(axis=0) + 0.5) / (papers + 1),
        )


def votes(cosines: sparse.csr_array, labels: sparse.csr_array, voters: int, power: float) -> Signal:
    """Each label's share of the votes of the first `voters` papers of each row."""
    weights = np.where(place_of_each(cosines) < voters, cosines.data**power, 0)
    rows = row_of_each(cosines)
    return Signal(with_values(cosines, weights / (np.bincount(rows, weights)[rows] + 1e-30)), labels)


def similar_papers(reading: Reading, progress: Progress) -> sparse.csr_array:
    """Papers × papers: roughly, the cosines to each one's nearest others."""
    papers = vectors(Terms.learn(reading).parts(reading), FOR_COMPARING)
    papers = papers[:, np.bincount(papers.indices, minlength=papers.shape[1]) <= _MOST_PAPERS_OF_A_TERM]
    term_papers, batches = papers.T.tocsr(), []
    for start in range(0, len(reading), _BATCH):
        progress(Step("Finding similar papers", start, len(reading)))
        batches.append(Signal(papers[start : start + _BATCH], term_papers).best(_VOTERS + 1))
    nearest = sparse.vstack(batches)
    nearest.data[nearest.indices == row_of_each(nearest)] = 0
    nearest.eliminate_zeros()
    return nearest


def _company(labels: sparse.csr_array, papers: np.ndarray) -> sparse.csr_array:
    together = (labels.T @ labels).tocsr()
    rows = row_of_each(together)
    shares = together.data / (papers[rows] + 3)
    company = with_values(
        together, shares * (together.data > 1) * (together.indices != rows) * (shares > 0.01)
    )
    company.eliminate_zeros()
    return company
