"""The text behind a bare PMID: from a stored corpus if one has it, else from PubMed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcexplore.base.errors import StorageError, TcexploreError
from tcexplore.corpus.record import Record
from tcexplore.corpus.schema import to_records
from tcexplore.recommend.inputs import Submission
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.pubmed.identity import open_pubmed

_BATCH = 2_000
_TITLE_ONLY = "This record has no abstract, so its headings rest on the title alone."


def with_texts(workspace: Workspace, submissions: Iterable[Submission]) -> Iterator[Submission]:
    remaining, failure = iter(submissions), ""
    while batch := list(islice(remaining, _BATCH)):
        wanted = [each.record.pmid for each in batch if _is_bare(each)]
        found, failure = _look_up(workspace, wanted, failure) if wanted else ({}, failure)
        for each in batch:
            if _is_bare(each) and each.record.pmid in found:
                each = replace(each, record=found[each.record.pmid])
            elif _is_bare(each):
                each = replace(each, problem=failure or f"PubMed has no paper with the PMID {each.id}.")
            yield replace(each, note=_TITLE_ONLY) if each.record.title and not each.record.abstract else each


def _is_bare(submission: Submission) -> bool:
    return bool(submission.record.pmid) and not submission.record.text


def _look_up(workspace: Workspace, pmids: list[str], failure: str) -> tuple[dict[str, Record], str]:
    """The records, and why PubMed gave no others. After an earlier `failure` it is not waited for again."""
    found = {record.pmid: record for record in _stored(workspace, pmids) if record.abstract}
    if not failure and (missing := [pmid for pmid in pmids if pmid not in found]):
        try:
            with open_pubmed(workspace, patient=False) as pubmed:
                found.update((record.pmid, record) for record in pubmed.records(missing, workspace.mesh()))
        except TcexploreError as error:
            return found, f"No stored corpus has an abstract for this PMID. {error}"
    return found, failure


def _stored(workspace: Workspace, pmids: list[str]) -> Iterator[Record]:
    for entry in workspace.corpora.entries():
        with suppress(StorageError):
            corpus = open_corpus(entry)
            is_wanted = pc.is_in(corpus.column("pmid"), pa.array(pmids))
            yield from to_records(corpus.take(np.flatnonzero(is_wanted)))
