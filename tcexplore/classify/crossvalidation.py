"""Stratified cross-validation of every method on the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from tcexplore.base.progress import Progress, Step, no_progress
from tcexplore.classify import features
from tcexplore.classify.features import Counts, Features
from tcexplore.classify.labels import choose_papers, labelled_texts
from tcexplore.classify.methods import METHODS, Choice, best_choice
from tcexplore.classify.results import Results
from tcexplore.classify.settings import FOLDS, ClassifySettings
from tcexplore.corpus.stored import Corpus
from tcexplore.graphs.ontology import Ontology


@dataclass(frozen=True)
class Answers:
    """`predicted` has each paper's `fold` and a column a method; `choices` has each method's, a fold."""

    predicted: pd.DataFrame
    choices: dict[str, list[Choice]]


def classify(
    corpus: Corpus, ontology: Ontology, settings: ClassifySettings, progress: Progress = no_progress
) -> Results:
    progress(Step("Choosing papers"))
    papers = choose_papers(corpus, settings)
    progress(Step("Finding concepts"))
    _, counts = features.count(labelled_texts(corpus, papers.rows, settings), ontology, settings.graphs)
    answers = cross_validate(counts, papers.labels, ontology, settings, progress=progress)

    notes = list(papers.notes)
    with_edges = len(np.unique(Features.learn(counts, ontology, settings.graphs).edges.graph))
    if with_edges < len(papers.rows):
        notes.append(
            f"Papers with no edge, at which graph kernels can only guess: {len(papers.rows) - with_edges:,}."
        )
    if settings.keywords and not settings.hide_keywords:
        notes.append("Each paper holds the keyword that is its label, as in the paper, so scores run high.")
    table = answers.predicted.assign(row=papers.rows, label=papers.labels)
    return Results(table, papers.classes, answers.choices, notes)


def cross_validate(
    counts: Counts,
    labels: np.ndarray,
    ontology: Ontology,
    settings: ClassifySettings,
    methods: Sequence[str] = tuple(METHODS),
    progress: Progress = no_progress,
) -> Answers:
    predicted = {column: np.zeros(len(labels), int) for column in ("fold", *methods)}
    chosen: dict[str, list[Choice]] = {name: [] for name in methods}
    grids = {name: METHODS[name].choices(settings.prune) for name in methods}
    trials, total = count(), FOLDS * sum(map(len, grids.values()))
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=settings.seed % 2**32)
    for fold, (train, test) in enumerate(folds.split(labels, labels)):
        training = Features.learn(counts[train], ontology, settings.graphs)
        tested = training.apply(counts[test])
        predicted["fold"][test] = fold
        for name, grid in grids.items():
            method, scores = METHODS[name], []
            for choice in grid:
                progress(Step("Tuning and testing classifiers", next(trials), total))
                scores.append(method.trial_score(training, labels[train], choice))
            best = best_choice(grid, scores, len(train))
            predicted[name][test] = method.fit(training, labels[train], best).predict(
                method.inputs(tested, best)
            )
            chosen[name].append(best)
    return Answers(pd.DataFrame(predicted), chosen)
