"""Uploading exports and model files, each read by a background job."""

from pathlib import PurePath

import streamlit as st
from streamlit.typing import UploadedFile

from tcexplore.base.wording import counted
from tcexplore.ui import session
from tcexplore.ui.corpora.column_chooser import checked_upload
from tcexplore.ui.markup import caption, errors_as_notices
from tcexplore.workspace.home import SAMPLE, Entry
from tcexplore.workspace.importing.uploaded import start_import
from tcexplore.workspace.sharing.model_file import start_model_import

_ROUND = "upload-round"


def import_form(into: Entry | None = None) -> None:
    """Files for a new corpus, or for `into`."""
    uploads = st.file_uploader(
        "Exported citations",
        accept_multiple_files=True,
        key=_key("exports"),
        label_visibility="collapsed",
    )
    if not uploads:
        return
    ready = list(filter(None, map(checked_upload, uploads)))
    corpus = into.version_id if into else _corpus_name(uploads[0])
    if st.button(
        f"Import {counted(len(uploads), 'file')}", type="primary", disabled=len(ready) < len(uploads)
    ):
        with errors_as_notices():
            start_import(session.workspace(), corpus, ready)
            _empty_uploaders()


def model_form() -> None:
    upload = st.file_uploader("A model file", key=_key("model"), label_visibility="collapsed")
    if upload and st.button("Import the model", type="primary"):
        with errors_as_notices():
            start_model_import(session.workspace(), upload.name, upload.getvalue())
            _empty_uploaders()


def _corpus_name(first: UploadedFile) -> str:
    corpora = session.workspace().corpora
    suggestion = PurePath(first.name).name.split(".")[0][:60] or "My papers"
    name = st.text_input("Name of the corpus", f"{suggestion} papers" if suggestion == SAMPLE else suggestion)
    if (stored := corpora.lookup(name)) and not stored.is_sample:
        caption(f"“{stored.name}” exists, so these papers will be added to it. Duplicates are merged.")
    return name


def _empty_uploaders() -> None:
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
    st.rerun()


def _key(name: str) -> str:
    """An uploader is emptied by giving it a new key."""
    return f"{name}-{st.session_state.get(_ROUND, 0)}"
