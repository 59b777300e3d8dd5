"""All topics, or one: its words and headings side by side, and its papers."""

import streamlit as st

from tcexplore.ui import session
from tcexplore.ui.markup import errors_as_notices
from tcexplore.ui.topic_parts import all_topics, one_topic

view = session.current()
chosen = None
if "topic" in st.query_params:
    with errors_as_notices():
        chosen = view.topic_column(st.query_params["topic"]) + 1
if chosen:
    one_topic(view, chosen)
else:
    all_topics(view)
