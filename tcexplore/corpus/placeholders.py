"""What databases and spreadsheets write where they have no value."""

import re
from collections.abc import Iterable

MISSING_VALUES = frozenset(
    # Letter case counts: Na and Nan are surnames.
    {"NA", "na", "N/A", "N/a", "n/a", "n.a.", "N.A.", "<NA>", "NaN", "nan", "NULL", "null", "None"}
    | {"-", "–", "—", "#N/A", "#VALUE!", "#REF!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
)
_FIELD = r"(?:author(?:s|\(s\))?(?: names?| ids?)?|abstract|title|source(?: title| information)?|keywords?)"
_STATEMENT = re.compile(
    rf"[\[(]?(?:no {_FIELD}(?: (?:is |was )?(?:available|listed|given|provided|found|indicated))?"
    rf"|(?:{_FIELD} (?:is )?)?(?:unavailable|unknown|not (?:available|provided|specified|stated|reported))"
    r"|anonymous|anon|untitled)[.,]?[\])]?[.,]?",
    re.IGNORECASE,
)


def is_placeholder(text: str) -> bool:
    """Whether a citation's field says only that it is empty, like "NA" or "[No author name available]"."""
    return text in MISSING_VALUES or bool(_STATEMENT.fullmatch(text))


def without_placeholders(authors: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in authors if not is_placeholder(name))
