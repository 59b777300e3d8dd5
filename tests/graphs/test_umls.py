import gzip

import pytest

from support.graphs import write_umls
from tcexplore.base.errors import InputError
from tcexplore.graphs import umls
from tcexplore.graphs.building import count_concepts
from tcexplore.graphs.maker import GraphMaker
from tcexplore.graphs.settings import GraphSettings
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.vocabularies.umls import UmlsSizes, graph_ontology, load_umls, remove_umls

SIZES = UmlsSizes(concepts=6, names=7, relations=6)


@pytest.fixture
def release(tmp_path):
    return write_umls(tmp_path / "2025AA" / "META")


def graph_of(text):
    ontology, settings = graph_ontology(Workspace()), GraphSettings()
    return GraphMaker.learn(count_concepts([text], ontology, settings), ontology, settings).graph(text)


def test_umls_gives_the_names_and_relations_until_it_is_removed(release):
    assert load_umls(Workspace(), release.parent) == SIZES
    graph = graph_of("Iletin with glucose and glucagon")
    assert {(edge.source, edge.relation, edge.target) for edge in graph.edges.itertuples()} == {
        ("C1", "parent-child", "C2"),
        ("C3", "parent-child", "C2"),
        ("C1", "sibling", "C3"),
        ("C4", "sibling", "C3"),
        ("C4", "synonym", "C5"),
        ("C1", "other", "C4"),
    }
    about = graph.nodes[["name", "heading", "category"]]
    assert about.loc["C1"].tolist() == ["Insulin", "D007328", "D"]
    assert about.loc["C4"].tolist() == ["Glucose", "", ""]
    assert not graph_of("insuline, grape sugar").mentions
    remove_umls(Workspace())
    assert "D007328" in graph_of("insulin").nodes.index


def test_files_as_they_are_saved_give_the_same(release):
    names, relations = release / "MRCONSO.RRF", release / "MRREL.RRF"
    names.write_bytes(b"\xef\xbb\xbf" + names.read_bytes().replace(b"\n", b"\r\n"))
    (release / "mrrel.rrf.gz").write_bytes(gzip.compress(relations.read_bytes()))
    relations.unlink()
    assert load_umls(Workspace(), names) == SIZES


def test_sources_can_be_chosen_and_too_many_names_are_refused(release, monkeypatch):
    monkeypatch.setattr(umls, "MAX_NAMES", 3)
    with pytest.raises(InputError, match=r"7 names.*NCI \(5\), MSH \(2\)"):
        load_umls(Workspace(), release)
    with pytest.raises(InputError, match="“SNOMED”"):
        load_umls(Workspace(), release, ["snomed"])
    assert load_umls(Workspace(), release, ["msh"]) == UmlsSizes(concepts=2, names=2, relations=0)
    assert "no edges" in graph_of("insulin and glucagon").problem


@pytest.mark.parametrize("name", ["MRCONSO.RRF", "MRREL.RRF"])
@pytest.mark.parametrize(
    "damage", [None, lambda data: data[:-20], lambda data: b"", lambda data: b"\xff" + data]
)
def test_a_bad_file_is_named_and_the_loaded_vocabulary_stays(release, name, damage):
    load_umls(Workspace(), release)
    if damage:
        (release / name).write_bytes(damage((release / name).read_bytes()))
    else:
        (release / name).unlink()
    with pytest.raises(InputError, match=name):
        load_umls(Workspace(), release)
    assert "C1" in graph_of("insulin").nodes.index
