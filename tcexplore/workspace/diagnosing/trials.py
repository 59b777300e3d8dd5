"""A model's diagnostics. Each trial is stored beside the model as it ends, and is never repeated."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tcexplore.base.parallel import Runner
from tcexplore.base.progress import Progress, no_progress
from tcexplore.evaluate.diagnostics import RECURRING, plan_trials, run_trials
from tcexplore.evaluate.parallel import on_threads
from tcexplore.storage import kinds
from tcexplore.storage.files import DamagedError
from tcexplore.storage.shelf import Entry, Shelf
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model

_TRIAL = "trial"


@dataclass(frozen=True)
class Diagnostics:
    """`sweep` has a row for each number of topics tried on papers held aside.

    `stability` has a row a topic and a column for each other seed: the cosine to the topic's partner.
    """

    sweep: pd.DataFrame
    stability: pd.DataFrame

    @property
    def recurring(self) -> int:
        """How many topics were found again."""
        return int((self.stability.mean(axis=1) >= RECURRING).sum())

    def perplexity(self, topics: int) -> float | None:
        return next(
            (row["perplexity"] for row in self.sweep.to_dict("records") if row["topics"] == topics), None
        )


def diagnose(
    workspace: Workspace,
    entry: Entry,
    topic_counts: Sequence[int],
    n_seeds: int,
    *,
    runner: Runner | None = None,
    progress: Progress = no_progress,
) -> None:
    """Run those of the trials that are not stored yet."""
    model, shelf = open_model(workspace, entry), _trials(workspace, entry)
    stored = _findings(shelf)
    wanted = {
        name: trial for name, trial in plan_trials(model, topic_counts, n_seeds).items() if name not in stored
    }
    if not wanted:
        return
    with closing(run_trials(model, workspace.mesh(), wanted, runner or on_threads(), progress)) as trials:
        for name, findings in trials:
            with shelf.draft() as folder:
                kinds.TRIAL.seal(folder, {"findings": findings})
                shelf.publish(folder, name, new_version=True)


def stored_diagnostics(workspace: Workspace, entry: Entry) -> Diagnostics:
    findings = _findings(_trials(workspace, entry)).values()
    sweep = sorted((trial for trial in findings if "topics" in trial), key=lambda trial: trial["topics"])
    stability = pd.DataFrame({trial["seed"]: trial["similarities"] for trial in findings if "seed" in trial})
    stability.index = pd.RangeIndex(1, len(stability) + 1, name="topic")
    return Diagnostics(pd.DataFrame(sweep), stability.sort_index(axis=1))


def finished_trials(workspace: Workspace, entry: Entry) -> list[Entry]:
    return _trials(workspace, entry).entries()


def _trials(workspace: Workspace, model: Entry) -> Shelf:
    return Shelf(model.folder.with_name(f"diagnostics-{model.version}"), _TRIAL, workspace.read_only)


def _findings(shelf: Shelf) -> dict[str, dict[str, Any]]:
    findings = {}
    for trial in shelf.entries():
        with suppress(DamagedError):  # It counts as not done, so asking for it again mends it.
            findings[trial.name] = kinds.TRIAL.manifest(trial.folder)["findings"]
    return findings
