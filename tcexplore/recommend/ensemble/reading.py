"""All that the sources need to know of some texts. Each text is read once, and not kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from tcexplore.base.text import stem, tokenize
from tcexplore.mesh.matching import Mention, mesh_matcher
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.recommend.ensemble.ages import age_terms

KINDS_OF_TERM = ("words", "title", "pairs", "concepts", "branches", "ages")
WAYS_OF_MENTION = ("times", "whole", "title", "early", "length")

LONGEST_TITLE = 400
_END_OF_TITLE = re.compile(r"[.?!]\s")
_HASHER = FeatureHasher(2**31 - 1, input_type="string", alternate_sign=False, dtype=np.float32)


@dataclass(frozen=True)
class Reading:
    """Matrices with a row a text.

    `terms` counts each of `KINDS_OF_TERM` by its hash. `mentions` describes how each concept is named, in
    each of `WAYS_OF_MENTION`. `topics` is p(t|d).
    """

    terms: dict[str, sparse.csr_array]
    mentions: dict[str, sparse.csr_array]
    topics: sparse.csr_array

    def __len__(self) -> int:
        return self.topics.shape[0]

    def take(self, rows: np.ndarray | slice) -> Self:
        terms, mentions = (
            {key: part[rows] for key, part in of.items()} for of in (self.terms, self.mentions)
        )
        return type(self)(terms, mentions, self.topics[rows])

    @classmethod
    def joined(cls, parts: Sequence["Reading"]) -> Self:
        return cls(
            {kind: sparse.vstack([part.terms[kind] for part in parts]) for kind in KINDS_OF_TERM},
            {way: sparse.vstack([part.mentions[way] for part in parts]) for way in WAYS_OF_MENTION},
            sparse.vstack([part.topics for part in parts]),
        )


def stems_of(text: str) -> list[str]:
    """Hyphens part words here, so that "insulin-induced" counts as insulin."""
    return [root for piece in text.split() for root in _stems_of_piece(piece)]


@lru_cache(maxsize=200_000)
def _stems_of_piece(piece: str) -> list[str]:
    return stem([part for word in tokenize(piece) for part in word.split("-")])


def hashed(terms: Iterable[Iterable[str]]) -> sparse.csr_array:
    return sparse.csr_array(_HASHER.transform(terms))


def title_end(text: str) -> int:
    """Where the title ends: with the first line or, if that is too long for one, the first sentence."""
    if (line_end := text.find("\n", 0, LONGEST_TITLE)) > 0:
        return line_end
    sentence = _END_OF_TITLE.search(text, 0, LONGEST_TITLE)
    return sentence.start() if sentence else min(len(text), LONGEST_TITLE)


class Reader:
    """`concepts` are the descriptor ids that the columns of mentions stand for."""

    def __init__(self, mesh: Mesh, concepts: Sequence[str]) -> None:
        self._mesh = mesh
        self._column = {ui: column for column, ui in enumerate(concepts)}
        self._branches_of = cache(self._branches)

    def mentions(self, text: str) -> list[Mention]:
        found = mesh_matcher(self._mesh).find(text, nested=True)
        return [mention for mention in found if mention.ui in self._column]

    def column(self, ui: str) -> int:
        return self._column[ui]

    def read(self, texts: Sequence[str], topics: sparse.csr_array) -> Reading:
        words, mentions = list(map(stems_of, texts)), list(map(self.mentions, texts))
        concepts = [[mention.ui for mention in found] for found in mentions]
        terms = {
            "words": hashed(words),
            "title": hashed(stems_of(text[: title_end(text)]) for text in texts),
            "pairs": hashed(map(" ".join, pairwise(in_text)) for in_text in words),
            "concepts": hashed(concepts),
            "branches": hashed([at for ui in set(ids) for at in self._branches_of(ui)] for ids in concepts),
            "ages": hashed(map(age_terms, texts)),
        }
        described = [
            (row, self._column[ui], *ways)
            for row, (text, found) in enumerate(zip(texts, mentions, strict=True))
            for ui, ways in _describe(text, found)
        ]
        table = np.array(described, np.float32).reshape(-1, 2 + len(WAYS_OF_MENTION)).T
        cells, shape = tuple(table[:2].astype(np.int32)), (len(texts), len(self._column))
        matrices = (sparse.csr_array((values, cells), shape) for values in table[2:])
        return Reading(terms, dict(zip(WAYS_OF_MENTION, matrices, strict=True)), topics)

    def _branches(self, ui: str) -> set[str]:
        """The concept's places in the tree, and every place above them."""
        paths = [place.split(".") for place in self._mesh[ui].tree_numbers]
        return {".".join(path[: depth + 1]) for path in paths for depth in range(len(path))}


def _describe(text: str, mentions: list[Mention]) -> Iterator[tuple[str, list[float]]]:
    """Each concept with its `WAYS_OF_MENTION`. A whole mention is one that lies inside no longer one."""
    title, described, outer = title_end(text), dict[str, list[float]](), (0, 0)
    for start, end, ui in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if end > outer[1]:
            outer = (start, end)
        whole = (start, end) == outer
        ways = described.setdefault(ui, [0, 0, 0, 1 - start / len(text), 0])
        ways[0] += 1
        ways[1] += whole
        ways[2] = max(ways[2], (end <= title) * (1 if whole else 0.5))
        ways[4] = max(ways[4], end - start)
    yield from described.items()
