"""A server that accepts a request and never finishes its answer holds nobody up."""

import _thread
import signal
import threading

import pytest

from support.corpora import themed_records
from support.ncbi import STALLS, Reply, Stall
from support.server import PATIENCE_SECONDS
from tcexplore.base.progress import no_progress
from tcexplore.corpus.ncbi import connection
from tcexplore.corpus.ncbi.client import PubMed
from tcexplore.corpus.ncbi.connection import NetworkError
from tcexplore.corpus.ncbi.mesh_files import download_descriptors
from tcexplore.corpus.ncbi.settings import Identity
from tcexplore.corpus.record import Record
from tcexplore.recommend.inputs import Submission
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.pubmed import pmids


@pytest.fixture(params=STALLS)
def stall(request, ncbi):
    ncbi.replies.append(Stall(*STALLS[request.param]))
    return ncbi.replies[0]


def test_a_page_gives_up_at_its_deadline_and_hangs_up(ncbi, stall, monkeypatch):
    monkeypatch.setattr(connection, "IMPATIENT_SECONDS", 1)
    with PubMed(Identity(), patient=False) as pubmed:
        with pytest.raises(NetworkError, match="PubMed did not answer within 1 seconds"):
            pubmed.count("x")
        assert stall.ended.wait(PATIENCE_SECONDS)
    assert len(ncbi.requests) == 1


def test_a_page_does_not_sit_out_a_long_retry_after(ncbi, monkeypatch):
    monkeypatch.setattr(connection, "pause", lambda _: pytest.fail("It waited to try again."))
    ncbi.replies.append(Reply(b"", 429, {"Retry-After": "60"}))
    with PubMed(Identity(), patient=False) as pubmed, pytest.raises(NetworkError, match="busy or down"):
        pubmed.count("x")


def test_a_job_asks_again(ncbi, stall, monkeypatch):
    monkeypatch.setattr(connection, "REPLY_SECONDS", 1)
    ncbi.add(themed_records(8))
    with PubMed(Identity()) as pubmed:
        assert pubmed.count("all[sb]") == 8


def search(_):
    with PubMed(Identity()) as pubmed:
        pubmed.count("x")


def download(folder):
    download_descriptors(folder, 2026, no_progress)


@pytest.mark.parametrize("work", [search, download])
def test_cancelling_a_job_ends_its_wait(ncbi, stall, work, tmp_path, request):
    # As a job's worker does: started with `&`, the tests would ignore the interruption.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    threading.Thread(target=lambda: stall.begun.wait() and _thread.interrupt_main(), daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        work(tmp_path)
    assert stall.ended.wait(PATIENCE_SECONDS)
    assert len(ncbi.requests) == 1


def test_a_long_list_of_pmids_waits_only_once(ncbi, monkeypatch):
    monkeypatch.setattr(connection, "IMPATIENT_SECONDS", 1)
    monkeypatch.setattr(pmids, "_BATCH", 2)
    ncbi.replies.append(Stall())
    asked = [Submission(str(pmid), Record(pmid=str(pmid))) for pmid in range(1, 6)]
    problems = [each.problem for each in pmids.with_texts(Workspace(), asked)]
    assert ["did not answer" in problem for problem in problems] == [True] * 5
    assert len(ncbi.requests) == 1
