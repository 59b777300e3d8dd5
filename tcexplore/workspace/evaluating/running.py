"""Running an evaluation into a workspace, and finishing one that was stopped."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from tcexplore.base.errors import StorageError
from tcexplore.base.parallel import Runner
from tcexplore.base.progress import Progress, no_progress
from tcexplore.evaluate.crossvalidation import cross_validate
from tcexplore.evaluate.parallel import on_threads
from tcexplore.evaluate.plan import Plan, plan_evaluation
from tcexplore.evaluate.results import MethodResult
from tcexplore.evaluate.settings import EvaluationSettings
from tcexplore.mesh.vocabulary import mesh_edition
from tcexplore.storage import kinds
from tcexplore.storage.arrays import save_sparse
from tcexplore.storage.shelf import Entry, Shelf
from tcexplore.workspace.corpora.leases import leased
from tcexplore.workspace.corpora.opening import find_corpus, open_corpus
from tcexplore.workspace.evaluating.runs import (
    DESCRIPTION,
    RESULT,
    RESULTS,
    evaluated_corpus,
    evaluations,
    open_run,
    results_shelf,
)
from tcexplore.workspace.home import Workspace


def run_evaluation(
    workspace: Workspace,
    corpus: str,
    settings: EvaluationSettings,
    *,
    name: str | None = None,
    runner: Runner | None = None,
    progress: Progress = no_progress,
    on_result: Callable[[MethodResult], None] = lambda result: None,
) -> Entry:
    """Evaluate on the latest version of `corpus`. Nothing is stored until the first method has finished."""
    if name is not None:
        name = evaluations(workspace).require_free(name)
    source = find_corpus(workspace, corpus, progress)
    plan = plan_evaluation(open_corpus(source), workspace.mesh(), settings)
    with (
        leased(workspace, source),
        closing(cross_validate(plan, settings.contenders(), runner or on_threads(), progress)) as results,
    ):
        first = next(results)
        entry = _store_plan(workspace, source, plan, settings, name, first)
        for result in chain([first], _stored(workspace, entry, results)):
            on_result(result)
    return entry


def finish_evaluation(
    workspace: Workspace,
    entry: Entry,
    *,
    runner: Runner | None = None,
    progress: Progress = no_progress,
    on_result: Callable[[MethodResult], None] = lambda result: None,
) -> None:
    """Add the methods that a stopped run lacks, on the same papers and folds."""
    run = open_run(workspace, entry)
    finished = {result.name for result in run.results}
    missing = [contender for contender in run.settings.contenders() if contender.name not in finished]
    if not missing:
        return
    if workspace.mesh().edition != mesh_edition(run.manifest):
        raise StorageError(f"“{entry.name}” began with {mesh_edition(run.manifest)}. Start a new run.")
    plan = plan_evaluation(evaluated_corpus(workspace, run), workspace.mesh(), run.settings)
    with closing(cross_validate(plan, missing, runner or on_threads(), progress)) as results:
        for result in _stored(workspace, entry, results):
            on_result(result)


def _store_plan(
    workspace: Workspace,
    source: Entry,
    plan: Plan,
    settings: EvaluationSettings,
    name: str | None,
    first: MethodResult,
) -> Entry:
    shelf, tested = evaluations(workspace), plan.tested_rows
    labels = plan.space.table.assign(
        papers=plan.labels[plan.rows].sum(axis=0), check_tag=plan.space.is_check_tag
    )
    provenance = {
        key: plan.corpus.manifest.get(key) for key in ("created", "sources", "records", "fingerprint")
    }
    details = {
        "corpus": {"id": source.id, "name": source.name, "version": source.version, **provenance},
        **plan.space.mesh.years,
        "settings": settings.as_json(),
        "methods": {contender.name: contender.title for contender in settings.contenders()},
        "papers": len(plan.rows),
        "left_out": plan.left_out,
        "test_from": plan.test_from,
    }
    with shelf.draft() as folder, shelf.exclusive("naming"):
        np.save(folder / "rows.npy", tested)
        save_sparse(folder, "truth", plan.labels[tested])
        labels.to_parquet(folder / "labels.parquet")
        kinds.EVALUATION.seal(folder, details)
        _store_result(Shelf(folder.with_name(RESULTS), RESULT), first)
        return shelf.publish(folder, name or shelf.unused_name(_usual_name(source, plan)))


def _usual_name(source: Entry, plan: Plan) -> str:
    return f"{source.name[:40]}, {plan.space.kind}" + (f", from {plan.test_from}" if plan.test_from else "")


def _stored(workspace: Workspace, run: Entry, results: Iterable[MethodResult]) -> Iterator[MethodResult]:
    """Pass on each result once it is stored."""
    shelf, stored_at = results_shelf(workspace, run), run.folder.stat().st_mtime_ns
    for result in results:
        # A later run may have taken the folder of a deleted one.
        if not run.folder.exists() or run.folder.stat().st_mtime_ns != stored_at:
            raise StorageError(f"The evaluation “{run.name}” was deleted, so it has been stopped.")
        _store_result(shelf, result)
        yield result


def _store_result(shelf: Shelf, result: MethodResult) -> None:
    with shelf.draft() as folder:
        result.scores.to_parquet(folder / "scores.parquet")
        np.save(folder / "ranking.npy", result.ranking)
        kinds.METHOD_RESULT.seal(folder, {field: getattr(result, field) for field in DESCRIPTION})
        shelf.publish(folder, result.name, new_version=True)
