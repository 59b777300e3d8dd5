"""One corpus or one model: what it holds, and what can be done with it."""

from functools import lru_cache, partial

import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.base.shell import command_line
from tcexplore.base.wording import year_span
from tcexplore.corpus.exports import export_corpus
from tcexplore.corpus.stored import Corpus
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.recommend.predicted import predicted_papers
from tcexplore.storage.shelf import Entry
from tcexplore.ui import session
from tcexplore.ui.corpora.changing import offer_rename_and_delete
from tcexplore.ui.corpora.lists import corpus_link, show_jobs, show_models
from tcexplore.ui.corpora.subset_form import subset_form
from tcexplore.ui.corpora.uploading import import_form
from tcexplore.ui.corpora.versions import show_earlier_versions
from tcexplore.ui.downloads import download, written
from tcexplore.ui.import_account import show_next_steps
from tcexplore.ui.links import link
from tcexplore.ui.markup import errors_as_notices, figures, joined, paragraph, section, title
from tcexplore.ui.tables import Column, paged, show_table
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.corpora.repeated_searches import sources_of
from tcexplore.workspace.corpora.subsets import MakeSubcorpus
from tcexplore.workspace.importing.uploaded import ImportUploads
from tcexplore.workspace.managing.stored import corpus_summary, describe_source, models_of
from tcexplore.workspace.models.opening import shared_model
from tcexplore.workspace.reports.about import describe_training
from tcexplore.workspace.sharing.model_file import SUFFIX, export_model

_FORMAT_LABELS = {
    "csv": "CSV, for Excel",
    "ris": "RIS, for EndNote or Zotero",
    "jsonl": "JSON Lines, for scripts",
}
# Streamlit holds a download in memory: about 2 kB a paper.
_MOST_PAPERS_TO_DOWNLOAD = 200_000


def show_corpus(entry: Entry) -> None:
    workspace = session.workspace()
    title(
        entry.name, above=joined([link("Corpora and models", "corpora"), f"Corpus, version {entry.version}"])
    )
    with errors_as_notices():
        corpus = _opened(entry, corpus_summary(workspace, entry)["created"], workspace.mesh())
        _show_contents(entry, corpus)
        show_models(
            models_of(workspace, entry), "Each keeps the version of the corpus that it was trained on."
        )
        _offer_exports(entry, corpus)
        if not workspace.read_only:
            _offer_changes(entry, corpus)
    if not workspace.read_only:
        show_earlier_versions(entry)
    offer_rename_and_delete(workspace.corpora, entry)


def show_model(entry: Entry) -> None:
    workspace = session.workspace()
    title(entry.name, above=joined([link("Corpora and models", "corpora"), "Model"]))
    with errors_as_notices():
        view = shared_model(session.workspace(), entry)
        paragraph(describe_training(view))
        papers = corpus_link(view.corpus_entry.id, "Open its corpus")
        paragraph(joined([link("Explore this model", "", model=entry.id), papers]))
        section(
            "Share",
            "One file holds the model, its papers and your topic names. Abstracts may be under their "
            "publishers' copyright.",
        )
        file_name = entry.id + SUFFIX
        if len(view.corpus) > _MOST_PAPERS_TO_DOWNLOAD:
            _show_command("export-model", entry.name, file_name)
        else:
            download(written(partial(export_model, workspace, entry)), file_name, "Model file")
    offer_rename_and_delete(workspace.models, entry)


@lru_cache(maxsize=2)
def _opened(entry: Entry, created: str | None, mesh: Mesh) -> Corpus:
    """`created` tells a corpus from a deleted one that had its id, and `mesh` names its headings."""
    return open_corpus(entry)


def _show_contents(entry: Entry, corpus: Corpus) -> None:
    manifest = corpus.manifest
    figures(
        [
            (f"{len(corpus):,}", "papers"),
            (f"{manifest['with_abstract']:,}", "with an abstract"),
            (f"{manifest['with_mesh']:,}", "with MeSH headings"),
            *([(f"{count:,}", "of these only predicted")] if (count := predicted_papers(manifest)) else []),
            *([(years, "published")] if (years := year_span(manifest["years"])) else []),
        ]
    )
    show_next_steps(entry, manifest.get("completable", 0), can_train_first=manifest["with_abstract"] > 0)
    sources = pd.DataFrame({"source": list(map(describe_source, sources_of(entry)))})
    shown, pager = paged(len(sources), 8)
    columns = [Column("Where the papers came from", lambda row: row.source)]
    show_table(sources[shown], columns, "sources", pager=pager, whole=sources, empty="")


def _offer_exports(entry: Entry, corpus: Corpus) -> None:
    section("Export", "Each of these files can be imported again. JSON Lines keeps every field.")
    if len(corpus) > _MOST_PAPERS_TO_DOWNLOAD:
        _show_command("export", entry.name, "--output", f"{entry.file_stem}.csv")
        return
    with st.container(horizontal=True, gap="medium"):
        for ending, label in _FORMAT_LABELS.items():
            download(written(partial(export_corpus, corpus, ending)), f"{entry.file_stem}.{ending}", label)


def _offer_changes(entry: Entry, corpus: Corpus) -> None:
    section("Make a sub-corpus", "A new corpus of the papers that meet everything you fill in.")
    subset_form(entry, corpus)
    show_jobs(MakeSubcorpus, corpus=entry)
    if not entry.is_sample:
        section("Add papers", "Duplicates are merged. Models that are already trained do not change.")
        import_form(into=entry)
        show_jobs(ImportUploads, corpus=entry)


def _show_command(*arguments: str) -> None:
    command = command_line(*arguments)
    paragraph(
        Markup("This is too large for a browser's download. In a terminal, run <code>{}</code>").format(
            command
        )
    )
