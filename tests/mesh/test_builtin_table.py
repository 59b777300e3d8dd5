import pytest

from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.mesh.matching import mesh_matcher
from tcexplore.mesh.qualifiers import QUALIFIERS, RETIRED
from tcexplore.mesh.table import builtin_mesh
from tcexplore.mesh.vocabulary import fold


@pytest.fixture
def mesh():
    return builtin_mesh()


def test_it_says_which_parts_are_of_which_year(mesh):
    assert len(mesh) == 31_124
    assert mesh.edition == "MeSH 2026 (tree, entry terms, places and publication types of 2024)"


@pytest.mark.parametrize(
    ("former", "current"),
    [
        ("Pain, Postoperative", "Postoperative Pain"),
        ("Disabled Persons", "Persons with Disabilities"),
        ("Scoping Review as Topic", "Scoping Reviews as Topic"),
        ("Serotonin Uptake Inhibitors", "Selective Serotonin Reuptake Inhibitors"),
        ("African Americans", "Black or African American"),
    ],
)
def test_a_former_name_leads_to_the_current_one(mesh, former, current):
    assert mesh.resolve(former).name == current


def test_a_renamed_heading_keeps_its_place_and_a_new_one_has_none(mesh):
    assert "Pain" in [parent.name for parent in mesh.parents(mesh.resolve("Postoperative Pain").ui)]
    assert mesh.resolve("Semaglutide").tree_numbers == ()


def test_what_the_list_of_subjects_leaves_out_is_kept(mesh):
    for name in ("Male", "Female", "Canada", "Randomized Controlled Trial"):
        assert mesh.resolve(name).name == name
    assert len({mesh[ui].name for ui in CHECK_TAGS}) == 40


def test_deleted_headings_are_gone(mesh):
    assert not mesh.resolve("Korarchaeota")
    assert "D009632" not in mesh


def test_a_term_that_became_a_heading_means_only_that_heading(mesh):
    owners = {fold(one.name): one.ui for one in mesh}
    assert len(owners) == len(mesh)
    assert not [
        term
        for one in mesh
        for term in (*one.entry_terms, *one.synonyms)
        if owners.get(fold(term), one.ui) != one.ui
    ]
    mentions = mesh_matcher(mesh).find("a sex difference in omphalocele")
    assert [mesh[mention.ui].name for mention in mentions] == ["Sex Differences", "Omphalocele"]


def test_allowed_subheadings(mesh):
    assert {"dt", "di"} <= set(mesh.resolve("Asthma").subheadings)
    assert "pk" not in mesh.resolve("Asthma").subheadings
    assert "pk" in mesh.resolve("Semaglutide").subheadings
    assert (mesh.resolve("Canada").subheadings, mesh.resolve("Humans").subheadings) == (("eh", "ep"), ())
    assert {code for one in mesh for code in one.subheadings} == QUALIFIERS.keys() - RETIRED
