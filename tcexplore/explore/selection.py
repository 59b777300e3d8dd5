"""A choice of papers that fits in an address, so that every page can work on the same papers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields, replace

import numpy as np

from tcexplore.base.errors import SettingsError
from tcexplore.corpus.facts import as_mask, facts
from tcexplore.corpus.pasted_pmids import find_pmids
from tcexplore.corpus.text_search import search_text
from tcexplore.explore.headings import heading_name
from tcexplore.explore.paper_map import paper_map
from tcexplore.explore.papers import RankedPapers
from tcexplore.explore.trained import TrainedModel
from tcexplore.explore.tree import corpus_tree
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.search.matching import Matches
from tcexplore.search.terms import Strategy

LISTS = ("with_topic", "with_heading", "only_heading")
_YEARS = re.compile(r"([0-9]{4})?\s*(-|–|—|:|to)?\s*([0-9]{4})?")
_AREA = re.compile(r"[0-9]{1,4}(_[0-9]{1,4}){5,399}")


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A paper has to meet every part. All are text, as in an address; lists are joined by commas."""

    q: str = ""  # see `search_text`
    with_topic: str = ""
    with_heading: str = ""  # each with its subtree
    only_heading: str = ""  # each without
    in_branch: str = ""
    in_journal: str = ""
    in_years: str = ""  # 2015, 2015-2020, 2015- or -2020
    in_area: str = ""  # the corners of an outline on the paper map: x_y_x_y…
    pmids: str = ""  # any of these
    by_search: str = ""  # an encoded `Strategy`

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, str):
                raise SettingsError(f"Give {name} as text, with commas between several values.")

    @classmethod
    def read(cls, parameters: Mapping[str, str]) -> "Selection":
        return cls(**{field.name: parameters.get(field.name, "").strip() for field in fields(cls)})

    @property
    def reads_text(self) -> bool:
        return bool(self.q or self.by_search)

    def __bool__(self) -> bool:
        return bool(self.parameters())

    def parameters(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}

    def parts(self) -> Iterator[tuple[str, str]]:
        for name, value in self.parameters().items():
            yield from ((name, one) for one in (value.split(",") if name in LISTS else [value]) if one)

    def adding(self, name: str, value: object) -> "Selection":
        kept = [one for part, one in self.parts() if part == name and name in LISTS]
        return replace(self, **{name: ",".join(dict.fromkeys([*kept, str(value)]))})

    def without(self, name: str, value: str) -> "Selection":
        kept = [one for part, one in self.parts() if part == name and one != value]
        return replace(self, **{name: ",".join(kept)})


def ranked_selection(model: TrainedModel, mesh: Mesh, selection: Selection) -> RankedPapers:
    chosen = np.ones(len(model.corpus), bool)
    scores: dict[str, np.ndarray] = {}
    for name, value in selection.parts():
        match = _matches(model, mesh, name, value)
        chosen &= match > 0
        scores[name] = scores.get(name, 0) + match
    order = scores.get("q", scores.get("with_topic", facts(model.corpus).years))
    rows = np.flatnonzero(chosen)
    return RankedPapers.by_score(model.corpus, rows, order[rows].astype(float))


def eligible(model: TrainedModel, selection: Selection) -> np.ndarray:
    """For each paper, whether it could have been chosen. An unindexed one cannot be, by a heading."""
    possible = np.ones(len(model.corpus), bool)
    if selection.with_heading or selection.only_heading or selection.in_branch:
        possible &= facts(model.corpus).has_headings
    if selection.with_topic:
        possible &= np.diff(model.estimator.document_topic_counts_.indptr) > 0
    return possible


def year_range(text: str) -> tuple[int, int]:
    found = _YEARS.fullmatch(text.strip())
    if not found or not (found[1] or found[3]):
        raise SettingsError(f"“{text}” is not a range of years. Write 2015, 2015-2020, 2015- or -2020.")
    first, last = int(found[1] or 1), int(found[3] or (9999 if found[2] else found[1]))
    return max(min(first, last), 1), max(first, last)


def outline(area: str) -> list[tuple[int, int]]:
    if not _AREA.fullmatch(area) or area.count("_") % 2 == 0:
        raise SettingsError("The area of the map in this address is cut short. Draw it again.")
    numbers = list(map(int, area.split("_")))
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _matches(model: TrainedModel, mesh: Mesh, name: str, value: str) -> np.ndarray:
    """For each paper, a score or a truth value."""
    corpus = model.corpus
    match name:
        case "q":
            return search_text(corpus, value)
        case "with_topic":
            return model.topic_papers[[model.topic_column(value)]].toarray()[0]
        case "with_heading" | "only_heading":
            heading_name(corpus, mesh, value)  # An unknown id is a mistake, not an empty result.
            ids = mesh.subtree(value) if name == "with_heading" else {value}
            return as_mask(corpus, corpus.rows_with(list(ids)))
        case "in_branch":
            tree = corpus_tree(corpus, mesh)
            tree.name(value)
            return tree.papers(value)
        case "in_journal":
            return np.asarray(facts(corpus).journals == value)
        case "in_years":
            (first, last), years = year_range(value), facts(corpus).years
            return (years >= first) & (years <= last)
        case "in_area":
            return paper_map(model).inside(outline(value))
        case "by_search":
            return Matches(corpus, mesh, Strategy.decode(value)).found
    return as_mask(corpus, list(find_pmids(corpus, value).values()))
