"""Elements, attributes and text out of the records that `xml_stream` yields.

Such a record is known to be well-formed and has no comment or CDATA section, so every "<" in it opens a tag,
and a pattern can find an element exactly. That is faster than building a tree and walking it.
"""

import html
import re
from collections.abc import Callable
from functools import lru_cache

from tcexplore.files.inline_markup import with_scripts_marked, with_scripts_written

ATTRIBUTES = r"""(?=[\s/>])([^>"'/]*+(?:(?:"[^"]*+"|'[^']*+')[^>"'/]*+)*)"""
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_TAG = re.compile(r"""<\?.*?\?>|<[^>"']*+(?:(?:"[^"]*+"|'[^']*+')[^>"']*+)*>""", re.DOTALL)
_REFERENCE = re.compile(r"&#?\w+;")


def finder(*tags: str) -> Callable[[str], list[tuple[str, str, str]]]:
    """Finds the tag, attributes and content of these elements, at any depth but not inside one another."""
    content = r"[^<]*+(?:<(?!/\1[\s>])[^<]*+)*"
    return re.compile(rf"<(?!/)({'|'.join(tags)}){ATTRIBUTES}(?:/>|>({content}))").findall


def attribute(attributes: str, name: str) -> str:
    return _values(attributes).get(name, "")


@lru_cache(maxsize=1 << 14)
def _values(attributes: str) -> dict[str, str]:
    return {name: plain_text(value) for name, _, value in _ATTRIBUTE.findall(attributes)}


def plain_text(content: str) -> str:
    """All the text of an element, through any inline markup, on one line."""
    if "<" in content:
        content = with_scripts_written(unescaped(_TAG.sub("", with_scripts_marked(content))))
    elif "&" in content:
        content = unescaped(content)
    is_one_line = content.isprintable() and "  " not in content
    return content.strip() if is_one_line else " ".join(content.split())


def unescaped(text: str) -> str:
    """Only whole references: `html.unescape` alone would also read the "&para" of "&parameter"."""
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
