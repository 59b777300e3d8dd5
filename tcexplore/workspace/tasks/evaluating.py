"""The background tasks that measure methods and models."""

from typing import Any

from tcexplore.base.progress import Progress
from tcexplore.evaluate.settings import EvaluationSettings
from tcexplore.workspace.diagnosing.trials import diagnose
from tcexplore.workspace.evaluating.running import finish_evaluation, run_evaluation
from tcexplore.workspace.evaluating.runs import evaluations
from tcexplore.workspace.home import Workspace

EVALUATE, FINISH, DIAGNOSE = "evaluating:evaluate", "evaluating:finish", "evaluating:diagnose_model"


def evaluate(
    workspace: Workspace, progress: Progress, corpus: str, settings: dict[str, Any]
) -> dict[str, Any]:
    entry = run_evaluation(workspace, corpus, EvaluationSettings(**settings), progress=progress)
    return {"run": entry.id}


def finish(workspace: Workspace, progress: Progress, corpus: str, run: str) -> dict[str, Any]:
    """`corpus`, here and below, only marks that corpus as in use."""
    finish_evaluation(workspace, evaluations(workspace).require_id(run), progress=progress)
    return {"run": run}


def diagnose_model(
    workspace: Workspace, progress: Progress, corpus: str, model: str, topic_counts: list[int], seeds: int
) -> dict[str, Any]:
    entry = workspace.models.require_id(model)
    diagnose(workspace, entry, topic_counts, seeds, progress=progress)
    return {"model": entry.id}
