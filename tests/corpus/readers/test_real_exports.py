"""Real exports, and what each must read as. They are kept outside the repository for copyright's sake."""

import json
from collections import Counter
from pathlib import Path

import pytest

from tcexplore.base.errors import InputError
from tcexplore.corpus.readers import Deletion, Skipped, read_file
from tcexplore.corpus.record import Record
from tcexplore.mesh.descriptor_xml import read_descriptor_xml
from tcexplore.mesh.table import builtin_mesh

FORMATS = Path(__file__).resolve().parents[4] / "shared" / "formats"
if not FORMATS.is_dir():
    pytest.skip("the real exports in ../shared/formats are absent", allow_module_level=True)

EXPECTED = json.loads((FORMATS / "expected.json").read_text(encoding="utf-8"))
EXPORTS = [name for name, facts in EXPECTED.items() if "with_pmid" in facts]


@pytest.mark.parametrize("name", EXPORTS)
def test_export_reads_as_expected(name):
    facts = EXPECTED[name]
    items = list(read_file(FORMATS / "files" / name, builtin_mesh()))
    records = [item for item in items if isinstance(item, Record)]

    assert not [item for item in items if isinstance(item, Skipped)]
    assert [item.pmid for item in items if isinstance(item, Deletion)] == facts.get("deleted_pmids", [])
    assert len(records) == facts["records"]
    assert sum(bool(record.abstract) for record in records) == facts["with_abstract"]
    assert sum(bool(record.headings) for record in records) == facts["with_mesh"]
    assert sum(bool(record.pmid) for record in records) == facts["with_pmid"]
    assert summary(records[0]) == facts["first"]
    assert records[0].abstract.endswith(facts.get("first_abstract_ends", ""))
    assert all(f"{label}: " in records[0].abstract for label in facts.get("first_abstract_labels", []))
    if "first_with_mesh" in facts:
        assert summary(next(record for record in records if record.headings)) == facts["first_with_mesh"]
    if "indexing_method" in facts:
        assert (
            Counter(filter(None, (record.indexing_method for record in records))) == facts["indexing_method"]
        )
    if facts["format"] != "pmid_list":
        assert all(record.year and record.journal and record.title for record in records)


def summary(record):
    names = [heading.name for heading in record.headings]
    return {"pmid": record.pmid or None, "title": record.title or None, "mesh": names}


@pytest.mark.parametrize("name", sorted(set(EXPECTED) - set(EXPORTS)))
def test_other_nlm_files_are_refused_by_name(name):
    with pytest.raises(InputError, match=name):
        list(read_file(FORMATS / "files" / name, builtin_mesh()))


def test_descriptor_xml_reads_as_expected():
    facts = EXPECTED["mesh_desc2016_slice.xml"]
    mesh = read_descriptor_xml(FORMATS / "files" / "mesh_desc2016_slice.xml")
    first = mesh[facts["first"]["ui"]]

    assert mesh.year == 2016
    assert [descriptor.name for descriptor in mesh] == facts["names"]
    assert {first.name, *first.entry_terms} == {*facts["first"]["terms"], *facts["first"]["permuted_terms"]}
    assert list(first.tree_numbers) == facts["first"]["tree_numbers"]
    actions = [builtin_mesh()[ui].name for ui in first.pharmacological_actions]
    assert actions == facts["first"]["pharmacological_actions"]
    assert [one.name for one in mesh if not one.tree_numbers] == facts["without_tree_number"]
