"""Quick evaluations of the corpus "themes"."""

from dataclasses import replace

import pytest

from tcexplore.evaluate.parallel import on_threads
from tcexplore.evaluate.settings import EvaluationSettings
from tcexplore.workspace.evaluating.running import run_evaluation
from tcexplore.workspace.evaluating.runs import list_runs

QUICK = EvaluationSettings(methods=("frequency", "naive-bayes"), folds=2)


def quick_run(workspace, corpus="themes", name=None, **settings):
    return run_evaluation(workspace, corpus, replace(QUICK, **settings), name=name)


def stopped_run(workspace):
    """A run that was cancelled after its first method."""

    def runner(stages, progress):
        yield from on_threads(1)(stages[:1], progress)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_evaluation(workspace, "themes", QUICK, runner=runner)
    return list_runs(workspace)[0]
