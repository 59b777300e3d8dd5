"""Text on a page.

Streamlit reads most strings as Markdown, which no escaping fully tames. So whatever comes from users or their
papers is written as HTML, where `Markup` escapes every plain string that is put into it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import TcexploreError

Tone = Literal["info", "success", "warning", "error"]


def write(html: Markup) -> None:
    st.html(Markup('<div class="tc">{}</div>').format(html))


def joined(parts: Iterable[str], separator: str = " · ") -> Markup:
    return Markup.escape(separator).join(filter(None, parts))


def title(text: str, *, above: str = "", below: str = "") -> None:
    lines = [
        Markup('<div class="tc-quiet">{}</div>').format(above) if above else "",
        Markup("<h1>{}</h1>").format(text),
        Markup('<div class="tc-quiet">{}</div>').format(below) if below else "",
    ]
    write(Markup("<header>{}</header>").format(joined(lines, "")))


def section_heading(text: str, explanation: str = "") -> Markup:
    detail = (
        Markup('<div class="tc-quiet tc-explanation">{}</div>').format(explanation) if explanation else ""
    )
    return Markup("<h2>{}</h2>{}").format(text, detail)


def section(text: str, explanation: str = "", body: str = "") -> None:
    write(section_heading(text, explanation) + body)


def paragraph(text: str) -> None:
    write(Markup('<p class="tc-prose">{}</p>').format(text))


def caption(text: str) -> None:
    write(Markup('<div class="tc-quiet tc-small">{}</div>').format(text))


def notice(text: str, tone: Tone = "info") -> None:
    role = "alert" if tone == "error" else "note"
    write(Markup('<div class="tc-notice tc-{}" role="{}">{}</div>').format(tone, role, text))


@contextmanager
def errors_as_notices() -> Iterator[None]:
    """Show a user's mistake where it was made, and go on with the rest of the page."""
    try:
        yield
    except TcexploreError as error:
        notice(str(error), "error")


def figures(values: Iterable[tuple[str, str]]) -> None:
    """A row of large numbers, each given as (number, what it counts)."""
    cells = (Markup("<div><b>{}</b><span>{}</span></div>").format(*pair) for pair in values)
    write(Markup('<div class="tc-figures">{}</div>').format(joined(cells, "")))


def chips(items: Iterable[str]) -> Markup:
    return Markup('<div class="tc-chips">{}</div>').format(
        joined((Markup("<span>{}</span>").format(item) for item in items), "")
    )
