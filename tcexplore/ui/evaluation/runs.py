"""Choosing among the stored runs, and what can be done with one."""

import streamlit as st

from tcexplore.ui.deleting import deletion_confirmed
from tcexplore.ui.downloads import download
from tcexplore.ui.markup import caption, errors_as_notices, figures, joined, notice
from tcexplore.workspace.evaluating.methods_record import methods_record
from tcexplore.workspace.evaluating.running import start_finishing
from tcexplore.workspace.evaluating.runs import Run, delete_run
from tcexplore.workspace.home import Entry, Workspace


def choose_runs(workspace: Workspace, entries: list[Entry]) -> list[Entry]:
    """The run that the URL names, or the newest if it names none; then the one compared with it, if any."""
    first, second, third = st.columns([3, 3, 1], vertical_alignment="bottom")
    names = {entry.id: entry.name for entry in entries}
    with first:
        chosen = pick("Stored run", "run", names, "stored run")
    if chosen is None:
        return []
    question = f"Delete the run “{names[chosen]}”? Its corpus stays."
    if st.query_params.get("other") == chosen:
        del st.query_params["other"]
    others = {one: name for one, name in names.items() if one != chosen}
    with second:
        other = pick("Compare with", "other", {"": "No other run"} | others, "other stored run")
    runs = [entry for wanted in (chosen, other) for entry in entries if entry.id == wanted]
    with third:
        confirmed = not workspace.read_only and deletion_confirmed("Delete", question, chosen)
    if confirmed:
        with errors_as_notices():
            delete_run(workspace, runs[0])
            st.query_params.pop("run", None)
            st.rerun()
    return runs


def pick(label: str, parameter: str, names: dict[str, str], kind: str) -> str | None:
    """The id that the URL gives or names, by default the first of `names`; None if there is no such thing."""
    wanted = st.query_params.get(parameter) or next(iter(names), "")
    named = (one for one, name in names.items() if name == wanted)
    key = f"{parameter}-picker"
    st.session_state[key] = chosen = wanted if wanted in names else next(named, None)

    def switch() -> None:
        if picked := st.session_state[key]:
            st.query_params[parameter] = picked
        else:
            st.query_params.pop(parameter, None)

    st.selectbox(label, list(names), format_func=names.__getitem__, key=key, on_change=switch)
    if chosen is None:
        notice(f"There is no {kind} “{wanted}”. It may have been deleted.", "warning")
    return chosen


def describe_run(run: Run) -> None:
    corpus = run.stored_corpus()
    whose = f"“{corpus.name}”" if corpus else f"“{run.corpus.name}”, no longer stored"
    figures(
        [
            (f"{run.papers:,}", f"papers of {whose}"),
            (f"{len(run.key.labels):,}", f"MeSH {run.settings.labels}"),
            (f"{run.key.mean_labels():.1f}", "labels a paper"),
            (f"{len(run.results)} of {len(run.methods)}", "methods finished"),
        ]
    )
    facts = [f"Run on {run.created[:10]}", run.protocol, f"seed {run.settings.seed}"]
    with st.container(horizontal=True, vertical_alignment="center"):
        caption(joined([*facts, *run.caveats]))
        download(lambda: methods_record(run), f"methods-{run.entry.file_stem}.txt", "Methods record")


def offer_to_finish(run: Run) -> None:
    notice(f"This run stopped before it finished: {'; '.join(run.unfinished)}.", "warning")
    if not run.workspace.read_only and st.button("Finish this run"):
        with errors_as_notices():
            start_finishing(run)
            st.rerun()
