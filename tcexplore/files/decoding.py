"""From a file's bytes to its text, a block at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import chardet
from chardet import EncodingEra

# An export is nearly all ASCII, which says nothing of its encoding, so chardet is shown the passages around
# the other bytes. With less around them, it takes a list of international authors for Czech or Hungarian.
_CONTEXT_BYTES = 250
_MOST_BYTES_HELD = 32 << 20
# What today's programs save. The encodings of DOS and mainframes would only be mistaken for these.
_IN_USE = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_MAC
_ASCII = re.compile(rb"[\x01-\x7f]+")
_WORD = re.compile(rb"(?<![@-\xff])[@-\xff]{3,}+[\t-?]")
_REPEATS = 21


class UndecodableError(Exception):
    """The bytes after the text given so far are not text, or are in another encoding than those before."""


def decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text in blocks, some of which may be empty. Reading goes ahead from the first non-ASCII byte."""
    blocks, sample = iter(blocks), b""
    held: list[bytes] = []
    size = 0
    for block in blocks:
        # The opening always counts: UTF-16 shows its zero bytes there.
        if not held and block.isascii() and b"\0" not in (opening := (sample + block)[:_CONTEXT_BYTES]):
            sample = opening
            yield block.decode("ascii")
            continue
        held.append(block)
        sample = _ASCII.sub(_shortened, sample + block)
        if len(sample) > chardet.DEFAULT_MAX_BYTES or (size := size + len(block)) > _MOST_BYTES_HELD:
            break
    if held:
        sample = sample if b"\0" in sample else _WORD.sub(_weighted, sample)  # UTF-16 has no such words.
        found = chardet.detect(sample, encoding_era=_IN_USE, prefer_superset=True, compat_names=False)
        yield from _decoded_as(found["encoding"], chain(held, blocks))


def _shortened(stretch: re.Match[bytes]) -> bytes:
    text = stretch[0]
    return text if len(text) <= 2 * _CONTEXT_BYTES else text[:_CONTEXT_BYTES] + text[-_CONTEXT_BYTES:]


def _weighted(word: re.Match[bytes]) -> bytes:
    """A title in Russian or Japanese would be lost in the English around it, so its words are repeated."""
    foreign = sum(byte > 127 for byte in word[0])
    return word[0] * _REPEATS if foreign >= max(3, len(word[0]) // 2) else word[0]


def _decoded_as(encoding: str | None, blocks: Iterable[bytes]) -> Iterator[str]:
    if encoding is None:
        raise UndecodableError
    try:
        yield from codecs.iterdecode(blocks, encoding)
    except UnicodeDecodeError as error:
        # What was readable lets the caller name the line.
        yield error.object[: error.start].decode(encoding, "replace")
        raise UndecodableError from error
