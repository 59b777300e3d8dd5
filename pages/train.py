"""Train a model in the background."""

import streamlit as st

from tcexplore.ui import session
from tcexplore.ui.markup import notice, title
from tcexplore.ui.training.forms import training_form
from tcexplore.ui.training.jobs import show_trainings
from tcexplore.workspace.training.jobs import list_trainings

workspace = session.workspace()
title("Train a model", below="Training runs in the background. You can keep exploring, or close this page.")
if workspace.read_only:
    notice("This dashboard is read-only, so it cannot train.")
else:
    with st.container(border=True):
        training_form(workspace)
show_trainings(workspace, list_trainings(workspace))
