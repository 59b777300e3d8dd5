"""Scores of papers that the sources have not seen, which is what a ranker has to learn from."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from tcexplore.base.progress import Progress
from tcexplore.model.settings import TrainingSettings
from tcexplore.model.sparse_products import row_of_each
from tcexplore.recommend.ensemble.candidates import SOURCES, Candidates, find_candidates
from tcexplore.recommend.ensemble.ranker import Ranker
from tcexplore.recommend.ensemble.reading import Reading
from tcexplore.recommend.ensemble.sources import Sources, similar_papers
from tcexplore.recommend.ensemble.thesaurus import Thesaurus

FOLDS = 6
HELD_ASIDE = 7_000
_BATCH = 1_000


@dataclass(frozen=True)
class TrainingSet:
    """Indexed papers, read. `labels` is papers × labels."""

    reading: Reading
    labels: sparse.csr_array
    thesaurus: Thesaurus
    settings: TrainingSettings
    progress: Progress

    def sources(self, papers: np.ndarray, stage: str) -> Sources:
        return Sources.learn(
            self.reading.take(papers),
            self.labels[papers],
            self._similar[papers][:, papers],
            self.thesaurus,
            self.settings,
            lambda step: self.progress(replace(step, stage=stage)),
        )

    def folds(self) -> list[np.ndarray]:
        order = np.random.default_rng(self.settings.seed).permutation(len(self.reading))
        return [np.sort(fold) for fold in np.array_split(order, FOLDS) if len(fold)]

    def ranker_folds(self) -> list[np.ndarray]:
        """As few folds as hold about `HELD_ASIDE` papers, since the sources learn again for each."""
        folds = self.folds()
        return [fold[: 2 * HELD_ASIDE] for fold in folds[: max(round(HELD_ASIDE / len(folds[0])), 1)]]

    def held_aside(self, folds: list[np.ndarray]) -> Iterator[tuple[np.ndarray, Sources]]:
        """Each fold in batches, with sources that have learned from all other papers."""
        for number, fold in enumerate(folds, start=1):
            others = np.setdiff1d(np.arange(len(self.reading)), fold)
            sources = self.sources(others, f"Learning with papers held aside, round {number} of {len(folds)}")
            for start in range(0, len(fold), _BATCH):
                yield fold[start : start + _BATCH], sources

    def candidates(self, papers: np.ndarray, sources: Sources, used: Collection[str] = SOURCES) -> Candidates:
        return find_candidates(self.reading.take(papers), sources, self.thesaurus, used)

    def ranker(self, held: Iterator[tuple[np.ndarray, Sources]], used: Collection[str] = SOURCES) -> Ranker:
        tables, assigned = [], []
        for papers, sources in held:
            found = self.candidates(papers, sources, used)
            tables.append(found.table)
            assigned.append(self.labels[papers[row_of_each(found.pool)], found.pool.indices] > 0)
        features = np.concatenate(
            tables, out=np.empty((sum(map(len, tables)), tables[0].shape[1]), np.float32)
        )
        del tables
        return Ranker.learn(features, np.concatenate(assigned), self.settings.seed, self.progress)

    @cached_property
    def _similar(self) -> sparse.csr_array:
        return similar_papers(self.reading, self.progress)
