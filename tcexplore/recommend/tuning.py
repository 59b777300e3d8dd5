"""Tuning a baseline's parameter and threshold on a held-out part of its own training set."""

from abc import abstractmethod
from copy import copy
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from tcexplore.base import metrics
from tcexplore.base.progress import Progress, Step
from tcexplore.recommend.examples import Examples
from tcexplore.recommend.scorer import Classifier, Scorer

MAX_TUNING_PAPERS = 10_000
OWN, TUNED = "own", "tuned"
_HELD_OUT = 5  # one paper in so many
_PLACES = 128  # every class, and more headings than any useful threshold lets through
_THRESHOLDS_TRIED = 100


@dataclass(frozen=True)
class _Trial:
    """How one value of the parameter did on the held-out papers."""

    value: float
    ranked_f2: float = 0.0
    f2_above_zero: float = 0.0
    best_threshold: float = 0.0


class TunedScorer(Scorer):
    """Keeps the value of `grid` whose ranking reaches the best F2."""

    parameter: ClassVar[str]
    grid: ClassVar[tuple[float, ...]]

    @abstractmethod
    def _train(self, examples: Examples, value: float, progress: Progress) -> None:
        """Replace what was learned; never change it in place, since a copy may share it."""

    def _learn(self, examples: Examples, progress: Progress) -> None:
        drawn = np.random.default_rng(self.settings.seed).permutation(len(examples))[:MAX_TUNING_PAPERS]
        is_held = np.arange(len(drawn)) % _HELD_OUT == _HELD_OUT - 1
        inner, held = examples.take(np.sort(drawn[~is_held])), examples.take(np.sort(drawn[is_held]))
        steps = len(self.grid) + 1
        self._trials = []
        for done, value in enumerate(self.grid if len(held) else ()):
            self._train(inner, value, _during(Step("Tuning", done, steps), progress))
            self._trials.append(self._try(value, held))
        self._trials = self._trials or [_Trial(self.grid[len(self.grid) // 2])]
        self._best = max(self._trials, key=lambda trial: trial.ranked_f2)
        self._train(examples, self._best.value, _during(Step("Learning", steps - 1, steps), progress))
        self.choices_[self.parameter] = self._best.value

    def _try(self, value: float, held: Examples) -> _Trial:
        batches = []
        for span, batch in held.documents.batches():
            scores = self.score(batch)
            best = metrics.rank(scores, min(_PLACES, scores.shape[1]))
            counts = metrics.count_chosen(scores > 0, held.labels[span])
            batches.append((best, np.take_along_axis(scores, best, axis=1), *counts))
        ranking, ranked_scores, correct, chosen = map(np.vstack, zip(*batches, strict=True))
        return _Trial(
            value,
            metrics.curve(ranking, held.labels)["f2"].max(),
            metrics.average_scores(correct, chosen, metrics.label_counts(held.labels))["f2"].item(),
            _best_threshold(ranking, ranked_scores, held.labels),
        )


class DecidingScorer(TunedScorer):
    """A method with a threshold of its own: it assigns every label whose score is above 0."""

    def classifiers(self, examples: Examples, progress: Progress) -> dict[str, Classifier]:
        """Two classifiers: one at threshold 0, with the parameter best there, and one with both tuned."""
        value, at_zero = max(self._trials, key=lambda trial: trial.f2_above_zero).value, copy(self)
        if value != self._best.value:
            at_zero._train(examples, value, _during(Step("Learning"), progress))
        self.choices_[f"{self.parameter} at its own threshold"] = value
        self.choices_["tuned threshold"] = round(self._best.best_threshold, 3)
        return {OWN: Classifier(at_zero, 0.0), TUNED: Classifier(self, self._best.best_threshold)}


def _during(step: Step, progress: Progress) -> Progress:
    """A callback that reports `step` in place of any other. `step` is also reported at once."""
    progress(step)
    return lambda _: progress(step)


def _best_threshold(ranking: np.ndarray, ranked_scores: np.ndarray, truth: sparse.csr_array) -> float:
    candidates = np.quantile(ranked_scores, np.linspace(0, 1, _THRESHOLDS_TRIED))
    above = ranked_scores[:, :, None] > candidates
    correct = (above & metrics.hits(ranking, truth)[:, :, None]).sum(axis=1)
    scores = metrics.average_scores(correct, above.sum(axis=1), metrics.label_counts(truth))
    return float(candidates[scores["f2"].argmax()])
