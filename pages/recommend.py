"""Paste or upload abstracts, get MeSH headings with the reasons for each, and decide on them."""

import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import SettingsError
from tcexplore.ui import session
from tcexplore.ui.links import link, link_here
from tcexplore.ui.markup import errors_as_notices, joined, notice, title
from tcexplore.ui.recommending.batch import chosen_position, show_batch
from tcexplore.ui.recommending.one_text import show_one_text
from tcexplore.ui.recommending.review_list import offer_deletion, show_reviews
from tcexplore.ui.recommending.settings import chosen_recommender
from tcexplore.ui.recommending.texts import Texts, input_form
from tcexplore.workspace.home import SAMPLE
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.recommending.readiness import check_can_recommend, prepare_recommending


def recommend_for(view: OpenModel, texts: Texts) -> None:
    recommender, count = chosen_recommender(view)
    if (position := chosen_position(texts)) is None:
        show_batch(recommender, texts, count)
    else:
        with errors_as_notices():
            show_one_text(recommender, texts, position, count)
    if texts.review:
        offer_deletion(texts.review, "Delete this review")


view = session.current()
privacy = (
    "Your text is held in this dashboard's memory and never saved"
    if view.workspace.read_only
    else "Your text stays on this computer"
)
intro = [
    f"{privacy}. If you give only PMIDs, they are looked up on PubMed.",
    link("Your reviews.", "recommend") if "text" in st.query_params else "",
]
title("Recommend MeSH headings", below=joined(intro, " "))
try:
    check_can_recommend(view)
except SettingsError as error:
    notice(Markup("{} {}").format(str(error), link_here("Use the sample.", model=SAMPLE)), "error")
    show_reviews()
else:
    if texts := input_form(view):
        recommend_for(view, texts)
    else:
        show_reviews()
        prepare_recommending(view)  # while the user is still finding a text
