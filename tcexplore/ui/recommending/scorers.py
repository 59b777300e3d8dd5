"""The scorer that the page asks for. While the ensemble is still in training, Topic-Concept stands in."""

from functools import lru_cache
from typing import cast

from tcexplore.explore.trained import TrainedModel
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.recommend.answers import fit_scorer, require_indexed
from tcexplore.recommend.ensemble.scorer import Ensemble
from tcexplore.recommend.registry import Labels
from tcexplore.recommend.topic_concept import TopicConcept
from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.job_panel import show_needed_job
from tcexplore.ui.markup import notice
from tcexplore.workspace.jobs.control import needed_job
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.recommending.ensembles import stored_ensemble
from tcexplore.workspace.recommending.learning import TrainRecommender

_ENSEMBLE, _TOPIC_CONCEPT = "Ensemble", "Topic-Concept"
_STANDING_IN = "These recommendations come from the topics alone, which are right less often"


def wants_ensemble() -> bool:
    chosen = choice(
        "Method",
        [_ENSEMBLE, _TOPIC_CONCEPT],
        "method",
        help="The ensemble weighs topics, similar papers, linear models and a dictionary of all MeSH. "
        "Topic-Concept uses the topics alone.",
    )
    return chosen == _ENSEMBLE


def ready_scorer(view: OpenModel, labels: Labels, ensemble: bool) -> Ensemble | TopicConcept:
    require_indexed(view, labels, view.mesh)
    if ensemble:
        if ready := stored_ensemble(view, labels):
            return ready
        _show_training(view, labels)
    return _topic_concept(view, view.mesh, labels)


def _show_training(view: OpenModel, labels: Labels) -> None:
    workspace = session.workspace()
    if workspace.read_only:
        notice(f"{_STANDING_IN}: this model's ensemble is not trained, and the dashboard is read-only.")
        return
    job = needed_job(workspace, TrainRecommender(view.entry.version_id, labels))
    until = ", until the ensemble is trained. The page then changes by itself" if job.status.is_active else ""
    notice(f"{_STANDING_IN}{until}.")
    show_needed_job(job)


@lru_cache(maxsize=4)
def _topic_concept(model: TrainedModel, mesh: Mesh, labels: Labels) -> TopicConcept:
    return cast(TopicConcept, fit_scorer(model, mesh, "topic-concept", labels))
