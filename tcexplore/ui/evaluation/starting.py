"""Starting an evaluation, and watching it."""

from collections.abc import Callable

import streamlit as st

from tcexplore.evaluate.plan import plan_evaluation
from tcexplore.evaluate.settings import MAX_FOLDS, EvaluationSettings, SplitBy, whole_numbers
from tcexplore.model.settings import MAX_SEED, MAX_SWEEPS
from tcexplore.recommend.registry import METHODS, Labels
from tcexplore.storage.shelf import SAMPLE
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.label_spaces import choose_labels
from tcexplore.ui.links import link
from tcexplore.ui.markup import errors_as_notices, write
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.evaluating.runs import find_run
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.tasks.evaluating import EVALUATE
from tcexplore.workspace.untyped_jobs import start_job

_DEFAULTS = EvaluationSettings()
_SPLITS = {SplitBy.RANDOM: "Random folds", SplitBy.YEAR: "By year: test on the newest"}


def start(workspace: Workspace, corpus: str, settings: EvaluationSettings) -> None:
    """A corpus that cannot be evaluated is refused here, before there is a job."""
    if entry := workspace.corpora.lookup(corpus):
        plan_evaluation(open_corpus(entry), workspace.mesh(), settings)
    arguments = {"corpus": corpus, "settings": settings.as_json()}
    start_job(workspace, EVALUATE, f"Evaluating {settings.labels} on “{corpus}”", arguments)
    for parameter in ("run", "other", "method"):
        st.query_params.pop(parameter, None)
    st.rerun()


def offer_sample(workspace: Workspace, shown_run: str) -> None:
    """One click to the sample's curves: it starts the standard run, or opens it if it is stored."""
    if stored := find_run(workspace, SAMPLE, _DEFAULTS):
        if stored.id != shown_run:
            write(link("Open the paper's benchmark on the sample", "evaluation", run=stored.id))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Run the paper's benchmark on the sample", type="primary")
        st.caption("It runs on this computer. The first curves appear in seconds, the last in a few minutes.")
    if clicked:
        with errors_as_notices():
            start(workspace, SAMPLE, _DEFAULTS)


def evaluation_form(workspace: Workspace) -> None:
    corpora = list(dict.fromkeys([*(entry.name for entry in workspace.corpora.entries()), SAMPLE]))
    first, second, third = st.columns(3)
    corpus = first.selectbox("Corpus", corpora, key="corpus", bind="query-params")
    split = second.selectbox("Split", list(_SPLITS), format_func=_SPLITS.__getitem__)
    folds, test_from = _DEFAULTS.folds, None
    if split == SplitBy.RANDOM:
        folds = third.number_input("Folds", 2, MAX_FOLDS, folds, help="Each paper is tested in one fold.")
    else:
        test_from = third.number_input("First year to test", 1, 9999, None, placeholder="The newest fifth")
    methods = st.multiselect(
        "Methods",
        list(METHODS),
        _DEFAULTS.methods,
        lambda name: METHODS[name].title,
        help="\n".join(f"- **{method.title}.** {method.summary}" for method in METHODS.values()),
    )
    first, second, third, fourth = st.columns(4)
    with first:
        labels = choose_labels(Labels.CLASSES, "labels")
    topics = second.text_input("Topics", str(_DEFAULTS.topics[0]), help="300, 600 tries both side by side.")
    sweeps = third.number_input("Sweeps", 1, MAX_SWEEPS, _DEFAULTS.sweeps, 50, help="The paper used 1,500.")
    seed = fourth.number_input("Seed", 0, MAX_SEED, help="The same seed gives the same folds and scores.")
    if st.button("Start the evaluation", type="primary"):
        with errors_as_notices():
            settings = EvaluationSettings(
                labels=labels,
                methods=tuple(methods),
                topics=whole_numbers(topics, "the numbers of topics"),
                sweeps=sweeps,
                split=split,
                folds=folds,
                test_from=test_from,
                seed=seed,
            )
            start(workspace, corpus, settings)


def show_jobs(jobs: list[Job], count_results: Callable[[], int]) -> None:
    """While one is active, the page runs again whenever `count_results` changes. Success needs no panel."""
    for job in jobs:
        if job.status.state != "done":
            show_job(job)
    if any(job.status.is_active for job in jobs):
        _follow(count_results, count_results())


@st.fragment(run_every=1)
def _follow(count_results: Callable[[], int], shown: int) -> None:
    if count_results() != shown:
        st.rerun()
