"""Stream the records of a large XML file in flat memory. No DTD or entity is ever fetched."""

import re
from collections.abc import Collection, Iterator

from lxml import etree
from lxml.etree import _Element as Element

from tcexplore.files.inline_markup import unescaped, with_scripts_marked, with_scripts_written
from tcexplore.files.limits import MAX_RECORD_PARTS
from tcexplore.files.unpack import MAX_RECORD_BYTES, PlainFile

_PROLOG_BYTES = 1 << 15
_NOTHING_FETCHED = {"resolve_entities": False, "load_dtd": False, "no_network": True}
# lxml writes ">" in an attribute as "&gt;".
_TAG = re.compile("<[^>]*>")
_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|<\?.*?\?>|<!--.*?-->|<!(?i:doctype)[^[>]*+(?:\[.*?\]\s*)?>)*+"
    rb"<([A-Za-z][\w:.-]*)[\s/>]",
    re.DOTALL,
)


def root_tag(head: bytes) -> str:
    """The outermost tag of a file that begins with these bytes; empty if it is not XML."""
    # Without its zero bytes, the markup of UTF-16 is ASCII.
    found = _ROOT.match(head[:_PROLOG_BYTES].replace(b"\0", b""))
    tag = found[1].decode() if found else ""
    return "html" if tag.lower() == "html" else tag


def stream_records(file: PlainFile, tags: Collection[str]) -> Iterator[Element]:
    """Each element with one of these tags, which must not nest. It is emptied when the next is asked for."""
    # Our limits on a record stand in for libxml2's, whose messages would mean nothing to a user.
    parser = etree.XMLPullParser(
        tag=tags, remove_comments=True, remove_pis=True, huge_tree=True, **_NOTHING_FETCHED
    )
    size = elements = 0
    line, at_end = 1, False
    try:
        for block in file.blocks():
            parser.feed(block)
            if not (ended := [record for _, record in parser.read_events()]):
                size, elements = size + len(block), elements + block.count(b"<") - block.count(b"</")
            if size > MAX_RECORD_BYTES:
                raise file.record_too_large(f"the record after line {line:,}")
            if elements > MAX_RECORD_PARTS:
                raise file.too_many_parts("elements", f"the record after line {line:,}")
            for record in ended:
                line, size, elements = record.sourceline, 0, 0
                yield record
                record.clear()
                while record.getprevious() is not None:
                    del record.getparent()[0]
        at_end = True
        parser.close()
        yield from (record for _, record in parser.read_events())
    except etree.XMLSyntaxError as error:
        fault = error.msg.rsplit(", line", 1)[0].strip()
        cause = "the file is cut short" if at_end else f"the XML is broken ({fault})"
        raise file.error(f"{cause}. Download it again.", f"line {error.lineno:,}") from error


def place_of(record: Element) -> str:
    return f"line {record.sourceline:,}"


def text_of(element: Element | None) -> str:
    """All the text inside an element, through any inline markup, on one line."""
    if element is None:
        return ""
    text = element.text or ""
    if len(element):
        markup = etree.tostring(element, encoding="unicode", with_tail=False)
        text = with_scripts_written(unescaped(_TAG.sub("", with_scripts_marked(markup))))
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())
