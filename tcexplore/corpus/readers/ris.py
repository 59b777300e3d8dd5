"""RIS, and EndNote's tagged format, which is RIS under other tags.

Each exporter puts the PMID somewhere else and lists its own vocabulary under KW, so much depends on telling
which database a record came from.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from tcexplore.corpus.placeholders import without_placeholders
from tcexplore.corpus.readers.headings import parse_headings, separate_keywords
from tcexplore.corpus.readers.items import Item, unless_empty
from tcexplore.corpus.readers.tagged import Entry, Layout, read_entries
from tcexplore.corpus.readers.text_file import TextFile
from tcexplore.corpus.readers.values import (
    find_doi,
    find_labelled_pmid,
    find_year,
    page_range,
    parse_pmid,
    vendor_abstract,
    without_markup,
)
from tcexplore.corpus.record import PREDICTED, Heading, Record
from tcexplore.mesh.vocabulary import Mesh

RIS = Layout(
    # With one space before the dash, which some exporters write, "CT - guided" could be a line of text.
    field=re.compile(r"(?=..(?:  |\t)-|[A-Z]. -(?: \S|\s*$))([A-Z][A-Z0-9])\s+-(.*)"),
    start=re.compile(r"^TY[ \t]+-", re.MULTILINE),
    start_tag="TY",
    end_tag="ER",
)
ENDNOTE_TAGGED = Layout(field=re.compile(r"%(\S) (.*)"), start=re.compile(r"^%0 \w", re.MULTILINE))

_RIS_TAG_OF_ENDNOTE = {
    **{"A": "AU", "B": "T2", "D": "PY", "G": "LA", "J": "JF", "K": "KW", "M": "AN", "N": "IS", "P": "SP"},
    **{"R": "DO", "T": "TI", "U": "UR", "V": "VL", "W": "DP", "X": "AB", "Z": "N1", "9": "M3", "~": "DB"},
}
_LINK_TAGS = ("UR", "L1", "L2", "LK")
_OVID_DATABASE = re.compile(r"ovid.*[?&]D=([a-z]+)", re.IGNORECASE)
_MEDLINE = re.compile(
    r"medline|pubmed(?! central)|^(?:med[a-z]?|mes[a-z]|prem|pmnm|ppez.?|cmedm|mdc|mnh)$", re.I
)
_OWN_VOCABULARY = re.compile(r"embase|scopus|cinahl|psyc|^o?em[a-z]{1,3}$", re.IGNORECASE)
_PMID_DIGITS = range(7, 9)


class Origin(Enum):
    MEDLINE = auto()
    OWN_VOCABULARY = auto()
    OTHER = auto()
    UNSTATED = auto()


def origin_of(databases: list[str]) -> Origin:
    # Embase.com names both itself and MEDLINE, and gives Emtree terms.
    if any(map(_OWN_VOCABULARY.search, databases)):
        return Origin.OWN_VOCABULARY
    if any(map(_MEDLINE.search, databases)):
        return Origin.MEDLINE
    return Origin.OTHER if databases else Origin.UNSTATED


def read_ris(file: TextFile, mesh: Mesh) -> Iterator[Item]:
    for entry in read_entries(file, RIS):
        yield unless_empty(_record(entry, mesh), entry.place)


def read_endnote_tagged(file: TextFile, mesh: Mesh) -> Iterator[Item]:
    for entry in read_entries(file, ENDNOTE_TAGGED):
        fields = {_RIS_TAG_OF_ENDNOTE.get(tag, tag): lines for tag, lines in entry.fields.items()}
        yield unless_empty(_record(Entry(entry.line, fields), mesh), entry.place)


def _record(entry: Entry, mesh: Mesh) -> Record:
    origin = origin_of(_databases(entry))
    is_ours = _is_our_export(entry)
    headings, keywords = _as_exported(entry, mesh) if is_ours else _headings_and_keywords(entry, origin, mesh)
    title, abstract = entry.first("TI", "T1", "CT", "BT"), " ".join(entry.values("AB") or entry.values("N2"))
    return Record(
        pmid=_pmid(entry, origin),
        doi=find_doi(entry.first("DO", "DI")) or _linked_doi(entry),
        title=title if is_ours else without_markup(title),
        abstract=abstract if is_ours else vendor_abstract(abstract),
        authors=without_placeholders(entry.lines("AU") or entry.lines("A1")),
        journal=entry.first("JF", "T2", "JO", "JA", "J2", "J1", "SO"),
        year=next(filter(None, map(find_year, entry.values("PY", "Y1", "DA"))), None),
        volume=entry.first("VL"),
        issue=entry.first("IS"),
        pages=page_range(entry.first("SP"), entry.first("EP")),
        languages=entry.values("LA"),
        publication_types=tuple(kind for kind in entry.lines("M3", "PT") if not find_doi(kind)),
        headings=headings,
        keywords=keywords,
        indexing_method=PREDICTED if any(PREDICTED in note for note in entry.values("N1")) else "",
    )


def _is_our_export(entry: Entry) -> bool:
    """Ours always has MH, names no database, and repeats the headings as its first keywords."""
    listed = entry.lines("MH")
    return "MH" in entry.fields and "DB" not in entry.fields and entry.lines("KW")[: len(listed)] == listed


def _as_exported(entry: Entry, mesh: Mesh) -> tuple[tuple[Heading, ...], tuple[str, ...]]:
    listed = entry.lines("MH")
    return parse_headings(listed, mesh), tuple(entry.lines("KW")[len(listed) :])


def _headings_and_keywords(
    entry: Entry, origin: Origin, mesh: Mesh
) -> tuple[tuple[Heading, ...], tuple[str, ...]]:
    terms = [term.strip() for line in entry.lines("KW") for term in line.split(";") if term.strip()]
    if origin is Origin.OWN_VOCABULARY:
        return (), tuple(term.lstrip("* ") for term in terms)
    if listed := entry.lines("MH"):
        return parse_headings(listed, mesh), tuple(term.lstrip("* ") for term in terms if term not in listed)
    return separate_keywords(terms, mesh, from_medline=origin is Origin.MEDLINE)


def _databases(entry: Entry) -> list[str]:
    links = " ".join(entry.values(*_LINK_TAGS))
    hosts = [host for host in ("embase.com", "scopus.com") if host in links]
    return [*entry.values("DB"), *hosts, *_OVID_DATABASE.findall(links)]


def _pmid(entry: Entry, origin: Origin) -> str:
    accession, provider = entry.first("AN"), entry.first("DP")
    candidates = [entry.first("PM")]
    like_pubmed = re.search("NLM|PubMed", provider) if provider else len(accession) in _PMID_DIGITS
    if origin is Origin.MEDLINE or (origin is Origin.UNSTATED and like_pubmed):
        candidates.append(accession)
    elif origin is Origin.OWN_VOCABULARY:
        # Where Embase.com and Scopus put it.
        candidates += [entry.first("C5"), entry.first("C2")]
    # Elsewhere ID is a row number in someone's library.
    if origin is Origin.MEDLINE and "T1" in entry.fields:
        candidates.append(entry.first("ID"))
    # Not a note's whole text, which may cite other papers.
    notes = (line for line in entry.lines("N1", "M2") if re.match("PMID|PubMed", line, re.IGNORECASE))
    labelled = " ".join([*entry.values("AN", "C2", "C3", "U1", "U2", *_LINK_TAGS), *notes])
    return next(filter(None, map(parse_pmid, candidates)), "") or find_labelled_pmid(labelled)


def _linked_doi(entry: Entry) -> str:
    values = entry.values("M3", "L3", *_LINK_TAGS)
    return find_doi(next((one for one in values if one.startswith("10.") or "doi.org/" in one), ""))
