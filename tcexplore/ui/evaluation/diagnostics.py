"""The sections of the Diagnostics page."""

from functools import lru_cache

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from markupsafe import escape

from tcexplore.base.wording import counted
from tcexplore.evaluate.diagnostics import (
    MAX_SEEDS,
    RECURRING,
    advise_on_topics,
    plan_trials,
    suggest_topics,
    usual_topic_counts,
)
from tcexplore.evaluate.settings import whole_numbers
from tcexplore.evaluate.topic_quality import topic_quality
from tcexplore.explore.trained import TrainedModel
from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.downloads import download_table
from tcexplore.ui.evaluation.curves import GUIDE_LINE
from tcexplore.ui.evaluation.scores import score_column
from tcexplore.ui.figures import ACCENT, show_figure
from tcexplore.ui.links import link
from tcexplore.ui.lists import TOPIC
from tcexplore.ui.markup import errors_as_notices, figures, joined, notice, section
from tcexplore.ui.tables import Column, paged, show_table
from tcexplore.workspace.diagnosing.trials import Diagnostics
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.tasks.evaluating import DIAGNOSE
from tcexplore.workspace.topics.listing import summarise_topics
from tcexplore.workspace.untyped_jobs import start_job

_SWEEP_CHARTS = {
    "f2": "F2 (higher is better)",
    "perplexity": "Perplexity (lower is better)",
    "coherence": "Coherence (higher is better)",
}


@lru_cache(maxsize=3)
def _quality(model: TrainedModel) -> pd.DataFrame:
    return topic_quality(model.estimator.word_given_topic_, model.word_papers)


def show_headline(view: OpenModel, stored: Diagnostics) -> None:
    quality, perplexity = _quality(view), stored.perplexity(view.n_topics)
    figures(
        [
            (f"{quality['coherence'].mean():.3f}", "mean coherence"),
            (f"{quality['exclusivity'].mean():.3f}", "mean exclusivity"),
            (f"{perplexity:,.0f}" if perplexity else "Not measured", "held-out perplexity"),
            ("Not measured" if stored.stability.empty else f"{stored.recurring:,}", "topics that recur"),
        ]
    )


def show_topic_quality(view: OpenModel, stored: Diagnostics) -> None:
    section(
        "Coherence and exclusivity",
        "A topic is coherent when its ten likeliest words meet in the same papers, and exclusive when other "
        "topics seldom use them. Good topics lie at the top right. Click one to list it below.",
    )
    table = summarise_topics(view)[["label", "words"]].join(_quality(view))
    measures = ["Coherence", "Exclusivity"]
    if not stored.stability.empty:
        table["stability"] = stored.stability.mean(axis=1)
        measures.append("Stability")
    table = table.reset_index()
    dots = go.Scatter(
        x=table["coherence"],
        y=table["exclusivity"],
        text=[f"{row.topic} {escape(row.label)}" for row in table.itertuples()],
        mode="markers",
        marker={"color": ACCENT, "size": 8, "opacity": 0.7},
        hovertemplate="%{text}<extra></extra>",
    )
    figure = go.Figure(dots).update_layout(xaxis_title="Coherence (NPMI)", yaxis_title="Exclusivity")
    event = show_figure(figure, f"quality-{view.entry.id}", on_select="rerun")
    listed = table.iloc[event.selection.point_indices or slice(None)]
    listed = listed.sort_values(choice("Weakest first, by", measures, "weakest").lower(), kind="stable")
    shown, pager = paged(len(listed), 8)
    columns = [TOPIC, *(score_column(measure, measure.lower()) for measure in measures)]
    show_table(listed.iloc[shown], columns, "topic-quality", pager=pager, whole=table)


def show_sweep(view: OpenModel, sweep: pd.DataFrame) -> None:
    section(
        "How many topics?",
        "Each number is trained anew with a tenth of the papers held aside. Perplexity is how surprised it "
        "is by half of their words, given the other half. F2 is how well it recommends their headings.",
    )
    if not session.workspace().read_only:
        usual = ", ".join(map(str, usual_topic_counts(view.n_topics)))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input("Numbers of topics to try", usual, width=260)
            clicked = st.button("Try them")
        if clicked:
            with errors_as_notices():
                _start(view, [*whole_numbers(typed, "the numbers of topics")], 0, "Trying numbers of topics")
    if sweep.empty:
        return
    measured = [measure for measure in _SWEEP_CHARTS if sweep[measure].notna().all()]
    if len(sweep) > 1:
        _suggest(view, sweep)
        for place, measure in zip(st.columns(len(measured)), measured, strict=True):
            line = go.Scatter(x=sweep["topics"], y=sweep[measure], mode="lines+markers", line_color=ACCENT)
            figure = go.Figure(line).update_layout(xaxis_title="Topics", yaxis_title=_SWEEP_CHARTS[measure])
            with place:
                show_figure(figure, f"sweep-{measure}", height=270)
    columns = [
        Column("Topics", lambda row: f"{row.topics:,}"),
        *([score_column("F2", "f2")] if "f2" in measured else []),
        Column("Perplexity", lambda row: f"{row.perplexity:,.0f}", numeric=True),
        Column("With no topics", lambda row: f"{row.perplexity_without_topics:,.0f}", numeric=True),
        score_column("Coherence", "coherence"),
        score_column("Exclusivity", "exclusivity"),
    ]
    show_table(sweep, columns, "topic-sweep")


def _suggest(view: OpenModel, sweep: pd.DataFrame) -> None:
    train = link("Train a model", "train", corpus=view.corpus_entry.name)
    is_own = suggest_topics(sweep) == view.n_topics
    notice(joined([advise_on_topics(sweep), "" if is_own else train], " "))


def show_stability(view: OpenModel, stored: Diagnostics) -> None:
    section(
        "Do the topics recur?",
        "The model is trained again with other seeds, and its topics are matched one to one by their words. "
        f"A topic recurs if its mean similarity to its partners is at least {RECURRING}.",
    )
    if not session.workspace().read_only:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            seeds = st.number_input("Other seeds", 1, MAX_SEEDS, 2, width=260)
            clicked = st.button("Check stability")
        if clicked:
            with errors_as_notices():
                _start(view, [], seeds, "Checking stability")
    if stored.stability.empty:
        return
    notice(
        f"{stored.recurring:,} of {counted(view.n_topics, 'topic')} recur under "
        f"{counted(stored.stability.shape[1], 'other seed')}. Trust the others less: chance shaped them."
    )
    bins = {"start": 0, "end": 1.0001, "size": 0.050001}
    bars = go.Histogram(x=stored.stability.mean(axis=1), xbins=bins, marker_color=ACCENT)
    figure = go.Figure(bars).update_layout(
        xaxis={"title": "Stability (cosine to partner)", "range": [0, 1]}, yaxis_title="Topics", bargap=0.05
    )
    show_figure(figure.add_vline(RECURRING, line=GUIDE_LINE), "stability", height=240)
    download_table(stored.stability.add_prefix("seed_").reset_index(), "stability")


def _start(view: OpenModel, topic_counts: list[int], seeds: int, title: str) -> None:
    plan_trials(view, topic_counts, seeds)
    arguments = {
        "corpus": view.corpus_entry.id,
        "model": view.entry.id,
        "topic_counts": topic_counts,
        "seeds": seeds,
    }
    start_job(session.workspace(), DIAGNOSE, f"{title} for “{view.entry.name}”", arguments)
    st.rerun()
