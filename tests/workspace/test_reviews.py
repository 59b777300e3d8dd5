import os
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from support.corpora import DIABETES_TEXT
from support.pages import PageRun
from tcexplore.base.errors import StorageError
from tcexplore.corpus.record import Record
from tcexplore.recommend.decisions import Decision
from tcexplore.recommend.inputs import Submission
from tcexplore.workspace.reviewing import visitor_reviews
from tcexplore.workspace.reviewing.reviews import find_review, list_reviews, start_review
from tcexplore.workspace.reviewing.visitor_reviews import find_visitor_review, start_visitor_review

TEXTS = [
    Submission("scan.pdf", problem="No text."),
    Submission("2", Record(title="Islets", abstract="Cells.")),
]
LONG_AGO = datetime(2001, 2, 3, 12, tzinfo=UTC)


def backdate(*paths):
    for path in paths:
        os.utime(path, (LONG_AGO.timestamp(),) * 2)


def test_a_review_outlasts_any_time_and_only_what_a_kill_left_is_swept(tmp_path):
    old, killed = start_review(tmp_path, TEXTS, "all.zip"), start_review(tmp_path, TEXTS)
    old.decide(1, {"D007328": Decision.ADDED})
    (killed.folder / "texts.parquet").rename(killed.folder / ".texts.parquet.draft")
    backdate(*tmp_path.rglob("*"))
    new = start_review(tmp_path, TEXTS)
    assert list_reviews(tmp_path) == [new, old]
    assert set(tmp_path.iterdir()) == {new.folder, old.folder}
    assert (old.submissions, old.decisions()) == (TEXTS, {1: {"D007328": Decision.ADDED}})
    assert (old.summary.title, old.summary.files, old.summary.texts) == ("Islets", "all.zip", 2)
    assert old.summary.started > LONG_AGO
    assert find_review(tmp_path, f"../{tmp_path.name}/{old.token}") is None


@pytest.mark.parametrize("is_stored", [True, False])
def test_decisions_are_made_and_taken_back_until_the_review_is_deleted(tmp_path, is_stored):
    review = start_review(tmp_path, TEXTS) if is_stored else start_visitor_review(TEXTS)
    review.decide(1, {"A": Decision.ACCEPTED, "B": Decision.REJECTED, "C": Decision.ADDED})
    review.decide(1, {"B": Decision.ADDED, "D": Decision.ADDED}, overrule=False)
    review.decide(1, {"A": Decision.REJECTED, "C": Decision.UNDECIDED})
    assert review.decisions() == {1: {"A": "rejected", "B": "rejected", "D": "added"}}
    review.delete()
    with pytest.raises(StorageError, match="no longer here"):
        review.decide(1, {"A": Decision.ACCEPTED})
    assert (list(tmp_path.iterdir()), find_visitor_review(review.token)) == ([], None)


def test_a_review_of_the_first_format_is_listed_and_opens_whole(home):
    with zipfile.ZipFile(Path(__file__).parents[1] / "formats" / "format-1.zip") as archive:
        archive.extractall(home)
    backdate(*home.glob("reviews/*/*"))
    page = PageRun("recommend")
    assert DIABETES_TEXT[:20] in page.links("recommend")[-1]
    assert f"{LONG_AGO.astimezone():%Y-%m-%d %H:%M} · 1 text · 1 accepted, 1 rejected" in page.text
    (review,) = list_reviews(home / "reviews")
    opened = PageRun("recommend", text=review.token, method="Topic-Concept", top=1).app
    assert opened.button(key="accept-D007328").label == "Accepted"
    assert opened.button(key="reject-D006801").label == "Rejected"


def test_visitors_cannot_fill_the_memory(monkeypatch):
    first, second = start_visitor_review(TEXTS), start_visitor_review(TEXTS)
    monkeypatch.setattr(visitor_reviews, "MAX_CHARACTERS", 2 * first.size)
    find_visitor_review(first.token)
    third = start_visitor_review(TEXTS)
    assert [find_visitor_review(each.token) for each in (first, second, third)] == [first, None, third]
