"""The words of many headings at once, as in the Topic-Concept paper's supplement."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import pandas as pd

from tcexplore.explore.headings import words_of_headings
from tcexplore.explore.ranking import BY_RELEVANCE
from tcexplore.workspace.models.opening import OpenModel

_WORDS = 20


@dataclass(frozen=True)
class Cloud:
    ui: str
    name: str
    papers: int
    words: dict[str, float]  # p(w|c), likeliest first


def cloud_words(model: OpenModel, ids: Sequence[str]) -> pd.DataFrame:
    """`ui`, `name`, `word`, `p`, for those of the headings that the model saw."""
    return words_of_headings(model, ids, _WORDS, BY_RELEVANCE)


def heading_clouds(model: OpenModel, ids: Sequence[str]) -> list[Cloud]:
    papers = model.headings["papers"].to_dict()
    groups = groupby(cloud_words(model, ids).itertuples(), lambda row: (row.ui, row.name))
    return [Cloud(ui, name, papers[ui], {row.word: row.p for row in rows}) for (ui, name), rows in groups]
