"""Getting the texts to recommend for: pasted, uploaded, looked up by PMID, or one of the examples."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from textwrap import shorten

import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import InputError, TcexploreError
from tcexplore.corpus.record import Record
from tcexplore.corpus.sample import recent_examples
from tcexplore.recommend.decisions import Decision
from tcexplore.recommend.inputs import Submission, read_pasted, read_submissions
from tcexplore.ui import session
from tcexplore.ui.links import link
from tcexplore.ui.markup import joined, notice, section
from tcexplore.ui.recommending.own_reviews import OwnReview, find_own_review, start_own_review
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.pubmed.pmids import with_texts
from tcexplore.workspace.reviewing.reviews import DELETED, Decisions

MAX_RECORDS = 20_000
_PROBLEM = "input-problem"


@dataclass(frozen=True)
class Texts:
    """What the URL points to. An example or a paper of the corpus gets its `review` at the first decision."""

    submissions: list[Submission]
    review: OwnReview | None = None

    def decisions(self) -> Decisions:
        return self.review.decisions() if self.review else {}

    def decide(self, position: int, changes: Mapping[str, Decision], overrule: bool) -> None:
        """For a widget's callback."""
        _explaining(lambda: self._started_review().decide(position, changes, overrule=overrule))

    def _started_review(self) -> OwnReview:
        """A quick second click comes before the page has drawn the review that the first one started."""
        return self.review or find_own_review(st.query_params.get("text", "")) or _keep(self.submissions)


@cache
def examples() -> dict[str, Record]:
    return {record.pmid: record for record in recent_examples(5)}


def input_form(view: OpenModel) -> Texts | None:
    """Until the URL points to some texts, the form is open."""
    texts = _chosen_texts(view)
    with st.expander("Try another text") if texts else st.container():
        left, right = st.columns([3, 2], gap="large")
        with left, st.form("paste", border=False):
            st.text_area("Paste a title and abstract, or PMIDs", key="pasted", height=210)
            st.form_submit_button("Recommend", type="primary", on_click=_explaining, args=(_open_pasted,))
        with right:
            st.file_uploader(
                "Or upload text, PDF or Word files, or an export with many abstracts",
                key="upload",
                accept_multiple_files=True,
                on_change=_explaining,
                args=(_open_uploaded,),
            )
        _example_links()
    if problem := st.session_state.pop(_PROBLEM, ""):
        notice(problem, "error")
        return None
    return texts


def _chosen_texts(view: OpenModel) -> Texts | None:
    if example := examples().get(st.query_params.get("example", "")):
        return Texts([Submission(example.pmid, example)])
    if paper := st.query_params.get("paper"):
        return Texts([Submission(paper, view.corpus.record(view.corpus.find(paper)))])
    if not (token := st.query_params.get("text")):
        return None
    try:
        if review := find_own_review(token):
            review.decisions()
            return Texts(review.submissions, review)
    except TcexploreError as error:
        notice(f"{error} Give the text again.", "error")
        return None
    notice(DELETED, "warning")
    return None


def _explaining(act: Callable[[], object]) -> None:
    try:
        act()
    except TcexploreError as error:
        st.session_state[_PROBLEM] = str(error)


def _open_pasted() -> None:
    _open(read_pasted(st.session_state["pasted"], session.workspace().mesh()))


def _open_uploaded() -> None:
    """Only the files that were just added, so that a second upload is not mixed with the first."""
    uploads, opened = st.session_state["upload"], st.session_state.setdefault("opened-uploads", set())
    if new := [file for file in uploads if file.file_id not in opened]:
        opened.update(file.file_id for file in new)
        mesh = session.workspace().mesh()
        files = new[0].name + (f" and {len(new) - 1:,} more" if new[1:] else "")
        _open(chain.from_iterable(read_submissions(file, mesh, file.name) for file in new), files)


def _open(read: Iterable[Submission], files: str = "") -> None:
    submissions = list(islice(read, MAX_RECORDS + 1))
    if len(submissions) > MAX_RECORDS:
        raise InputError(f"That is over {MAX_RECORDS:,} records. Split them, or use “tcexplore recommend”.")
    with st.spinner("Looking up the PMIDs…"):
        submissions = list(with_texts(session.workspace(), submissions))
    if all(each.problem for each in submissions):
        raise InputError(submissions[0].problem)
    _keep(submissions, files)


def _keep(submissions: list[Submission], files: str = "") -> OwnReview:
    review = start_own_review(submissions, files)
    for parameter in ("example", "paper", "record", "page"):
        st.query_params.pop(parameter, None)
    st.query_params["text"] = review.token
    return review


def _example_links() -> None:
    items = (
        Markup("<li>{}</li>").format(link(shorten(record.title, 140), "recommend", example=pmid))
        for pmid, record in examples().items()
    )
    section(
        "Or try a real abstract",
        "From PubMed.",
        Markup('<ul class="tc-paths">{}</ul>').format(joined(items, "")),
    )
