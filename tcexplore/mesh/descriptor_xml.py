"""NLM's descriptor XML (desc2026.xml, desc2026.gz), the complete form of a MeSH year."""

import re
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from tcexplore.files.unpack import PlainFile, unpack
from tcexplore.files.xml_stream import Element, place_of, root_tag, stream_records, text_of
from tcexplore.mesh.qualifiers import QUALIFIER_CODES
from tcexplore.mesh.vocabulary import Descriptor, Mesh

_YEAR_IN_NAME = re.compile(r"(?:desc|mesh)\D?((?:19|20)\d\d)(?!\d)", re.IGNORECASE)
_TERMS = "ConceptList/Concept/TermList/Term/String"
_SUBHEADINGS = "AllowableQualifiersList/AllowableQualifier/QualifierReferredTo/QualifierName/String"
_REFERRED_ID = "DescriptorReferredTo/DescriptorUI"
# NLM renamed this date in 2026.
_INTRODUCED = ("DateEstablished/Year", "DateIntroduced/Year")


def read_descriptor_xml(source: Path | BinaryIO, year: int | None = None, *, name: str | None = None) -> Mesh:
    """The file's MeSH. Unless given, its year is that of the file's name, or of its newest descriptor."""
    with closing(unpack(source, name)) as files:
        for file in files:
            if root_tag(file.head) == "DescriptorRecordSet":
                return _read(file, year)
    found = "a web page" if root_tag(file.head) == "html" else "not NLM's MeSH descriptor XML"
    raise file.error(
        f"it is {found}. Use the file that NLM names like desc2026.xml or desc2026.gz.", "its start"
    )


def _read(file: PlainFile, year: int | None) -> Mesh:
    descriptors = []
    years: set[int] = set()
    for record in stream_records(file, ["DescriptorRecord"]):
        descriptor = _descriptor(record)
        if not (descriptor.ui and descriptor.name):
            raise file.error("a descriptor has no id or name. Download it again.", place_of(record))
        descriptors.append(descriptor)
        years.update(int(text) for path in _INTRODUCED for text in _texts(record, path) if text.isdecimal())
    if not descriptors:
        raise file.error("it holds no descriptors. Download it again.")
    named = _YEAR_IN_NAME.search(file.name)
    year = year or (int(named[1]) if named else max(years, default=None))
    if year is None:
        raise file.error("it does not say which MeSH year it is. Name it as NLM does, like desc2026.xml.")
    return Mesh(descriptors, year)


def _descriptor(record: Element) -> Descriptor:
    # Paths start at the record, because ids and names recur inside its cross-references.
    name = text_of(record.find("DescriptorName/String"))
    return Descriptor(
        ui=text_of(record.find("DescriptorUI")),
        name=name,
        entry_terms=tuple(term for term in _texts(record, _TERMS) if term != name),
        tree_numbers=_texts(record, "TreeNumberList/TreeNumber"),
        scope_note=text_of(record.find("ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote")),
        see_related=_texts(record, f"SeeRelatedList/SeeRelatedDescriptor/{_REFERRED_ID}"),
        pharmacological_actions=_texts(
            record, f"PharmacologicalActionList/PharmacologicalAction/{_REFERRED_ID}"
        ),
        subheadings=tuple(sorted(filter(None, map(QUALIFIER_CODES.get, _texts(record, _SUBHEADINGS))))),
    )


def _texts(record: Element, path: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(text_of, record.iterfind(path)))))
