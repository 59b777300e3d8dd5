"""The word clouds of many headings in one file, as in the Topic-Concept paper's supplement."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import pandas as pd
from markupsafe import Markup

from tcexplore.explore.headings import words_of_headings
from tcexplore.explore.ranking import BY_RELEVANCE
from tcexplore.ui.about import describe_training
from tcexplore.ui.report.templates import render
from tcexplore.workspace.models.opening import OpenModel

_WORDS = 20
_LARGEST_EM, _SMALLEST_EM = 4.5, 0.6
# How many letters of 1 em fit across a card.
_LETTERS_ACROSS = 31
_WORD = Markup('<span style="font-size:{:.2f}em" title="{:.4f}">{}</span>')


def cloud_words(view: OpenModel, ids: Sequence[str]) -> pd.DataFrame:
    return words_of_headings(view, ids, _WORDS, BY_RELEVANCE)


def clouds_html(view: OpenModel, branch_name: str, ids: Sequence[str]) -> str:
    clouds = heading_clouds(view, ids)
    return render(
        "clouds.html",
        view,
        title=f"Word clouds: {branch_name}",
        clouds=clouds,
        source=describe_training(view),
    )


def heading_clouds(view: OpenModel, ids: Sequence[str]) -> list[dict[str, Any]]:
    """Words flow as text, which the browser lays out and can search: packing thousands would take minutes."""
    papers, clouds = view.corpus.headings["papers"].to_dict(), []
    for (ui, name), rows in groupby(cloud_words(view, ids).itertuples(), lambda row: (row.ui, row.name)):
        words = [(row.word, row.p) for row in rows]
        scale = min(_LARGEST_EM / words[0][1], _LETTERS_ACROSS / max(len(word) * p for word, p in words))
        drawn = [_WORD.format(p * scale, p, word) for word, p in words if p * scale >= _SMALLEST_EM]
        too_small = [word for word, _ in words[len(drawn) :]]
        largest_in_the_middle = Markup(" ").join([*drawn[1::2][::-1], *drawn[::2]])
        clouds.append(
            {"ui": ui, "name": name, "papers": papers[ui], "words": largest_in_the_middle, "small": too_small}
        )
    return clouds
