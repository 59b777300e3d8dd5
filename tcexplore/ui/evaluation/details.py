"""Where one method does well and badly: by label, by how common labels are, and by paper."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import TcexploreError
from tcexplore.base.metrics import MAX_CUTOFF
from tcexplore.corpus.stored import Corpus
from tcexplore.ui import session
from tcexplore.ui.controls import choice
from tcexplore.ui.evaluation.scores import PRECISION, RECALL, score_column
from tcexplore.ui.label_spaces import label_column, label_link
from tcexplore.ui.links import link, pubmed_link
from tcexplore.ui.markup import joined, notice, section
from tcexplore.ui.tables import Column, bar_column, paged, show_table
from tcexplore.workspace.evaluating.runs import Run, evaluated_corpus, model_of_run

_LABEL_ORDERS = {"Commonest": ("papers", False), "Best": ("f2", False), "Worst": ("f2", True)}
_VERDICTS = {"found": "Found", "missed": "Missed", "extra": "Not assigned"}


def _count_column(title: str, field: str) -> Column:
    return Column(title, lambda row: f"{getattr(row, field):,}", numeric=True)


_COUNTS = [
    _count_column("Assigned", "assigned"),
    _count_column("Recommended", "recommended"),
    _count_column("Right", "correct"),
]


@dataclass(frozen=True)
class _Answers:
    """One method's top labels for each tested paper. Links open in `model`, if one has these very papers."""

    run: Run
    ranking: np.ndarray
    model: str | None

    @property
    def link_parameters(self) -> dict[str, str]:
        return {"model": self.model} if self.model else {}


def show_details(run: Run) -> None:
    section("One method in detail", "Check tags are always counted in these tables.")
    results = {
        result.title: result for result in sorted(run.results, key=lambda one: -one.curve()["f2"].max())
    }
    first, second, _ = st.columns([2, 1, 1])
    result = results[first.selectbox("Method", list(results), key="method", bind="query-params")]
    cutoff = second.number_input(
        "Labels recommended",
        1,
        MAX_CUTOFF,
        None,
        placeholder=f"Its best, {result.best_cutoff}",
        key="cutoff",
        bind="query-params",
    )
    model = model_of_run(session.workspace(), run)
    answers = _Answers(run, result.ranking[:, : cutoff or result.best_cutoff], model.id if model else None)
    _by_label(answers)
    _by_frequency(answers)
    try:
        corpus = evaluated_corpus(session.workspace(), run)
    except TcexploreError as error:
        notice(f"The best and worst papers cannot be shown. {error}")
    else:
        _by_paper(answers, corpus)


def _by_label(answers: _Answers) -> None:
    field, ascending = _LABEL_ORDERS[choice("Start with the labels that are", list(_LABEL_ORDERS), "order")]
    table = answers.run.key.by_label(answers.ranking).sort_values(field, ascending=ascending, kind="stable")
    table = table[table["assigned"] + table["recommended"] > 0]
    shown, pager = paged(len(table), 10, "labels_page")
    label = label_column(answers.run.settings.labels, **answers.link_parameters)
    columns = [label, *_COUNTS, bar_column("F2", table, "f2"), RECALL, PRECISION]
    show_table(table.iloc[shown], columns, "by-label", pager=pager, whole=table)


def _by_frequency(answers: _Answers) -> None:
    table = answers.run.key.by_frequency(answers.ranking)
    band = Column("Papers with the label", lambda row: row.band)
    show_table(
        table,
        [band, _count_column("Labels", "labels"), *_COUNTS, bar_column("F2", table, "f2"), RECALL, PRECISION],
        "by-frequency",
        title="Rare and common labels",
        explanation="A method learns little about a label that few papers have.",
    )


def _by_paper(answers: _Answers, corpus: Corpus) -> None:
    section("Best and worst papers", "A label that was not assigned may still suit the paper.")
    table = answers.run.key.by_paper(answers.ranking)
    if choice("Start with the papers that are", ["Worst", "Best"], "papers") == "Worst":
        table = table[::-1]
    shown, pager = paged(len(table), 5, "papers_page")
    show_table(
        _with_citations(table.iloc[shown], corpus),
        [Column("Paper", partial(_paper_cell, answers)), score_column("F2", "f2"), RECALL, PRECISION],
        "by-paper",
        pager=pager,
        whole=lambda: _with_citations(table, corpus),
    )


def _with_citations(scores: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    citations = corpus.citations(scores["row"].to_numpy()).set_axis(scores.index)
    return citations.join(scores.drop(columns="row"))


def _paper_cell(answers: _Answers, row: Any) -> Markup:
    title = row.title or "(no title)"
    if answers.model:
        title = link(title, "paper", paper=row.paper, model=answers.model)
    elif row.paper.isdecimal():
        title = joined([title, pubmed_link(row.paper)])
    lines = (
        Markup('<div class="tc-words"><b>{}:</b> {}</div>').format(
            _VERDICTS[verdict],
            joined((label_link(label, **answers.link_parameters) for label in labels.itertuples()), "; "),
        )
        for verdict, labels in answers.run.key.compare(row.Index, answers.ranking).items()
        if len(labels)
    )
    return joined([title, *lines], "")
