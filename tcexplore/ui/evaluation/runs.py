"""Choosing among the stored runs, and what can be done with one."""

from functools import lru_cache

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tcexplore.mesh.vocabulary import Mesh
from tcexplore.storage.manifests import sealed_at
from tcexplore.storage.shelf import Entry
from tcexplore.ui import session
from tcexplore.ui.deleting import deletion_confirmed
from tcexplore.ui.downloads import download
from tcexplore.ui.markup import caption, errors_as_notices, figures, joined, notice
from tcexplore.workspace.evaluating.methods_record import describe_split, methods_record
from tcexplore.workspace.evaluating.runs import Run, evaluations, finished_methods, open_run
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.tasks.evaluating import FINISH
from tcexplore.workspace.untyped_jobs import start_job


def choose_runs(workspace: Workspace, entries: list[Entry]) -> list[Entry]:
    """The run that the URL names, else the first of `entries`; then the one compared with it, if any."""
    first, second, third = st.columns([3, 3, 1], vertical_alignment="bottom")
    with first:
        chosen = _pick("Stored run", "run", entries, entries[0]) or entries[0]
    with second:
        other = _pick("Compare with", "other", [entry for entry in entries if entry != chosen], None)
    if not workspace.read_only:
        _offer_deletion(workspace, chosen, third)
    return [chosen, other] if other else [chosen]


def _offer_deletion(workspace: Workspace, run: Entry, place: DeltaGenerator) -> None:
    with place:
        question = f"Delete the run “{run.name}”? Its corpus stays."
        confirmed = deletion_confirmed("Delete", question, run.folder, sealed_at(run.folder))
    if confirmed:
        with errors_as_notices():
            evaluations(workspace).delete(run)
            st.query_params.pop("run", None)
            st.rerun()


def _pick(label: str, parameter: str, entries: list[Entry], default: Entry | None) -> Entry | None:
    """The URL holds the id. A bound widget would hold the name, and drop it for the newest run."""
    by_id = {entry.id: entry for entry in entries}
    wanted = st.query_params.get(parameter)
    if wanted and wanted not in by_id and default:
        notice(f"There is no stored run “{wanted}”, so this is the newest.", "warning")
    chosen = by_id.get(wanted or "", default)
    key = f"{parameter}-picker"
    st.session_state[key] = chosen.id if chosen else ""

    def switch() -> None:
        if picked := st.session_state[key]:
            st.query_params[parameter] = picked
        else:
            st.query_params.pop(parameter, None)

    st.selectbox(
        label,
        list(by_id) if default else ["", *by_id],
        format_func=lambda entry_id: by_id[entry_id].name if entry_id else "No other run",
        key=key,
        on_change=switch,
    )
    return chosen


def load_run(entry: Entry) -> Run:
    workspace = session.workspace()
    return _load(
        entry, entry.folder.stat().st_mtime, len(finished_methods(workspace, entry)), workspace.mesh()
    )


@lru_cache(maxsize=4)
def _load(entry: Entry, stored_at: float, finished: int, mesh: Mesh) -> Run:
    return open_run(session.workspace(), entry)


def describe_run(run: Run) -> None:
    corpus = run.manifest["corpus"]
    figures(
        [
            (f"{run.manifest['papers']:,}", f"papers of “{corpus['name']}”"),
            (f"{len(run.key.labels):,}", f"MeSH {run.settings.labels}"),
            (f"{run.key.mean_labels():.1f}", "labels a paper"),
            (f"{len(run.results)} of {len(run.manifest['methods'])}", "methods finished"),
        ]
    )
    facts = [f"Run on {run.manifest['created'][:10]}", describe_split(run), f"seed {run.settings.seed}"]
    with st.container(horizontal=True, vertical_alignment="center"):
        caption(joined([*facts, *run.caveats]))
        download(lambda: methods_record(run), f"methods-{run.entry.file_stem}.txt", "Methods record")


def offer_to_finish(workspace: Workspace, run: Run) -> None:
    notice(f"This run stopped before it finished: {'; '.join(run.unfinished)}.", "warning")
    if not workspace.read_only and st.button("Finish this run"):
        with errors_as_notices():
            arguments = {"corpus": run.manifest["corpus"]["id"], "run": run.entry.id}
            start_job(workspace, FINISH, f"Finishing “{run.entry.name}”", arguments)
            st.rerun()


def warn_if_unlike(run: Run, other: Run) -> None:
    same_papers = run.manifest["corpus"]["fingerprint"] == other.manifest["corpus"]["fingerprint"]
    if not same_papers or run.settings.labels != other.settings.labels:
        notice(
            "These runs have other papers or other labels, so a higher score need not mean a better method."
        )
    elif not np.array_equal(run.key.rows, other.key.rows):
        notice("These runs split the papers differently, which moves the scores a little by itself.")
