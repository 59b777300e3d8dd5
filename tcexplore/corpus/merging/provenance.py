"""Which of a corpus's values are NLM's own, so that a later import knows what may replace them.

A version keeps this in one array beside its records. Where it has none, as in those of the first release and
in a colleague's model, each record is judged by its looks.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tcexplore.corpus.record import UNDATED, Record
from tcexplore.corpus.stored import Corpus

_FILE = "provenance.npy"
_UNRECORDED = -1
_LANGUAGE_CODE = re.compile("[a-z]{3}")
_SURNAME_AND_INITIALS = re.compile(r"[^,]+ [^\W\da-z]{1,4}(?: (?:Jr|Sr|\d\w\w))?")


class Copy(NamedTuple):
    """A record, with the `nlm_revision` of the NLM record in it, or 0.

    `borrowed` has a bit for each field whose value came from elsewhere because NLM's record lacked it.
    """

    record: Record
    revision: int = 0
    borrowed: int = 0


def as_copy(record: Record, revision: int, borrowed: int) -> Copy:
    """The copy that a record and its row of a provenance array make."""
    if revision == _UNRECORDED:
        revision = UNDATED if _looks_like_nlms(record) else 0
    return Copy(record, revision, borrowed)


def _looks_like_nlms(record: Record) -> bool:
    """Whether it has a PMID, publication types, a language like "eng" and an author like "Surname AB".

    Other databases, and reference managers, rewrite or drop at least one of these.
    """
    has_codes = bool(record.languages) and all(map(_LANGUAGE_CODE.fullmatch, record.languages))
    has_author = any(map(_SURNAME_AND_INITIALS.fullmatch, record.authors[:3]))
    return bool(record.pmid and record.publication_types and has_codes and has_author)


def stored_provenance(corpus: Corpus) -> np.ndarray:
    """Papers × (revision, borrowed)."""
    if _FILE in corpus.manifest["files"]:
        return np.asarray(np.load(corpus.folder / _FILE, allow_pickle=False))
    return np.tile(np.array([_UNRECORDED, 0], np.int32), (len(corpus), 1))


def save_provenance(folder: Path, provenance: np.ndarray) -> None:
    """Call this before the version is sealed."""
    np.save(folder / _FILE, provenance, allow_pickle=False)
