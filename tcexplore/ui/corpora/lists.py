"""The tables of stored corpora and models, and the jobs that add to them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from markupsafe import Markup

from tcexplore.base.wording import counted, year_span
from tcexplore.ui import session
from tcexplore.ui.import_account import show_account
from tcexplore.ui.job_panel import show_job
from tcexplore.ui.links import link
from tcexplore.ui.markup import joined, notice
from tcexplore.ui.tables import Column, show_table
from tcexplore.workspace.corpora.subsets import MakeSubcorpus
from tcexplore.workspace.home import Entry
from tcexplore.workspace.importing.uploaded import ImportUploads
from tcexplore.workspace.jobs.control import Job, jobs_to_show, list_jobs
from tcexplore.workspace.jobs.requests import Request
from tcexplore.workspace.managing.stored import corpus_summary, list_corpora, list_models
from tcexplore.workspace.sharing.model_file import ImportModel


def corpus_link(corpus_id: str, text: str) -> Markup:
    return link(text, "corpora", show=corpus_id)


def megabytes(size: int) -> str:
    return f"{max(size / 1e6, 0.1):,.1f} MB"


def show_corpora() -> None:
    summaries = list(map(vars, list_corpora(session.workspace())))
    columns = [
        Column("Corpus", lambda row: _named(corpus_link(row.id, row.name), row)),
        _number("Papers", "records"),
        _number("With abstract", "with_abstract"),
        _number("With MeSH", "with_mesh"),
        Column("Years", lambda row: year_span(row.years), numeric=True),
        Column("Models", lambda row: len(row.models), numeric=True),
    ]
    show_table(
        pd.DataFrame(summaries, dtype=object).drop(columns="sources", errors="ignore"),
        columns,
        "corpora",
        title="Corpora",
        explanation="A corpus is a set of papers. Open one to extend, narrow, export, rename or delete it.",
        empty="None yet.",
    )


def show_models(explanation: str, corpus: Entry | None = None) -> None:
    summaries = list(map(vars, list_models(session.workspace(), corpus)))
    columns = [
        Column("Model", lambda row: _named(link(row.name, "corpora", manage=row.id), row)),
        Column("Corpus", lambda row: corpus_link(row.corpus_id, row.corpus) if row.corpus else ""),
        _number("Topics", "topics"),
        _number("Papers", "documents"),
        Column("", lambda row: link("Explore", "", model=row.id), numeric=True),
    ]
    table = pd.DataFrame(summaries, dtype=object)
    show_table(table, columns, "models", title="Models", explanation=explanation, empty="None yet.")


def show_jobs(request_type: type[Request[Any]], corpus: Entry | None = None) -> None:
    """With `corpus`, only the jobs that work on it."""
    jobs = list_jobs(session.workspace(), request_type)
    if corpus:
        jobs = [job for job in jobs if corpus.id in (used.id for used in job.uses)]
    for job in jobs_to_show(jobs):
        show_job(job, _OUTCOMES[request_type])


def _named(name: Markup, row: Any) -> Markup:
    facts = "Cannot be opened" if row.problem else joined([row.created[:10], megabytes(row.bytes)])
    return Markup('{}<br><span class="tc-quiet tc-small">{}</span>').format(name, facts)


def _number(title: str, field: str) -> Column:
    return Column(title, lambda row: "" if getattr(row, field) is None else f"{getattr(row, field):,}", True)


def _show_subset(job: Job) -> None:
    workspace = session.workspace()
    if not (entry := workspace.corpora.by_id(job.result.id)):
        return notice("Finished. That corpus has since been deleted.")
    papers = counted(corpus_summary(workspace, entry).records or 0, "paper")
    training = link("Train a model on it", "train", corpus=entry.id)
    return notice(
        Markup("Stored {} as {}. {}").format(papers, corpus_link(entry.id, entry.name), training), "success"
    )


def _show_model(job: Job) -> None:
    if not (entry := session.workspace().models.by_id(job.result.id)):
        return notice("Finished. That model has since been deleted.")
    opener = link("Explore this model", "", model=entry.id)
    return notice(
        Markup("Stored as {}. {}").format(link(entry.name, "corpora", manage=entry.id), opener), "success"
    )


_OUTCOMES: dict[type, Callable[[Job], None]] = {
    ImportUploads: lambda job: show_account(job.result),
    MakeSubcorpus: _show_subset,
    ImportModel: _show_model,
}
