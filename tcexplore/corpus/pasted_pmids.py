"""PMIDs as people paste them."""

import re
from contextlib import suppress

from tcexplore.base.errors import NotFoundError
from tcexplore.corpus.readers.values import find_labelled_pmid, parse_pmid
from tcexplore.corpus.stored import Corpus

_BETWEEN_PMIDS = re.compile(r'[,;"()]|\bPMIDs?\b:?|\b(?:OR|AND)\b|\[\w*\]', re.IGNORECASE)
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\[?[0-9]{1,3}[.):\]]?)\s+(?=[0-9]{5})")
# Among other words, a shorter number may be a year, a page or a sample size.
_UNMISTAKABLE_DIGITS = (7, 8)
_DOUBTFUL_DIGITS = (5, 6)


def pmids_in(text: str) -> list[str]:
    """The PMIDs in pasted text: lists of them, rows of a spreadsheet, and citations."""
    return list(dict.fromkeys(pmid for line in text.splitlines() for pmid in _pmids_of_line(line)))


def passed_over(text: str) -> list[str]:
    """The lines without a PMID, and from the others the numbers that may have been meant as one."""
    parts = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if not (taken := _pmids_of_line(line)):
            parts.append(line)
        elif not find_labelled_pmid(line):
            parts += [word for word in _as_pmids(line) if len(word) in _DOUBTFUL_DIGITS and word not in taken]
    return parts


def _as_pmids(line: str) -> list[str]:
    """Each word as a PMID, or empty."""
    return list(map(parse_pmid, _BETWEEN_PMIDS.sub(" ", _LIST_MARK.sub("", line).rstrip(". ")).split()))


def _pmids_of_line(line: str) -> list[str]:
    listed = _as_pmids(line)
    if all(listed):
        return listed
    if labelled := find_labelled_pmid(line):
        return [labelled]
    return [pmid for pmid in listed if len(pmid) in _UNMISTAKABLE_DIGITS]


def find_pmids(corpus: Corpus, text: str) -> dict[str, int]:
    """The row of each of these PMIDs that the corpus has."""
    rows = {}
    for pmid in pmids_in(text):
        with suppress(NotFoundError):
            rows[pmid] = corpus.find(pmid)
    return rows
