import time

import pytest

from support.corpora import HOSTILE, themed_records
from support.pages import PageRun
from tcexplore.corpus.record import Record
from tcexplore.storage.files import write_json
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.home import READ_ONLY_VARIABLE, Workspace
from tcexplore.workspace.jobs.control import REQUEST, STATUS
from tcexplore.workspace.pubmed.identity import saved_identity
from tcexplore.workspace.tasks.fetching import BASELINE, COMPLETE, SEARCH


@pytest.fixture
def started(monkeypatch):
    """The task and arguments of each job that the page starts. None runs."""
    jobs = []
    monkeypatch.setattr(
        "tcexplore.ui.pubmed.jobs.start_job", lambda _, task, __, arguments: jobs.append((task, arguments))
    )
    return jobs


def ended_job(home, state, corpus="mine"):
    arguments = {"corpus": corpus, "query": "insulin", "limit": 40}
    request = {"task": SEARCH, "title": "Fetching", "arguments": arguments, "created": time.time() - 5}
    write_json(home / "jobs" / "one" / REQUEST, request)
    write_json(home / "jobs" / "one" / STATUS, {"state": state, "error": "It broke."})
    return arguments


def buttons(page):
    return [button.label for button in page.app.button]


def test_nothing_is_sent_until_there_is_a_search_and_the_disclaimer_is_shown(ncbi):
    assert "NCBI's disclaimer and copyright notice" in PageRun("pubmed").text
    assert not ncbi.requests


def test_a_search_is_counted_once_and_starts_one_job(ncbi, started):
    ncbi.add(themed_records())
    page = PageRun("pubmed", q="insulin zzzz[tiab]")
    for expected in ("40papers in PubMed", '"insulin"[All Fields]', "did not find “zzzz[tiab]”"):
        assert expected in page.text
    page.app.number_input[0].set_value(25)
    assert "Only the 25 papers added to PubMed last" in page.run().text
    page.click("Fetch and train")
    assert started == [(SEARCH, {"corpus": "insulin zzzz", "query": "insulin zzzz[tiab]", "limit": 25})]
    assert len(ncbi.requests) == 1


def test_a_search_stays_text_and_no_hits_offer_no_fetch(ncbi):
    page = PageRun("pubmed", q=HOSTILE)
    assert "<img" in page.text
    assert not page.html.xpath("//img")
    assert "Fetch and train" not in buttons(page)


def test_offline_links_to_file_import(offline):
    page = PageRun("pubmed", q="insulin")
    assert "Cannot reach PubMed" in page.errors
    assert page.links("corpora") == ["Import a file"]


def test_read_only_counts_but_changes_nothing(ncbi, home, monkeypatch):
    monkeypatch.setenv(READ_ONLY_VARIABLE, "1")
    ncbi.add(themed_records())
    page = PageRun("pubmed", q="insulin")
    assert "40papers" in page.text
    assert buttons(page) == ["Search"]
    assert not home.exists()


def test_completion_and_the_broad_corpus_start_their_jobs(started):
    store_corpus(Workspace(), "My list", [Record("1"), Record("2"), Record(title="x")], {"sources": []})
    page = PageRun("pubmed", complete="my-list")
    assert "2with no abstract" in page.text
    page.click("Complete and train").click("Download and train")
    assert started == [(COMPLETE, {"corpus": "My list"}), (BASELINE, {"corpus": "Recent PubMed", "files": 3})]
    assert "“gone” has been deleted" in PageRun("pubmed", complete="gone").errors


def test_a_fetch_that_broke_can_be_resumed(home, started):
    arguments = ended_job(home, "failed")
    assert not PageRun("pubmed").click("Resume").errors
    assert started == [(SEARCH, arguments)]


def test_a_job_cancelled_in_training_leads_to_its_papers(home):
    ended_job(home, "cancelled")
    store_corpus(Workspace(), "mine", themed_records(4), {"sources": []})
    page = PageRun("pubmed")
    assert page.links("train") == ["Train a model on them"]
    assert "Resume" not in buttons(page)


def test_a_key_is_saved_but_never_shown():
    page = PageRun("pubmed")
    next(box for box in page.app.text_input if box.label == "API key").set_value("not a key")
    assert "only letters and digits" in page.click("Save").errors
    next(box for box in page.app.text_input if box.label == "API key").set_value(" secret123 ")
    page.click("Save")
    assert saved_identity(Workspace()).key == "secret123"
    page = PageRun("pubmed")
    assert "secret123" not in page.text + "".join(str(box.proto) for box in page.app.text_input)
    page.click("Remove the key")
    assert saved_identity(Workspace()).key == ""
