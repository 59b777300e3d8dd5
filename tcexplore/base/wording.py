"""Numbers in sentences."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def year_span(years: Sequence[int] | None) -> str:
    """A first and a last year as "1976–1979", or as one year if they are the same."""
    return "–".join(dict.fromkeys(map(str, years or [])))
