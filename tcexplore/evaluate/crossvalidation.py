"""The paper's benchmark: every chosen method on the same folds."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

import numpy as np
import pandas as pd

from tcexplore.base.parallel import Runner, Stage
from tcexplore.base.progress import Progress, no_progress
from tcexplore.evaluate.folds import FoldResult, run_fold
from tcexplore.evaluate.plan import Plan
from tcexplore.evaluate.results import MethodResult
from tcexplore.evaluate.settings import Contender
from tcexplore.recommend.examples import read_examples


def cross_validate(
    plan: Plan, contenders: Sequence[Contender], runner: Runner, progress: Progress = no_progress
) -> Generator[MethodResult, None, None]:
    """Yield each method's result as soon as its folds are done. Closing the generator stops the rest."""
    examples = read_examples(plan.corpus, plan.rows, plan.space, plan.labels, progress)
    tests = [plan.folds == fold for fold in range(plan.n_folds)]
    stages = [
        Stage(contender.title, [partial(run_fold, examples, is_test, contender) for is_test in tests])
        for contender in contenders
    ]
    with closing(runner(stages, progress)) as finished:
        for contender, folds in zip(contenders, finished, strict=True):
            yield _combined(contender, folds)


def _combined(contender: Contender, folds: list[FoldResult]) -> MethodResult:
    scores = [fold.scores.assign(fold=number) for number, fold in enumerate(folds, start=1)]
    return MethodResult(
        name=contender.name,
        title=contender.title,
        scores=pd.concat(scores, ignore_index=True),
        ranking=np.vstack([fold.ranking for fold in folds]),
        choices={name: [fold.choices[name] for fold in folds] for name in folds[0].choices},
        limits=list(dict.fromkeys(limit for fold in folds for limit in fold.limits)),
        seconds=sum(fold.seconds for fold in folds),
    )
