"""The question that comes before every deletion."""

import streamlit as st

from tcexplore.ui.markup import paragraph
from tcexplore.workspace.unfinished import short_digest


def deletion_confirmed(label: str, question: str, *identity: object) -> bool:
    """Draw a button that asks `question`, and return True on the run after the user has agreed.

    `identity` is the thing's id. If it or the question changes, the question closes and an answer on its
    way is void.
    """
    key = f"delete-{short_digest([question, *map(str, identity)])}"
    with st.popover(label, icon=":material/delete:", type="tertiary", key=key):
        paragraph(f"{question} This cannot be undone.")
        return st.button("Delete for good", key=f"{key}-confirmed", type="primary")
