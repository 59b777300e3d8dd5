"""The reviews that this user may see: the workspace's or, on a read-only dashboard, the visitor's own."""

from pathlib import Path

import streamlit as st

from tcexplore.recommend.inputs import Submission
from tcexplore.ui import session
from tcexplore.workspace.reviewing.reviews import Review, find_review, list_reviews, start_review
from tcexplore.workspace.reviewing.visitor_reviews import (
    VisitorReview,
    find_visitor_review,
    start_visitor_review,
)

OwnReview = Review | VisitorReview


def start_own_review(submissions: list[Submission], files: str = "") -> OwnReview:
    if session.workspace().read_only:
        return _noted(start_visitor_review(submissions, files))
    return start_review(_shelf(), submissions, files)


def find_own_review(token: str) -> OwnReview | None:
    if session.workspace().read_only:
        return _noted(review) if (review := find_visitor_review(token)) else None
    return find_review(_shelf(), token)


def own_reviews() -> list[OwnReview]:
    """The newest first. A visitor has those that were started or opened in this tab."""
    if session.workspace().read_only:
        held = filter(None, map(find_visitor_review, _visitors_tokens()))
        return sorted(held, key=lambda review: review.summary.started, reverse=True)
    return [*list_reviews(_shelf())]


def _noted(review: VisitorReview) -> VisitorReview:
    _visitors_tokens().add(review.token)
    return review


def _visitors_tokens() -> set[str]:
    return st.session_state.setdefault("own-reviews", set())


def _shelf() -> Path:
    return session.workspace().root / "reviews"
