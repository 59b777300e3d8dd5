"""Storing and opening a workspace's corpora, the built-in sample among them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tcexplore.corpus.record import Record
from tcexplore.corpus.sample import SAMPLE_SIZE, sample_records
from tcexplore.corpus.stored import Corpus
from tcexplore.corpus.writer import write_corpus
from tcexplore.errors import SettingsError, StorageError
from tcexplore.progress import Progress, Step, no_progress
from tcexplore.storage import DamagedError
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.shelf import SAMPLE, Entry, clean_name, require_entry

# The lock held by whatever builds on a corpus's latest version, or takes a corpus away.
CHANGING = "changing"


def check_corpus_name(name: str) -> str:
    """The tidied name, or an error before any work starts."""
    name = clean_name(name, "corpus")
    if name.casefold() == SAMPLE:
        raise SettingsError(f"The name “{SAMPLE}” is kept for the built-in corpus. Choose another name.")
    return name


def check_new_corpus_name(workspace: Workspace, name: str) -> str:
    return workspace.corpora.require_free(check_corpus_name(name))


def store_corpus(
    workspace: Workspace,
    name: str,
    records: Iterable[Record],
    details: Mapping[str, Any],
    *,
    new_version: bool = False,
) -> Entry:
    with workspace.corpora.draft() as folder:
        write_corpus(folder, records, workspace.mesh(), details)
        return workspace.corpora.publish(folder, name, new_version=new_version)


def find_corpus(workspace: Workspace, name: str, progress: Progress = no_progress) -> Entry:
    """The latest version of a corpus. The sample is built on first use."""
    if not isinstance(name, str):
        raise SettingsError("Give the corpus by its name.")
    if name.casefold() == SAMPLE and not _sample_is_whole(workspace):
        with workspace.corpora.exclusive(SAMPLE):
            if not _sample_is_whole(workspace):
                details = {"sources": [{"kind": SAMPLE}]}
                store_corpus(workspace, SAMPLE, _watched_sample(progress), details, new_version=True)
    return workspace.corpora.find(name)


def open_corpus(entry: Entry) -> Corpus:
    require_entry(entry, "corpora", "find_corpus")
    try:
        return Corpus(entry.folder)
    except DamagedError as error:
        raise StorageError(
            f"The corpus “{entry.name}” is damaged. {error} Restore that folder from a backup, or import "
            "its papers again under another name."
        ) from error


def is_sample(corpus: Corpus) -> bool:
    return corpus.manifest.get("sources") == [{"kind": SAMPLE}]


def _sample_is_whole(workspace: Workspace) -> bool:
    entry = workspace.corpora.lookup(SAMPLE)
    try:
        return entry is not None and len(Corpus(entry.folder)) > 0
    except DamagedError:
        return False


def _watched_sample(progress: Progress) -> Iterator[Record]:
    for done, record in enumerate(sample_records()):
        if done % 200 == 0:
            progress(Step("Reading the sample's abstracts", done, SAMPLE_SIZE))
        yield record
