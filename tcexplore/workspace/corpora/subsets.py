"""Storing some of a corpus's papers as a corpus of their own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tcexplore.base.cache import remembered
from tcexplore.base.errors import NotFoundError, SettingsError
from tcexplore.base.progress import Progress, no_progress
from tcexplore.corpus.facts import facts
from tcexplore.corpus.merging.provenance import save_provenance, stored_provenance
from tcexplore.corpus.selection import Criteria, in_blocks, select_rows
from tcexplore.corpus.stored import Corpus
from tcexplore.corpus.writer import write_tables
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.storage.shelf import Entry, VersionId
from tcexplore.workspace.corpora.leases import leased
from tcexplore.workspace.corpora.opening import check_new_corpus_name, open_corpus, shared_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job, start_job
from tcexplore.workspace.jobs.requests import Request

__all__ = [
    "Criteria",
    "MakeSubcorpus",
    "count_subcorpus",
    "make_subcorpus",
    "start_subcorpus",
    "store_rows",
    "subcorpus_choices",
]

# Searching this many abstracts for words takes a few seconds. Beyond that, only the job does it.
_MOST_TO_SEARCH_AT_ONCE = 20_000


@dataclass(frozen=True)
class Choices:
    """A corpus's journals; and ids by name for its headings and every heading above them."""

    journals: list[str]
    headings: dict[str, str]


@dataclass(frozen=True)
class Count:
    """Unless it `is_exact`, these papers have yet to be searched for the words."""

    papers: int
    is_exact: bool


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


def subcorpus_choices(workspace: Workspace, source: Entry) -> Choices:
    return _choices(shared_corpus(source), workspace.mesh())


def count_subcorpus(workspace: Workspace, source: Entry, criteria: Criteria) -> Count:
    """How many papers the criteria keep, as far as that can be said at once."""
    corpus, mesh = shared_corpus(source), workspace.mesh()
    at_most = _count(corpus, replace(criteria, words=()), mesh)
    if criteria.words and at_most > _MOST_TO_SEARCH_AT_ONCE:
        return Count(at_most, is_exact=False)
    return Count(_count(corpus, criteria, mesh), is_exact=True)


def start_subcorpus(workspace: Workspace, source: Entry, name: str, criteria: Criteria) -> Job[VersionId]:
    name = check_new_corpus_name(workspace, name)
    return start_job(workspace, MakeSubcorpus(source.version_id, name, criteria))


def make_subcorpus(
    workspace: Workspace, source: Entry, name: str, criteria: Criteria, progress: Progress = no_progress
) -> Entry:
    """The criteria's headings may be given by name."""
    name, mesh = check_new_corpus_name(workspace, name), workspace.mesh()
    if not criteria:
        raise SettingsError("Say which papers to keep: give years, a journal, words or a MeSH heading.")
    with leased(workspace, source, f"the making of “{name}”"):
        corpus = open_corpus(source)
        criteria = replace(criteria, headings=[_heading_id(corpus, mesh, one) for one in criteria.headings])
        rows = select_rows(corpus, criteria, mesh, progress)
        return store_rows(workspace, source, name, rows, criteria.describe(mesh), progress)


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


@remembered()
def _choices(corpus: Corpus, mesh: Mesh) -> Choices:
    names = corpus.headings["name"].to_dict()
    places = (place for ui in list(names) if ui in mesh for place in mesh[ui].tree_numbers)
    names |= {above.ui: above.name for place in places for above in mesh.path(place)}
    ids = dict(sorted((name, ui) for ui, name in names.items()))
    return Choices(facts(corpus).journals.categories.tolist(), ids)


@remembered(at_most=8)
def _count(corpus: Corpus, criteria: Criteria, mesh: Mesh) -> int:
    return len(select_rows(corpus, criteria, mesh))


def _heading_id(corpus: Corpus, mesh: Mesh, text: str) -> str:
    """A near match would quietly make the wrong corpus, so it is only suggested."""
    if text in mesh or text in corpus.headings.index:
        return text
    from tcexplore.explore.headings import heading_search  # It loads the sampler, which is slow.

    matches = heading_search(corpus, mesh).find(text, limit=5)
    if matches and matches[0].exact:
        return matches[0].ui
    nearest = "; ".join(match.name for match in matches)
    advice = f"The nearest are: {nearest}." if matches else "Check its spelling."
    raise NotFoundError(f"No MeSH heading is called “{text}”. {advice}")
