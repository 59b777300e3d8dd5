"""Training into a workspace."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tcexplore.base.errors import SettingsError, StorageError
from tcexplore.base.progress import Progress, Step, no_progress
from tcexplore.explore.building import build_model
from tcexplore.model.settings import MAX_SWEEPS, TrainingSettings, check_whole_number
from tcexplore.storage import kinds
from tcexplore.storage.files import DamagedError
from tcexplore.storage.manifests import sealed_at
from tcexplore.storage.shelf import SAMPLE, Entry, clean_name
from tcexplore.workspace.corpora.leases import leased
from tcexplore.workspace.corpora.opening import find_corpus, mended_version, open_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model, pinned_corpus
from tcexplore.workspace.topics.names import changing_names, list_topic_names
from tcexplore.workspace.training.checkpoints import checkpoints_of
from tcexplore.workspace.training.name_carrying import carry_names, check_names_readable, copy_names

if TYPE_CHECKING:
    from tcexplore.cluster.work import Cluster


def check_model_name(workspace: Workspace, name: str, corpus: str, *, replace: bool = False) -> str:
    """The tidied name, or an error before any work starts."""
    name = clean_name(name, "model") if replace else workspace.models.require_free(name)
    if name.casefold() == SAMPLE and corpus.casefold() != SAMPLE:
        raise SettingsError(f"The name “{SAMPLE}” is kept for the built-in model. Choose another name.")
    return name


def train_model(
    workspace: Workspace,
    corpus: str,
    name: str,
    settings: TrainingSettings,
    *,
    replace: bool = False,
    include_titles: bool = False,
    progress: Progress = no_progress,
    cluster: "Cluster | None" = None,
    names_from: Entry | None = None,
) -> Entry:
    """Train on the latest version of `corpus`. The model stays pinned to that version.

    It inherits the topic names of the model that it replaces, or else those of `names_from`.
    After an interruption, the same call goes on from the last checkpoint.
    """
    name = check_model_name(workspace, name, corpus, replace=replace)
    source = mended_version(workspace, find_corpus(workspace, corpus, progress), progress)
    return _train(
        workspace, source, name, settings, replace, include_titles, progress, (), cluster, names_from
    )


def find_model(workspace: Workspace, name: str, progress: Progress = no_progress) -> Entry:
    """A stored model. The sample's is trained on first use."""
    if name.casefold() == SAMPLE and not workspace.models.lookup(SAMPLE):
        progress(Step("Preparing the sample"))
        with workspace.models.exclusive(SAMPLE):
            if not workspace.models.lookup(SAMPLE):
                train_model(workspace, SAMPLE, SAMPLE, TrainingSettings(), progress=progress)
    return workspace.models.find(name)


def last_named_model(workspace: Workspace, corpus: Entry) -> Entry | None:
    """Of the models of any version of this corpus, the newest that has topic names."""
    named = []
    for entry in workspace.models.entries():
        with suppress(StorageError):
            is_of_corpus = kinds.MODEL.manifest(entry.folder)["corpus"]["id"] == corpus.id
            if is_of_corpus and any(list_topic_names(entry).values()):
                named.append(entry)
    return max(named, key=lambda entry: sealed_at(entry.folder), default=None)


def extend_model(
    workspace: Workspace,
    entry: Entry,
    sweeps: int,
    *,
    threads: int | None = None,
    progress: Progress = no_progress,
    cluster: "Cluster | None" = None,
) -> Entry:
    """Run more sweeps, into the model's next version. Topics keep their numbers and names."""
    check_whole_number("The number of sweeps", sweeps, 1, MAX_SWEEPS)
    earlier = open_model(workspace, entry)
    manifest = earlier.manifest
    check_names_readable(entry.folder)
    with checkpoints_of(workspace, entry.name) as checkpoints, workspace.models.draft() as folder:
        build_model(
            folder,
            earlier.corpus,
            TrainingSettings(**manifest["settings"] | {"threads": threads}),
            {"corpus": manifest["corpus"]},
            include_titles=manifest["include_titles"],
            more_sweeps=[*manifest.get("more_sweeps", []), sweeps],
            earlier=earlier,
            cluster=cluster,
            checkpoints=checkpoints,
            progress=progress,
        )
        with changing_names(workspace):
            latest = workspace.models.by_id(entry.id)
            if latest is None or latest.version != entry.version:
                raise SettingsError(
                    f"“{entry.name}” was replaced or deleted meanwhile, so the sweeps were not added."
                )
            copy_names(latest.folder, folder)
            return workspace.models.publish(folder, latest.name, new_version=True)


def repair_model(workspace: Workspace, entry: Entry, progress: Progress = no_progress) -> Entry:
    """Train a damaged model again as it was. The same seed gives the same topics, so their names are kept."""
    try:
        manifest = kinds.MODEL.manifest(entry.folder)
        corpus = workspace.corpora.by_id(manifest["corpus"]["id"])
        on_sample = entry.is_sample or (corpus and corpus.is_sample)
        source = find_corpus(workspace, SAMPLE, progress) if on_sample else pinned_corpus(workspace, entry)
    except DamagedError as error:
        if not entry.is_sample:
            raise StorageError(
                f"The settings or the papers of “{entry.name}” are lost. {error} Train a new model instead."
            ) from error
        return train_model(workspace, SAMPLE, SAMPLE, TrainingSettings(), replace=True, progress=progress)
    settings, more_sweeps = TrainingSettings(**manifest["settings"]), manifest.get("more_sweeps", [])
    return _train(
        workspace, source, entry.name, settings, True, manifest["include_titles"], progress, more_sweeps
    )


def _train(
    workspace: Workspace,
    source: Entry,
    name: str,
    settings: TrainingSettings,
    replace: bool,
    include_titles: bool,
    progress: Progress,
    more_sweeps: Sequence[int] = (),
    cluster: "Cluster | None" = None,
    names_from: Entry | None = None,
) -> Entry:
    def predecessor() -> Entry | None:
        replaced = workspace.models.lookup(name) if replace else None
        return replaced or (names_from and workspace.models.by_id(names_from.id))

    corpus = open_corpus(source)
    if previous := predecessor():
        check_names_readable(previous.folder)
    with (
        leased(workspace, source),
        checkpoints_of(workspace, name) as checkpoints,
        workspace.models.draft() as folder,
    ):
        build_model(
            folder,
            corpus,
            settings,
            {"corpus": {"id": source.id, "version": source.version}},
            include_titles=include_titles,
            more_sweeps=more_sweeps,
            cluster=cluster,
            checkpoints=checkpoints,
            progress=progress,
        )
        with changing_names(workspace):
            if previous := predecessor():
                carry_names(previous.folder, folder)
            return workspace.models.publish(folder, name, new_version=replace)
