import io
import json
import os
import shutil
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pytest

from support.corpora import HOSTILE, themed_records
from tcexplore.base.errors import InputError, SettingsError
from tcexplore.explore.topics import summarise_topics
from tcexplore.storage import kinds
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model, pinned_corpus
from tcexplore.workspace.recommending.ensembles import ensemble_stores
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


def store_recommender(workspace, kind=kinds.RECOMMENDER, mesh=None):
    """Its folder, and that folder's place in a model file."""
    entry = workspace.models.find("small")
    store = ensemble_stores(entry.folder, mesh or workspace.mesh())[0]
    store.folder.mkdir(parents=True)
    (store.folder / "weights.json").write_text("[1]")
    kind.seal(store.folder)
    return store.folder, f"model/{store.name}"


def test_recommenders_travel_with_their_model(exported, workspace, colleague):
    folder, place = store_recommender(workspace)
    shutil.copytree(folder, folder.with_name(f".{folder.name}"))  # one that is being trained
    export_model(workspace, workspace.models.find("small"), exported)
    carried = import_model(colleague, exported).folder / "recommenders"
    assert [path.name for path in carried.iterdir()] == [folder.name]
    assert (carried / folder.name / "weights.json").read_text() == "[1]"
    repack(exported, {f"{place}/weights.json": "[2]"})
    with pytest.raises(InputError, match="damaged"):
        import_model(colleague, exported)


@pytest.mark.parametrize(
    "unusable",
    [
        {"kind": replace(kinds.RECOMMENDER, format=1)},
        {"kind": replace(kinds.RECOMMENDER, format=99)},
        {"mesh": SimpleNamespace(fingerprint="1999-0")},
    ],
    ids=["older", "newer", "another MeSH"],
)
def test_an_unusable_recommender_is_left_behind(exported, workspace, colleague, unusable):
    folder, place = store_recommender(workspace, **unusable)
    export_model(workspace, workspace.models.find("small"), exported)
    with zipfile.ZipFile(exported) as packed:
        assert not [name for name in packed.namelist() if "recommenders" in name]
    repack(exported, {f"{place}/{path.name}": path.read_bytes() for path in folder.iterdir()})
    assert not (import_model(colleague, exported).folder / "recommenders").exists()


def test_a_damaged_recommender_is_not_exported(exported, workspace, colleague):
    folder, _ = store_recommender(workspace)
    (folder / "weights.json").write_text("[2]")
    export_model(workspace, workspace.models.find("small"), exported)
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
        ({"model/manifest.json": '{"format_version": 99}'}, "newer"),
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
