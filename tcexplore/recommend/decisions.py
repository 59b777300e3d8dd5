"""What an indexer makes of a recommendation."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

import pandas as pd

from tcexplore.recommend.answers import Recommendation
from tcexplore.recommend.labels import LabelSpace
from tcexplore.recommend.registry import Labels

# Enough that a label keeps its score when a shorter list no longer holds it.
RUNNERS_UP = 100

_TOP_OF_TREE = re.compile(r"[A-Z]\d\d")


class Decision(StrEnum):
    """`ADDED` is for a label that was not recommended when the user chose it."""

    UNDECIDED = "undecided"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    ADDED = "added"


def label_key(row: Any) -> str:
    """What decisions go by, for a row of a label table."""
    return getattr(row, "tree_number", "") or row.ui


def kind_of(key: str) -> Labels:
    """Whether a `label_key` is a heading's or a class's. Decisions on both are kept side by side."""
    return Labels.CLASSES if _TOP_OF_TREE.fullmatch(key) else Labels.HEADINGS


def revised(
    decisions: Mapping[str, Decision], changes: Mapping[str, Decision], overrule: bool
) -> dict[str, Decision]:
    """The decisions after `changes`, where `UNDECIDED` takes one back. Without `overrule`, none changes."""
    allowed = {key: change for key, change in changes.items() if overrule or key not in decisions}
    return {key: made for key, made in {**decisions, **allowed}.items() if made != Decision.UNDECIDED}


def decided(answer: Recommendation, decisions: Mapping[str, Decision], space: LabelSpace) -> pd.DataFrame:
    """The recommended labels, then every other of their kind that was decided on, each with its `decision`.

    Such another has a score only if it is a runner-up, and the index -1 if the scorer does not know it.
    """
    table = answer.headings
    recommended = set(map(label_key, table.itertuples()))
    if others := [key for key in decisions if key not in recommended and kind_of(key) == space.kind]:
        columns = space.keys.get_indexer(pd.Index(others))
        known = space.table.iloc[columns[columns >= 0]].join(answer.runners_up["score"])
        unknown = [_unknown_label(key, space) for key, at in zip(others, columns, strict=True) if at < 0]
        parts = [
            table,
            known.sort_values("score", ascending=False, kind="stable"),
            pd.DataFrame(unknown, [-1] * len(unknown)),
        ]
        table = pd.concat([part for part in parts if len(part)]).reindex(columns=table.columns)
    made = [decisions.get(label_key(row), Decision.UNDECIDED).value for row in table.itertuples()]
    return table.assign(decision=made)


def _unknown_label(key: str, space: LabelSpace) -> dict[str, str]:
    """A label that has even left MeSH goes by its key."""
    if space.kind == Labels.HEADINGS:
        return {"ui": key, "name": space.mesh[key].name if key in space.mesh else key}
    top = space.mesh.at(key)
    return {"ui": top.ui if top else "", "name": top.name if top else key, "tree_number": key}
