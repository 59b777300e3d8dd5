import subprocess
import sys

import pytest

from tcexplore.base.errors import NotFoundError, SettingsError, StorageError
from tcexplore.storage.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "things", "thing")


def put(shelf, name, text="", **options):
    with shelf.draft() as folder:
        (folder / "content").write_text(text)
        return shelf.publish(folder, name, **options)


@pytest.mark.parametrize("name", ["../../out", "<b>$x$</b>", "心臓", "CON", ".draft-1", "Sample!"])
def test_any_name_is_kept_and_stays_inside_the_shelf(shelf, name):
    entry = put(shelf, name)
    assert shelf.find(name) == entry
    assert entry.name == name
    assert entry.folder.resolve().parent.parent == shelf.folder
    assert entry.id not in ("con", "sample")


@pytest.mark.parametrize("name", ["", "  ", "x" * 81, "bell\a", "FIRST"])
def test_impossible_and_taken_names_store_nothing(shelf, name):
    first = put(shelf, "first")
    with pytest.raises(SettingsError):
        put(shelf, name)
    assert shelf.entries() == [first]
    assert not list(shelf.folder.glob(".draft*"))


def test_old_versions_outlive_new_ones_and_a_renaming(shelf):
    first = put(shelf, "a", "one")
    shelf.rename(put(shelf, "a", "two", new_version=True), "b")
    assert (shelf.find("b").folder / "content").read_text() == "two"
    assert (shelf.by_id(first.id, 1).folder / "content").read_text() == "one"
    assert put(shelf, "a").id != first.id


def test_an_id_never_comes_to_mean_a_namesake(shelf):
    shelf.delete(first := put(shelf, "a"))
    assert put(shelf, "a").id != first.id
    with pytest.raises(NotFoundError, match="deleted"):
        shelf.get(first.version_id)


def test_deleting_leaves_nothing(shelf):
    shelf.delete(put(shelf, "a"))
    assert not list(shelf.folder.glob("*/"))
    with pytest.raises(NotFoundError):
        shelf.find("a")


def test_a_killed_writers_draft_is_invisible_and_swept_but_a_live_one_is_kept(shelf):
    script = (
        "import os, sys, pathlib; from tcexplore.storage.shelf import Shelf\n"
        "with Shelf(pathlib.Path(sys.argv[1]), 'thing').draft(): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, shelf.folder], check=True)
    assert len(list(shelf.folder.glob(".draft-*/"))) == 1
    assert shelf.entries() == []
    with shelf.draft() as live:
        put(shelf, "a")
        assert list(shelf.folder.glob(".draft-*/")) == [live.parent]


def test_a_read_only_shelf_writes_nothing(tmp_path):
    with pytest.raises(StorageError, match="read-only"):
        put(Shelf(tmp_path / "things", "thing", read_only=True), "a")
    assert not (tmp_path / "things").exists()
