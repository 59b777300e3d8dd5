"""Renaming a corpus or a model, and deleting it once the user has confirmed."""

import streamlit as st

from tcexplore.storage.manifests import sealed_at
from tcexplore.storage.shelf import Entry, Shelf
from tcexplore.ui import session
from tcexplore.ui.deleting import deletion_confirmed
from tcexplore.ui.markup import errors_as_notices, notice, section
from tcexplore.workspace.managing.stored import delete_corpus, models_of, rename

_DELETED = "just-deleted"


def offer_rename_and_delete(shelf: Shelf, entry: Entry) -> None:
    if session.workspace().read_only:
        return
    section("Delete" if entry.is_sample else "Rename or delete")
    with errors_as_notices():
        if not entry.is_sample:
            _offer_rename(shelf, entry)
    with errors_as_notices():
        _offer_delete(shelf, entry)


def show_what_was_deleted() -> None:
    if name := st.session_state.pop(_DELETED, None):
        notice(f"Deleted “{name}”.", "success")


def _offer_rename(shelf: Shelf, entry: Entry) -> None:
    with (
        st.form(f"rename-{shelf.kind}-{entry.id}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("New name", entry.name, width=360)
        renaming = st.form_submit_button("Rename")
    if renaming and name != entry.name:
        rename(shelf, entry, name)
        st.rerun()


def _offer_delete(shelf: Shelf, entry: Entry) -> None:
    workspace = session.workspace()
    if shelf.kind == "model":
        losses = "Its topic names go with it. Its papers stay."
    elif models := models_of(workspace, entry):
        names = ", ".join(f"“{model.name}”" for model in models)
        losses = f"These models cannot work without it, and will be deleted too: {names}."
    else:
        losses = "No model uses it."
    question = f"Delete “{entry.name}”? {losses}"
    if deletion_confirmed(f"Delete this {shelf.kind}…", question, entry.folder, sealed_at(entry.folder)):
        _delete(shelf, entry)


def _delete(shelf: Shelf, entry: Entry) -> None:
    workspace = session.workspace()
    if shelf.kind == "corpus":
        delete_corpus(workspace, entry, with_models=True)
    else:
        shelf.delete(entry)
    st.session_state[_DELETED] = entry.name
    still_stored = workspace.models.by_id(session.model_id())
    st.query_params.from_dict({"model": still_stored.id} if still_stored else {})
    st.rerun()
