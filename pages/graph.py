"""The concept graph of a paper or a pasted text, the papers most like it, and two graphs compared."""

import streamlit as st

from tcexplore.ui import session
from tcexplore.ui.graphs.choosing import pasted_text
from tcexplore.ui.graphs.subjects import draw, start

view, paper = session.current(), st.query_params.get("paper", "")
if (text := "" if paper else pasted_text()) or paper:
    draw(view, paper, text)
else:
    start(view)
