"""Uploading exports and model files, each read by a background job."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tcexplore.base.wording import counted
from tcexplore.storage.shelf import SAMPLE, Entry
from tcexplore.ui import session
from tcexplore.ui.corpora.column_chooser import check_upload
from tcexplore.ui.markup import caption, errors_as_notices
from tcexplore.workspace.corpora.opening import check_corpus_name
from tcexplore.workspace.jobs.uploads import start_upload_job
from tcexplore.workspace.tasks.corpora import IMPORT, IMPORT_MODEL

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
    columns = [check_upload(upload) for upload in uploads]
    name = into.name if into else _corpus_name(uploads[0])
    if st.button(f"Import {counted(len(uploads), 'file')}", type="primary", disabled=None in columns):
        with errors_as_notices():
            _start_import(check_corpus_name(name), uploads, columns)


def model_form() -> None:
    upload = st.file_uploader("A model file", key=_key("model"), label_visibility="collapsed")
    if upload and st.button("Import the model", type="primary"):
        with errors_as_notices():
            _start(
                IMPORT_MODEL, f"Importing the model in {upload.name}", {"file_name": upload.name}, [upload]
            )


def _corpus_name(first: UploadedFile) -> str:
    corpora = session.workspace().corpora
    suggestion = PurePath(first.name).name.split(".")[0][:60] or "My papers"
    name = st.text_input("Name of the corpus", f"{suggestion} papers" if suggestion == SAMPLE else suggestion)
    if (stored := corpora.lookup(name)) and not stored.is_sample:
        caption(f"“{stored.name}” exists, so these papers will be added to it. Duplicates are merged.")
    return name


def _start_import(
    name: str, uploads: Sequence[UploadedFile], columns: Sequence[Mapping[str, str] | None]
) -> None:
    files = [
        {"name": upload.name, "columns": chosen} for upload, chosen in zip(uploads, columns, strict=True)
    ]
    what = uploads[0].name if len(uploads) == 1 else counted(len(uploads), "file")
    _start(IMPORT, f"Importing {what} into “{name}”", {"corpus": name, "files": files}, uploads)


def _start(task: str, title: str, arguments: Mapping[str, object], uploads: Sequence[UploadedFile]) -> None:
    start_upload_job(session.workspace(), task, title, arguments, [upload.getvalue() for upload in uploads])
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
    st.rerun()


def _key(name: str) -> str:
    """An uploader is emptied by giving it a new key."""
    return f"{name}-{st.session_state.get(_ROUND, 0)}"
