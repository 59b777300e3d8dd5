"""The concept graph of a paper or a pasted text, the papers most like it, and two graphs compared."""

import streamlit as st

from tcexplore.ui import session
from tcexplore.ui.graphs.choosing import pasted_text
from tcexplore.ui.graphs.subjects import Subject, draw, start, stored_paper

view = session.current()
if chosen := st.query_params.get("paper"):
    draw(view, stored_paper(view, chosen))
elif text := pasted_text():
    draw(view, Subject("Your text", text))
else:
    start(view)
