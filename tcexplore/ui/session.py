"""The workspace, and the model that the URL names. What is loaded is shared by all users."""

import os

import streamlit as st

from tcexplore.base.errors import NotFoundError
from tcexplore.storage.manifests import sealed_at
from tcexplore.storage.shelf import SAMPLE, Entry
from tcexplore.workspace.home import READ_ONLY_VARIABLE, Workspace
from tcexplore.workspace.jobs.control import Job, needed_job
from tcexplore.workspace.models.opening import OpenModel, shared_model
from tcexplore.workspace.training.sample import BuildSample


class SampleNotReadyError(NotFoundError):
    """The page needs the sample's model, which is not trained yet."""


def workspace() -> Workspace:
    return Workspace(read_only=bool(os.environ.get(READ_ONLY_VARIABLE)))


def default_entry() -> Entry | None:
    """The model trained last."""
    return max(workspace().models.entries(), key=stored_at, default=None)


def model_id() -> str:
    """The id in the URL, which need not exist."""
    if chosen := st.query_params.get("model"):
        entry = workspace().models.by_id(chosen) or workspace().models.lookup(chosen)
        return entry.id if entry else chosen
    entry = default_entry()
    return entry.id if entry else SAMPLE


def current_entry() -> Entry:
    wanted = model_id()
    if wanted == SAMPLE and not workspace().models.by_id(SAMPLE):
        raise SampleNotReadyError("The sample is not built yet.")
    return workspace().models.by_id(wanted) or workspace().models.find(wanted)


def current() -> OpenModel:
    return shared_model(workspace(), current_entry())


def sample_job() -> Job:
    return needed_job(workspace(), BuildSample())


def stored_at(entry: Entry) -> int:
    return sealed_at(entry.folder)
