"""Stream the records of a large XML file in flat memory. No DTD or entity is ever fetched."""

import html
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from chardet import EncodingEra
from lxml import etree
from lxml.etree import _Element as Element

from tcexplore.files.decoding import UndecodableError, decoded
from tcexplore.files.limits import MAX_RECORD_PARTS
from tcexplore.files.unpack import MAX_RECORD_BYTES, PlainFile
from tcexplore.files.xml_text import ATTRIBUTES

_PROLOG_BYTES = 1 << 15
_LONGEST_READ = 1 << 22
_NOTHING_FETCHED = {"resolve_entities": False, "load_dtd": False, "no_network": True}
# Either may hold what looks like a tag. One that is not yet closed runs to the end of the text.
_COMMENT_OR_CDATA = re.compile(r"<!--.*?(?:(-->)|\Z)|<!\[CDATA\[(.*?)(?:(]]>)|\Z)", re.DOTALL)
_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|<\?.*?\?>|<!--.*?-->|<!(?i:doctype)[^[>]*+(?:\[.*?\]\s*)?>)*+"
    rb"<([A-Za-z][\w:.-]*)[\s/>]",
    re.DOTALL,
)


class XmlRecord(NamedTuple):
    """`content` is the well-formed XML inside the element, with no comment or CDATA section left in it."""

    tag: str
    content: str
    line: int

    @property
    def place(self) -> str:
        return f"line {self.line:,}"

    def as_tree(self) -> Element:
        # Out of its file, a record may use entities and prefixes that nothing declares.
        parser = etree.XMLParser(recover=True, **_NOTHING_FETCHED)
        return etree.fromstring(f"<{self.tag}>{self.content}</{self.tag}>", parser)


def root_tag(head: bytes) -> str:
    """The outermost tag of a file that begins with these bytes; empty if it is not XML."""
    # Without its zero bytes, the markup of UTF-16 is ASCII.
    found = _ROOT.match(head[:_PROLOG_BYTES].replace(b"\0", b""))
    tag = found[1].decode() if found else ""
    return "html" if tag.lower() == "html" else tag


def stream_records(file: PlainFile, tags: Collection[str]) -> Iterator[XmlRecord]:
    """Each element with one of these tags. They must not lie inside one another."""
    opening = re.compile(rf"<({'|'.join(tags)}){ATTRIBUTES}(/?)>")
    blocks = _text_blocks(file)
    text, line = "", 1
    # Taking as much again as is already held keeps a long record from being slow.
    while block := _take(blocks, min(len(text), _LONGEST_READ)):
        text, settled = _without_hidden_markup(text + block)
        counted = done = 0
        while opened := opening.search(text, done, settled):
            tag, _, is_empty = opened.groups()
            end = opened.end() if is_empty else text.find(f"</{tag}", opened.end(), settled)
            if end < 0:
                break
            line += text.count("\n", counted, opened.start())
            counted, done = opened.start(), end
            record = XmlRecord(tag, text[opened.end() : end], line)
            if _has_too_many_elements(record.content):
                raise file.too_many_parts("elements", record.place)
            yield record
        line += text.count("\n", counted, done)
        text = text[done:]
        if len(text) > MAX_RECORD_BYTES:
            raise file.record_too_large(f"the record after line {line:,}")


def _has_too_many_elements(xml: str) -> bool:
    return len(xml) > MAX_RECORD_PARTS and xml.count("<") - xml.count("</") > MAX_RECORD_PARTS


class _NoTree:
    """A parser's target that asks for nothing, so that libxml2 only checks the XML."""

    def close(self) -> None:
        pass


def _checked_blocks(file: PlainFile) -> Iterator[bytes]:
    """The file's bytes, each block of which has been through an XML parser."""
    parser = etree.XMLParser(target=_NoTree(), **_NOTHING_FETCHED)
    at_end = False
    try:
        for block in file.blocks():
            parser.feed(block)
            yield block
        at_end = True
        parser.close()
    except etree.XMLSyntaxError as error:
        fault = error.msg.rsplit(", line", 1)[0].strip()
        cause = "the file is cut short" if at_end else f"the XML is broken ({fault})"
        raise file.error(f"{cause}. Download it again.", f"line {error.lineno:,}") from error


def _text_blocks(file: PlainFile) -> Iterator[str]:
    try:
        # XML declares its encoding, which may be of any age.
        yield from decoded(_checked_blocks(file), EncodingEra.ALL)
    except UndecodableError as error:
        raise file.error("the XML is not in the encoding that it declares. Download it again.") from error


def _take(blocks: Iterator[str], size: int) -> str:
    """More than `size` characters, unless the file ends first."""
    taken = []
    for block in blocks:
        taken.append(block)
        if (size := size - len(block)) < 0:
            break
    return "".join(taken)


def _without_hidden_markup(text: str) -> tuple[str, int]:
    """The text, and how far it can be read: up to a comment or CDATA section that is still open."""
    if "!" not in text or "<!" not in text:  # One character is found far faster than two.
        return text, len(text)
    text = _COMMENT_OR_CDATA.sub(_as_plain_text, text)
    still_open = _COMMENT_OR_CDATA.search(text)
    return text, still_open.start() if still_open else len(text)


def _as_plain_text(found: re.Match[str]) -> str:
    comment_end, cdata, cdata_end = found.groups()
    if comment_end:
        return "\n" * found[0].count("\n")
    return html.escape(cdata, quote=False) if cdata_end else found[0]


def text_of(element: Element | None) -> str:
    """All the text inside an element of a tree, on one line."""
    if element is None:
        return ""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())
