"""Windows lets nobody rename or delete an open file. These hold everywhere, and bite there."""

import os
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from support.command import tcexplore
from tcexplore.base import busy_files
from tcexplore.base.errors import StorageError
from tcexplore.corpus.text_index import has_text_index, store_text_index, text_index
from tcexplore.explore.topics import summarise_topics
from tcexplore.storage.files import read_json, write_json
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model

on_windows = pytest.mark.skipif(os.name != "nt", reason="Only Windows minds open files.")


@contextmanager
def held_for_a_moment(path):
    file = path.open("rb")
    release = threading.Timer(0.3, file.close)
    release.start()
    yield
    release.join()


def explored(workspace):
    model = open_model(workspace, workspace.models.find("small"))
    store_text_index(model.corpus)
    assert has_text_index(model.corpus)
    assert len(summarise_topics(model)) == 4
    assert len(text_index(model.corpus).rows("insulin")) > 0
    return model


def test_a_model_and_corpus_that_a_page_has_open_can_be_deleted(workspace):
    model = explored(workspace)
    assert [file.path for file in psutil.Process().open_files() if file.path.endswith(".sqlite")] == []
    assert tcexplore("delete", "corpus", "themes", "--with-models", "--yes").code == 0
    assert [path for path in workspace.root.rglob("*") if path.is_file() and path.suffix != ".lock"] == []
    assert model.n_topics == 4


def test_a_file_is_replaced_as_soon_as_its_reader_is_done(tmp_path):
    write_json(status := tmp_path / "status.json", {"done": 1})
    with held_for_a_moment(status):
        write_json(status, {"done": 2})
    assert read_json(status) == {"done": 2}


def test_a_model_is_deleted_as_soon_as_its_reader_is_done(workspace):
    entry = workspace.models.find("small")
    with held_for_a_moment(entry.folder / "words.parquet"):
        workspace.models.delete(entry)
    assert list(workspace.models.folder.rglob("*.parquet")) == []


@on_windows
def test_a_file_that_stays_open_as_in_excel_is_kept_and_the_cause_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(busy_files.move.retry.stop, "max_delay", 0)
    write_json(table := tmp_path / "table.json", {"rows": 1})
    with table.open("rb"), pytest.raises(StorageError, match="Close any program that has a file there open"):
        write_json(table, {"rows": 2})
    assert read_json(table) == {"rows": 1}
    assert list(tmp_path.iterdir()) == [table]


def test_a_workspace_works_under_a_path_that_starts_like_a_servers(workspace):
    root = workspace.root.rename(workspace.root.with_name("50% of #1's données"))
    # A drive's long form starts with two backslashes as a share does, and needs no server.
    explored(Workspace(Path(rf"\\?\{root}" if os.name == "nt" else f"/{root}")))
