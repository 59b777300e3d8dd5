"""Renaming a corpus or a model, and deleting it once the user has confirmed."""

import streamlit as st

from tcexplore.base.errors import SettingsError
from tcexplore.ui import session
from tcexplore.ui.deleting import deletion_confirmed
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.markup import caption, errors_as_notices, notice, section
from tcexplore.workspace.home import Entry
from tcexplore.workspace.managing.changing import delete, jobs_in_the_way, plan_deletion, rename

_DELETED = "just-deleted"


def offer_rename_and_delete(entry: Entry) -> None:
    if session.workspace().read_only:
        return
    section("Delete" if entry.is_sample else "Rename or delete")
    with errors_as_notices():
        if not entry.is_sample:
            _offer_rename(entry)
    with errors_as_notices():
        _offer_delete(entry)


def show_what_was_deleted() -> None:
    if name := st.session_state.pop(_DELETED, None):
        notice(f"Deleted “{name}”.", "success")


def _offer_rename(entry: Entry) -> None:
    with (
        st.form(f"rename-{entry.id}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("New name", entry.name, width=360)
        renaming = st.form_submit_button("Rename")
    if renaming and name != entry.name:
        rename(session.workspace(), entry, name)
        st.rerun()


def _offer_delete(entry: Entry) -> None:
    workspace = session.workspace()
    try:
        deletion = plan_deletion(workspace, entry, with_models=True)
    except SettingsError as in_use:
        caption(str(in_use))
        for job in jobs_in_the_way(workspace, entry):
            show_job(job)
        return
    question = f"Delete “{entry.name}”? {deletion.consequences()}"
    if not deletion_confirmed(f"Delete this {deletion.kind}…", question, entry.folder):
        return
    delete(workspace, deletion)
    st.session_state[_DELETED] = entry.name
    still_stored = workspace.models.by_id(session.model_id())
    st.query_params.from_dict({"model": still_stored.id} if still_stored else {})
    st.rerun()
