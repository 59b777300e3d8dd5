"""Texts that users gave for recommendation, with their decisions, each set under a random token.

Only the token enters a URL. A set that is not touched for `KEPT_DAYS` is removed.
"""

import re
import secrets
import shutil
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tcexplore.corpus.schema import SCHEMA, to_records, to_table
from tcexplore.recommend.inputs import Submission
from tcexplore.storage import DamagedError, read_entries, remove_untouched, replacing, write_entries

KEPT_DAYS = 30

_TOKEN = re.compile(r"[0-9a-f]{32}")
_TEXTS, _DECISIONS = "texts.parquet", "decisions.json"
_FIELDS = ("id", "problem", "note")
_changing = threading.Lock()


@dataclass(frozen=True)
class Review:
    folder: Path

    @property
    def token(self) -> str:
        return self.folder.name

    @property
    def submissions(self) -> list[Submission]:
        return _submissions(self.folder / _TEXTS)

    def decisions(self) -> dict[int, dict[str, bool]]:
        """For each position in `submissions`, whether each label that was decided on is kept."""
        return read_entries(self.folder / _DECISIONS)

    def decide(self, position: int, changes: Mapping[str, bool | None]) -> None:
        """None takes a decision back."""
        with _changing:
            decisions = self.decisions()
            merged = {**decisions.get(position, {}), **changes}
            decisions[position] = {key: kept for key, kept in merged.items() if kept is not None}
            write_entries(self.folder / _DECISIONS, decisions)

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        _submissions.cache_clear()


def start_review(shelf: Path, submissions: Sequence[Submission]) -> Review:
    remove_untouched(shelf.glob("*/"), KEPT_DAYS)
    table = to_table([each.record for each in submissions])
    for name in _FIELDS:
        table = table.append_column(
            name, pa.array([getattr(each, name) for each in submissions], pa.string())
        )
    folder = shelf / secrets.token_hex(16)
    write_entries(folder / _DECISIONS, {})
    with replacing(folder / _TEXTS) as draft:
        pq.write_table(table, draft)
    return Review(folder)


def find_review(shelf: Path, token: str) -> Review | None:
    return Review(shelf / token) if _TOKEN.fullmatch(token) and (shelf / token / _TEXTS).exists() else None


@lru_cache(maxsize=4)
def _submissions(path: Path) -> list[Submission]:
    try:
        table = pq.read_table(path)
    except (OSError, pa.ArrowException) as error:
        raise DamagedError(path, "cannot be read") from error
    rows = zip(to_records(table.select(SCHEMA.names)), table.select(_FIELDS).to_pylist(), strict=True)
    return [Submission(record=record, **about) for record, about in rows]
