"""Terms that would find some papers and few others."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from os.path import commonprefix

import numpy as np
import pandas as pd

from tcexplore.base.text import tokenize
from tcexplore.corpus.text_index import words_of
from tcexplore.explore.enrichment import distinctive, signed_g2
from tcexplore.explore.trained import TrainedModel
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.search.matching import term_matches
from tcexplore.search.terms import MIN_TRUNCATED, HeadingTerm, Term, TextTerm

_CANDIDATES = 30
_PAPERS_READ = 40
_CLAUSE_END = re.compile(r"[.,;:()\[\]\n]")


def suggest_headings(model: TrainedModel, mesh: Mesh, known: np.ndarray) -> pd.DataFrame:
    """`term`, `ui`, `name`, and what it finds when exploded: `known` papers, and `papers` in all."""
    table = distinctive(model, "headings", known).head(_CANDIDATES)[["ui", "name"]]
    return _ranked(model, mesh, known, table, [HeadingTerm(ui) for ui in table["ui"]])


def suggest_words(model: TrainedModel, mesh: Mesh, known: np.ndarray) -> pd.DataFrame:
    """`term`, `phrase`, `known` and `papers`, for single words and for pairs."""
    words = distinctive(model, "words", known).head(_CANDIDATES)
    singles = map(_with_any_ending, words["word"], words["stem"])
    phrases = list(dict.fromkeys([*singles, *_common_pairs(model, known)]))
    return _ranked(model, mesh, known, pd.DataFrame({"phrase": phrases}), list(map(TextTerm, phrases)))


def _with_any_ending(word: str, stem: str) -> str:
    """Short words and names with digits stay whole: cut off, they would find unrelated words."""
    root = commonprefix([word, stem])  # noqa: RUF071  (letters, not a path)
    truncate = len(root) > MIN_TRUNCATED and root.replace("-", "").isalpha()
    return " ".join(words_of(f"{root}*" if truncate else word))


def _common_pairs(model: TrainedModel, known: np.ndarray) -> list[str]:
    rows = np.flatnonzero(known)
    papers = model.corpus.take(rows[:: len(rows) // _PAPERS_READ + 1], ["title", "abstract"]).to_pylist()
    counts = Counter(pair for paper in papers for pair in dict.fromkeys(_pairs("\n".join(paper.values()))))
    return [pair for pair, count in counts.most_common(_CANDIDATES // 2) if count > 1]


def _pairs(text: str) -> Iterator[str]:
    clauses = list(map(words_of, _CLAUSE_END.split(text.lower().replace("*", " "))))
    telling = set(tokenize(" ".join({word for words in clauses for word in words})))
    return (" ".join(pair) for words in clauses for pair in pairwise(words) if telling.issuperset(pair))


def _ranked(
    model: TrainedModel, mesh: Mesh, known: np.ndarray, table: pd.DataFrame, terms: list[Term]
) -> pd.DataFrame:
    """Counted as the strategy will count them, so that adding a term finds just what was promised."""
    matches = (term_matches(model.corpus, mesh, term) for term in terms)
    inside, papers = np.array([((one & known).sum(), one.sum()) for one in matches], int).reshape(-1, 2).T
    g2 = signed_g2(inside, known.sum(), papers - inside, (~known).sum())
    table = table.assign(term=pd.Series(terms, table.index, object), known=inside, papers=papers, g2=g2)
    return table[inside > 0].sort_values(["g2", "known"], ascending=False, kind="stable", ignore_index=True)
