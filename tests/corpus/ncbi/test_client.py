import logging
import traceback

import pytest

from support.corpora import themed_records
from support.ncbi import Reply, article_set, real_reply
from tcexplore.base.errors import InputError, SettingsError
from tcexplore.corpus.ncbi import connection, splitting
from tcexplore.corpus.ncbi.client import PubMed
from tcexplore.corpus.ncbi.connection import ATTEMPTS, NetworkError
from tcexplore.corpus.ncbi.settings import EUTILS, RATE_VARIABLE, Identity
from tcexplore.corpus.record import Record
from tcexplore.mesh.table import builtin_mesh

KEY = "0123456789abcdef0123456789abcdef0123"
TOO_FAST = f'{{"error":"API rate limit exceeded","api-key":"{KEY}","count":"11","limit":"10"}}'.encode()


@pytest.fixture
def pubmed(ncbi):
    with PubMed(Identity(KEY, "librarian@example.org")) as client:
        yield client


@pytest.fixture
def low_ceiling(ncbi, monkeypatch):
    ncbi.ceiling = 10
    monkeypatch.setattr(splitting, "LIST_CEILING", 10)


def papers(pmids):
    return [Record(pmid=str(pmid), title="Sepsis") for pmid in pmids]


def test_a_search_gives_count_translation_and_what_was_not_found(ncbi, pubmed):
    ncbi.add(themed_records())
    hits = pubmed.search("insulin\n  zzzz")
    assert (hits.count, hits.translation) == (40, '"insulin"[All Fields]')
    assert hits.warnings == ("PubMed did not find “zzzz”.",)
    assert pubmed.count("zzzz") == 0


def test_curly_quotes_are_straightened_and_an_empty_search_is_not_sent(ncbi, pubmed):
    with pytest.raises(InputError, match="empty"):
        pubmed.search(" \n")
    pubmed.search("“Sjögren syndrome” & 100%")
    assert [request.form["term"] for request in ncbi.requests] == ['"Sjögren syndrome" & 100%']


def test_identity_travels_in_the_body_and_is_never_made_up(ncbi, pubmed):
    pubmed.count("x")
    with PubMed(Identity()) as anonymous:
        anonymous.count("x")
    named, unnamed = ncbi.requests
    assert (named.method, named.path) == ("POST", "eutils/esearch.fcgi")
    assert (named.form["api_key"], named.form["email"]) == (KEY, "librarian@example.org")
    assert unnamed.form["tool"] == "tcexplore"
    assert not {"api_key", "email"} & set(unnamed.form)


@pytest.mark.parametrize(
    "fault",
    [
        Reply(TOO_FAST, 429),
        Reply(TOO_FAST),
        Reply(b"<html>Bad Gateway</html>", 502),
        Reply(b"<eSearchResult><ERROR>Search Backend failed</ERROR></eSearchResult>"),
        Reply(b"<eSearchResult/>"),
        Reply(b"<eSearchResult><Count>3</Count>"),
        Reply(b"<eSearchResult><Count>3</Count></eSearchResult>", cut_at=9),
        Reply(b"<html><body>Sign in to the guest network</body></html>"),
        Reply(b""),
    ],
)
def test_a_passing_fault_is_retried_and_a_lasting_one_reported(ncbi, pubmed, fault):
    ncbi.add(papers([1]))
    ncbi.replies += [fault] * (ATTEMPTS - 1)
    assert pubmed.count("sepsis") == 1
    ncbi.replies += [fault] * ATTEMPTS
    with pytest.raises(NetworkError, match=f"PubMed failed {ATTEMPTS} times"):
        pubmed.count("sepsis")


def test_a_bad_request_is_retried_for_efetch_alone_and_never_for_a_rejected_key(ncbi, pubmed):
    ncbi.add(papers([1]))
    passing = Reply(b"<eFetchResult><ERROR>Failed to connect to backend</ERROR></eFetchResult>", 400)
    ncbi.replies += [passing, Reply(b"Bad Request", 400)]
    assert [record.pmid for record in pubmed.records(["1"], builtin_mesh())] == ["1"]
    ncbi.replies += [passing, Reply(b'{"error":"API key invalid"}', 400)]
    with pytest.raises(NetworkError, match="refused the request"):
        pubmed.count("sepsis")
    with pytest.raises(NetworkError, match="not accept the API key"):
        pubmed.xml(["1"])
    assert len(ncbi.requests) == 5


def test_waits_double_and_follow_retry_after_within_a_limit(ncbi, pubmed, monkeypatch):
    waits = []
    monkeypatch.setattr(connection, "FIRST_WAIT_SECONDS", 1)
    monkeypatch.setattr("tcexplore.corpus.ncbi.client.wait_for_turn", lambda *_: waits.append("turn"))
    monkeypatch.setattr(connection, "pause", waits.append)
    ncbi.replies += [Reply(b"", 429, {"Retry-After": after}) for after in ("", "", "30", "86400")]
    pubmed.count("x")
    assert waits == ["turn", 1, "turn", 2, "turn", 30, "turn", 60, "turn"]


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (Reply(TOO_FAST, 429), "API rate limit exceeded"),
        (Reply(f'{{"error":"API key invalid","api-key":"{KEY}"}}'.encode(), 400), "not accept the API key"),
        (Reply(f"<eSearchResult><ERROR>Bad {KEY}</ERROR></eSearchResult>".encode()), r"Bad \[key\]"),
        (Reply(f"<html>{KEY}</html>".encode(), 403), "HTTP 403"),
        (Reply(b"", 307, {"Location": "/elsewhere"}), "HTTP 307"),
    ],
)
def test_the_key_is_in_no_error_log_or_address(ncbi, pubmed, caplog, reply, says):
    caplog.set_level(logging.DEBUG)
    ncbi.replies += [reply] * ATTEMPTS
    with pytest.raises(NetworkError, match=says) as raised:
        pubmed.count("x")
    assert "esearch.fcgi" in caplog.text
    assert KEY not in "".join([*traceback.format_exception(raised.value), caplog.text, repr(Identity(KEY))])
    assert {request.path for request in ncbi.requests} == {"eutils/esearch.fcgi"}


