"""Training into a workspace, and opening its models."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tcexplore.corpus.stored import Corpus
from tcexplore.errors import SettingsError, StorageError
from tcexplore.model.explore.building import build_model
from tcexplore.model.explore.trained import TrainedModel
from tcexplore.model.settings import MAX_SWEEPS, TrainingSettings, check_whole_number
from tcexplore.progress import Progress, Step, no_progress
from tcexplore.storage import MANIFEST, DamagedError, read_manifest, sealed_at
from tcexplore.workspace.checkpoints import checkpoints_of
from tcexplore.workspace.corpora import find_corpus, mended_version, open_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.leases import leased
from tcexplore.workspace.name_carrying import carry_names, check_names_readable, copy_names
from tcexplore.workspace.shelf import SAMPLE, Entry, clean_name, require_entry
from tcexplore.workspace.topic_names import changing_names, list_topic_names

if TYPE_CHECKING:
    from tcexplore.cluster.work import Cluster


class DamagedModelError(StorageError):
    def __init__(self, entry: Entry, cause: Exception) -> None:
        super().__init__(
            f"The model “{entry.name}” is damaged. {cause} Train it again with `tcexplore repair` or the "
            "dashboard's Repair button, or choose another model."
        )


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


def open_model(workspace: Workspace, entry: Entry) -> TrainedModel:
    require_entry(entry, "models", "find_model")
    try:
        source = pinned_corpus(workspace, entry)
        # Repairing the model rebuilds the sample, but can do nothing for a corpus of the user's.
        return TrainedModel(
            entry.folder,
            Corpus(source.folder, workspace.mesh()) if source.id == SAMPLE else open_corpus(source),
        )
    except DamagedError as error:
        raise DamagedModelError(entry, error) from error


def pinned_corpus(workspace: Workspace, model: Entry) -> Entry:
    manifest = read_manifest(model.folder, "model")
    pin = manifest["corpus"]
    corpus = workspace.corpora.by_id(pin["id"], pin["version"])
    if corpus is None:
        raise DamagedError(workspace.corpora.folder / pin["id"], "is missing")
    # After a deletion, another corpus may get the same id.
    if read_manifest(corpus.folder, "corpus")["fingerprint"] != manifest["corpus_fingerprint"]:
        raise DamagedError(corpus.folder / MANIFEST, "describes other papers than the model learned from")
    return corpus


def last_named_model(workspace: Workspace, corpus: Entry) -> Entry | None:
    """Of the models of any version of this corpus, the newest that has topic names."""
    named = []
    for entry in workspace.models.entries():
        with suppress(StorageError):
            is_of_corpus = read_manifest(entry.folder, "model")["corpus"]["id"] == corpus.id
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
        manifest = read_manifest(entry.folder, "model")
        on_sample = manifest["corpus"]["id"] == SAMPLE
        source = find_corpus(workspace, SAMPLE, progress) if on_sample else pinned_corpus(workspace, entry)
    except DamagedError as error:
        if entry.id != SAMPLE:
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
