"""Ranked search in titles, abstracts and author keywords, written as searchers write it."""

import re
from collections import deque
from textwrap import shorten

import numpy as np

from tcexplore.base.errors import InputError
from tcexplore.base.text import ON_THE_LINE, STOP_WORDS, stem
from tcexplore.corpus.stored import Corpus
from tcexplore.corpus.text_index import text_index, words_of

_TOKEN = re.compile(r'"[^"]*"?|[()]|[^\s()"]+')
_FIELD_TAG = re.compile(r"\[\s*(tiab|title/abstract)\s*\]", re.IGNORECASE)
_OPERATORS = ("AND", "OR", "NOT")
_MAX_TOKENS = 200
_EXCERPT, _LEAD = 170, 30  # characters


def search_text(corpus: Corpus, query: str) -> np.ndarray:
    """A BM25 score for each paper; 0 where it does not match.

    Every word must occur, in any inflection. Quotation marks ask for a phrase as spelled, and a star for any
    ending. AND, OR and NOT are read from left to right, within brackets first, as on PubMed.
    """
    query = _FIELD_TAG.sub(" ", re.sub("[“”„]", '"', query))
    if tag := re.search(r"\[(mh|mesh|majr|au|ti|ab|tw|dp|pt|ta|sh)\b[^\]]*\]", query, re.IGNORECASE):
        raise InputError(
            f"This search reads titles and abstracts, and cannot use the tag {tag[0]}. Remove it, and use "
            "the filters for headings, journals and years."
        )
    tokens = [token for token in _TOKEN.findall(query) if token in "()" or words_of(token)]
    if len(tokens) > _MAX_TOKENS:
        raise InputError(f"This search has more than {_MAX_TOKENS} parts. Shorten it.")
    # Only in lower case: ALL is a leukaemia.
    telling = [token for token in tokens if token not in STOP_WORDS]
    telling = ["OR" if token == "or" else token for token in telling]
    scores = _expression(corpus, deque(telling or tokens), nested=False)
    return np.zeros(len(corpus)) if scores is None else scores


def _expression(corpus: Corpus, tokens: deque[str], nested: bool) -> np.ndarray | None:
    """None if there is no term. A stray bracket or operator is passed over."""
    scores, operator = None, "AND"
    while tokens:
        token = tokens.popleft()
        if token == ")" and nested:
            break
        if token in _OPERATORS:
            operator = token
        elif token != ")":
            term = _expression(corpus, tokens, nested=True) if token == "(" else _term(corpus, token)
            if term is not None:
                scores, operator = _combined(scores, operator, term), "AND"
    return scores


def _term(corpus: Corpus, token: str) -> np.ndarray:
    rows, found = text_index(corpus).scored(token, token.startswith('"'))
    scores = np.zeros(len(corpus))
    scores[rows] = found
    return scores


def _combined(scores: np.ndarray | None, operator: str, term: np.ndarray) -> np.ndarray:
    if operator == "NOT":
        return np.where(term > 0, 0, 1.0 if scores is None else scores)
    if scores is None:
        return term
    return scores + term if operator == "OR" else np.where((scores > 0) & (term > 0), scores + term, 0)


def matches_in(text: str, query: str) -> list[tuple[int, int]]:
    """Where each form of a word of `query` starts and ends."""
    text, query = text.translate(ON_THE_LINE), query.translate(ON_THE_LINE)
    wanted = [word.lower() for word in words_of(query) if word not in _OPERATORS and word not in STOP_WORDS]
    roots, starts = set(stem(wanted)), tuple(word[:-1] for word in wanted if word.endswith("*"))
    # A stem keeps the first letters of its word, and so few words need stemming.
    openings = "|".join(re.escape(word.rstrip("*")[:2]) for word in wanted)
    found = list(re.finditer(rf"(?<![^\W_])(?:{openings})[^\W_]*", text, re.IGNORECASE))
    words = [match[0].lower() for match in found]
    return [
        match.span()
        for match, word, root in zip(found, words, stem(words), strict=True)
        if root in roots or word.startswith(starts)
    ]


def excerpt(text: str, query: str) -> str:
    """The stretch of `text` with the most matches, a line or two long."""
    starts = [start for start, _ in matches_in(text, query)]
    best = max(
        starts, key=lambda at: sum(at <= start < at + _EXCERPT - 2 * _LEAD for start in starts), default=0
    )
    first = text.rfind(" ", 0, max(best - _LEAD, 0)) + 1
    return "… " * (first > 0) + shorten(text[first : first + 2 * _EXCERPT], _EXCERPT, placeholder=" …")
