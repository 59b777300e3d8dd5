"""A model's recommender applied to a whole corpus: to index its papers, or to audit their indexing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from tcexplore.base.errors import SettingsError
from tcexplore.base.progress import Progress, Step, no_progress
from tcexplore.corpus.record import PREDICTED, Heading, Record
from tcexplore.corpus.renaming import with_current_names
from tcexplore.corpus.stored import Corpus
from tcexplore.explore.trained import TrainedModel
from tcexplore.recommend.answers import Recommendation
from tcexplore.recommend.audit import audit
from tcexplore.recommend.examples import BATCH_SIZE
from tcexplore.recommend.inputs import Submission
from tcexplore.recommend.predicted import indexed_papers, predicted_papers
from tcexplore.storage import kinds
from tcexplore.storage.derived import Derived
from tcexplore.storage.files import DamagedError, now
from tcexplore.storage.shelf import Entry
from tcexplore.workspace.corpora.opening import (
    check_new_corpus_name,
    corpus_counts,
    mesh_of,
    open_corpus,
    store_corpus,
)
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.recommending.ensembles import find_ensemble
from tcexplore.workspace.recommending.recommender import Recommender

if TYPE_CHECKING:
    from tcexplore.cluster.work import Cluster

_AUDIT = "audit.parquet"


def check_indexing(workspace: Workspace, source: Entry, name: str) -> str:
    """The tidied name for the new corpus, or an error before any work starts."""
    counts = corpus_counts(source)
    if indexed_papers(counts) == counts["records"]:
        raise SettingsError(f"Every paper of “{source.name}” is indexed already. Audit its indexing instead.")
    return check_new_corpus_name(workspace, name)


def index_corpus(
    workspace: Workspace,
    model: Entry,
    source: Entry,
    name: str,
    progress: Progress = no_progress,
    cluster: "Cluster | None" = None,
) -> Entry:
    """A copy of `source` in which papers with no indexer's headings have predicted ones, marked as such."""
    name, corpus = check_indexing(workspace, source, name), open_corpus(source)
    unindexed = (Submission(paper.pmid, paper) for paper in corpus if _is_unindexed(paper))
    answers = Recommender(workspace, model, progress=progress).for_submissions(unindexed, cluster=cluster)
    step = {"kind": "prediction", "date": now()[:10], "model": model.name}
    details = {"sources": [*corpus.manifest.get("sources", []), step]}
    return store_corpus(workspace, name, _with_predictions(corpus, answers, progress), details)


def _is_unindexed(paper: Record) -> bool:
    return paper.is_predicted or not paper.heading_ids


def _with_predictions(
    corpus: Corpus, answers: Iterator[Recommendation], progress: Progress
) -> Iterator[Record]:
    for done, paper in enumerate(corpus):
        if done % BATCH_SIZE == 0:
            progress(Step("Predicting headings", done, len(corpus)))
        if _is_unindexed(paper) and len(found := next(answers).headings):
            paper = replace(
                paper, headings=tuple(map(Heading, found["ui"], found["name"])), indexing_method=PREDICTED
            )
        yield paper


def stored_audit(model: TrainedModel, corpus: Entry) -> pd.DataFrame | None:
    """The table of `audit`; None if there is none yet, it is damaged, or MeSH now mends other headings."""
    folder = audit_folder(model, corpus)
    with suppress(DamagedError):
        if kinds.AUDIT.verified(folder).get("mends", "") == open_corpus(corpus).renaming.digest:
            return with_current_names(pd.read_parquet(folder / _AUDIT), mesh_of(corpus))
    return None


def find_audit(
    workspace: Workspace, model: TrainedModel, corpus: Entry, progress: Progress = no_progress
) -> pd.DataFrame:
    if (table := stored_audit(model, corpus)) is None:
        ensemble = find_ensemble(model, progress=progress)
        papers = open_corpus(corpus)
        table = audit(ensemble, model.corpus, papers, progress)
        name = audit_folder(model, corpus).relative_to(model.folder).as_posix()
        with Derived(kinds.AUDIT, model.folder, name).draft() as draft:
            table.to_parquet(draft / _AUDIT)
            kinds.AUDIT.seal(draft, {"mends": papers.renaming.digest})
    return table


def audit_folder(model: TrainedModel, corpus: Entry) -> Path:
    """Named for the corpus's content and marks, so that no other version or namesake gets its rows."""
    counts = kinds.CORPUS.manifest(corpus.folder)
    return model.folder / "audits" / f"{counts['fingerprint'][:32]}-{predicted_papers(counts)}"
