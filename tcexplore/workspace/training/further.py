"""Giving a finished model more sweeps."""

from typing import TYPE_CHECKING

from tcexplore.base.errors import SettingsError
from tcexplore.base.progress import Progress, no_progress
from tcexplore.explore.building import build_model
from tcexplore.model.settings import MAX_SWEEPS, TrainingSettings, check_whole_number
from tcexplore.workspace.corpora.leases import leased
from tcexplore.workspace.home import Entry, Workspace
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.topics.names import changing_names
from tcexplore.workspace.training.checkpoints import checkpoints_of
from tcexplore.workspace.training.name_carrying import check_names_readable, copy_names

if TYPE_CHECKING:
    from tcexplore.cluster.work import Cluster


def extend_model(
    workspace: Workspace,
    entry: Entry,
    sweeps: int,
    *,
    threads: int | None = None,
    progress: Progress = no_progress,
    cluster: "Cluster | None" = None,
) -> Entry:
    """The model's next version, after more sweeps. Topics keep their numbers and names."""
    check_whole_number("The number of sweeps", sweeps, 1, MAX_SWEEPS)
    earlier = open_model(workspace, entry)
    manifest, source = earlier.manifest, earlier.corpus_entry.version_id
    check_names_readable(entry.folder)
    with (
        # A corpus cannot be deleted without its models, so this keeps both.
        leased(workspace, entry, f"the training of “{entry.name}”"),
        checkpoints_of(workspace, entry.version_id, source) as checkpoints,
        workspace.models.draft() as folder,
    ):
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
            workspace.corpora.get(source)
            latest = workspace.models.by_id(entry.id)
            if latest is None or latest.version != entry.version:
                raise SettingsError(
                    f"“{entry.name}” was replaced or deleted meanwhile, so the sweeps were not added."
                )
            copy_names(latest.folder, folder)
            return workspace.models.publish_next(folder, entry.id)
