"""A word cloud of links, each word's font size in proportion to its probability."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import pandas as pd
from markupsafe import Markup
from PIL import ImageFont
from wordcloud import WordCloud

from tcexplore.base.resources import CLOUD_FONT
from tcexplore.ui.links import url, word_links
from tcexplore.ui.markup import joined

# Canvas pixels. The browser scales the canvas to its column.
_WIDTH, _USUAL_HEIGHT = 400, 230
_SMALLEST, _LARGEST = 7, 120

Words = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class PlacedWord:
    """`left` and `top` are those of the word's line box."""

    word: str
    p: float
    size: float
    left: float
    top: float


@lru_cache(maxsize=256)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(CLOUD_FONT, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=256)
def lay_out(words: Words) -> tuple[list[PlacedWord], int]:
    """Place (word, probability) pairs, likeliest first, and say how high the cloud is.

    Words that would be too small to read are left out: enlarging them would misstate them.
    """
    widths = [_font(100).getlength(word) / 100 * p for word, p in words]
    area = sum(width * p for width, (_, p) in zip(widths, words, strict=True))
    scale = min((_WIDTH * _USUAL_HEIGHT / area) ** 0.5, 0.95 * _WIDTH / max(widths), _LARGEST / words[0][1])
    height = ceil(max(1.1 * area * scale**2 / _WIDTH, 1.3 * words[0][1] * scale, 40))
    while (placed := _try_placing(words, scale, height)) is None:
        height, scale = ceil(height * 1.15), scale * 0.98
    return placed, height


def _try_placing(words: Words, scale: float, height: int) -> list[PlacedWord] | None:
    # wordcloud rounds each size from the one before, which drifts unless it is given whole sizes.
    sizes = {word: round(p * scale) for word, p in words if p * scale >= _SMALLEST}
    if not sizes:
        return []
    cloud = WordCloud(
        font_path=str(CLOUD_FONT),
        width=_WIDTH,
        height=height,
        margin=6,
        prefer_horizontal=1,
        relative_scaling=1,
        max_font_size=max(sizes.values()),
        font_step=_LARGEST,  # A word that does not fit ends the attempt, instead of being shrunk.
        color_func=lambda *args, **kwargs: "black",
        random_state=0,
    ).generate_from_frequencies(sizes)
    if len(cloud.layout_) < len(sizes):
        return None
    probability, placed = dict(words), []
    for (word, _), size, (ink_top, ink_left), *_ in cloud.layout_:
        inset_left, inset_top, *_ = _font(size).getbbox(word)
        p = probability[word]
        placed.append(PlacedWord(word, p, p * scale, ink_left - inset_left, ink_top - inset_top))
    return placed


def word_cloud(words: pd.DataFrame) -> Markup:
    """`words` has `word` and `p`, likeliest first. Those too small to draw are listed under the cloud."""
    placed, height = lay_out(tuple(zip(words["word"], words["p"].tolist(), strict=True)))
    anchors = (
        Markup(
            '<a href="{}" data-view title="Probability {:.3f}" '
            'style="left:{:.2%};top:{:.2%};font-size:{:.3f}cqw">{}</a>'
        ).format(
            url("word", word=at.word),
            at.p,
            at.left / _WIDTH,
            at.top / height,
            100 * at.size / _WIDTH,
            at.word,
        )
        for at in placed
    )
    cloud = Markup('<div class="tc-cloud" style="aspect-ratio:{}/{}">{}</div>').format(
        _WIDTH, height, joined(anchors, " ")
    )
    if too_small := words["word"].tolist()[len(placed) :]:
        cloud += Markup('<div class="tc-quiet tc-small">Too small to draw: {}</div>').format(
            word_links(too_small)
        )
    return cloud
