"""Topics as circles, placed by likeness and coloured by MeSH category."""

from collections.abc import Callable

import pandas as pd
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.ui.colours import category_colour, category_legend
from tcexplore.ui.drawing.labels import short_labels
from tcexplore.ui.markup import joined
from tcexplore.workspace.topics.mapping import ASPECT

EXPLANATION = (
    "Topics with like words and headings lie together. Area shows share, and colour the MeSH category of a "
    "topic's headings."
)
# The room that a label takes, where the map is 1 high.
_LETTER_WIDTH, _LINE_HEIGHT = 0.0125, 0.036
_MAX_LABELS = 48

_CIRCLE = Markup(
    '<a href="{}" data-view aria-label="{}" title="{}" '
    'style="left:{:.2%};top:{:.2%};width:{:.2%};--fill:{}"></a>'
)
_LABEL = Markup('<span style="left:{:.2%};top:{:.2%}">{}</span>')


def draw_topic_map(table: pd.DataFrame, address: Callable[[int], str]) -> Markup:
    circles = (
        _CIRCLE.format(
            address(row.topic),
            f"Topic {row.topic}: {row.label}",
            f"{row.topic} {row.label}\n{', '.join(row.words[:6])}\n{counted(row.papers, 'paper')}",
            row.x / ASPECT,
            row.y,
            2 * row.radius / ASPECT,
            category_colour(row.category),
        )
        for row in table.itertuples()
    )
    keys = category_legend(set(table["category"]))
    return Markup(
        '<div class="tc-wide"><div class="tc-topic-map" style="aspect-ratio:{}">{}</div></div>{}'
    ).format(ASPECT, joined([*circles, *_labels(table)], ""), legend(keys))


def legend(colours: dict[str, str]) -> Markup:
    keys = (
        Markup('<span><i style="--fill:{}"></i>{}</span>').format(fill, name)
        for name, fill in colours.items()
    )
    return Markup('<div class="tc-legend">{}</div>').format(joined(keys, ""))


def _labels(table: pd.DataFrame) -> list[Markup]:
    """Largest topics first, each only where it has room. Those that a heading labels come before the rest."""
    table = table.sort_values("label", key=lambda labels: labels.str[0].str.islower(), kind="stable")
    boxes: dict[str, tuple[float, float, float]] = {}
    labels = []
    for row, text in zip(table.itertuples(), short_labels(table["label"]), strict=True):
        half = _LETTER_WIDTH * (len(text) + 2) / 2
        x = min(max(row.x, half), ASPECT - half)
        clear = (
            abs(x - x2) > half + h2 or abs(row.y - y2) > 2 * _LINE_HEIGHT for x2, y2, h2 in boxes.values()
        )
        if text not in boxes and all(clear):
            boxes[text] = (x, row.y, half)
            labels.append(_LABEL.format(x / ASPECT, row.y, text))
        if len(labels) == _MAX_LABELS:
            break
    return labels
