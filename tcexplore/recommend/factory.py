"""Making a method's scorer. Its module is imported only then."""

import pkgutil
from dataclasses import replace

from tcexplore.model.settings import TrainingSettings
from tcexplore.recommend.registry import Method
from tcexplore.recommend.scorer import Scorer


def create_scorer(method: Method, settings: TrainingSettings) -> Scorer:
    scorer_class = pkgutil.resolve_name(f"{__package__}.{method.scorer}")
    return scorer_class(replace(settings, preset=method.preset or settings.preset))
