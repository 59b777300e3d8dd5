"""Descriptors, looked up by id, by name and by place in the tree."""

import re
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

CATEGORIES = {
    "A": "Anatomy",
    "B": "Organisms",
    "C": "Diseases",
    "D": "Chemicals and Drugs",
    "E": "Analytical, Diagnostic and Therapeutic Techniques, and Equipment",
    "F": "Psychiatry and Psychology",
    "G": "Phenomena and Processes",
    "H": "Disciplines and Occupations",
    "I": "Anthropology, Education, Sociology, and Social Phenomena",
    "J": "Technology, Industry, and Agriculture",
    "K": "Humanities",
    "L": "Information Science",
    "M": "Named Groups",
    "N": "Health Care",
    "V": "Publication Characteristics",
    "Z": "Geographicals",
}

EARLIER_PARTS = "tree, entry terms, places and publication types"

_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(name: str) -> str:
    """The form in which names are compared: no case, accents, curly apostrophes or spare spaces."""
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).replace("’", "'")
    return " ".join(name.casefold().split())


def mesh_browser_address(ui: str) -> str:
    """The descriptor's page at NLM."""
    return f"https://meshb.nlm.nih.gov/record/ui?{urlencode({'ui': ui})}"


def mesh_years(manifest: Mapping[str, Any]) -> dict[str, int]:
    """The `Mesh.years` in a manifest. One that records a single year had all of MeSH from that year."""
    year = manifest["mesh_year"]
    return {"mesh_year": year, "mesh_tree_year": manifest.get("mesh_tree_year", year)}


def mesh_edition(manifest: Mapping[str, Any]) -> str:
    """`mesh_years` in words."""
    year, tree_year = mesh_years(manifest).values()
    if tree_year == year:
        return f"MeSH {year}"
    return f"MeSH {year} ({EARLIER_PARTS} of {tree_year})"


@dataclass(frozen=True, slots=True)
class Descriptor:
    """`see_related` and `pharmacological_actions` hold ids. `synonyms` are not NLM's; `entry_terms` are.

    `subheadings` are those that NLM allows with this heading, as keys of `QUALIFIERS`.
    """

    ui: str
    name: str
    entry_terms: tuple[str, ...] = ()
    tree_numbers: tuple[str, ...] = ()
    scope_note: str = ""
    see_related: tuple[str, ...] = ()
    pharmacological_actions: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    subheadings: tuple[str, ...] = ()


class Mesh:
    """One year's descriptors. Each index is built when it is first needed.

    An id that this year lacks has no parents and no children, since a corpus may be newer than its MeSH.
    The built-in table has its `EARLIER_PARTS` from `tree_year`, so headings introduced after that have no
    place in the tree either.
    """

    def __init__(self, descriptors: Iterable[Descriptor], year: int, tree_year: int | None = None) -> None:
        self.year, self.tree_year = year, tree_year or year
        self._by_id = {descriptor.ui: descriptor for descriptor in descriptors}

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Descriptor]:
        return iter(self._by_id.values())

    def __contains__(self, ui: object) -> bool:
        return ui in self._by_id

    def __getitem__(self, ui: str) -> Descriptor:
        return self._by_id[ui]

    def get(self, ui: str) -> Descriptor | None:
        return self._by_id.get(ui)

    @property
    def years(self) -> dict[str, int]:
        """The year of the headings and that of the tree, under the keys that manifests use."""
        return {"mesh_year": self.year, "mesh_tree_year": self.tree_year}

    @property
    def edition(self) -> str:
        return mesh_edition(self.years)

    @cached_property
    def fingerprint(self) -> str:
        """The year and a checksum of the content, which differs between the built-in table and NLM's."""
        lines = ("|".join((one.ui, one.name, *one.entry_terms, *one.tree_numbers)) for one in self)
        return f"{self.year}-{zlib.crc32(';'.join(lines).encode()):08x}"

    def name_of(self, ui: str, otherwise: str) -> str:
        """The current name, or `otherwise` for an id that this year lacks."""
        return self[ui].name if ui in self else otherwise

    def resolve(self, name: str) -> Descriptor | None:
        """The descriptor with this name or NLM entry term, ignoring case and accents."""
        key = fold(name)
        return self._by_name.get(key) or self._by_entry_term.get(key)

    def at(self, tree_number: str) -> Descriptor | None:
        return self._by_tree_number.get(tree_number)

    def path(self, tree_number: str) -> list[Descriptor]:
        """The descriptors from the top of a branch down to this place."""
        steps = tree_number.split(".")
        return self._at_each(".".join(steps[: depth + 1]) for depth in range(len(steps)))

    def parents(self, ui: str) -> list[Descriptor]:
        return self._at_each(place.rpartition(".")[0] for place in self._places(ui))

    def children(self, ui: str) -> list[Descriptor]:
        return self._at_each(
            lower
            for place in self._places(ui)
            for lower in self._below(place)
            if lower.count(".") == place.count(".") + 1
        )

    def subtree(self, ui: str) -> set[str]:
        """This id and every id filed under one of its tree numbers, as when PubMed explodes a heading."""
        places = (lower for place in self._places(ui) for lower in self._below(place))
        return {ui, *(self._by_tree_number[place].ui for place in places)}

    def _places(self, ui: str) -> tuple[str, ...]:
        return self[ui].tree_numbers if ui in self else ()

    def _below(self, place: str) -> list[str]:
        places = self._sorted_tree_numbers
        # "/" is the character after ".".
        return places[bisect_left(places, f"{place}.") : bisect_left(places, f"{place}/")]

    def _at_each(self, places: Iterable[str]) -> list[Descriptor]:
        return list({found.ui: found for found in map(self.at, places) if found}.values())

    @cached_property
    def _by_name(self) -> dict[str, Descriptor]:
        return {fold(descriptor.name): descriptor for descriptor in self}

    @cached_property
    def _by_entry_term(self) -> dict[str, Descriptor]:
        return {fold(term): descriptor for descriptor in self for term in descriptor.entry_terms}

    @cached_property
    def _by_tree_number(self) -> dict[str, Descriptor]:
        return {place: descriptor for descriptor in self for place in descriptor.tree_numbers}

    @cached_property
    def _sorted_tree_numbers(self) -> list[str]:
        return sorted(self._by_tree_number)
