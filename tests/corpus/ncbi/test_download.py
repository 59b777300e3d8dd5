import gzip
import random
from datetime import date

import pytest

from support.ncbi import Reply
from tcexplore.base.progress import no_progress
from tcexplore.corpus.ncbi import baseline, download
from tcexplore.corpus.ncbi.connection import ATTEMPTS, Connection, NetworkError
from tcexplore.corpus.ncbi.mesh_files import download_descriptors
from tcexplore.corpus.ncbi.settings import BASELINE

NAME = "pubmed26n0001.xml.gz"
CONTENT = gzip.compress(random.Random(0).randbytes(5000))
YEAR = date.today().year


@pytest.fixture
def fetch(ncbi, tmp_path):
    ncbi.add_baseline_file(NAME, CONTENT)
    with Connection(BASELINE) as connection:
        yield lambda: baseline.download_checked(connection, NAME, tmp_path, "", no_progress).read_bytes()


def ranges(ncbi):
    return [request.headers.get("Range") for request in ncbi.asked(NAME)]


def test_a_download_goes_on_through_any_number_of_breaks(ncbi, fetch):
    ncbi.cut_files_at = 500
    assert fetch() == CONTENT
    assert ranges(ncbi) == [None, *(f"bytes={start}-" for start in range(500, len(CONTENT), 500))]


def test_a_later_run_resumes_and_a_whole_file_is_not_downloaded_again(ncbi, fetch):
    ncbi.replies += [None, Reply(CONTENT, cut_at=1200), *[Reply(b"", 503)] * ATTEMPTS]
    with pytest.raises(NetworkError, match="busy or down"):
        fetch()
    ncbi.requests.clear()
    assert fetch() == fetch() == CONTENT
    assert ranges(ncbi) == ["bytes=1200-"]


@pytest.mark.parametrize("serves_ranges", [True, False])
@pytest.mark.parametrize("part", [CONTENT[:99], b"damaged", CONTENT, CONTENT * 2], ids=len)
def test_whatever_was_left_behind_the_file_comes_out_whole(ncbi, fetch, tmp_path, part, serves_ranges):
    ncbi.serves_ranges = serves_ranges
    (tmp_path / f"{NAME}.part").write_bytes(part)
    assert fetch() == CONTENT


def test_breaks_that_get_no_further_end_in_a_message(ncbi, fetch):
    ncbi.serves_ranges, ncbi.cut_files_at = False, 500
    with pytest.raises(NetworkError, match="connection broke"):
        fetch()


def test_a_file_labelled_as_gzip_encoded_is_not_unpacked(ncbi, fetch):
    ncbi.replies += [None, Reply(CONTENT, headers={"Content-Encoding": "gzip"})]
    assert fetch() == CONTENT
    assert ranges(ncbi) == [None]


def test_a_wrong_checksum_leaves_no_file(ncbi, fetch, tmp_path):
    ncbi.files[f"baseline/{NAME}"] = b"something else"
    with pytest.raises(NetworkError, match="checksum"):
        fetch()
    assert not list(tmp_path.iterdir())


def test_a_file_past_the_size_limit_is_refused(fetch, monkeypatch):
    monkeypatch.setattr(download, "MAX_DOWNLOAD_BYTES", 1000)
    with pytest.raises(NetworkError, match="larger than the limit"):
        fetch()


def test_the_listing_gives_the_latest_baseline(ncbi):
    for name in ("pubmed25n1274.xml.gz", "pubmed26n0002.xml.gz", NAME, "README.txt"):
        ncbi.add_baseline_file(name, b"")
    with Connection(BASELINE) as connection:
        assert baseline.list_files(connection) == [NAME, "pubmed26n0002.xml.gz"]
        ncbi.files.clear()
        with pytest.raises(NetworkError, match="no baseline files"):
            baseline.list_files(connection)


def test_recent_files_are_spread_out_and_leave_out_the_newest():
    names = [f"{number:04d}" for number in range(1, 1335)]
    assert baseline.choose_recent(names, 3) == ["1198", "1253", "1308"]
    assert len(set(baseline.choose_recent(names, 50))) == 50
    assert baseline.choose_recent(names[:2], 3) == names[:2]


@pytest.mark.parametrize(
    ("stored", "asked", "found"),
    [
        ({"MESH_FILES": YEAR, YEAR - 1: YEAR - 1}, None, YEAR),
        ({"MESH_FILES": YEAR + 1, YEAR: YEAR}, None, YEAR + 1),
        ({"MESH_FILES": YEAR, 2016: 2016}, 2016, 2016),
    ],
)
def test_mesh_is_found_past_pages_that_stand_for_missing_files(ncbi, tmp_path, stored, asked, found):
    for place, year in stored.items():
        ncbi.files[f"mesh/{place}/xmlmesh/desc{year}.gz"] = str(year).encode()
    path, year = download_descriptors(tmp_path, asked, no_progress)
    assert (year, path.read_text()) == (found, str(found))


def test_a_year_that_nlm_lacks_is_named(ncbi, tmp_path):
    ncbi.replies.append(Reply(b"", 404))
    with pytest.raises(NetworkError, match="no descriptor file for 1901"):
        download_descriptors(tmp_path, 1901, no_progress)
