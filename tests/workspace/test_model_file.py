import io
import json
import os
import zipfile
from dataclasses import replace

import pytest

from support.corpora import HOSTILE, themed_records
from tcexplore.base.errors import InputError, SettingsError
from tcexplore.explore.topics import summarise_topics
from tcexplore.storage import kinds
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model, pinned_corpus
from tcexplore.workspace.sharing import archive
from tcexplore.workspace.sharing.model_file import export_model, import_model
from tcexplore.workspace.topics.names import topic_names
from tcexplore.workspace.topics.naming import name_topic


@pytest.fixture
def exported(workspace, tmp_path):
    entry = workspace.models.find("small")
    name_topic(open_model(workspace, entry), 2, HOSTILE)
    with (tmp_path / "small.tcmodel").open("wb") as file:
        export_model(workspace, entry, file)
    return tmp_path / "small.tcmodel"


@pytest.fixture
def colleague(tmp_path):
    return Workspace(tmp_path / "colleague")


def repack(path, changes):
    """Replace or add members. None removes one."""
    with (
        zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if content is not None:
                new.writestr(name, content)


def contents(**changes):
    usual = {"format_version": 1, "model": "small", "corpus": "themes", "topic_names": {}}
    return {archive.MODEL_CONTENTS: json.dumps(usual | changes)}


def assert_refused(workspace, path, message):
    with pytest.raises(InputError, match=rf"Cannot read small\.tcmodel.*{message}"):
        import_model(workspace, path)
    assert not [left for left in workspace.root.rglob("*") if left.is_file() and left.suffix != ".lock"]


def test_a_colleague_gets_the_topics_their_names_and_the_papers(exported, colleague, model):
    entry = import_model(colleague, exported)
    theirs = open_model(colleague, entry)
    assert summarise_topics(theirs).equals(summarise_topics(model))
    assert topic_names(entry.folder) == {2: HOSTILE}
    assert list(theirs.corpus) == themed_records()


def test_recommenders_travel_with_their_model(exported, workspace, colleague):
    entry = workspace.models.find("small")
    for name in ("trained", ".unfinished"):
        (folder := entry.folder / "recommenders" / name).mkdir(parents=True)
        (folder / "weights.json").write_text("[1]")
        kinds.RECOMMENDER.seal(folder, {})
    with exported.open("wb") as file:
        export_model(workspace, entry, file)
    carried = import_model(colleague, exported).folder / "recommenders"
    assert [path.name for path in carried.iterdir()] == ["trained"]
    assert (carried / "trained" / "weights.json").read_text() == "[1]"
    repack(exported, {"model/recommenders/trained/weights.json": "[2]"})
    with pytest.raises(InputError, match="damaged"):
        import_model(colleague, exported)


def test_an_outdated_recommender_is_left_behind(exported, workspace, colleague):
    entry, path = workspace.models.find("small"), "model/recommenders/old/manifest.json"
    (folder := entry.folder / "recommenders" / "old").mkdir(parents=True)
    replace(kinds.RECOMMENDER, format=1).seal(folder)
    with exported.open("wb") as file:
        export_model(workspace, entry, file)
    with zipfile.ZipFile(exported, "a") as archive:
        assert path not in archive.namelist()
        archive.write(folder / "manifest.json", path)  # as the release that trained it would have
    assert not (import_model(colleague, exported).folder / "recommenders").exists()


def test_names_that_are_taken_replace_nothing(exported, colleague):
    other = store_corpus(colleague, "themes", themed_records(8, seed=5), {})
    entries = [import_model(colleague, exported) for _ in range(3)]
    assert [entry.name for entry in entries] == ["small", "small (2)", "small (3)"]
    assert {pinned_corpus(colleague, entry).name for entry in entries} == {"themes (2)"}
    assert colleague.corpora.find("themes") == other
    with pytest.raises(SettingsError, match="already exists"):
        import_model(colleague, exported, "Small")


def test_a_file_cannot_take_the_samples_name(exported, colleague):
    repack(exported, contents(model="sample", corpus="Sample"))
    entry = import_model(colleague, exported)
    assert (entry.name, pinned_corpus(colleague, entry).name) == ("sample (2)", "Sample (2)")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        # On Windows, zipfile itself reads a backslash as a slash.
        *([({"model\\x": "x"}, "no place in it")] if os.name != "nt" else []),
        *(({name: "x"}, "no place in it") for name in ("../x", "model/../../x", "C:x", "model/nul")),
        ({"model/words.parquet/x": "x"}, "damaged"),
        ({"model/words.parquet": "changed"}, "damaged"),
        ({"corpus/records/part-00000.parquet": None}, "damaged"),
        ({"model/manifest.json": "[]"}, "damaged"),
        (contents(topic_names={"99": "No such topic"}), "damaged"),
        (contents(model=7), "damaged"),
        (contents(format_version=99), "newer"),
        ({archive.MODEL_CONTENTS: None}, "not a model"),
    ],
)
def test_a_bad_file_stores_nothing(exported, colleague, changes, message):
    repack(exported, changes)
    assert_refused(colleague, exported, message)


def test_an_absolute_path_is_not_written(exported, colleague, tmp_path):
    repack(exported, {str(tmp_path / "escaped"): "x"})
    assert_refused(colleague, exported, "no place in it")
    assert not (tmp_path / "escaped").exists()


def test_a_file_cut_short(exported, colleague):
    exported.write_bytes(exported.read_bytes()[:-500])
    assert_refused(colleague, exported, "cut short")


def test_unpacking_is_bounded(exported, colleague, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 1 << 20)
    repack(exported, {"model/zeros": bytes(2 << 20)})
    assert_refused(colleague, exported, "unpacks to more than")


def test_a_model_with_other_papers_is_refused(exported, workspace, colleague):
    folder = store_corpus(workspace, "other", themed_records(seed=5), {"sources": []}).folder
    files = (path for path in folder.rglob("*") if path.is_file())
    repack(exported, {f"corpus/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in files})
    assert_refused(colleague, exported, "does not make up one model")
