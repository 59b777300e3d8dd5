"""Which of two values of one field says more."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from tcexplore.corpus.merging.authors import named_authors
from tcexplore.corpus.merging.pages import read_pages
from tcexplore.corpus.merging.titles import plain_letters, read_title
from tcexplore.corpus.record import Heading

_WORD = re.compile(r"[^\W_]+")
_FULL_NAME = re.compile(r"[^\W\d_][^\W\d_A-Z]+")
_CUT_MARK = re.compile(
    r"(?:\.\.\.|…|\[\.\.\.\]|[(\[](?:abstract )?truncated[^)\]]{0,30}[)\]])\.?$", re.IGNORECASE
)
# Labels of sections and a closing note make up less than this of an abstract.
_MUCH_SHORTER = 0.9
_LETTERS_OF_AN_ENDING = 20


def covers(field: str, one: Any, other: Any) -> bool:
    """Whether nothing would be gained by putting `other` in the place of `one`. Neither is empty."""
    return _COVERS.get(field, _covers_list if isinstance(one, tuple) else _covers_words)(one, other)


def completes(whole: str, cut: str) -> bool:
    """Whether the abstract `cut` visibly breaks off, and `whole` goes on from there."""
    if not _breaks_off(cut):
        return False
    mine, theirs = _letters(whole), _letters(_CUT_MARK.sub("", cut))
    ending = theirs[-_LETTERS_OF_AN_ENDING:]
    return ending in mine and len(theirs) < len(mine) * (1 if _CUT_MARK.search(cut) else _MUCH_SHORTER)


def count_details(headings: Sequence[Heading]) -> int:
    """How many major topics and qualifiers they have."""
    return sum(one.is_major_topic + len(one.qualifiers) for one in headings)


def _covers_doi(one: str, other: str) -> bool:
    """Some databases put every DOI into lower case, and a few into capitals."""
    mine, theirs = ((not doi.islower(), not doi.isupper()) for doi in (one, other))
    return one.casefold() == other.casefold() and mine >= theirs


def _covers_title(one: str, other: str) -> bool:
    mine, theirs = read_title(one).key, read_title(other).key
    if mine != theirs:
        return theirs in mine
    # A Title In Which Every Word Has A Capital hides which words are names.
    surplus = _capitalised_words(other) - _capitalised_words(one)
    if _care(one) == _care(other) and surplus:
        return surplus > 0
    return _is_better_written(one, other)


def _covers_abstract(one: str, other: str) -> bool:
    mine, theirs = _letters(_CUT_MARK.sub("", one)), _letters(_CUT_MARK.sub("", other))
    if mine == theirs:
        return _is_better_written(one, other)
    is_cut = theirs in mine or (_breaks_off(other) and not _breaks_off(one))
    return len(theirs) < len(mine) * (1 if is_cut else _MUCH_SHORTER)


def _covers_authors(one: Sequence[str], other: Sequence[str]) -> bool:
    mine, theirs = named_authors(one), named_authors(other)
    if len(mine) != len(theirs):
        return len(mine) > len(theirs)
    my_names, their_names = (_FULL_NAME.findall(" ".join(names)) for names in (mine, theirs))
    if len(my_names) != len(their_names):
        return len(my_names) > len(their_names)
    my_text, their_text = _letters("".join(mine)), _letters("".join(theirs))
    if my_text != their_text:
        return _is_abbreviation(their_text, my_text)
    # PubMed's "Surname AB" is the style of most of a corpus.
    my_style, their_style = ((_care(" ".join(names)), "," not in "".join(names)) for names in (mine, theirs))
    return my_style >= their_style


def _covers_journal(one: str, other: str) -> bool:
    mine, theirs = _letters(one), _letters(other)
    return _is_better_written(one, other) if mine == theirs else _is_abbreviation(theirs, mine)


def _covers_pages(one: str, other: str) -> bool:
    if one.startswith(f"{other}-") or other.startswith(f"{one}-"):
        return len(one) > len(other)
    mine, theirs = read_pages(one), read_pages(other)
    if mine is None or theirs is None:
        return mine is not None
    if mine.first == theirs.first:
        return theirs.last in (theirs.first, mine.last)
    return theirs.first == 1


def _covers_headings(one: Sequence[Heading], other: Sequence[Heading]) -> bool:
    mine, theirs = ({heading.ui for heading in headings} - {""} for headings in (one, other))
    my_worth, their_worth = (
        (len(mine), count_details(one), len(one)),
        (len(theirs), count_details(other), len(other)),
    )
    return my_worth > their_worth


def _covers_list(one: Sequence[str], other: Sequence[str]) -> bool:
    return len(one) > len(other) or set(map(_letters, other)) <= set(map(_letters, one))


def _covers_words(one: object, other: object) -> bool:
    """Issue "5 Suppl 1" covers "5"."""
    mine, theirs = (_WORD.findall(str(value).casefold()) for value in (one, other))
    return mine[: len(theirs)] == theirs


def _breaks_off(abstract: str) -> bool:
    return bool(_CUT_MARK.search(abstract[-50:])) or abstract[-1].isalnum() or abstract[-1] in ",;:-"


def _is_better_written(one: str, other: str) -> bool:
    """Of two texts with the same letters, whether `other` has only lost case, accents or a full stop."""
    return _care(one) > _care(other) or one == f"{other}."


def _care(text: str) -> tuple[bool, int]:
    has_both_cases = not (text.isupper() or text.islower())
    return has_both_cases, sum(not letter.isascii() and letter.isalnum() for letter in text)


def _capitalised_words(title: str) -> int:
    return sum(map(str.istitle, _WORD.findall(title)))


def _is_abbreviation(short: str, full: str) -> bool:
    remaining = iter(full)
    return all(letter in remaining for letter in short)


def _letters(text: str) -> str:
    return "".join(_WORD.findall(plain_letters(text)))


_COVERS: dict[str, Callable[[Any, Any], bool]] = {
    "doi": _covers_doi,
    "title": _covers_title,
    "abstract": _covers_abstract,
    "authors": _covers_authors,
    "journal": _covers_journal,
    "pages": _covers_pages,
    "headings": _covers_headings,
}
