"""Ovid's tagged export ("EndNote", "Reprint/Medlars"). It looks like PubMed format, whatever the database."""

import re
from collections.abc import Iterator

from tcexplore.corpus.readers.headings import parse_headings, separate_keywords
from tcexplore.corpus.readers.items import Item, unless_empty
from tcexplore.corpus.readers.ris import Origin, origin_of
from tcexplore.corpus.readers.tagged import Entry, Layout, read_entries
from tcexplore.corpus.readers.text_file import TextFile
from tcexplore.corpus.readers.values import (
    find_doi,
    find_year,
    parse_pmid,
    substance_name,
    vendor_abstract,
    without_markup,
)
from tcexplore.corpus.record import Record
from tcexplore.mesh.vocabulary import Mesh

OVID_TAGGED = Layout(
    field=re.compile(r"([A-Z][A-Z0-9])  ?- (.*)"),
    start=re.compile(r"^<\d+\.? ?>\s*$", re.MULTILINE),
    footer="Link to the Ovid",
    uniform=True,
)
OVID_START = re.compile(OVID_TAGGED.start.pattern + "\n" + OVID_TAGGED.field.pattern, re.MULTILINE)

# "Journal. 12(3):45-50, 2020 Jan." from MEDLINE, "Journal. 12 (3) (pp 45-50), 2020." from Embase.
_NUMBERS = re.compile(
    r"\. (?:Vol\.)?(?P<volume>\d+) ?(?:\((?P<issue>[^)]*)\))?"
    r"(?::| \(pp |,| \(no )(?P<pages>[A-Za-z]?\d[\w-]*)?"
)


def read_ovid_tagged(file: TextFile, mesh: Mesh) -> Iterator[Item]:
    for entry in read_entries(file, OVID_TAGGED):
        yield unless_empty(_record(entry, mesh), entry.place)


def _record(entry: Entry, mesh: Mesh) -> Record:
    origin = origin_of(list(entry.values("DB")))
    terms = entry.values("MH")
    if origin is Origin.MEDLINE:
        headings = parse_headings(terms, mesh)
    else:
        headings = () if origin is Origin.OWN_VOCABULARY else separate_keywords(terms, mesh)[0]
    other_terms = () if headings else terms
    from_medline = origin is Origin.MEDLINE or (origin is Origin.UNSTATED and bool(headings))
    source = entry.first("SO")
    numbers = found.groupdict("") if (found := _NUMBERS.search(source)) else {}
    return Record(
        pmid=parse_pmid(entry.first("UI" if from_medline else "PM")),
        doi=find_doi(entry.first("DO")),
        title=without_markup(entry.first("TI")),
        abstract=vendor_abstract(" ".join(entry.values("AB"))),
        authors=entry.values("AU"),
        journal=entry.first("JN") or source.partition(". ")[0],
        year=find_year(entry.first("YR", "DP")) or find_year(source.rpartition(", ")[2]),
        volume=numbers.get("volume", ""),
        issue=numbers.get("issue", ""),
        pages=numbers.get("pages", ""),
        languages=entry.values("LG"),
        publication_types=entry.values("PT"),
        headings=headings,
        substances=tuple(map(substance_name, entry.values("RN"))) if from_medline else (),
        keywords=tuple(keyword.lstrip("* ") for keyword in (*entry.lines("KW", "KF"), *other_terms)),
    )
