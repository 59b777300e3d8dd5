"""Reading one paper."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tcexplore.corpus.record import Record
from tcexplore.explore.papers import RankedPapers, paper_mixture, papers_like
from tcexplore.recommend.predicted import indexed_papers
from tcexplore.workspace.models.opening import OpenModel

__all__ = ["Record"]

_SIMILAR = 50


@dataclass(frozen=True)
class Paper:
    """`headings` has `ui`, `name`, `major`, `qualifiers` and `predicted`; major topics first."""

    record: Record
    headings: pd.DataFrame
    topic_mixture: np.ndarray
    similar: RankedPapers
    can_recommend: bool


def read_paper(model: OpenModel, key: str) -> Paper:
    """`key` is a PMID, or the `paper` of any list."""
    row = model.corpus.find(key)
    record = model.corpus.record(row)
    assigned = [
        (one.ui, one.name, one.is_major_topic, [qualifier.name for qualifier in one.qualifiers])
        for one in sorted(record.headings, key=lambda heading: not heading.is_major_topic)
    ]
    headings = pd.DataFrame(assigned, columns=["ui", "name", "major", "qualifiers"])
    similar = papers_like(model, record.text, _SIMILAR + 1)
    return Paper(
        record,
        headings.assign(predicted=record.is_predicted),
        paper_mixture(model, row),
        similar[similar.rows != row][:_SIMILAR],
        bool(record.text and indexed_papers(model.corpus.manifest)),
    )
