"""A selection's papers, what sets them apart, and ways to take them along."""

from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.corpus.exports import export_corpus
from tcexplore.corpus.facts import as_mask
from tcexplore.corpus.text_search import excerpt, matches_in
from tcexplore.explore.enrichment import Kind, distinctive
from tcexplore.explore.papers import RankedPapers
from tcexplore.explore.selection import Selection
from tcexplore.storage.shelf import MAX_NAME_LENGTH
from tcexplore.ui import session
from tcexplore.ui.downloads import download, written
from tcexplore.ui.exploring.filters import described, link_to_selection
from tcexplore.ui.exploring.preparing import job_arguments
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.links import link, topic_link, word_links
from tcexplore.ui.lists import HEADING, PAPER
from tcexplore.ui.markup import caption, errors_as_notices, notice
from tcexplore.ui.tables import Column, paged, show_table
from tcexplore.workspace.corpora.opening import check_new_corpus_name
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.tasks.exploring import SAVE_SELECTION
from tcexplore.workspace.topics.listing import summarise_topics
from tcexplore.workspace.untyped_jobs import list_jobs, start_job

TOPIC_LABEL = Column(
    "Topic",
    lambda row: Markup("{}<br>{}").format(topic_link(row.topic, row.label), word_links(row.words[:4])),
)
# A download is held in memory.
_MOST_TO_EXPORT = 20_000
_PAGE_SIZE = 10


def show_results(view: OpenModel, selection: Selection, papers: RankedPapers) -> None:
    if len(papers):
        _ways_to_keep(view, selection, papers)
    left, right = st.columns([5, 3], gap="large")
    with left:
        _papers(view, selection, papers)
    if len(papers):
        with right:
            chosen = as_mask(view.corpus, papers.rows)
            _distinctive(view, selection, chosen, "headings")
            _distinctive(view, selection, chosen, "topics")


def with_labels(view: OpenModel, table: pd.DataFrame) -> pd.DataFrame:
    return table.join(summarise_topics(view)[["label", "words"]], on="topic") if "topic" in table else table


def narrowed_to(selection: Selection, row: Any) -> Selection:
    """The papers of `selection` that a row of topics or of headings counts."""
    if hasattr(row, "topic"):
        return selection.adding("with_topic", row.topic)
    return selection.adding("only_heading", row.ui)


def _papers(view: OpenModel, selection: Selection, papers: RankedPapers) -> None:
    shown, pager = paged(len(papers), _PAGE_SIZE)
    table, column = papers[shown].table(), PAPER
    if selection.q:
        abstracts = view.corpus.take(papers.rows[shown], ["abstract"])["abstract"].to_pylist()
        table["excerpt"] = [excerpt(abstract, selection.q) for abstract in abstracts]
        table["title"] = pd.Series(
            [_highlighted(title, selection.q) for title in table["title"]], dtype=object
        )
        line = Markup('{}<div class="tc-small">{}</div>')
        column = Column(
            "Paper", lambda row: line.format(PAPER.cell(row), _highlighted(row.excerpt, selection.q))
        )
    order = "Best match" if selection.q else "Most typical" if selection.with_topic else "Newest"
    show_table(
        table,
        [column],
        "selected-papers",
        title="Papers",
        explanation=f"{order} first." if len(papers) else "",
        empty="No paper meets all of this. Remove a filter, check the spelling, or join words with OR.",
        pager=pager,
        whole=papers.table,
    )


def _highlighted(text: str, query: str) -> Markup:
    cuts = [0, *chain.from_iterable(matches_in(text, query)), len(text)]
    template = Markup("{}" + "<mark>{}</mark>{}" * (len(cuts) // 2 - 1))
    return template.format(*(text[start:end] for start, end in pairwise(cuts)))


def _distinctive(view: OpenModel, selection: Selection, chosen: np.ndarray, kind: Kind) -> None:
    table = with_labels(view, distinctive(view, kind, chosen))
    whole_corpus = chosen.all()
    count = Column(
        "Papers", lambda row: link_to_selection(f"{row.papers:,}", narrowed_to(selection, row)), True
    )
    show_table(
        table.head(10 if kind == "headings" else 8),
        [HEADING if kind == "headings" else TOPIC_LABEL, count],
        f"distinctive-{kind}",
        title=f"{'Commonest' if whole_corpus else 'Distinctive'} {kind}",
        explanation="Click a count to narrow down to it.",
        empty=f"These papers have no {kind} that stand out.",
        whole=table,
    )


def _ways_to_keep(view: OpenModel, selection: Selection, papers: RankedPapers) -> None:
    workspace = session.workspace()
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(papers) <= _MOST_TO_EXPORT:
            for ending, label in {"ris": "RIS, for a reference manager", "csv": "CSV with abstracts"}.items():
                export = partial(export_corpus, view.corpus, ending, rows=papers.rows)
                download(written(export), f"papers.{ending}", label)
        else:
            caption(f"To export over {_MOST_TO_EXPORT:,} whole records, use Corpora and models.")
        if selection and not workspace.read_only:
            _save_control(view, selection)
    for job in list_jobs(workspace, SAVE_SELECTION):
        if job.arguments["model"] == view.entry.id:
            show_job(job, _saved)


def _save_control(view: OpenModel, selection: Selection) -> None:
    with st.popover("Save as a sub-corpus", icon=":material/save:"), st.form("save-selection", border=False):
        name = st.text_input("Name of the new corpus", max_chars=MAX_NAME_LENGTH)
        if st.form_submit_button("Save", type="primary"):
            with errors_as_notices():
                name = check_new_corpus_name(session.workspace(), name)
                details = {
                    "name": name,
                    "selection": selection.parameters(),
                    "description": described(view, selection),
                }
                start_job(
                    session.workspace(), SAVE_SELECTION, f"Saving “{name}”", job_arguments(view) | details
                )


def _saved(job: Job) -> None:
    training = link("Train a model on it", "train", corpus=job.arguments["name"])
    notice(Markup("Saved. {} to see its own topics.").format(training), "success")
