"""PubMed XML: efetch replies, and NLM's baseline and update files. Books share the tags of articles."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache

from tcexplore.corpus.readers.items import Deletion, Item, unless_empty
from tcexplore.corpus.readers.values import find_year, nlm_revision
from tcexplore.corpus.record import Heading, Qualifier, Record
from tcexplore.files.unpack import PlainFile
from tcexplore.files.xml_stream import stream_records
from tcexplore.files.xml_text import ATTRIBUTES, attribute, finder, plain_text
from tcexplore.mesh.vocabulary import Mesh

PUBMED_ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", "PubmedArticle", "PubmedBookArticle")
_DELETIONS = ("DeleteCitation", "DeleteDocument")
_HEADINGS_TO_REMEMBER = 1 << 15

_parts = finder(
    *("MeshHeading", "NameOfSubstance", "Keyword", "PublicationType", "Language", "AuthorList", "Abstract"),
    *("PMID", "ArticleIdList", "ELocationID", "ArticleTitle", "VernacularTitle", "Pagination"),
    *(
        "Title",
        "ISOAbbreviation",
        "BookTitle",
        "Volume",
        "Issue",
        "PubDate",
        "ArticleDate",
        "ContributionDate",
    ),
    "DateRevised",
    "CommentsCorrectionsList",  # Found only so that the PMIDs inside it are not.
)
_pmids, _article_ids, _locations = finder("PMID"), finder("ArticleId"), finder("ELocationID")
_sections = finder("AbstractText")
_names = finder("LastName", "Initials", "Suffix", "CollectiveName")
_years = finder("Year", "MedlineDate")
_date_parts = finder("Year", "Month", "Day")
_page_numbers = finder("MedlinePgn", "StartPage", "EndPage")
_descriptors, _qualifiers = finder("DescriptorName"), finder("QualifierName")
_CITATION = re.compile(rf"\s*<MedlineCitation{ATTRIBUTES}")


def read_pubmed_xml(file: PlainFile, mesh: Mesh) -> Iterator[Item]:
    read_heading = _heading_reader(mesh)
    for found in stream_records(file, ("PubmedArticle", "PubmedBookArticle", *_DELETIONS)):
        if found.tag in _DELETIONS:
            yield from (Deletion(plain_text(pmid)) for _, _, pmid in _pmids(found.content))
        else:
            yield unless_empty(_record(_citation(found.content), read_heading), found.place)


def _citation(xml: str) -> str:
    """Without its references, which have ids of their own, and its history, which is a fifth of its tags."""
    before, _, rest = xml.partition("<ReferenceList")[0].partition("<History>")
    return before + rest.partition("</History")[2]


def _record(xml: str, read_heading: Callable[[str], Heading | None]) -> Record:
    parts: defaultdict[str, list[str]] = defaultdict(list)
    for tag, _, content in _parts(xml):
        parts[tag].append(content)

    def first(tag: str) -> str:
        return parts[tag][0] if tag in parts else ""

    def text(tag: str) -> str:
        return plain_text(parts[tag][0]) if tag in parts else ""

    def texts(tag: str) -> tuple[str, ...]:
        return tuple(filter(None, map(plain_text, parts[tag]))) if tag in parts else ()

    title = text("ArticleTitle")
    if title in ("", "[Not Available]."):
        title = text("VernacularTitle") or title or text("BookTitle")
    citation = _CITATION.match(xml)
    return Record(
        pmid=text("PMID"),
        doi=_listed_doi(first("ArticleIdList")) or (_located_doi(xml) if "ELocationID" in parts else ""),
        title=title,
        abstract=_abstract(first("Abstract")),
        # A chapter's authors come after its book's editors.
        authors=_authors(parts["AuthorList"][-1]) if "AuthorList" in parts else (),
        journal=text("Title") or text("ISOAbbreviation") or text("BookTitle"),
        year=_year(first("ContributionDate")) or _year(first("PubDate")) or _year(first("ArticleDate")),
        volume=text("Volume"),
        issue=text("Issue"),
        pages=_pages(first("Pagination")),
        languages=texts("Language"),
        publication_types=texts("PublicationType"),
        headings=tuple(filter(None, map(read_heading, parts["MeshHeading"]))),
        substances=texts("NameOfSubstance"),
        keywords=texts("Keyword"),
        indexing_method=attribute(citation[1], "IndexingMethod") if citation else "",
        nlm_revision=_revision(first("DateRevised")),
    )


def _abstract(abstract: str) -> str:
    """Sections in order, each after its label as PubMed shows them."""
    sections = []
    for _, attributes, content in _sections(abstract):
        label, text = attribute(attributes, "Label"), plain_text(content)
        sections.append(text if label in ("", "UNLABELLED") else f"{label}: {text}".rstrip())
    return " ".join(filter(None, sections))


def _listed_doi(id_list: str) -> str:
    for _, attributes, content in _article_ids(id_list):
        if attribute(attributes, "IdType") == "doi":
            return plain_text(content)
    return ""


def _located_doi(xml: str) -> str:
    for _, attributes, content in _locations(xml):
        if attribute(attributes, "EIdType") == "doi" and attribute(attributes, "ValidYN") != "N":
            return plain_text(content)
    return ""


def _authors(author_list: str) -> tuple[str, ...]:
    names: list[str] = []
    for tag, _, content in _names(author_list):
        if tag in ("Initials", "Suffix") and names:
            names[-1] += f" {content}"
        else:
            names.append(content)
    return tuple(map(plain_text, names))


@lru_cache(maxsize=1024)
def _year(date: str) -> int | None:
    return next((find_year(content) for _, _, content in _years(date)), None)


@lru_cache(maxsize=1024)
def _revision(date: str) -> int:
    return nlm_revision("".join(content.strip().zfill(2) for _, _, content in _date_parts(date)))


def _pages(pagination: str) -> str:
    numbers = {tag: plain_text(content) for tag, _, content in _page_numbers(pagination)}
    return numbers.get("MedlinePgn") or "-".join(filter(None, numbers.values()))


def _heading_reader(mesh: Mesh) -> Callable[[str], Heading | None]:
    """The same headings recur all through a file, and their descriptors and qualifiers more often still."""

    @lru_cache(_HEADINGS_TO_REMEMBER)
    def descriptor(xml: str) -> tuple[str, str, bool] | None:
        for _, attributes, content in _descriptors(xml):
            name = plain_text(content)
            ui = attribute(attributes, "UI") or (found.ui if (found := mesh.resolve(name)) else "")
            return ui, name, _is_major(attributes)
        return None

    @lru_cache(_HEADINGS_TO_REMEMBER)
    def qualifiers(xml: str) -> tuple[Qualifier, ...]:
        return tuple(Qualifier(plain_text(name), _is_major(marks)) for _, marks, name in _qualifiers(xml))

    @lru_cache(_HEADINGS_TO_REMEMBER)
    def heading(xml: str) -> Heading | None:
        start, _, rest = xml.partition("</DescriptorName")
        return Heading(*named, qualifiers(rest)) if (named := descriptor(start)) else None

    return heading


def _is_major(attributes: str) -> bool:
    return attribute(attributes, "MajorTopicYN") == "Y"
