"""Choosing the text to draw, and how its graph is built."""

import secrets
from collections import deque

import streamlit as st

from tcexplore.graphs.settings import EXTRACTORS, PRESETS, GraphSettings, graph_settings
from tcexplore.storage.manifests import sealed_at
from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.deleting import deletion_confirmed
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.markup import caption, errors_as_notices, notice
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.tasks.graphs import LOAD_UMLS
from tcexplore.workspace.untyped_jobs import list_jobs, start_job
from tcexplore.workspace.vocabularies.umls import loaded_umls, remove_umls

PRESET_TITLES = dict(zip(("With related concepts", "As in the paper"), PRESETS, strict=True))
EXTRACTOR_TITLES = dict(zip(("Dictionary", "Noun phrases"), EXTRACTORS, strict=True))
PRESET_HELP = "The paper's graphs hold only the concepts that the text mentions, and so have very few edges."
EXTRACTOR_HELP = (
    "Look for names in the whole text or, as the paper does, in the noun phrases that a tagger finds."
)

# Under a random token, so that Back and Reload find a text although it never enters a URL or the workspace.
_pasted: deque[tuple[str, str]] = deque(maxlen=500)


def paste_form(button: str, replaces: tuple[str, ...] = ()) -> None:
    """The URL gets a token for the text, which `pasted_text` redeems, and loses the names in `replaces`."""

    def keep() -> None:
        if text := st.session_state["abstract"].strip():
            for name in replaces:
                st.query_params.pop(name, None)
            st.query_params["draft"] = token = secrets.token_urlsafe(16)
            _pasted.append((token, text))

    with st.form("abstract-form", border=False):
        text = st.text_area("Paste a title and abstract", key="abstract", height=160, max_chars=100_000)
        if st.form_submit_button(button, type="primary", on_click=keep) and not text.strip():
            notice("There is no text to read. Paste a title and an abstract first.", "error")


def pasted_text() -> str:
    if not (token := st.query_params.get("draft")):
        return ""
    if text := dict(_pasted.copy()).get(token):
        return text
    notice(
        "That text is no longer here: texts are forgotten when tcexplore stops. Paste it again.", "warning"
    )
    return ""


def choose_settings() -> GraphSettings:
    preset = choice("Graph", list(PRESET_TITLES), "graph", PRESET_HELP)
    extractor = choice("Find concepts by", list(EXTRACTOR_TITLES), "extractor", EXTRACTOR_HELP)
    return graph_settings(PRESET_TITLES[preset], EXTRACTOR_TITLES[extractor])


def vocabulary_panel() -> None:
    workspace = session.workspace()
    if workspace.read_only:
        return
    in_use, jobs = loaded_umls(workspace), list_jobs(workspace, LOAD_UMLS)
    with st.expander("Graphs use your UMLS" if in_use else "Use UMLS instead of MeSH", expanded=bool(jobs)):
        question = "Remove the UMLS that you loaded? Graphs will use MeSH again."
        if in_use and deletion_confirmed(
            "Remove UMLS and go back to MeSH", question, sealed_at(in_use.folder)
        ):
            remove_umls(workspace)
            st.rerun()
        caption("UMLS has far more names and relations. It needs a licence from NLM, so it is not included.")
        with st.form("umls", border=False):
            folder = st.text_input("Folder on this computer with MRCONSO.RRF and MRREL.RRF").strip(' "')
            sources = st.text_input("Only these sources (optional)", placeholder="MSH, SNOMEDCT_US")
            if st.form_submit_button("Load UMLS"):
                _start_loading(folder, sources.replace(",", " ").split())
        for job in jobs:
            show_job(job, _loaded)


def _start_loading(folder: str, sources: list[str]) -> None:
    if not folder:
        notice("Give the folder into which you unpacked UMLS.", "error")
        return
    with errors_as_notices():
        start_job(session.workspace(), LOAD_UMLS, "Loading UMLS", {"folder": folder, "sources": sources})
        st.rerun()


def _loaded(job: Job) -> None:
    notice("Loaded {concepts:,} concepts and {relations:,} relations.".format(**job.status.result), "success")
