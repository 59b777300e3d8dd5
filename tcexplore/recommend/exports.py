"""Recommendations as files and lines for other programs."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from tcexplore.corpus.exports import csv_line, ris_entry
from tcexplore.corpus.record import PREDICTED, Heading
from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.mesh.classes import classes_of
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.recommend.answers import Recommendation
from tcexplore.recommend.decisions import Decision

_QUERY_HEADINGS = 3
_CSV_COLUMNS = ("id", "title", "ui", "name", "tree_number", "score", "decision", "note", "error", "caution")

Answers = Iterable[Recommendation]


def kept(headings: pd.DataFrame) -> pd.DataFrame:
    """All but what was rejected."""
    return headings[headings["decision"] != Decision.REJECTED] if "decision" in headings else headings


def keyword_line(headings: pd.DataFrame) -> str:
    return "; ".join(_subjects(headings)["name"])


def pubmed_query(headings: pd.DataFrame, mesh: Mesh) -> str:
    """The subjects that were accepted or added, else the first few. Those of one branch are alternatives."""
    subjects = _subjects(headings)
    confirmed = (
        subjects[subjects["decision"] != Decision.UNDECIDED] if "decision" in subjects else subjects[:0]
    )
    branches = defaultdict(list)
    for row in (confirmed if len(confirmed) else subjects[:_QUERY_HEADINGS]).itertuples():
        name = str(row.name).replace('"', "")
        branches[min(classes_of(row.ui, mesh), default=row.ui)].append(f'"{name}"[MeSH Terms]')
    # With many more branches, hardly any paper would meet them all.
    concepts = list(branches.values())[:_QUERY_HEADINGS]
    return " AND ".join(f"({' OR '.join(terms)})" if terms[1:] else terms[0] for terms in concepts)


def _subjects(headings: pd.DataFrame) -> pd.DataFrame:
    chosen = kept(headings)
    return chosen[~chosen["ui"].isin(CHECK_TAGS)].drop_duplicates("name")


def _rows(headings: pd.DataFrame) -> list[dict[str, Any]]:
    """Without the digits that single precision makes up."""
    rows = [dict(zip(headings.columns, row, strict=True)) for row in headings.to_numpy().tolist()]
    return [row | {"score": None if pd.isna(row["score"]) else float(f"{row['score']:.6g}")} for row in rows]


def _remarks(answer: Recommendation) -> dict[str, str]:
    remarks = {"note": answer.submission.note, "error": answer.problem, "caution": answer.caution}
    return {key: text for key, text in remarks.items() if text}


def _json_lines(answers: Answers, mesh: Mesh) -> Iterator[str]:
    for answer in answers:
        headings = _rows(answer.headings)
        line = {"id": answer.submission.id, "headings": headings}
        if rejected := [row for row in headings if row.get("decision") == Decision.REJECTED]:
            line |= {"headings": [row for row in headings if row not in rejected], "rejected": rejected}
        yield json.dumps(line | _remarks(answer)) + "\n"


def _csv(answers: Answers, mesh: Mesh) -> Iterator[str]:
    yield "\ufeff" + csv_line(list(_CSV_COLUMNS))
    for answer in answers:
        about = {"id": answer.submission.id, "title": answer.submission.record.title, **_remarks(answer)}
        for row in _rows(answer.headings) or [{}]:
            yield csv_line([(about | row).get(column) for column in _CSV_COLUMNS])


def _ris(answers: Answers, mesh: Mesh) -> Iterator[str]:
    """Headings stay marked as predicted until each has been decided on."""
    for answer in answers:
        rows, record = _rows(kept(answer.headings)), answer.submission.record
        reviewed = all(row.get("decision") in (Decision.ACCEPTED, Decision.ADDED) for row in rows)
        indexed = replace(
            record,
            title=record.title or ("" if record.abstract else f"Could not be read: {answer.submission.id}"),
            headings=tuple(Heading(row["ui"], row["name"]) for row in rows),
            indexing_method="" if reviewed else PREDICTED,
        )
        yield ris_entry(indexed, notes=list(_remarks(answer).values()))


def _text(answers: Answers, mesh: Mesh) -> Iterator[str]:
    for answer in answers:
        if not answer.problem:
            yield f"{answer.submission.id}  {answer.submission.record.title}".rstrip() + "\n"
            yield from (
                f"  {row.score:.4f}  {row.ui:<10}  {row.name}\n" for row in answer.headings.itertuples()
            )


def _keywords(answers: Answers, mesh: Mesh) -> Iterator[str]:
    return (f"{keyword_line(answer.headings)}\n" for answer in answers)


def _queries(answers: Answers, mesh: Mesh) -> Iterator[str]:
    return (f"{pubmed_query(answer.headings, mesh)}\n" for answer in answers)


FORMATS: dict[str, Callable[[Answers, Mesh], Iterator[str]]] = {
    "text": _text,
    "jsonl": _json_lines,
    "csv": _csv,
    "ris": _ris,
    "keywords": _keywords,
    "query": _queries,
}
