"""Superscripts, subscripts and MathML as plain text that still means the same: 10⁵ is not 105."""

import html
import re
from collections.abc import Iterable

# A reader puts these where its format raises or lowers text. XML cannot hold them, so they are never text.
RAISED, LOWERED, END = "\x01", "\x02", "\x03"

_SCRIPT = re.compile(f"([{RAISED}{LOWERED}])([^{RAISED}{LOWERED}{END}]*){END}")
_MARKS = dict.fromkeys(map(ord, RAISED + LOWERED + END))
_DEEPEST_SCRIPT = 3
_ALL_RAISABLE = re.compile(r"[0-9+\-−–‐‑()]+")
_SUPERSCRIPTS = str.maketrans("0123456789+-−–‐‑()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁻⁽⁾")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NUMBER = re.compile(r"[-+−–]?\d[-–\d.,/ ]*")
_ONE_TERM = re.compile(r"[-+−–]?(?:\d+(?:\.\d+)?|\w+)")
_ENDS_IN_NUMBER = re.compile(r"(?<!\w)\d+$")
_NO_EXPONENT = re.compile(r"st|nd|rd|th|[oº]C?|e?r|[eè]me|\W+")
_CHARACTERS_BEFORE = 20

_REFERENCE = re.compile(r"&#?\w+;")
_SCRIPT_TAG = re.compile(
    r"<(/?)(?:\w+:)?(sup(?:er)?|sub|inf)(?:\s+[\w:-]+\s*=[^<>]*|\s*)(?<!/)>", re.IGNORECASE
)
_FORMULA = re.compile(r"<((?:\w+:)?math)(?:\s[^<>]*)?>((?:[^<]++|<(?!/?\1[\s>]))*)</\1\s*>")
_FORMULA_PART = re.compile(r"<(/?)(?:\w+:)?([\w-]+)[^<>]*?(/?)>|([^<]+)")
_LAYOUTS = {
    "msup": f"{{}}{RAISED}{{}}{END}",
    "msub": f"{{}}{LOWERED}{{}}{END}",
    "msubsup": f"{{}}{LOWERED}{{}}{END}{RAISED}{{}}{END}",
    "munderover": f"{{}}{LOWERED}{{}}{END}{RAISED}{{}}{END}",
    "mroot": f"{RAISED}{{1}}{END}√({{0}})",
}
_AROUND = {"msqrt": "√({})", "mtd": "{} ", "mspace": " "}


def with_scripts_marked(markup: str) -> str:
    """With marks in place of the tags of superscripts and subscripts, and each formula on one line."""
    if "math" in markup:
        markup = _FORMULA.sub(lambda formula: _on_one_line(f"<mrow>{formula[2]}</mrow>"), markup)
    return _SCRIPT_TAG.sub(_as_mark, markup)


def with_scripts_written(text: str) -> str:
    """Marked text as it is typed: 10⁵, Ca²⁺, kg^0.75, CO2, p27Kip1."""
    if RAISED not in text and LOWERED not in text and END not in text:
        return text
    for _ in range(_DEEPEST_SCRIPT):
        text = _SCRIPT.sub(_written, text)
    # A title that was cut short may have lost a closing tag.
    return re.sub(f"(?<=\\d){RAISED}", "^", text).translate(_MARKS)


def unescaped(text: str) -> str:
    """Only whole references: `html.unescape` alone would also read the "&para" of "&parameter"."""
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)


def text_of_runs(runs: Iterable[tuple[str, str | None]]) -> str:
    """The text of Word or Excel, which give each run of it a `vertAlign`."""
    pieces, last = [], ""
    for text, alignment in runs:
        mark = {"superscript": RAISED, "subscript": LOWERED}.get(alignment or "", "")
        if mark != last:
            pieces.append(END * bool(last) + mark)
        pieces.append(text)
        last = mark
    return with_scripts_written("".join(pieces) + END * bool(last))


def _as_mark(tag: re.Match[str]) -> str:
    return END if tag[1] else RAISED if tag[2].lower().startswith("sup") else LOWERED


def _written(script: re.Match[str]) -> str:
    text, start, end = script.string, script.start(), script.end()
    before, content = text[max(start - _CHARACTERS_BEFORE, 0) : start], script[2].strip()
    if not content:
        return script[2]
    if script[1] == RAISED:
        written = _superscript(before, content)
    else:
        written = _subscript(before, content, text[end : end + 1])
    # Typesetters leave spaces inside the tags. An exponent still belongs to what is before it.
    opens_with_space = script[2][0].isspace() and not before[-1:].isdecimal()
    return " " * opens_with_space + written + " " * script[2][-1].isspace()


def _superscript(before: str, content: str) -> str:
    if _ALL_RAISABLE.fullmatch(content):
        return content.translate(_SUPERSCRIPTS)
    is_exponent = (
        (_NUMBER.fullmatch(content) and before[-1:].strip())
        or (before[-1:].isdecimal() and content[0].isdecimal())
        or (_ENDS_IN_NUMBER.search(before) and not _NO_EXPONENT.fullmatch(content))
    )
    # Any other is part of a name, as in CD44high, which is how people search for it.
    return f"^{_bracketed(content)}" if is_exponent else content


def _subscript(before: str, content: str, after: str) -> str:
    """On the line, as in CO2 and HbA1c, unless two numbers would run together."""
    if not re.search(r"\d\|\d", f"{before[-1:]}|{content}|{after}"):
        return content
    return content.translate(_SUBSCRIPTS) if content.isdecimal() else f"({content})"


def _bracketed(term: str) -> str:
    return term if _ONE_TERM.fullmatch(term) else f"({term})"


def _on_one_line(mathml: str) -> str:
    open_elements: list[list[str]] = [[]]
    for closes, name, is_empty, text in _FORMULA_PART.findall(mathml):
        if text.strip():
            open_elements[-1].append(text.strip())
        if name and not closes:
            open_elements.append([])
        if (closes or is_empty) and len(open_elements) > 1:
            children = open_elements.pop()
            open_elements[-1].append(_laid_out(name, children))
    return "".join(map("".join, open_elements))


def _laid_out(name: str, children: list[str]) -> str:
    if name.startswith("annotation"):  # The same again, in TeX.
        return ""
    if name == "mfrac":
        return "/".join(map(_bracketed, children))
    if name == "mfenced":
        return f"({', '.join(children)})"
    if name in _LAYOUTS and len(children) == _LAYOUTS[name].count("{"):
        return _LAYOUTS[name].format(*children)
    if name == "mrow":
        # Or two and a half would read as 21/2.
        return "".join(
            f" {child}" if last[-1:].isdecimal() and child[:1].isdecimal() and "/" in last + child else child
            for last, child in zip(["", *children], children, strict=False)
        )
    return _AROUND.get(name, "{}").format("".join(children))
