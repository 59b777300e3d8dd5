"""A recommender for someone who cannot wait: while the ensemble is in training, Topic-Concept stands in."""

from dataclasses import dataclass

from tcexplore.recommend.answers import require_indexed
from tcexplore.recommend.registry import DEFAULT_METHOD, Labels
from tcexplore.workspace.home import VersionId
from tcexplore.workspace.jobs.control import Job, needed_job
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.recommending.ensembles import stored_ensemble
from tcexplore.workspace.recommending.learning import TrainRecommender
from tcexplore.workspace.recommending.recommender import Recommender

TOPIC_CONCEPT = "topic-concept"


@dataclass(frozen=True)
class Ready:
    """`job` trains the ensemble that the recommender stands in for. A read-only workspace starts none."""

    recommender: Recommender
    job: Job[VersionId] | None = None


def check_can_recommend(model: OpenModel, labels: Labels = Labels.HEADINGS) -> None:
    """Raises `SettingsError` if no paper behind the model has an indexer's labels of this kind."""
    require_indexed(model, labels, model.mesh)


def ready_recommender(model: OpenModel, method: str, labels: Labels) -> Ready:
    workspace = model.workspace
    if method != DEFAULT_METHOD or stored_ensemble(model, labels):
        return Ready(Recommender(workspace, model, method, labels))
    stand_in = Recommender(workspace, model, TOPIC_CONCEPT, labels)
    request = TrainRecommender(model.entry.version_id, labels)
    return Ready(stand_in, None if workspace.read_only else needed_job(workspace, request))


def prepare_recommending(model: OpenModel) -> None:
    """Load and compile what the first recommendation would wait for. Nothing is trained."""
    text = model.corpus.record(0).text
    model.estimator.transform(model.vocabulary.count([text]))
    if stored_ensemble(model, Labels.HEADINGS):
        Recommender(model.workspace, model).for_text(text)
