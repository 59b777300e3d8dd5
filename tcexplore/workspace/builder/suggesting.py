"""Suggesting terms for the papers that a search should find."""

from dataclasses import dataclass

import pandas as pd

from tcexplore.base.cache import remembered
from tcexplore.explore.suggestions import suggest_headings, suggest_words
from tcexplore.search.matching import Matches
from tcexplore.workspace.builder.counting import Strategy, known_mask
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.papers.selecting import Selection


@dataclass(frozen=True)
class Suggestions:
    """`term`, and the `known` and all `papers` that it finds; also `ui` and `name`, or `phrase`."""

    headings: pd.DataFrame
    words: pd.DataFrame


@remembered(at_most=16)
def suggest_terms(model: OpenModel, selection: Selection, missed_by: Strategy) -> Suggestions:
    """For the known papers that a search misses; an empty search misses them all."""
    known = known_mask(model, selection) & ~Matches(model.corpus, model.mesh, missed_by).found
    return Suggestions(suggest_headings(model, model.mesh, known), suggest_words(model, model.mesh, known))