def test_offline_is_reported_without_waiting(offline, monkeypatch):
    monkeypatch.setattr(connection, "pause", lambda _: pytest.fail("It waited to try again."))
    with PubMed(Identity()) as pubmed, pytest.raises(NetworkError, match=r"Cannot reach.*import that file"):
        pubmed.count("x")


def test_a_connection_that_is_lost_later_is_waited_for(pubmed, request, monkeypatch):
    pubmed.count("x")
    request.getfixturevalue("offline")
    pubmed._http.base_url = EUTILS.address
    pauses = []
    monkeypatch.setattr(connection, "pause", pauses.append)
    with pytest.raises(NetworkError, match="Cannot reach"):
        pubmed.count("x")
    assert len(pauses) == ATTEMPTS - 1


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        (EUTILS.variable, "127.0.0.1"),
        (EUTILS.variable, "http://127.0.0.1:port"),
        (RATE_VARIABLE, "0"),
        (RATE_VARIABLE, "x"),
    ],
)
def test_a_bad_setting_is_named(ncbi, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(SettingsError, match=variable), PubMed(Identity()) as pubmed:
        pubmed.count("x")


def test_a_search_over_the_ceiling_is_split_by_date_and_a_full_day_by_pmid(ncbi, pubmed, low_ceiling):
    ncbi.add(papers(range(1, 9)), "1809/01/01")
    ncbi.add(papers(range(30_000_000, 30_000_025)), "2019/12/31")
    ncbi.add(papers(range(31_000_000, 31_000_010)), "2020/01/01")
    assert pubmed.pmids("sepsis", 43) == sorted(ncbi.papers, key=int, reverse=True)


def test_a_limit_takes_the_newest_and_does_not_list_the_rest(ncbi, pubmed, low_ceiling):
    ncbi.add(papers(range(100, 200)), "1950/01/01")
    ncbi.add(papers(range(1, 9)), "2024/01/01")
    assert pubmed.pmids("sepsis", 3) == ["8", "7", "6"]
    assert all(request.form.get("maxdate", "9") > "2024" for request in ncbi.requests)


def test_a_server_that_ignores_the_split_ends_in_a_message(ncbi, pubmed):
    ncbi.replies += [Reply(b"<eSearchResult><Count>50000</Count></eSearchResult>")] * 60
    with pytest.raises(NetworkError, match="could not be split"):
        pubmed.pmids("x", 50_000)


def test_records_come_in_batches_and_a_cut_reply_is_fetched_again(ncbi, pubmed):
    ncbi.add(papers(range(1, 251)))
    ncbi.replies.append(Reply(article_set(papers([1, 2]))[:-30]))
    wanted = [*ncbi.papers, "1", "999999", "1&db=x", ""]
    assert [record.pmid for record in pubmed.records(wanted, builtin_mesh())] == list(ncbi.papers)
    assert [len(request.form["id"].split(",")) for request in ncbi.requests] == [200, 200, 51]


@pytest.mark.parametrize(
    ("name", "count", "listed", "warnings"),
    [
        ("esearch_ok.xml", 63, 20, 0),
        ("esearch_empty_phrase_not_found.xml", 0, 0, 1),
        ("esearch_hits_with_phrase_not_found.xml", 259, 259, 3),
    ],
)
def test_recorded_searches(ncbi, pubmed, name, count, listed, warnings):
    ncbi.replies += [real_reply(name)] * 2
    hits = pubmed.search("x")
    assert (hits.count, len(hits.warnings)) == (count, warnings)
    assert hits.translation
    assert len(pubmed.pmids("x", 1000)) == listed


@pytest.mark.parametrize(
    ("name", "status", "says", "requests"),
    [
        ("esearch_error_retstart_http200.json", 200, "Exception: 'retstart' cannot be larger", ATTEMPTS),
        ("eutils_error_http429.json", 429, "HTTP 429, “API rate limit exceeded”", ATTEMPTS),
        ("efetch_error_http400.xml", 400, "HTTP 400.*OUT OF RANGE", ATTEMPTS),
    ],
)
def test_recorded_errors(ncbi, pubmed, name, status, says, requests):
    ncbi.replies += [real_reply(name, status)] * ATTEMPTS
    with pytest.raises(NetworkError, match=says) as raised:
        pubmed.xml(["1"])
    assert "192.0.2.1" not in str(raised.value)
    assert len(ncbi.requests) == requests


@pytest.mark.parametrize(
    ("name", "pmid"),
    [
        ("efetch_structured_abstract.xml", "27797938"),
        ("efetch_mathml_sup.xml", "30108519"),
        ("efetch_title_markup.xml", "27933116"),
        ("efetch_book_whole.xml", "26468569"),
        ("efetch_book_chapter.xml", "20301382"),
    ],
)
def test_recorded_records(ncbi, pubmed, name, pmid):
    ncbi.replies.append(real_reply(name))
    [record] = pubmed.records([pmid], builtin_mesh())
    assert record.pmid == pmid
    assert record.abstract
