"""Choosing a corpus's papers by years, journal, words or MeSH subtree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process

from tcexplore.base.errors import NotFoundError, SettingsError
from tcexplore.base.progress import Progress, Step, no_progress
from tcexplore.base.text import WordVocabulary, stem, tokenize
from tcexplore.corpus.stored import Corpus
from tcexplore.mesh.vocabulary import Mesh, fold

_ROWS_PER_BLOCK = 2000


@dataclass(frozen=True)
class Criteria:
    """A paper has to meet every kind of criterion that is given, and any one entry of a list.

    Each entry of `words` is words that must all occur in the title or abstract, in any inflection. `headings`
    are descriptor ids, each standing for its whole subtree.
    """

    first_year: int | None = None
    last_year: int | None = None
    journals: Sequence[str] = ()
    words: Sequence[str] = ()
    headings: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("journals", "words", "headings"):  # Equal choices are equal, also once read from JSON.
            object.__setattr__(self, name, tuple(getattr(self, name)))
        if self.first_year and self.last_year and self.first_year > self.last_year:
            raise SettingsError(f"The first year, {self.first_year}, is after the last. Swap them.")
        for words in self.words:
            if not tokenize(words):
                raise SettingsError(
                    f"Cannot search for “{words}”: numbers, single letters and words such as “the” are "
                    "ignored. Give a more specific word."
                )

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def describe(self, mesh: Mesh) -> str:
        limits = {"from": self.first_year, "until": self.last_year}
        years = " ".join(f"{lead} {year}" for lead, year in limits.items() if year)
        lists = {
            "in": self.journals,
            "with the words": self.words,
            "under": [mesh[ui].name if ui in mesh else ui for ui in self.headings],
        }
        parts = [f"{lead} {' or '.join(f'“{one}”' for one in ones)}" for lead, ones in lists.items() if ones]
        return ", ".join(filter(None, [years, *parts]))


def select_rows(
    corpus: Corpus, criteria: Criteria, mesh: Mesh, progress: Progress = no_progress
) -> np.ndarray:
    """In rising order. Text is read last, and only for the papers that meet the other criteria."""
    chosen = np.ones(len(corpus), dtype=bool)
    if criteria.first_year or criteria.last_year:
        years = corpus.column("year").to_numpy()  # An unknown year is NaN, and so in no range.
        chosen &= (years >= (criteria.first_year or 0)) & (years <= (criteria.last_year or np.inf))
    if criteria.journals:
        chosen &= _in_journals(corpus, criteria.journals)
    rows = np.flatnonzero(chosen)
    if criteria.headings:
        ids = set().union(*map(mesh.subtree, criteria.headings))
        rows = np.intersect1d(rows, corpus.rows_with(list(ids)))
    return _with_words(corpus, rows, criteria.words, progress) if criteria.words else rows


def in_blocks(rows: np.ndarray, stage: str, progress: Progress) -> Iterator[np.ndarray]:
    """Few enough rows at a time for their text to be held."""
    for first in range(0, len(rows), _ROWS_PER_BLOCK):
        progress(Step(stage, first, len(rows)))
        yield rows[first : first + _ROWS_PER_BLOCK]


def _in_journals(corpus: Corpus, journals: Sequence[str]) -> np.ndarray:
    column, wanted = corpus.column("journal"), set(map(fold, journals))
    known = column.unique().to_pylist()
    spellings = [journal for journal in known if fold(journal) in wanted]
    if unknown := wanted.difference(map(fold, spellings)):
        nearest = process.extract(min(unknown), known, processor=fold, limit=3, score_cutoff=80)
        advice = f"The nearest are: {'; '.join(one[0] for one in nearest)}." if nearest else "Check its name."
        raise NotFoundError(f"No paper of this corpus is in the journal “{min(unknown)}”. {advice}")
    return pc.is_in(column, pa.array(spellings, pa.string())).to_numpy()


def _with_words(corpus: Corpus, rows: np.ndarray, choices: Sequence[str], progress: Progress) -> np.ndarray:
    stems = list(dict.fromkeys(stem(tokenize(" ".join(choices)))))
    vocabulary = WordVocabulary(stems, stems)
    found = [rows[:0]]
    for block in in_blocks(rows, "Searching titles and abstracts", progress):
        table = corpus.take(block, ["title", "abstract"])
        texts = pc.binary_join_element_wise(table["title"], table["abstract"], " ")
        # Read both whole and split at hyphens, so that "covid" finds COVID-19 and "IL-6" does not find IL-2.
        split = pc.replace_substring_regex(texts, r"\p{Pd}", " ")
        occurs = (vocabulary.count(texts.to_pylist()) + vocabulary.count(split.to_pylist())).toarray() > 0
        matches = [occurs[:, vocabulary.columns(words)].all(axis=1) for words in choices]
        found.append(block[np.any(matches, axis=0)])
    return np.concatenate(found)
