"""What the paper map shows of a selection."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tcexplore.corpus.facts import facts
from tcexplore.explore.paper_map import EXTENT, paper_map
from tcexplore.explore.selection import outline
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.papers.selecting import ALL_PAPERS, Selection, filter_choices, selection_mask
from tcexplore.workspace.topics.listing import with_topic_labels

__all__ = ["EXTENT"]

# No more colours could be told apart.
_JOURNALS, _YEAR_SPANS = 8, 7
_LEAST_SHARE_FOR_A_LABEL = 0.005


@dataclass(frozen=True)
class MappedPapers:
    """`points`, `chosen` and `groups` have a row for each paper of the corpus.

    A group is a topic's number, or a place in `group_names` counted from 1; 0 is no group.
    `regions` has `topic`, `label`, `x` and `y` for the topics worth a label, the fullest first.
    A label stands for its whole topic, and so narrows `without_regions`, which has no label or lasso.
    """

    points: np.ndarray
    chosen: np.ndarray
    colouring: str
    groups: np.ndarray
    group_names: list[str]
    regions: pd.DataFrame
    without_regions: Selection
    outline: list[tuple[int, int]]


def colourings(model: OpenModel) -> list[str]:
    known = filter_choices(model)
    return ["Topic", *["Year"] * known.has_years, *["Journal"] * bool(known.journals)]


def map_papers(model: OpenModel, selection: Selection = ALL_PAPERS, colouring: str = "Topic") -> MappedPapers:
    stored, chosen = paper_map(model), selection_mask(model, selection)
    if colouring == "Year":
        groups, names = _year_spans(facts(model.corpus).years, chosen)
    elif colouring == "Journal":
        groups, names = _commonest_journals(facts(model.corpus).journals, chosen)
    else:
        groups, names = stored.main_topics, []
    wider = replace(selection, in_area="", with_topic="")
    regions = _regions(model, selection_mask(model, wider))
    corners = outline(selection.in_area) if selection.in_area else []
    return MappedPapers(stored.points, chosen, colouring, groups, names, regions, wider, corners)


def papers_on_map(model: OpenModel, rows: np.ndarray) -> pd.DataFrame:
    """The citations of these points, with `x`, `y` and `main_topic`."""
    stored, rows = paper_map(model), rows[(rows >= 0) & (rows < len(model.corpus))]
    x, y = stored.points[rows].T
    return model.corpus.citations(rows).assign(x=x, y=y, main_topic=stored.main_topics[rows])


def _regions(model: OpenModel, chosen: np.ndarray) -> pd.DataFrame:
    regions, topics = paper_map(model).regions, paper_map(model).main_topics
    shares = np.bincount(topics, chosen) / np.maximum(np.bincount(topics), 1)
    papers = regions["papers"] * shares[regions["topic"].to_numpy(int)]
    enough = papers >= regions["papers"].clip(upper=max(_LEAST_SHARE_FOR_A_LABEL * chosen.sum(), 1))
    return with_topic_labels(
        model, regions.loc[papers[enough].sort_values(ascending=False, kind="stable").index]
    )


def _commonest_journals(journals: pd.Categorical, chosen: np.ndarray) -> tuple[np.ndarray, list[str]]:
    counts = pd.Series(journals[chosen]).value_counts()
    names = counts[counts > 0].index[:_JOURNALS].tolist()
    return journals.set_categories(names).codes + 1, names


def _year_spans(years: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The group of each paper, and the names of spans with about as many chosen papers each."""
    known = years[chosen & (years > 0)]
    if not len(known):
        return np.zeros(len(years), int), []
    starts = np.unique(np.quantile(known, np.arange(_YEAR_SPANS) / _YEAR_SPANS, method="lower"))
    if len(distinct := np.unique(known)) <= _YEAR_SPANS:
        starts = distinct
    ends = [*(starts[1:] - 1), known.max()]
    names = [
        str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True)
    ]
    return np.searchsorted(starts, years, side="right"), names
