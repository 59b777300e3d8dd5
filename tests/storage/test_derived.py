import pytest

from tcexplore.base.errors import StorageError
from tcexplore.storage import kinds
from tcexplore.storage.derived import Derived
from tcexplore.storage.manifests import Kind


@pytest.fixture
def derived(tmp_path):
    kinds.MODEL.seal(tmp_path)
    return Derived(kinds.PAPER_MAP, tmp_path)


def test_a_failed_attempt_keeps_the_old_folder(derived):
    assert not derived.exists()
    with derived.draft() as draft:
        (draft / "points").write_text("old")

    def cancelled():
        with derived.draft() as draft:
            (draft / "points").write_text("new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cancelled()
    assert derived.exists()
    assert (derived.folder / "points").read_text() == "old"


def test_a_damaged_folder_counts_as_missing_and_can_be_made_again(derived):
    with derived.draft() as draft:
        (draft / "points").write_text("whole")
    (derived.folder / "points").write_text("cut")
    assert not derived.exists()
    with derived.draft() as draft:
        (draft / "points").write_text("whole")
    assert derived.exists()


def test_one_of_an_older_format_counts_as_missing(derived):
    with derived.draft():
        pass
    assert derived.exists()
    assert not Derived(Kind(derived.kind.name, 2), derived.source).exists()


def test_nothing_is_left_where_a_deleted_version_was(tmp_path):
    with pytest.raises(StorageError, match="deleted"), Derived(kinds.PAPER_MAP, tmp_path / "gone").draft():
        pass
    assert list(tmp_path.iterdir()) == []
