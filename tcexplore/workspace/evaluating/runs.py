"""A workspace's evaluations, and how they are stored.

    evaluations/sample-classes/1/          the settings, the tested papers and their labels
    evaluations/sample-classes/results/    a shelf that gains an entry as each method finishes

So a run can be read while it goes on, and one that is cancelled keeps the methods that it finished.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from tcexplore.base.errors import NotFoundError, StorageError
from tcexplore.corpus.renaming import with_current_names
from tcexplore.corpus.stored import Corpus
from tcexplore.evaluate.results import AnswerKey, MethodResult
from tcexplore.evaluate.settings import EvaluationSettings
from tcexplore.storage import kinds
from tcexplore.storage.arrays import load_array, load_sparse
from tcexplore.storage.files import DamagedError
from tcexplore.storage.shelf import Entry, Shelf, require_entry
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.home import Workspace

RUN, RESULT = "evaluation", "result"
RESULTS = "results"
DESCRIPTION = ("name", "title", "choices", "limits", "seconds")


@dataclass(frozen=True)
class Run:
    """`manifest` says what was evaluated and how; `results` are those finished so far, in their order."""

    entry: Entry
    manifest: dict[str, Any]
    key: AnswerKey
    results: list[MethodResult]

    @property
    def settings(self) -> EvaluationSettings:
        return EvaluationSettings(**self.manifest["settings"])

    @property
    def unfinished(self) -> list[str]:
        """The titles of the methods that have no result."""
        done = {result.name for result in self.results}
        return [title for name, title in self.manifest["methods"].items() if name not in done]

    @property
    def caveats(self) -> list[str]:
        """What the run left out or capped, as sentences."""
        left_out = (
            f"Papers left out with {why}: {papers:,}." for why, papers in self.manifest["left_out"].items()
        )
        return [*left_out, *dict.fromkeys(limit for result in self.results for limit in result.limits)]


def evaluations(workspace: Workspace) -> Shelf:
    return workspace.shelf("evaluations", RUN)


def newest_first(workspace: Workspace) -> list[Entry]:
    return sorted(evaluations(workspace).entries(), key=lambda entry: -entry.folder.stat().st_mtime)


def find_run(workspace: Workspace, corpus_id: str, settings: EvaluationSettings) -> Entry | None:
    for entry in newest_first(workspace):
        with suppress(StorageError):
            manifest = kinds.EVALUATION.manifest(entry.folder)
            if (manifest["corpus"]["id"], manifest["settings"]) == (corpus_id, settings.as_json()):
                return entry
    return None


def finished_methods(workspace: Workspace, entry: Entry) -> list[Entry]:
    return results_shelf(workspace, entry).entries()


def evaluated_corpus(workspace: Workspace, run: Run) -> Corpus:
    pin = run.manifest["corpus"]
    entry = workspace.corpora.by_id(pin["id"], pin["version"])
    corpus = open_corpus(entry) if entry and entry.folder.exists() else None
    if corpus is None or corpus.manifest["fingerprint"] != pin["fingerprint"]:
        raise NotFoundError(f"The corpus “{pin['name']}” that this run used has been deleted.")
    return corpus


def model_of_run(workspace: Workspace, run: Run) -> Entry | None:
    """A model of the very papers that were evaluated."""
    for model in workspace.models.entries():
        with suppress(StorageError):
            if (
                kinds.MODEL.manifest(model.folder)["corpus_fingerprint"]
                == run.manifest["corpus"]["fingerprint"]
            ):
                return model
    return None


def open_run(workspace: Workspace, entry: Entry) -> Run:
    require_entry(entry, "evaluations", "run_evaluation")
    try:
        manifest = kinds.EVALUATION.verified(entry.folder)
        key = AnswerKey(
            load_array(entry.folder / "rows.npy"),
            load_sparse(entry.folder, "truth"),
            with_current_names(pd.read_parquet(entry.folder / "labels.parquet"), workspace.mesh()),
        )
        stored = {result.name: result.folder for result in finished_methods(workspace, entry)}
        if not stored:
            raise DamagedError(results_shelf(workspace, entry).folder, "holds no results")
        return Run(
            entry,
            manifest,
            key,
            [_open_result(stored[name]) for name in manifest["methods"] if name in stored],
        )
    except DamagedError as error:
        raise StorageError(
            f"The evaluation “{entry.name}” is damaged. {error} Delete it and run it again."
        ) from error


def results_shelf(workspace: Workspace, run: Entry) -> Shelf:
    return Shelf(run.folder.with_name(RESULTS), RESULT, workspace.read_only)


def _open_result(folder: Path) -> MethodResult:
    manifest = kinds.METHOD_RESULT.verified(folder)
    return MethodResult(
        scores=pd.read_parquet(folder / "scores.parquet"),
        ranking=load_array(folder / "ranking.npy"),
        **{field: manifest[field] for field in DESCRIPTION},
    )
