"""Abbreviations that a text defines, found as Schwartz and Hearst (2003) do: "long form (LF)"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_IN_BRACKETS = re.compile(r"[(\[]([^\W_][\w-]{1,9})(?=[)\]]|[;,] )")
_END_OF_CLAUSE = re.compile(r"[.,;:!?)\]]\s|\n")
_LONGEST_LONG_FORM = 200


@dataclass(frozen=True, slots=True)
class Definition:
    """`short` is in the singular. The long form is `text[start:end]`."""

    short: str
    start: int
    end: int

    def uses(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the abbreviation or its plural stands as a word, before its definition too."""
        start = text.find(self.short)
        while start >= 0:
            end = start + len(self.short)
            end += text.startswith("s", end)
            if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
                yield start, end
            start = text.find(self.short, end)


def find_definitions(text: str) -> list[Definition]:
    """Each abbreviation once, with its first definition."""
    definitions: dict[str, Definition] = {}
    for bracket in _IN_BRACKETS.finditer(text):
        short = bracket[1].removesuffix("s")
        # Without a capital after its first letter it is a word or a unit: (Table), (mg), (1979).
        if short not in definitions and short[1:] != short[1:].lower():
            window = text[max(bracket.start() - _LONGEST_LONG_FORM, 0) : bracket.start()]
            clause = _END_OF_CLAUSE.split(window.rstrip())[-1]
            end = bracket.start() - (len(window) - len(window.rstrip()))
            if length := _long_form_length(short, clause):
                definitions[short] = Definition(short, end - length, end)
    return list(definitions.values())


def _long_form_length(short: str, clause: str) -> int:
    """The length of the shortest ending of `clause` that `short` can abbreviate, or 0 if none does."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    for position in reversed(range(len(clause))):
        if clause[position].lower() != letters[-1]:
            continue
        if len(letters) > 1 or not clause[position - 1 : position].isalnum():
            letters.pop()
            if not letters:
                long_form = clause[position:]
                plausible = len(long_form.split()) <= min(len(short) + 5, 2 * len(short))
                return len(long_form) if plausible and short not in long_form else 0
    return 0
