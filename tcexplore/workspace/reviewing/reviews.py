"""Texts that users gave for recommendation, with their decisions. They stay until the user deletes them.

    reviews/TOKEN/texts.parquet     never changes; the review exists as long as this file does
    reviews/TOKEN/decisions.json    the decision on each label of each text

The token is random, and is all of a review that enters a URL.
"""

import re
import secrets
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tcexplore.base.busy_files import remove_folder
from tcexplore.base.errors import StorageError
from tcexplore.corpus.schema import SCHEMA, to_records, to_table
from tcexplore.recommend.decisions import Decision, revised
from tcexplore.recommend.inputs import Submission
from tcexplore.storage import kinds
from tcexplore.storage.files import (
    DamagedError,
    now,
    remove_untouched,
    replacing,
    writing,
)

# For each position in a review's texts, the decision on each label by its `label_key`.
Decisions = dict[int, dict[str, Decision]]

DELETED = "That review is no longer here. Give its text again."

_TOKEN = re.compile(r"[0-9a-f]{32}")
_TEXTS, _DECISIONS = "texts.parquet", "decisions.json"
_FIELDS = ("id", "problem", "note")
_LONGEST_TITLE = 140
_changing = threading.Lock()


@dataclass(frozen=True)
class Summary:
    """What a review is known by: its first title, and the names of the `files` that it came from, if any."""

    title: str
    files: str
    texts: int
    started: datetime


@dataclass(frozen=True)
class Review:
    folder: Path

    @property
    def token(self) -> str:
        return self.folder.name

    @property
    def submissions(self) -> list[Submission]:
        return _submissions(self.folder / _TEXTS)

    @property
    def summary(self) -> Summary:
        return _summary(self.folder / _TEXTS)

    def decisions(self) -> Decisions:
        stored = kinds.DECISIONS.read_note(self.folder / _DECISIONS)
        return {text: {key: Decision(one) for key, one in made.items()} for text, made in stored.items()}

    def decide(self, position: int, changes: Mapping[str, Decision], *, overrule: bool = True) -> None:
        """Store the decisions on one text, as `revised` gives them."""
        with _changing:
            if not (self.folder / _TEXTS).exists():
                raise StorageError(DELETED)
            decisions = self.decisions()
            decisions[position] = revised(decisions.get(position, {}), changes, overrule)
            kinds.DECISIONS.write_note(self.folder / _DECISIONS, decisions)

    def delete(self) -> None:
        with _changing, writing(self.folder):
            (self.folder / _TEXTS).unlink(missing_ok=True)
            remove_folder(self.folder)
        _submissions.cache_clear()
        _summary.cache_clear()


def new_token() -> str:
    return secrets.token_hex(16)


def first_title(submissions: Sequence[Submission]) -> str:
    """The title of the first that has any text, else the start of its abstract."""
    text = next(filter(None, (each.record.title or each.record.abstract for each in submissions)), "")
    line = " ".join(text.split()) or "(no text)"
    return line if len(line) <= _LONGEST_TITLE else f"{line[:_LONGEST_TITLE].rsplit(' ', 1)[0]}…"


def start_review(shelf: Path, submissions: Sequence[Submission], files: str = "") -> Review:
    # What a kill left of a review that was being started or deleted.
    remove_untouched((folder for folder in _folders(shelf) if not (folder / _TEXTS).exists()), days=1)
    table = to_table([each.record for each in submissions])
    for name in _FIELDS:
        table = table.append_column(
            name, pa.array([getattr(each, name) for each in submissions], pa.string())
        )
    about = {"title": first_title(submissions), "files": files, "started": now()}
    folder = shelf / new_token()
    kinds.DECISIONS.write_note(folder / _DECISIONS, {})
    with replacing(folder / _TEXTS) as draft:
        pq.write_table(table.replace_schema_metadata(about), draft)
    return Review(folder)


def find_review(shelf: Path, token: str) -> Review | None:
    return Review(shelf / token) if _TOKEN.fullmatch(token) and (shelf / token / _TEXTS).exists() else None


def list_reviews(shelf: Path) -> list[Review]:
    """The newest first, and last those that cannot be read."""

    def age(review: Review) -> tuple[float, str]:
        with suppress(StorageError):
            return -review.summary.started.timestamp(), review.token
        return 0, review.token

    return sorted(filter(None, (find_review(shelf, folder.name) for folder in _folders(shelf))), key=age)


def _folders(shelf: Path) -> Iterator[Path]:
    return (folder for folder in shelf.glob("*/") if _TOKEN.fullmatch(folder.name))


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path) as file:
            yield file
    except (OSError, pa.ArrowException) as error:
        raise DamagedError(path, "cannot be read") from error


def _to_submissions(table: pa.Table | pa.RecordBatch) -> list[Submission]:
    rows = zip(to_records(table.select(SCHEMA.names)), table.select(_FIELDS).to_pylist(), strict=True)
    return [Submission(record=record, **about) for record, about in rows]


@lru_cache(maxsize=4)
def _submissions(path: Path) -> list[Submission]:
    with _opened(path) as file:
        return _to_submissions(file.read())


@lru_cache(maxsize=10_000)
def _summary(path: Path) -> Summary:
    with _opened(path) as file:
        about = {key.decode(): text.decode() for key, text in (file.schema_arrow.metadata or {}).items()}
        texts = file.metadata.num_rows
        if "started" in about:
            return Summary(about["title"], about["files"], texts, datetime.fromisoformat(about["started"]))
        # The first release stored the texts alone.
        title = first_title(_to_submissions(next(file.iter_batches(batch_size=100))))
        return Summary(title, "", texts, datetime.fromtimestamp(path.stat().st_mtime, UTC))
