"""A stored model at work on new texts, here or on a cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, islice, tee
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import pandas as pd

from tcexplore.base.progress import Progress, no_progress
from tcexplore.recommend.answers import Recommendation, recommend_many
from tcexplore.recommend.cautions import with_cautions
from tcexplore.recommend.examples import BATCH_SIZE
from tcexplore.recommend.inputs import Submission
from tcexplore.recommend.prose import as_record
from tcexplore.recommend.registry import DEFAULT_METHOD, Labels, find_labels, find_method
from tcexplore.storage.shelf import Entry
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.recommending.ensembles import find_scorer

if TYPE_CHECKING:
    from tcexplore.cluster.work import Cluster

_opening = Lock()


@dataclass(frozen=True)
class _Address:
    """How a worker finds the recommender, and tells it from one that it opened earlier."""

    root: Path
    model: Entry
    checksum: str
    mesh: str
    method: str
    labels: Labels


@dataclass(frozen=True)
class _Answers:
    """A batch's answers on their way back from a worker. One table travels much quicker than one a text."""

    headings: pd.DataFrame
    about: list[tuple[int, str, str]]  # each text's number of headings, problem and caution

    @classmethod
    def pack(cls, answers: list[Recommendation]) -> "_Answers":
        about = [(len(answer.headings), answer.problem, answer.caution) for answer in answers]
        return cls(pd.concat([answer.headings for answer in answers]), about)

    def unpack(self, batch: list[Submission]) -> Iterator[Recommendation]:
        start, nothing = 0, self.headings[:0]
        for submission, (length, *remarks) in zip(batch, self.about, strict=True):
            yield Recommendation(submission, self.headings[start : start + length], nothing, *remarks)
            start += length


class Recommender:
    """Recommends headings with one of the methods. What the model does not hold yet is trained first."""

    def __init__(
        self,
        workspace: Workspace,
        model: Entry,
        method: str = DEFAULT_METHOD,
        labels: str = Labels.HEADINGS,
        *,
        progress: Progress = no_progress,
    ) -> None:
        method, kind = find_method(method).name, find_labels(labels)
        self._model = open_model(workspace, model)
        self.scorer = find_scorer(self._model, method, kind, progress)
        self._address = _Address(
            workspace.root,
            model,
            self._model.manifest["checksum"],
            workspace.mesh().fingerprint,
            method,
            kind,
        )

    def for_text(self, text: str, count: int | None = None) -> Recommendation:
        """`text` is a title and its abstract. With no `count`, the ensemble chooses one."""
        record, note = as_record(text)
        (answer,) = self._answer(count, [Submission("", record, note=note)])
        return replace(answer, headings=answer.headings.reset_index(drop=True))

    def for_submissions(
        self, submissions: Iterable[Submission], count: int | None = None, *, cluster: "Cluster | None" = None
    ) -> Iterator[Recommendation]:
        """One answer each, in order. They are read and answered a batch at a time."""
        remaining = iter(submissions)
        batches = iter(lambda: list(islice(remaining, BATCH_SIZE)), [])
        if not cluster:
            return chain.from_iterable(self._answer(count, batch) for batch in batches)
        sent, kept = tee(batches)
        answered = cluster.map(partial(_answer_on_worker, self._address, count), sent)
        return chain.from_iterable(map(_Answers.unpack, answered, kept))

    def _answer(self, count: int | None, batch: list[Submission]) -> list[Recommendation]:
        return list(with_cautions(self._model, self.scorer, recommend_many(self.scorer, batch, count)))


def _answer_on_worker(address: _Address, count: int | None, batch: list[Submission]) -> _Answers:
    with _opening:
        recommender = _opened(address)
    return _Answers.pack(recommender._answer(count, batch))


@lru_cache(maxsize=1)
def _opened(address: _Address) -> Recommender:
    return Recommender(Workspace(address.root), address.model, address.method, address.labels)
