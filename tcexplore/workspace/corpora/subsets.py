"""Storing some of a corpus's papers as a corpus of their own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcexplore.base.errors import SettingsError
from tcexplore.base.progress import Progress, no_progress
from tcexplore.corpus.merging.provenance import save_provenance, stored_provenance
from tcexplore.corpus.selection import Criteria, in_blocks, select_rows
from tcexplore.corpus.writer import write_tables
from tcexplore.storage.shelf import Entry, VersionId
from tcexplore.workspace.corpora.opening import check_new_corpus_name, open_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job, start_job
from tcexplore.workspace.jobs.requests import Request


@dataclass(frozen=True)
class MakeSubcorpus(Request[VersionId]):
    corpus: VersionId
    name: str
    criteria: Criteria

    def title(self, workspace: Workspace) -> str:
        return f"Making “{self.name}” from “{workspace.corpora.get(self.corpus).name}”"

    def run(self, workspace: Workspace, progress: Progress) -> VersionId:
        source = workspace.corpora.get(self.corpus)
        return make_subcorpus(workspace, source, self.name, self.criteria, progress).version_id


def start_subcorpus(workspace: Workspace, source: Entry, name: str, criteria: Criteria) -> Job[VersionId]:
    name = check_new_corpus_name(workspace, name)
    return start_job(workspace, MakeSubcorpus(source.version_id, name, criteria))


def make_subcorpus(
    workspace: Workspace, source: Entry, name: str, criteria: Criteria, progress: Progress = no_progress
) -> Entry:
    check_new_corpus_name(workspace, name)
    if not criteria:
        raise SettingsError("Say which papers to keep: give years, a journal, words or a MeSH heading.")
    rows = select_rows(open_corpus(source), criteria, workspace.mesh(), progress)
    return store_rows(workspace, source, name, rows, criteria.describe(workspace.mesh()), progress)


def store_rows(
    workspace: Workspace,
    source: Entry,
    name: str,
    rows: Sequence[int] | np.ndarray,
    description: str,
    progress: Progress = no_progress,
) -> Entry:
    """These rows of `source`, once each and in its order. `description` completes "Papers …"."""
    name = check_new_corpus_name(workspace, name)
    if not len(rows):
        raise SettingsError(f"“{source.name}” has no papers {description}. Widen the choice.")
    corpus = open_corpus(source)
    tables = map(corpus.take, in_blocks(np.unique(rows), "Storing the papers", progress))
    origin = {"kind": "subset", "name": source.name, "version": source.version, "description": description}
    with workspace.corpora.draft() as folder:
        save_provenance(folder, stored_provenance(corpus)[np.unique(rows)])
        write_tables(folder, tables, workspace.mesh(), {"sources": [origin]})
        return workspace.corpora.publish(folder, name)
