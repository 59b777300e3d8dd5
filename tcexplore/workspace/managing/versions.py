"""A corpus's earlier versions: what still needs each of them, and removing one that nothing needs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tcexplore.base.busy_files import remove_folder
from tcexplore.base.errors import SettingsError, StorageError
from tcexplore.storage import kinds
from tcexplore.storage.files import DamagedError, read_json
from tcexplore.storage.manifests import MANIFEST, sealed_at
from tcexplore.storage.shelf import Entry
from tcexplore.workspace.classifying.runs import classifications
from tcexplore.workspace.corpora.leases import LEASING, lease_holders
from tcexplore.workspace.corpora.opening import CHANGING
from tcexplore.workspace.evaluating.runs import evaluations
from tcexplore.workspace.graphing.corpus_graphs import indexes_of_version
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.untyped_jobs import list_jobs


@dataclass(frozen=True)
class EarlierVersion:
    """`needed_by` names in words what keeps it. `created` and `papers` are None if it is damaged."""

    entry: Entry
    created: str | None
    papers: int | None
    bytes: int
    needed_by: list[str]


def earlier_versions(workspace: Workspace, corpus: Entry) -> list[EarlierVersion]:
    """Every version but the latest, newest first."""
    earlier = workspace.corpora.versions(corpus)[:-1]
    pins = list(_pins(workspace, corpus.id)) if earlier else []
    jobs = list_jobs(workspace) if earlier else []
    return [_describe(workspace, entry, pins, jobs) for entry in reversed(earlier)]


def remove_version(workspace: Workspace, entry: Entry) -> None:
    """Remove an earlier version with its indexes, or raise an error that names what needs it."""
    with workspace.corpora.exclusive(CHANGING), workspace.corpora.exclusive(LEASING):
        # Work stores its result before it gives up its lease, so the lease is looked for first.
        is_read = bool(lease_holders(entry))
        needs = _needs(workspace, entry, list(_pins(workspace, entry.id)), list_jobs(workspace), is_read)
        if needs:
            raise SettingsError(f"Version {entry.version} of “{entry.name}” is needed by {'; '.join(needs)}.")
        workspace.corpora.delete_version(entry)
        for folder in indexes_of_version(workspace, entry):
            remove_folder(folder)


def _describe(
    workspace: Workspace, entry: Entry, pins: list[tuple[int, str]], jobs: list[Job]
) -> EarlierVersion:
    try:
        manifest = kinds.CORPUS.manifest(entry.folder)
    except StorageError:
        manifest = {}
    size = sum(map(_size, [entry.folder, *indexes_of_version(workspace, entry)]))
    needs = _needs(workspace, entry, pins, jobs, bool(lease_holders(entry)))
    return EarlierVersion(entry, manifest.get("created"), manifest.get("records"), size, needs)


def _needs(
    workspace: Workspace, entry: Entry, pins: list[tuple[int, str]], jobs: list[Job], is_read: bool
) -> list[str]:
    needs = [what for version, what in pins if version == entry.version]
    if classifications(workspace, entry).entries():
        needs.append("a classification of its papers")
    needs += (f"the job “{job.title}”" for job in jobs if _works_on(workspace, job, entry))
    return list(dict.fromkeys(needs)) or ["work that is still running"] * is_read


def _pins(workspace: Workspace, corpus_id: str) -> Iterator[tuple[int, str]]:
    """Each version of this corpus that a model or an evaluation names, with that thing in words."""
    for shelf in (workspace.models, evaluations(workspace)):
        for latest in shelf.entries():
            for entry in shelf.versions(latest):
                # Unchecked, since what is damaged or of a newer format still needs its papers.
                with suppress(DamagedError, LookupError, TypeError):
                    pin = read_json(entry.folder / MANIFEST)["corpus"]
                    what = f"the {shelf.kind} “{entry.name}”"
                    if pin["id"] == corpus_id:
                        yield pin["version"], what if entry == latest else f"an earlier version of {what}"


def _works_on(workspace: Workspace, job: Job, entry: Entry) -> bool:
    """Whether this job may be reading the version, or would read it if it were started again."""
    if str(job.arguments.get("corpus", "")).casefold() not in (entry.id, entry.name.casefold()):
        return False
    if "version" in job.arguments:
        return job.arguments["version"] == entry.version and job.status.state != "done"
    # Other jobs take whichever version is the latest when they start.
    later = (one for one in workspace.corpora.versions(entry) if one.version > entry.version)
    return job.status.is_active and all(sealed_at(one.folder) / 1e9 >= job.created for one in later)


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
