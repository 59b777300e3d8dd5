"""The values of a JSON file one at a time, with their line numbers. BioASQ's files run to gigabytes."""

# ijson is faster, but refuses three of the four shapes in benchmarks/plumbing.py: NaN, raw tabs, old BioASQ.

import json
import re
from collections.abc import Iterator
from typing import Any

from tcexplore.base.errors import InputError
from tcexplore.corpus.readers.text_file import TextFile
from tcexplore.files.limits import MAX_COLUMNS, MAX_RECORD_PARTS
from tcexplore.files.unpack import MAX_RECORD_BYTES

LIST_KEYS = ("articles", "documents", "records", "papers", "results", "items", "data")
# Older BioASQ files open with {'articles'=[ though the rest is JSON.
_WRAPPER = rf"""\{{\s*['"](?:{"|".join(LIST_KEYS)})['"]\s*[:=]\s*\["""
JSON_START = re.compile(rf'\s*(?:\[\s*(?:\{{\s*"|\]\s*$)|\{{\s*"|{_WRAPPER})')
_LIST_START = re.compile(rf"\s*(?:\[|{_WRAPPER})")
# What follows the list inside a wrapper, such as a count, is of no use here.
_LIST_END = re.compile(r'\]\s*(?:\}|,\s*"[^\0]*)?')
_BETWEEN_VALUES = re.compile(r"[\s,]+")
_REST_OF_LINE = re.compile(".*")
_READ_AHEAD = 1 << 16
BROKEN = object()


class _BrokenValueError(InputError):
    pass


def json_values(file: TextFile, skip_broken: bool) -> Iterator[tuple[int, Any]]:
    """Each value of the outer list, or each value in turn if there is none, after its line number.

    With `skip_broken`, a broken line of JSON Lines gives `BROKEN` instead of an error.
    """
    buffer = _Buffer(file)
    in_list = buffer.skip(_LIST_START)
    while True:
        buffer.skip_all(_BETWEEN_VALUES)
        if buffer.at_end() and in_list:
            raise file.cut_short(buffer.line)
        if buffer.at_end():
            return
        if in_list and buffer.skip(_LIST_END):
            in_list = buffer.skip(_LIST_START)
        else:
            line = buffer.line
            try:
                value = buffer.decode()
            except _BrokenValueError:
                if in_list or not skip_broken:
                    raise
                buffer.skip_all(_REST_OF_LINE)
                value = BROKEN
            if isinstance(value, dict) and len(value) > MAX_COLUMNS:
                raise file.too_many_columns(f"line {line:,}")
            yield line, value


class _Buffer:
    """The unread text of a file, topped up as values are taken from its front."""

    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._blocks = file.blocks()
        self._decoder = json.JSONDecoder(strict=False)
        self._text = ""
        self._position = 0
        self.line = 1

    def at_end(self) -> bool:
        return self._position == len(self._text) and not self._top_up()

    def skip(self, pattern: re.Pattern[str]) -> bool:
        if len(self._text) - self._position < _READ_AHEAD // 2:
            self._top_up()
        found = pattern.match(self._text, self._position)
        if found:
            self._advance(found.end())
        return bool(found)

    def skip_all(self, pattern: re.Pattern[str]) -> None:
        """For a pattern whose match may go on past the buffer."""
        while self.skip(pattern) and self._position == len(self._text) and self._top_up():
            pass

    def decode(self) -> Any:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._position, error.pos)
                # An error near the end of the buffer may only mean that the value goes on.
                may_go_on = error.msg.startswith("Unterminated") or len(self._text[error.pos :].strip()) < 9
                if not may_go_on:
                    cause = f"the JSON is broken ({error.msg.removesuffix(' at')}). Mend or remove this line."
                    raise _BrokenValueError(str(self._file.error(cause, f"line {line:,}"))) from error
                self._check_size(len(self._text))
                if not self._top_up():
                    raise _BrokenValueError(str(self._file.cut_short(self.line))) from error
            except (RecursionError, ValueError) as error:
                raise self._file.error(
                    "this JSON is no citation. Remove it.", f"line {self.line:,}"
                ) from error
            else:
                self._check_size(end)
                self._advance(end)
                return value

    def _check_size(self, end: int) -> None:
        size = end - self._position
        if size > MAX_RECORD_BYTES:
            raise self._file.record_too_large(f"line {self.line:,}")
        if size > MAX_RECORD_PARTS and self._text.count(",", self._position, end) > MAX_RECORD_PARTS:
            raise self._file.too_many_parts("commas", f"line {self.line:,}")

    def _advance(self, position: int) -> None:
        self.line += self._text.count("\n", self._position, position)
        self._position = position

    def _top_up(self) -> bool:
        """At least doubles the unread text, so that a long value is not decoded over and over."""
        unread = self._text[self._position :]
        added, size = [], 0
        for block in self._blocks:
            added.append(block)
            if (size := size + len(block)) >= max(_READ_AHEAD, len(unread)):
                break
        self._text, self._position = unread + "".join(added), 0
        return size > 0
