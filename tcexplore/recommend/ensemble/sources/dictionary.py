"""Labels that the text names, exactly or by most words of a name. It can propose any heading of MeSH."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from tcexplore.base.cache import remembered
from tcexplore.model.sparse_products import SparseProduct, ones, row_of_each, with_values
from tcexplore.recommend.ensemble.ranker import Features
from tcexplore.recommend.ensemble.source import Batch, Evidence, OneText, Source, TrainingPapers


@dataclass(frozen=True, eq=False)
class Dictionary(Source):
    """`precision`, concepts × labels, is the share of the papers naming a concept that have its label.

    For each label, `papers_naming` counts the papers that name it, and `recall` is the share of its own
    papers that do.
    """

    name = "dictionary"
    precision: sparse.csr_array
    papers_naming: np.ndarray
    recall: np.ndarray

    @classmethod
    def fit(cls, papers: TrainingPapers) -> Self:
        labels, links = papers.paper_labels, papers.thesaurus.concept_labels
        mentioned, named = (
            ones(papers.texts.mentions["times"]),
            ones(papers.thesaurus.named_labels(papers.texts)),
        )
        confirmed = SparseProduct(mentioned.T.tocsr(), labels).at(links)
        return cls(
            with_values(links, (confirmed + 0.6) / (mentioned.sum(axis=0)[row_of_each(links)] + 2)),
            named.sum(axis=0),
            (named.multiply(labels).sum(axis=0) + 0.5) / (labels.sum(axis=0) + 1),
        )

    def propose(self, batch: Batch) -> sparse.csr_array:
        return batch.thesaurus.named_labels(batch.texts) + _overlap(batch).best(50)

    def describe(self, batch: Batch, pool: sparse.csr_array) -> Features:
        mentions, thesaurus = batch.texts.mentions, batch.thesaurus
        measures = {
            key: SparseProduct(values, thesaurus.concept_labels, key not in ("times", "whole")).at(pool)
            for key, values in mentions.items()
        }
        named = thesaurus.named_labels(batch.texts)
        return {
            "named": measures["times"] > 0,
            "mentions": np.log1p(measures["times"]),
            "whole mentions": np.log1p(measures["whole"]),
            "in title": measures["title"],
            "early": measures["early"],
            "length of name": np.log1p(measures["length"]),
            "precision": SparseProduct(ones(mentions["times"]), self.precision, largest=True).at(pool),
            "papers naming it": np.log1p(self.papers_naming[pool.indices]),
            "recall": self.recall[pool.indices],
            "child named": SparseProduct(named, thesaurus.parents, largest=True).at(pool),
            "parent named": SparseProduct(named, thesaurus.children, largest=True).at(pool),
            "overlap": _overlap(batch).at(pool),
            "title overlap": thesaurus.overlap(batch.texts.terms["title"]).at(pool),
        }

    def rough_probability(self, features: Features) -> np.ndarray:
        prominence = np.minimum(0.3 * features["whole mentions"] + 0.7 * features["in title"], 1)
        return np.sqrt(features["precision"]) * (0.1 + 0.8 * prominence)

    def evidence(self, text: OneText, labels: np.ndarray) -> Evidence:
        """The start and end of each mention of a concept, and the labels that it stands for."""
        mentions = text.analyser.mentions(text.text)
        links = text.thesaurus.concept_labels[[text.analyser.column(mention.ui) for mention in mentions]]
        spans = [(mention.start, mention.end) for mention in mentions]
        return Evidence(spans, np.ones(len(spans)), links[:, labels].toarray())


@remembered()
def _overlap(batch: Batch) -> SparseProduct:
    return batch.thesaurus.overlap(batch.texts.terms["words"])
