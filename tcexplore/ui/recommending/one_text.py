"""The recommendations for one text, with their reasons."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import InputError
from tcexplore.recommend.answers import recommend_many
from tcexplore.recommend.cautions import with_cautions
from tcexplore.recommend.decisions import RUNNERS_UP, decided, kind_of
from tcexplore.recommend.ensemble.scorer import Ensemble
from tcexplore.recommend.exports import kept
from tcexplore.recommend.reasons import explain
from tcexplore.recommend.topic_concept import TopicConcept
from tcexplore.ui.graphs.view import show_text_graph
from tcexplore.ui.links import link
from tcexplore.ui.lists import PAPER, show_mixture
from tcexplore.ui.markup import joined, notice, section
from tcexplore.ui.recommending.comparison import compare, compare_held_aside, learned_row
from tcexplore.ui.recommending.evidence import Evidence, marked_text
from tcexplore.ui.recommending.exporting import offer_files, show_lines
from tcexplore.ui.recommending.reviewing import Reviewer
from tcexplore.ui.recommending.texts import Texts
from tcexplore.ui.tables import bar_column, show_table
from tcexplore.workspace.models.opening import OpenModel

_RUNNERS_UP_SHOWN = 5


def show_one_text(
    view: OpenModel, scorer: Ensemble | TopicConcept, texts: Texts, position: int, count: int | None
) -> None:
    submission, space = texts.submissions[position], scorer.space_
    answer = next(with_cautions(view, scorer, recommend_many(scorer, [submission], count, RUNNERS_UP)))
    decisions = texts.decisions().get(position, {})
    text, table = submission.record.text, decided(answer, decisions, space)
    if table.empty:
        raise InputError(answer.problem)
    if answer.problem:
        notice(answer.problem, "error")
    others = answer.runners_up.drop(table.index, errors="ignore")[:_RUNNERS_UP_SHOWN]
    reasons = explain(scorer, text, pd.concat([table, others]))
    chosen, evidence = reasons.headings.iloc[: len(table)], Evidence(view, text, reasons)
    if answer.caution:
        notice(
            joined([answer.caution, link("Build a corpus from a PubMed search.", "pubmed")], " "), "warning"
        )
    if (learned := learned_row(reasons)) is not None:
        notice("The model learned from this very paper, so these recommendations echo its indexing.")
    if submission.note:
        notice(submission.note)
    if other_kind := {kind_of(key) for key in decisions} - {space.kind}:
        notice(f"You also decided on {other_kind.pop()} for this text. Change Labels to see and export them.")

    left, right = st.columns([11, 9], gap="large")
    with left:
        score_format = "{:.0%}" if isinstance(scorer, Ensemble) else "{:.3f}"
        reviewer = Reviewer(view, space, evidence, partial(texts.decide, position), score_format)
        reviewer.show_chosen(chosen, _explanation(scorer), answer.caution)
        reviewer.show_adding(chosen, reasons.headings.iloc[len(table) :], f"find-{position}-{len(table)}")
        section("Export this record", "Everything that you have not rejected.")
        offer_files(lambda: [replace(answer, headings=table)], view.mesh, "headings")
        show_lines(table, view.mesh)
    with right:
        section("The text", body=marked_text(text, kept(chosen)))
        if learned is not None:
            compare_held_aside(view, learned)
        elif submission.record.heading_ids and not submission.record.is_predicted:
            compare(submission.record, answer.headings, space)
        if len(similar := evidence.similar):
            columns = [PAPER, bar_column("Similarity", similar, "score", "{:.0%}")]
            show_table(similar[:5], columns, "similar-papers", title="Similar indexed papers", whole=similar)
        show_mixture(view, reasons.mixture, "text-topics")
    show_text_graph(view, text)


def _explanation(scorer: Ensemble | TopicConcept) -> Markup:
    meaning = (
        " ".join(scorer.limits_) or "The figure is the chance that this corpus's indexers would assign it."
        if isinstance(scorer, Ensemble)
        else "The scores of all candidates add up to 1, so each is small: compare them with each other."
    )
    return joined([meaning, link("How far can these be trusted?", "evaluation")], " ")
