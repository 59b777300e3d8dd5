"""A strategy as PubMed and as Ovid MEDLINE read it."""

from collections.abc import Callable, Iterator

from tcexplore.mesh.qualifiers import QUALIFIERS
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.search.terms import HeadingTerm, Strategy, Term, TextTerm

NameOf = Callable[[str], str]


def pubmed_query(strategy: Strategy, mesh: Mesh, name_of: NameOf) -> str:
    """`name_of` gives a heading's name from its id."""
    concepts = [
        list(dict.fromkeys(part for term in concept for part in _pubmed(term, mesh, name_of)))
        for concept in strategy.concepts
    ]
    bracketed = len(concepts) > 1
    return "\nAND ".join(
        f"({' OR '.join(parts)})" if bracketed and len(parts) > 1 else " OR ".join(parts)
        for parts in concepts
    )


def ovid_lines(strategy: Strategy, mesh: Mesh, name_of: NameOf) -> list[str]:
    """One search a line. Ovid numbers them from 1, and later lines refer to those numbers."""
    lines: list[str] = []
    results = []
    for concept in strategy.concepts:
        first = len(lines) + 1
        lines += [line for term in concept for line in _ovid(term, mesh, name_of)]
        if len(lines) > first:
            lines.append(f"or/{first}-{len(lines)}")
        results.append(str(len(lines)))
    return [*lines, " and ".join(results)] if len(results) > 1 else lines


def _phrases(term: Term, mesh: Mesh) -> list[str]:
    return [term.phrase] if isinstance(term, TextTerm) else term.phrases(mesh)


def _pubmed(term: Term, mesh: Mesh, name_of: NameOf) -> Iterator[str]:
    if isinstance(term, HeadingTerm):
        tag = ("majr" if term.major else "mh") + ("" if term.explode else ":noexp")
        subheadings = [f"/{QUALIFIERS[code].replace('&', 'and')}" for code in term.subheadings]
        name = name_of(term.ui).replace('"', "")
        yield from (f'"{name}{subheading}"[{tag}]' for subheading in subheadings or [""])
    yield from (f'"{phrase}"[tiab]' for phrase in _phrases(term, mesh))


def _ovid(term: Term, mesh: Mesh, name_of: NameOf) -> Iterator[str]:
    # Unquoted, Ovid would read the "and" of Wounds and Injuries, or the "use" of drug use, as a command.
    if isinstance(term, HeadingTerm):
        name = name_of(term.ui).replace('"', "")
        yield f'{"exp " * term.explode}{"*" * term.major}"{name}"/{", ".join(term.subheadings)}'
    if phrases := [f'"{phrase}"' for phrase in _phrases(term, mesh)]:
        yield f"({' or '.join(phrases)}).ti,ab,kf." if len(phrases) > 1 else f"{phrases[0]}.ti,ab,kf."
