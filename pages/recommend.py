"""Paste or upload abstracts, get MeSH headings with the reasons for each, and decide on them."""

import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import SettingsError
from tcexplore.recommend.answers import require_indexed
from tcexplore.recommend.registry import Labels
from tcexplore.storage.shelf import SAMPLE
from tcexplore.ui import session
from tcexplore.ui.label_spaces import choose_labels
from tcexplore.ui.links import link, link_here
from tcexplore.ui.markup import errors_as_notices, joined, notice, title
from tcexplore.ui.recommending.batch import chosen_position, show_batch
from tcexplore.ui.recommending.one_text import show_one_text
from tcexplore.ui.recommending.review_list import offer_deletion, show_reviews
from tcexplore.ui.recommending.scorers import ready_scorer, wants_ensemble
from tcexplore.ui.recommending.texts import Texts, input_form
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.recommending.ensembles import stored_ensemble


def recommend_for(view: OpenModel, texts: Texts) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        ensemble, labels = wants_ensemble(), choose_labels(Labels.HEADINGS, "labels")
        count = st.number_input(
            "How many", 1, 50, None, placeholder="Automatic", key="top", bind="query-params", width=170
        )
    # Always drawn, so that what follows keeps its place when the ensemble's training ends.
    with st.container():
        scorer = ready_scorer(view, labels, ensemble)
    if (position := chosen_position(texts)) is None:
        show_batch(view, scorer, texts, count)
    else:
        with errors_as_notices():
            show_one_text(view, scorer, texts, position, count)
    if texts.review:
        offer_deletion(texts.review, "Delete this review")


view = session.current()
privacy = (
    "Your text is held in this dashboard's memory and never saved"
    if session.workspace().read_only
    else "Your text stays on this computer"
)
intro = [
    f"{privacy}; only a PMID that comes without one is looked up on PubMed.",
    link("Your reviews.", "recommend") if "text" in st.query_params else "",
    link("Index or audit a whole corpus.", "indexing"),
]
title("Recommend MeSH headings", below=joined(intro, " "))
try:
    require_indexed(view, Labels.HEADINGS, view.mesh)
except SettingsError as error:
    notice(Markup("{} {}").format(str(error), link_here("Use the sample.", model=SAMPLE)), "error")
    show_reviews()
else:
    if texts := input_form(view):
        recommend_for(view, texts)
    else:
        show_reviews()
        stored_ensemble(view, Labels.HEADINGS)  # while the user is still finding a text
