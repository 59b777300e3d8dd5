"""The workspace, and the model that the URL names. What is loaded is shared by all users."""

import os
import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache

import pandas as pd
import streamlit as st

from tcexplore.corpus.stored import Corpus
from tcexplore.errors import NotFoundError
from tcexplore.mesh.search import HeadingSearch
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.model.explore.headings import heading_search
from tcexplore.model.explore.topics import summarise_topics
from tcexplore.model.explore.trained import TrainedModel
from tcexplore.storage import sealed_at
from tcexplore.workspace.home import READ_ONLY_VARIABLE, Workspace
from tcexplore.workspace.jobs import Job, needed_job
from tcexplore.workspace.models import open_model, pinned_corpus
from tcexplore.workspace.shelf import SAMPLE, Entry
from tcexplore.workspace.tasks.training import BUILD_SAMPLE
from tcexplore.workspace.topic_names import with_names

MODELS_HELD = 3

_loading = threading.Lock()


class SampleNotReadyError(NotFoundError):
    """The page needs the sample's model, which is not trained yet."""


@dataclass(frozen=True, eq=False)
class OpenModel:
    """A model with what every page needs beside it."""

    entry: Entry
    model: TrainedModel
    mesh: Mesh

    @property
    def corpus(self) -> Corpus:
        return self.model.corpus

    @property
    def corpus_entry(self) -> Entry:
        return pinned_corpus(workspace(), self.entry)

    @cached_property
    def automatic_topics(self) -> pd.DataFrame:
        return summarise_topics(self.model)

    @property
    def topics(self) -> pd.DataFrame:
        return with_names(self.automatic_topics, self.entry.folder)

    @cached_property
    def heading_search(self) -> HeadingSearch:
        return heading_search(self.corpus, self.mesh)


def workspace() -> Workspace:
    return Workspace(read_only=bool(os.environ.get(READ_ONLY_VARIABLE)))


def default_entry() -> Entry | None:
    """The model trained last."""
    return max(workspace().models.entries(), key=stored_at, default=None)


def model_id() -> str:
    """The id in the URL, which need not exist."""
    if chosen := st.query_params.get("model"):
        return chosen
    entry = default_entry()
    return entry.id if entry else SAMPLE


def current_entry() -> Entry:
    wanted = model_id()
    if wanted == SAMPLE and not workspace().models.by_id(SAMPLE):
        raise SampleNotReadyError("The sample is not built yet.")
    return workspace().models.by_id(wanted) or workspace().models.find(wanted)


def current() -> OpenModel:
    return load(current_entry())


def load(entry: Entry) -> OpenModel:
    with _loading:
        return _load(entry, stored_at(entry), workspace().mesh())


def sample_job() -> Job:
    return needed_job(workspace(), BUILD_SAMPLE, "Building the sample", {})


@lru_cache(maxsize=MODELS_HELD)
def _load(entry: Entry, stored: int, mesh: Mesh) -> OpenModel:
    return OpenModel(entry, open_model(workspace(), entry), mesh)


def stored_at(entry: Entry) -> int:
    return sealed_at(entry.folder)
