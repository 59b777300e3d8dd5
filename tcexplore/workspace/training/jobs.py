"""The jobs that train: which there are, and which can go on from their checkpoints."""

from dataclasses import dataclass, replace
from typing import cast

from tcexplore.base.progress import Progress
from tcexplore.base.wording import counted
from tcexplore.model.settings import TrainingSettings
from tcexplore.workspace.corpora.opening import mended_version
from tcexplore.workspace.home import VersionId, Workspace
from tcexplore.workspace.jobs.control import Job, dismiss_job, list_jobs, start_job
from tcexplore.workspace.jobs.requests import Request
from tcexplore.workspace.recommending.learning import start_recommender_training
from tcexplore.workspace.training.checkpoints import discard_checkpoints, model_key
from tcexplore.workspace.training.further import extend_model
from tcexplore.workspace.training.models import train_version

TrainingJob = Job[VersionId | None]


@dataclass(frozen=True)
class TrainModel(Request[VersionId | None]):
    """`model` is the one to replace, or the name of a new one.

    With `mend_first` the job makes no model: it stores the corpus with MeSH's mends, and starts a training on
    that. So every training's request holds the very version that it learns from.
    """

    corpus: VersionId
    model: VersionId | str
    settings: TrainingSettings
    include_titles: bool = False
    names_from: str = ""
    mend_first: bool = False
    is_resumable = True

    def title(self, workspace: Workspace) -> str:
        name = self.model if isinstance(self.model, str) else workspace.models.get(self.model).name
        return f"Training “{name}” on “{workspace.corpora.get(self.corpus).name}”"

    def run(self, workspace: Workspace, progress: Progress) -> VersionId | None:
        source = workspace.corpora.get(self.corpus)
        if self.mend_first:
            mended = mended_version(workspace, source, progress)
            start_job(workspace, replace(self, corpus=mended.version_id, mend_first=False))
            return None
        model = self.model if isinstance(self.model, str) else workspace.models.get(self.model)
        entry = train_version(
            workspace, source, model, self.settings, self.include_titles, progress, names_from=self.names_from
        )
        start_recommender_training(workspace, entry)
        return entry.version_id


@dataclass(frozen=True)
class ExtendModel(Request[VersionId | None]):
    corpus: VersionId
    model: VersionId
    sweeps: int
    is_resumable = True

    def title(self, workspace: Workspace) -> str:
        return f"Adding {counted(self.sweeps, 'sweep')} to “{workspace.models.get(self.model).name}”"

    def run(self, workspace: Workspace, progress: Progress) -> VersionId | None:
        entry = workspace.models.require_id(self.model.id)
        if entry.version_id == self.model:  # or running it again would add its sweeps twice
            entry = extend_model(workspace, entry, self.sweeps, progress=progress)
        start_recommender_training(workspace, entry)
        return entry.version_id


def list_trainings(workspace: Workspace, model: VersionId | str | None = None) -> list[TrainingJob]:
    """Of all models, of any version of a stored one, or of a new one by its name; newest first."""
    return [
        job
        for job in list_jobs(workspace, TrainModel, ExtendModel)
        if (model is None or model_key(_request(job).model) == model_key(model))
        and (job.status.state != "done" or job.result)
    ]


def is_training(workspace: Workspace, model: VersionId | str) -> bool:
    return any(job.status.is_active for job in list_trainings(workspace, model))


def can_resume(workspace: Workspace, job: TrainingJob) -> bool:
    """A job that failed before its first sweep has a cause that resuming would only meet again."""
    corpus, model = _request(job).corpus, _request(job).model
    stopped = job.status.state == "cancelled" or (job.status.state == "failed" and job.status.trace)
    if not stopped or workspace.read_only or is_training(workspace, model):
        return False
    if not (source := workspace.corpora.by_id(corpus.id, corpus.version)) or not source.folder.exists():
        return False
    if isinstance(model, str):
        return not workspace.models.lookup(model)
    return model in (entry.version_id for entry in workspace.models.entries())


def discard_training(workspace: Workspace, job: TrainingJob) -> None:
    discard_checkpoints(workspace, _request(job).model, _request(job).corpus)
    dismiss_job(workspace, job)


def _request(job: TrainingJob) -> TrainModel | ExtendModel:
    return cast(TrainModel | ExtendModel, job.request)
