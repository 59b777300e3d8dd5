"""Every word of every title, abstract and author keyword, with its position: SQLite's FTS5.

A model's own index lacks rare words, numbers and word order, all of which searchers rely on.
"""

import re
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from urllib.parse import quote

import numpy as np

from tcexplore.base.cache import remembered
from tcexplore.base.errors import StorageError
from tcexplore.base.progress import Progress, Step, no_progress
from tcexplore.base.text import tokenize, with_carets
from tcexplore.corpus.stored import Corpus
from tcexplore.storage import kinds
from tcexplore.storage.derived import Derived

_FILE = "index.sqlite"
_TOKENIZERS = {"spellings": "unicode61 remove_diacritics 2", "stems": "porter unicode61 remove_diacritics 2"}
_TITLE_WEIGHT = 3
_SCORE_SCALE = 10**12
_GREEK_LETTER = re.compile("[Α-ωµ]")
_WORD = re.compile(r"[^\W_]+\*?")


def words_of(phrase: str) -> list[str]:
    """Punctuation only separates words. A closing star, which stands for any ending, is kept."""
    return _WORD.findall(phrase)


class TextIndex:
    """A phrase is words in a row. Results are corpus rows."""

    def __init__(self, connected: Callable[[], AbstractContextManager[sqlite3.Connection]]) -> None:
        self._connected = connected

    @remembered(at_most=512)
    def rows(self, phrase: str) -> np.ndarray:
        """The papers with this very spelling, as PubMed's [tiab] finds them."""
        (rows,) = self._ask("SELECT group_concat(rowid) FROM spellings WHERE spellings MATCH ?", phrase)
        return rows.astype(np.int32)

    @remembered(at_most=32)
    def scored(self, phrase: str, exact: bool) -> tuple[np.ndarray, np.ndarray]:
        """Rows and their BM25 scores. Unless `exact`, any inflection matches."""
        table = "spellings" if exact or "*" in phrase else "stems"
        score = f"CAST(-{_SCORE_SCALE} * bm25({table}, {_TITLE_WEIGHT}) AS INTEGER)"
        # The limit keeps the inner query apart: bm25 cannot be used inside an aggregate.
        found = f"SELECT rowid AS row, {score} AS score FROM {table} WHERE {table} MATCH ? LIMIT -1"
        rows, scores = self._ask(f"SELECT group_concat(row), group_concat(score) FROM ({found})", phrase)
        return rows.astype(np.int32), scores / _SCORE_SCALE

    def _ask(self, statement: str, phrase: str) -> list[np.ndarray]:
        """Each column comes as one list of numbers, which is much quicker than a tuple for each paper."""
        # Only letters and digits get between the quotation marks, so nothing typed is read as FTS5 syntax.
        words = (f'"{word.rstrip("*")}"{"*" * word.endswith("*")}' for word in words_of(_spelled(phrase)))
        with self._connected() as connection:
            columns = connection.execute(statement, [" + ".join(words) or '""']).fetchone()
        return [np.fromstring(column or "", np.int64, sep=",") for column in columns]


def has_text_index(corpus: Corpus) -> bool:
    return _stored(corpus).exists()


def store_text_index(corpus: Corpus, progress: Progress = no_progress) -> None:
    with _stored(corpus).draft() as draft, closing(sqlite3.connect(draft / _FILE)) as connection:
        try:
            _fill(connection, corpus, progress)
        except sqlite3.OperationalError as error:
            raise StorageError(f"Could not write to {draft}: {error}. Free some space and retry.") from error


@remembered()
def text_index(corpus: Corpus) -> TextIndex:
    """The stored index, or else one that is built now and lasts as long as this process."""
    if has_text_index(corpus):
        # Slashes are quoted too, since SQLite refuses the host in the usual address of a network path.
        address = f"file:{quote(bytes(_stored(corpus).folder / _FILE), safe='')}?immutable=1"
        # Open for one question at a time, or Windows would never let the corpus be deleted.
        return TextIndex(lambda: closing(sqlite3.connect(address, uri=True)))
    connection, lock = sqlite3.connect("", check_same_thread=False), threading.Lock()
    _fill(connection, corpus, no_progress)

    @contextmanager
    def in_turn() -> Iterator[sqlite3.Connection]:
        with lock:
            yield connection

    return TextIndex(in_turn)


def _stored(corpus: Corpus) -> Derived:
    return Derived(kinds.TEXT_INDEX, corpus.folder)


def _spelled(text: str) -> str:
    """Greek letters by name and Ca²⁺ as Ca2+, as the model reads them."""
    if text.isascii():
        return text
    return _GREEK_LETTER.sub(lambda letter: "".join(tokenize(letter[0])), with_carets(text))


def _fill(connection: sqlite3.Connection, corpus: Corpus, progress: Progress) -> None:
    connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
    for table, tokenizer in _TOKENIZERS.items():
        columns = f"title, abstract, keywords, content = '', tokenize = '{tokenizer}'"
        connection.execute(f"CREATE VIRTUAL TABLE {table} USING fts5({columns})")
    done = 0
    for batch in corpus.batches(["title", "abstract", "keywords"]):
        progress(Step("Indexing titles and abstracts", done, len(corpus)))
        texts = [
            (row, *map(_spelled, (paper["title"], paper["abstract"], "; ".join(paper["keywords"]))))
            for row, paper in enumerate(batch.to_pylist(), done)
        ]
        for table in _TOKENIZERS:
            statement = f"INSERT INTO {table} (rowid, title, abstract, keywords) VALUES (?, ?, ?, ?)"
            connection.executemany(statement, texts)
        done += len(texts)
    connection.commit()
