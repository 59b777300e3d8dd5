from tcexplore.graphs.building import build_graphs, count_concepts
from tcexplore.graphs.ontology import mesh_ontology
from tcexplore.graphs.settings import GraphSettings
from tcexplore.mesh.table import builtin_mesh


def test_a_heading_newer_than_the_tree_does_not_hide_the_concepts_in_its_name():
    ontology, settings = mesh_ontology(builtin_mesh()), GraphSettings()
    counts = count_concepts(["Blood pressure in uveal melanoma.", "Semaglutide."], ontology, settings)
    names = set(ontology.concepts["name"].iloc[counts[[0]].indices])
    assert names == {"Blood Pressure", "Uveal Melanoma", "Melanoma"}
    assert set(build_graphs(counts, ontology, settings).edge_graph) == {0}
