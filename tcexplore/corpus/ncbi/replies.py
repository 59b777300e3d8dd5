"""Reading what the E-utilities answer, including the errors that they send with status 200."""

import json
from dataclasses import dataclass

from lxml import etree

from tcexplore.corpus.ncbi.connection import TransientError
from tcexplore.files.xml_stream import Element, text_of

_COMPLAINTS = {
    "PhraseNotFound": "PubMed did not find “{}”.",
    "QuotedPhraseNotFound": "PubMed's phrase index does not have “{}”.",
    "FieldNotFound": "PubMed has no search field “{}”.",
    "PhraseIgnored": "PubMed ignored “{}”.",
    "OutputMessage": "PubMed says: {}",
}
# The count already says the first, and splitting a search deals with the second.
_ROUTINE_MESSAGES = ("No items found", "Restrictions achieved")


@dataclass(frozen=True, slots=True)
class Hits:
    """`warnings` are sentences on the parts of a query that PubMed did not use as they were written."""

    count: int
    translation: str = ""
    warnings: tuple[str, ...] = ()
    pmids: tuple[str, ...] = ()


def parse_xml(body: bytes) -> Element | None:
    """The reply's root element, or None if it is not XML or was cut short."""
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        return etree.fromstring(body, parser)
    except etree.XMLSyntaxError:
        return None


def stated_error(body: bytes, root: Element | None) -> str:
    """The server's message alone. The rest of an error's body repeats the API key."""
    if root is not None:
        return text_of(next(root.iter("ERROR"), None))
    try:
        reply = json.loads(body, strict=False)
        return " ".join((reply.get("error") or reply["esearchresult"]["ERROR"]).split())
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""


def read_hits(result: Element) -> Hits:
    count = text_of(result.find("Count"))
    if not count.isdecimal():
        raise TransientError("its reply had no count of papers")
    notes = ((note.tag, text_of(note).strip('"')) for note in result.iter(*_COMPLAINTS))
    warnings = (
        _COMPLAINTS[tag].format(text) for tag, text in notes if not text.startswith(_ROUTINE_MESSAGES)
    )
    return Hits(
        int(count),
        text_of(result.find("QueryTranslation")),
        tuple(dict.fromkeys(warnings)),
        tuple(filter(is_pmid, map(text_of, result.iterfind("IdList/Id")))),
    )


def is_pmid(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 10 and int(text) > 0
