"""How a selection divides between years and journals, and what rises or falls in it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tcexplore.explore.enrichment import Kind, items
from tcexplore.explore.selection import eligible
from tcexplore.explore.trends import MIN_YEARS, THIN, Movements, by_journal, by_year
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.papers.selecting import ALL_PAPERS, Selection, selection_mask
from tcexplore.workspace.topics.listing import with_topic_labels

__all__ = ["MIN_YEARS", "THIN", "Kind", "Movements"]


def papers_by_year(model: OpenModel, selection: Selection = ALL_PAPERS) -> pd.DataFrame:
    """`year`, and its selected `papers` with their `trends.shares`."""
    return by_year(model.corpus, selection_mask(model, selection), _denominator(model, selection))


def papers_by_journal(model: OpenModel, selection: Selection) -> pd.DataFrame:
    """`journal`, and its selected `papers` with their `trends.shares`; most first."""
    among = _denominator(model, replace(selection, in_journal=""))
    return by_journal(model.corpus, selection_mask(model, selection), among)


def rising_and_falling(model: OpenModel, kind: Kind, selection: Selection = ALL_PAPERS) -> Movements:
    """The topics, with their `label` and `words`, or the headings whose share of the selection changes."""
    counted = items(model, kind)
    labelled = replace(counted, names=with_topic_labels(model, counted.names))
    return Movements(model.corpus, labelled, selection_mask(model, selection))


def _denominator(model: OpenModel, selection: Selection) -> np.ndarray:
    """The papers that could have been chosen, in the years given, and in the journal unless that is all."""
    has_subject = replace(selection, in_years="", in_journal="")
    frame = Selection(in_years=selection.in_years, in_journal=selection.in_journal if has_subject else "")
    return eligible(model, selection) & selection_mask(model, frame)
