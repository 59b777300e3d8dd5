"""A corpus's largest disagreements between its indexers and the ensemble."""

from functools import lru_cache
from typing import Any

import pandas as pd
from markupsafe import Markup

from tcexplore.corpus.stored import Corpus
from tcexplore.explore.trained import TrainedModel
from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.recommend.audit import Verdict, disagreement_table, largest_disagreements
from tcexplore.storage.manifests import sealed_at
from tcexplore.storage.shelf import Entry
from tcexplore.ui.job_panel import offer_job
from tcexplore.ui.links import heading_link, paper_link, pubmed_link
from tcexplore.ui.lists import HEADING
from tcexplore.ui.markup import figures, joined, paragraph
from tcexplore.ui.tables import Column, bar_column, paged, show_table
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.indexing.predicting import audit_folder, stored_audit
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.tasks.recommending import AUDIT

_PAGE_SIZE = 10
_MOST_EXTRAS = 1_000


def show_audit(view: OpenModel, entry: Entry) -> None:
    paragraph(
        "Compares each indexed paper's headings with those recommended from its title and abstract. A paper "
        "that the model learned from is held aside first. Indexers often read the full text, so a "
        "disagreement is a reason to look, not proof of an error."
    )
    if not (loaded := loaded_audit(view, entry)):
        arguments = {"model": view.entry.id, "corpus": entry.id}
        offer_job("Start the audit", AUDIT, f"Auditing “{entry.name}”", arguments)
        return
    corpus, audited, agreement = loaded
    figures([(f"{len(agreement):,}", "papers audited"), (f"{agreement.mean():.0%}", "mean agreement (F1)")])
    paper = Column("Paper", lambda row: _paper(row, corpus.folder == view.corpus.folder))
    shown, pager = paged(len(agreement), _PAGE_SIZE)
    table = disagreement_table(audited, agreement.iloc[shown], corpus)
    on_page = audited[audited["row"].isin(table["row"])]
    show_table(
        table,
        [
            paper,
            *(_verdict_column(on_page, verdict) for verdict in Verdict),
            Column("Agreement", lambda row: f"{row.agreement:.0%}", numeric=True),
        ],
        "disagreements",
        title="Largest disagreements",
        explanation="Missed: assigned, but not recommended. Extra: recommended, but not assigned.",
        pager=pager,
        whole=lambda: disagreement_table(audited, agreement, corpus).drop(columns="row"),
    )
    is_extra_subject = (audited["verdict"] == Verdict.EXTRA) & ~audited["ui"].isin(CHECK_TAGS)
    extras = audited[is_extra_subject].nlargest(_MOST_EXTRAS, "score")
    shown, pager = paged(len(extras), _PAGE_SIZE, "extras")
    show_table(
        _cited(extras.iloc[shown], corpus),
        [paper, HEADING, bar_column("Probability", extras, "score", "{:.0%}")],
        "overlooked-headings",
        title="Headings that may have been overlooked",
        explanation="The likeliest of the extra headings, check tags aside.",
        pager=pager,
        whole=lambda: _cited(extras, corpus),
    )


def loaded_audit(view: OpenModel, entry: Entry) -> tuple[Corpus, pd.DataFrame, pd.Series] | None:
    """The corpus, its audit, and each paper's agreement."""
    return _loaded(view, entry, sealed_at(audit_folder(view, entry)))


@lru_cache(maxsize=2)
def _loaded(model: TrainedModel, entry: Entry, sealed: int) -> tuple[Corpus, pd.DataFrame, pd.Series] | None:
    audited = stored_audit(model, entry)
    return None if audited is None else (open_corpus(entry), audited, largest_disagreements(audited))


def _cited(headings: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    citations = corpus.citations(headings["row"].to_numpy())
    return citations.join(headings[["ui", "name", "score"]].reset_index(drop=True))


def _paper(row: Any, in_model: bool) -> Markup:
    """Only a paper of the model's own corpus has a page."""
    if in_model:
        return paper_link(row.paper, row.title)
    return joined([row.title, pubmed_link(row.paper) if row.paper.isdecimal() else ""])


def _verdict_column(audited: pd.DataFrame, verdict: Verdict) -> Column:
    def cell(paper: Any) -> Markup:
        headings = audited[(audited["row"] == paper.row) & (audited["verdict"] == verdict)]
        links = joined(map(heading_link, headings["ui"], headings["name"]), "; ")
        return Markup('<span class="tc-small">{}</span>').format(links)

    return Column(verdict.capitalize(), cell)
