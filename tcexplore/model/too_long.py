"""Papers that have more words or headings than the sampler takes. Training leaves them out, and names them.

Cutting one down to the limit would still let it outweigh a hundred abstracts, and take topics for itself.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from scipy import sparse

from tcexplore.base.wording import counted
from tcexplore.model.inputs import MAX_DOCUMENT_HEADINGS, MAX_DOCUMENT_WORDS, row_totals

_MOST_NAMED = 10
_TITLE_LENGTH = 80


class TooLong(TypedDict):
    """`row` is the paper's place in its corpus, from 0. `pmid` and `title` may be empty."""

    row: int
    pmid: str
    title: str
    words: int
    headings: int


def too_long_rows(words: sparse.csr_array, headings: sparse.csr_array) -> np.ndarray:
    """The rows past a limit. One without words is not trained on anyway, whatever its headings."""
    n_words, n_headings = row_totals(words), row_totals(headings)
    return np.flatnonzero(
        (n_words > MAX_DOCUMENT_WORDS) | (n_headings > MAX_DOCUMENT_HEADINGS) & (n_words > 0)
    )


def too_long(row: int, pmid: str, title: str, words: sparse.csr_array, headings: sparse.csr_array) -> TooLong:
    """`words` and `headings` are the paper's own counts."""
    title = " ".join(title.split())
    short = title if len(title) <= _TITLE_LENGTH else f"{title[: _TITLE_LENGTH - 1]}…"
    return TooLong(row=int(row), pmid=pmid, title=short, words=int(words.sum()), headings=int(headings.sum()))


def left_out_by(manifest: Mapping[str, Any]) -> list[TooLong]:
    """The papers that a stored model left out."""
    return manifest["training"].get("too_long", [])


def describe_too_long(papers: Sequence[TooLong]) -> str:
    """A sentence that names the papers, or "" if there are none."""
    if not papers:
        return ""
    named = [f"{_name(paper)} has {_excess(paper)}" for paper in papers[:_MOST_NAMED]]
    others = [f"and {len(papers) - _MOST_NAMED:,} more"] if len(papers) > _MOST_NAMED else []
    return (
        f"Topics are learned from papers of up to {MAX_DOCUMENT_WORDS:,} words and {MAX_DOCUMENT_HEADINGS:,} "
        f"headings, so training left out {counted(len(papers), 'paper')}: {'; '.join(named + others)}."
    )


def describe_each_too_long(papers: Sequence[TooLong]) -> list[str]:
    """A sentence a paper. It gives no counts, which differ between the folds of an evaluation."""
    limits = f"over {MAX_DOCUMENT_WORDS:,} words or {MAX_DOCUMENT_HEADINGS:,} headings"
    names = [*map(_name, papers[:_MOST_NAMED]), *(["any other paper"] if len(papers) > _MOST_NAMED else [])]
    return [f"Topics were not learned from {name} with {limits}." for name in names]


def _name(paper: TooLong) -> str:
    number = f"PMID {paper['pmid']}" if paper["pmid"] else f"paper {paper['row'] + 1:,}"
    return f"“{paper['title']}” ({number})" if paper["title"] else number


def _excess(paper: TooLong) -> str:
    if paper["words"] > MAX_DOCUMENT_WORDS:
        return counted(paper["words"], "word")
    return counted(paper["headings"], "heading")
