"""What is needed now and then: a broad corpus, a newer MeSH, and an NCBI key."""

import os
from dataclasses import replace

import streamlit as st

from tcexplore.corpus.ncbi.settings import EMAIL_VARIABLE, KEY_VARIABLE, Identity
from tcexplore.mesh.table import builtin_mesh
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.markup import caption, errors_as_notices, notice, paragraph
from tcexplore.ui.pubmed.jobs import is_running, start_fetch
from tcexplore.ui.pubmed.search import forget_search
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job, dismiss_job
from tcexplore.workspace.jobs.uploads import start_upload_job
from tcexplore.workspace.pubmed.fetching import MAX_BASELINE_FILES
from tcexplore.workspace.pubmed.identity import save_identity, saved_identity
from tcexplore.workspace.tasks.fetching import BASELINE
from tcexplore.workspace.tasks.mesh_update import DOWNLOAD_MESH, LoadMesh
from tcexplore.workspace.untyped_jobs import list_jobs, start_job
from tcexplore.workspace.vocabularies import loaded_mesh
from tcexplore.workspace.vocabularies.mesh_update import MeshChange, restore_builtin_mesh

_MESH_TITLE = "MeSH update"


def broad_corpus_option(workspace: Workspace) -> None:
    with st.expander("Build a broad recent corpus"), errors_as_notices():
        paragraph(
            "A cross-section of all of biomedicine from the last few years, from NLM's yearly copy of "
            "PubMed. It suits recommending headings for papers on any subject. Each file has 30,000 "
            "citations, of which those with an abstract and MeSH headings are kept."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            files = st.number_input("Files", 1, MAX_BASELINE_FILES, 3, width=170)
            busy = is_running(workspace, BASELINE)
            clicked = st.button("Download and train", disabled=busy)
        if busy:
            caption("The work has started. Its progress is shown further up this page.")
        if clicked:
            start_fetch(workspace, BASELINE, workspace.corpora.unused_name("Recent PubMed"), files=files)
            st.rerun()


def mesh_option(workspace: Workspace) -> None:
    jobs = [job for job in list_jobs(workspace) if job.title == _MESH_TITLE]
    busy = any(job.status.is_active for job in jobs)
    mesh, has_loaded = workspace.mesh(), bool(workspace.mesh_shelf.entries())
    is_built_in = mesh is builtin_mesh()
    damaged = has_loaded and is_built_in
    with st.expander("Update MeSH", expanded=bool(jobs) or damaged), errors_as_notices():
        if damaged:
            notice(loaded_mesh.DAMAGED, "warning")
        paragraph(
            f"{mesh.edition} is in use, with {len(mesh):,} headings, from "
            + ("the built-in table. " if is_built_in else "NLM's descriptor file. ")
            + "NLM's file has the newest headings, scope notes, every entry term and related headings. Your "
            "corpora and models follow an update: headings get their current names, and names that were not "
            "recognised are looked up again."
        )
        for job in jobs[:1]:
            show_job(job, _show_mesh_change)
        with st.container(horizontal=True):
            if st.button("Download the newest MeSH", disabled=busy):
                _forget(workspace, jobs)
                start_job(workspace, DOWNLOAD_MESH, _MESH_TITLE, {})
                st.rerun()
            if has_loaded and st.button("Go back to the built-in MeSH", disabled=busy):
                _forget(workspace, jobs)
                restore_builtin_mesh(workspace)
                st.rerun()
        file = st.file_uploader("Or load NLM's descriptor file, packed as it comes (such as desc2026.gz)")
        if file and st.button("Load this file", disabled=busy):
            _forget(workspace, jobs)
            start_upload_job(workspace, LoadMesh(file.name), [file.getvalue()])
            st.rerun()


def identity_option(workspace: Workspace) -> None:
    with st.expander("NCBI key and e-mail address"), errors_as_notices():
        paragraph(
            "Both are optional. A free API key, from the settings of your NCBI account, raises NCBI's limit "
            "from 3 to 10 requests a second. With an e-mail address NCBI can write to you if there is a "
            "problem. They are kept on this computer and sent only to NCBI."
        )
        saved = saved_identity(workspace)
        with st.form("ncbi-identity", clear_on_submit=True, border=False):
            left, right = st.columns(2)
            hint = "A key is saved" if saved.key else "No key is saved"
            key = left.text_input("API key", type="password", placeholder=hint, autocomplete="off")
            email = right.text_input("E-mail address", saved.email)
            with st.container(horizontal=True):
                save = st.form_submit_button("Save")
                remove = st.form_submit_button("Remove the key", disabled=not saved.key)
        if overriding := [name for name in (KEY_VARIABLE, EMAIL_VARIABLE) if os.environ.get(name)]:
            caption(f"Set in the environment, and used instead: {' and '.join(overriding)}.")
        if save or remove:
            entered = Identity(key.strip() or saved.key, email.strip()) if save else replace(saved, key="")
            save_identity(workspace, entered)
            forget_search()
            st.rerun()


def _show_mesh_change(job: Job) -> None:
    notice(str(MeshChange(**job.status.result)), "success")


def _forget(workspace: Workspace, jobs: list[Job]) -> None:
    """What an earlier update said is about to stop being true."""
    for job in jobs:
        dismiss_job(workspace, job)
