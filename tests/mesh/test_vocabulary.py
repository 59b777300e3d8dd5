import gzip
import io

import pytest

from tcexplore.base.errors import InputError, StorageError
from tcexplore.mesh.descriptor_xml import read_descriptor_xml
from tcexplore.mesh.table import read_table, write_table
from tcexplore.mesh.vocabulary import Descriptor, Mesh

TOP = Descriptor("D1", "Top", tree_numbers=("C01",))
MIDDLE = Descriptor(
    "D2", "Sjögren", ("Sicca",), ("C01.1", "C01.2"), "Note.", ("D1",), ("D3",), ("dry",), ("bl", "th")
)
LEAF = Descriptor("D3", "Leaf", tree_numbers=("C01.1.5",))
NEIGHBOUR = Descriptor("D4", "Neighbour", tree_numbers=("C01.10",))
MESH = Mesh([TOP, MIDDLE, LEAF, NEIGHBOUR], 2026, tree_year=2024)

DESCRIPTOR_XML = b"""<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D1</DescriptorUI>
<DescriptorName><String>Top</String></DescriptorName><SeeRelatedList><SeeRelatedDescriptor>
<DescriptorReferredTo><DescriptorUI>D2</DescriptorUI></DescriptorReferredTo></SeeRelatedDescriptor>
</SeeRelatedList><ConceptList><Concept PreferredConceptYN="Y"><ScopeNote>Note. </ScopeNote><TermList>
<Term><String>Top</String></Term><Term><String>Peak</String></Term></TermList></Concept></ConceptList>
<AllowableQualifiersList><AllowableQualifier><QualifierReferredTo><QualifierName><String>therapy</String>
</QualifierName></QualifierReferredTo></AllowableQualifier><AllowableQualifier><QualifierReferredTo>
<QualifierName><String>prevention &amp; control</String></QualifierName></QualifierReferredTo>
</AllowableQualifier></AllowableQualifiersList>
</DescriptorRecord></DescriptorRecordSet>"""


def test_names_and_entry_terms_resolve_but_synonyms_do_not():
    assert [MESH.resolve(name) for name in (" SJOGREN", "sicca", "dry")] == [MIDDLE, MIDDLE, None]


def test_tree():
    assert MESH.path("C01.1.5") == [TOP, MIDDLE, LEAF]
    assert MESH.parents("D2") == [TOP]
    assert MESH.children("D1") == [MIDDLE, NEIGHBOUR]
    assert MESH.subtree("D2") == {"D2", "D3"}
    assert (MESH.parents("D9"), MESH.subtree("D9")) == ([], {"D9"})


def test_table_round_trip_and_damage(tmp_path):
    path = tmp_path / "mesh.parquet"
    write_table(MESH, path)
    assert (list(read_table(path)), read_table(path).years) == (list(MESH), MESH.years)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(StorageError, match="damaged"):
        read_table(path)


def test_descriptor_xml():
    mesh = read_descriptor_xml(io.BytesIO(gzip.compress(DESCRIPTOR_XML)), name="desc2026.gz")
    assert mesh.edition == "MeSH 2026"
    assert list(mesh) == [Descriptor("D1", "Top", ("Peak",), (), "Note.", ("D2",), subheadings=("pc", "th"))]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"<!DOCTYPE html><html></html>", "web page"), (DESCRIPTOR_XML[:-9], "cut short")]
)
def test_failed_descriptor_download(content, cause):
    with pytest.raises(InputError, match=cause):
        read_descriptor_xml(io.BytesIO(content), 2026)
