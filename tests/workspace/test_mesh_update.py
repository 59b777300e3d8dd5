import gzip
from datetime import date

import pytest

from support.command import tcexplore
from support.descriptors import BREAST_NEOPLASMS, DESCRIPTORS, INSULIN
from support.ncbi import real_reply
from support.pages import PageRun
from support.trainings import finished
from tcexplore.base.errors import InputError
from tcexplore.mesh.table import builtin_mesh
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.vocabularies.loaded_mesh import TABLE
from tcexplore.workspace.vocabularies.mesh_update import (
    download_mesh,
    load_mesh,
    restore_builtin_mesh,
    start_mesh_update,
)

TAMOXIFEN = "D013629"
YEAR = date.today().year
CURRENT = f"mesh/MESH_FILES/xmlmesh/desc{YEAR}.gz"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "desc2031.gz"
    path.write_bytes(DESCRIPTORS)
    return path


def test_loading_a_file_and_going_back(file):
    removed = len(builtin_mesh()) - 2
    change = tcexplore("update-mesh", file, "--json").json
    assert change == {"year": 2031, "headings": 3, "added": 1, "removed": removed, "renamed": 1}
    assert Workspace().mesh()[INSULIN].scope_note == "All about Insulin, Renamed."
    said = tcexplore("update-mesh", "--built-in").out
    assert said.startswith("MeSH 2026 is now in use")
    assert "Its tree, entry terms, places and publication types are of 2024." in said
    assert Workspace().mesh() is builtin_mesh()


def test_the_same_object_comes_back_until_mesh_changes(file):
    workspace = Workspace()
    load_mesh(workspace, file)
    assert workspace.mesh() is Workspace().mesh()
    load_mesh(workspace, file, 2032)
    assert workspace.mesh().year == 2032
    restore_builtin_mesh(workspace)
    load_mesh(workspace, file, 2033)
    assert workspace.mesh().year == 2033


def test_built_in_synonyms_stay_unless_nlm_now_has_them(file):
    before = builtin_mesh()[BREAST_NEOPLASMS].synonyms
    load_mesh(Workspace(), file)
    after = Workspace().mesh()[BREAST_NEOPLASMS].synonyms
    assert after
    assert set(before) - set(after) == {"breast cancer"}


def test_a_damaged_download_changes_nothing_and_is_not_kept(ncbi):
    workspace = Workspace()
    ncbi.files[CURRENT] = DESCRIPTORS[:-20]
    with pytest.raises(InputError, match="cut short"):
        download_mesh(workspace)
    assert workspace.mesh() is builtin_mesh()
    ncbi.files[CURRENT], ncbi.cut_files_at = DESCRIPTORS, 100
    assert download_mesh(workspace).year == workspace.mesh().year == YEAR


def test_an_upload_takes_its_year_from_its_own_name():
    job = finished(Workspace(), start_mesh_update(Workspace(), "desc2031 (1).gz", DESCRIPTORS))
    assert job.result.year == Workspace().mesh().year == 2031
    page = PageRun("pubmed")
    assert "MeSH 2031 is now in use" in page.text
    assert "2031" not in page.click("Go back to the built-in MeSH").text


def test_nlms_own_file(ncbi):
    ncbi.files["mesh/2016/xmlmesh/desc2016.gz"] = gzip.compress(real_reply("mesh_desc2016_slice.xml").body)
    change = tcexplore("update-mesh", "--year", 2016, "--json").json
    assert (change["year"], change["headings"]) == (2016, 37)


def test_an_older_model_still_opens_with_headings_that_mesh_has_dropped(workspace, file):
    load_mesh(workspace, file)
    assert TAMOXIFEN not in workspace.mesh()
    assert tcexplore("heading", "small", "tamoxifen", "--json").json["ui"] == TAMOXIFEN
    page = PageRun("heading", model="small", ui=TAMOXIFEN)
    assert not page.errors
    assert "mastectomy" in page.text
    assert "All about Insulin" in PageRun("heading", model="small", ui=INSULIN).text


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"x"), lambda path: path.unlink()])
def test_a_damaged_table_is_announced_and_can_be_removed(file, damage):
    workspace = Workspace()
    load_mesh(workspace, file)
    damage(workspace.mesh_shelf.find("MeSH").folder / TABLE)
    assert workspace.mesh() is builtin_mesh()
    page = PageRun("pubmed")
    assert "cannot be read" in page.text
    assert "cannot be read" not in page.click("Go back to the built-in MeSH").text
