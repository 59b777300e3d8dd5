"""The title and abstract in text as people paste or save it: wrapped, labelled, or a whole manuscript."""

import re
import unicodedata
from itertools import dropwhile

from tcexplore.corpus.record import Record
from tcexplore.recommend.ensemble.reading import LONGEST_TITLE

# Longer than nearly any abstract. The models learned from abstracts, and a whole paper would mislead them.
MAX_CHARACTERS = 6_000

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_TITLE_LABEL = re.compile(r"\Atitle\s*[:\n]\s*", re.IGNORECASE)
# It may run in, as in "Abstract We studied", but not at the very start, where a title may begin so.
_ABSTRACT_START = re.compile(
    r"^[ \t]*(?:Abstract|ABSTRACT|A B S T R A C T|Summary|SUMMARY)[ \t]*[:.—\n]"
    r"|^(?:Abstract|ABSTRACT)[ \t]+(?=[A-Z])(?<!\AAbstract )",
    re.M,
)
_SECTION = re.compile(
    r"^(?:background|introduction|purpose(?: of review)?|objectives?|aims?|methods?|results|recent findings"
    r"|discussion|conclusions?)[ \t]*[:.—\n]",
    re.IGNORECASE | re.M,
)
_ABSTRACT_END = re.compile(
    r"^[ \t]*(?:key\s?words?\b|(?:1|I)?[.\s|]*(?:introduction|background)[ \t]*$)", re.IGNORECASE | re.M
)
# What a journal prints above a title: its name with a volume, addresses, dates, and the kind of article.
_MASTHEAD = re.compile(
    r"""https?:// | www\. | \bdoi\b | © | \bISSN\b | ^contents\ lists\ available
    | \bvol\.\ ?\d | \bvolume\ \d+\W+(?:issue|no|number)\b
    | \d{4}\)?\ ?[;,]?\ ?\d+\ ?[:(]\ ?e?\d | \d\ \(\d{4}\)\ \d
    | ^(?:\w+\ ){0,3}journal\ (?:of|homepage)\b
    | ^(?:received|accepted|published|copyright)\b.*\d{4}
    | ^(?:\W*(?:original|research|review|article|paper|investigation|case|brief|short|report|communication
               |open|access|page|of|\d+)\b)+\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORTEST_ABSTRACT = 200
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
# A line that ends so, or is followed by a small letter, goes on.
_UNFINISHED = re.compile(r"(?:[,:-]|\b(?:a|an|and|at|by|for|from|in|of|on|or|the|to|with))$")


def as_record(text: str, *, hyphenated: bool = False) -> tuple[Record, str]:
    """The record, and a note if part of the text is left out. Typeset text is `hyphenated` at line ends."""
    text = _TITLE_LABEL.sub("", "\n".join(line.strip() for line in text.strip().splitlines()))
    if hyphenated:
        text = _BROKEN_WORD.sub("", unicodedata.normalize("NFKC", text))
    note = ""
    if start := _abstract_start(text):
        front, body = text[: start.start()].strip(), text[start.end() :]
        end = _ABSTRACT_END.search(body, _SHORTEST_ABSTRACT)
        front = _without_masthead(front)
        title, rest = _part_title(front)
        title, rest = (title, rest) if title else (front[:LONGEST_TITLE], front[LONGEST_TITLE:])
        if end or rest:
            note = "Only the title and the abstract were read."
        body = body[: end.start()] if end else body
    else:
        title, body = _part_title(_without_masthead(text) if hyphenated else text)
        if end := _ABSTRACT_END.search(body, _SHORTEST_ABSTRACT):
            body, note = (
                body[: end.start()],
                "Only the text before the keywords or the introduction was read.",
            )
    body = _unwrapped(body)
    if len(body) > MAX_CHARACTERS:
        note = f"This is longer than an abstract, so only its first {MAX_CHARACTERS:,} characters were read."
    return Record(title=_unwrapped(title), abstract=body[:MAX_CHARACTERS]), note


def _abstract_start(text: str) -> re.Match[str] | None:
    """After other sections, "Summary" is the last part of a structured abstract."""
    start = _ABSTRACT_START.search(text, 0, MAX_CHARACTERS)
    if not start or not text[start.end() :].strip():
        return None
    return None if "summary" in start[0].lower() and _SECTION.search(text, 0, start.start()) else start


def _without_masthead(front: str) -> str:
    """Unless that would leave nothing."""
    return "\n".join(dropwhile(lambda line: not line or _MASTHEAD.search(line), front.split("\n"))) or front


def _part_title(text: str) -> tuple[str, str]:
    first, *others = _PARAGRAPH_BREAK.split(text, maxsplit=1)
    if others and len(first) <= LONGEST_TITLE:
        return first, others[0]
    lines = text.split("\n")
    for count in range(1, min(len(lines), 4)):
        title = " ".join(lines[:count])
        if len(title) > LONGEST_TITLE or ". " in title:
            break
        if not (_UNFINISHED.search(title) or lines[count][:1].islower()):
            return title, "\n".join(lines[count:])
    return "", text


def _unwrapped(text: str) -> str:
    return " ".join(re.sub(r"(?<=\w-)\n(?=\w)", "", text).split())
