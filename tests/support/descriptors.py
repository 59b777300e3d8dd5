"""A descriptor file of three headings, in the layout of NLM's."""

import gzip

from lxml.builder import E

from support.ncbi import to_xml

BREAST_NEOPLASMS, INSULIN = "D001943", "D007328"


def descriptor(ui, name, *terms):
    concept = E.Concept(
        E.ScopeNote(f"All about {name}."),
        E.TermList(*(E.Term(E.String(term)) for term in terms)),
        PreferredConceptYN="Y",
    )
    return E.DescriptorRecord(E.DescriptorUI(ui), E.DescriptorName(E.String(name)), E.ConceptList(concept))


DESCRIPTORS = gzip.compress(
    to_xml(
        E.DescriptorRecordSet(
            descriptor(BREAST_NEOPLASMS, "Breast Neoplasms", "Breast Cancer"),
            descriptor(INSULIN, "Insulin, Renamed"),
            descriptor("D999999", "New Heading"),
        )
    )
)
