"""Replacing the built-in MeSH with NLM's descriptor XML, and going back."""

from dataclasses import asdict, dataclass
from pathlib import Path

from tcexplore.base.errors import InputError
from tcexplore.base.progress import Progress, Step, no_progress
from tcexplore.corpus.ncbi.mesh_files import download_descriptors
from tcexplore.mesh.combining import with_other_names
from tcexplore.mesh.descriptor_xml import read_descriptor_xml
from tcexplore.mesh.table import builtin_mesh, write_table
from tcexplore.mesh.vocabulary import EARLIER_PARTS, Mesh
from tcexplore.storage import kinds
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import Job, dismiss_job, list_jobs, start_job
from tcexplore.workspace.jobs.uploads import UploadRequest, start_upload_job
from tcexplore.workspace.unfinished import resumable_folder
from tcexplore.workspace.vocabularies.loaded_mesh import DAMAGED, NAME, TABLE


@dataclass(frozen=True)
class MeshChange:
    """Headings are counted against the MeSH that was in use before."""

    year: int
    headings: int
    added: int
    removed: int
    renamed: int

    def __str__(self) -> str:
        return (
            f"MeSH {self.year} is now in use, with {self.headings:,} headings: {self.added:,} added, "
            f"{self.removed:,} removed and {self.renamed:,} renamed. {self._remark()}"
        ).rstrip()

    def _remark(self) -> str:
        if self.year >= builtin_mesh().year:
            return ""
        return "It is older than the built-in one, so searches may get names that PubMed no longer knows."


class _BackToBuiltin(MeshChange):
    def _remark(self) -> str:
        return f"Its {EARLIER_PARTS} are of {builtin_mesh().tree_year}."


@dataclass(frozen=True)
class MeshStatus:
    """`can_go_back` is also true of a loaded MeSH that cannot be read, which `problem` then says."""

    description: str
    can_go_back: bool
    problem: str
    jobs: list[Job[MeshChange]]


@dataclass(frozen=True)
class UpdateMesh(UploadRequest[MeshChange]):
    """From the uploaded file of this name or, without one, from NLM's server."""

    file_name: str = ""

    def title(self, workspace: Workspace) -> str:
        return "MeSH update"

    def run(self, workspace: Workspace, progress: Progress) -> MeshChange:
        if not self.upload:
            return download_mesh(workspace, progress=progress)
        with self.uploaded(workspace) as (path,):
            return load_mesh(workspace, path, file_name=self.file_name, progress=progress)


def mesh_status(workspace: Workspace) -> MeshStatus:
    mesh, has_loaded = workspace.mesh(), bool(workspace.mesh_shelf.entries())
    origin = "the built-in table" if mesh is builtin_mesh() else "NLM's descriptor file"
    description = f"{mesh.edition} is in use, with {len(mesh):,} headings, from {origin}."
    problem = DAMAGED if has_loaded and mesh is builtin_mesh() else ""
    return MeshStatus(description, has_loaded, problem, list_jobs(workspace, UpdateMesh))


def start_mesh_update(workspace: Workspace, file_name: str = "", content: bytes = b"") -> Job[MeshChange]:
    """The job that loads an uploaded descriptor file or, without one, downloads the newest."""
    _forget_updates(workspace)
    if file_name:
        return start_upload_job(workspace, UpdateMesh(file_name), [content])
    return start_job(workspace, UpdateMesh())


def download_mesh(
    workspace: Workspace, year: int | None = None, progress: Progress = no_progress
) -> MeshChange:
    with resumable_folder(workspace, "mesh") as folder:
        progress(Step("Looking for NLM's descriptor file"))
        path, year = download_descriptors(folder, year, progress)
        try:
            return load_mesh(workspace, path, year, progress=progress)
        except InputError:
            path.unlink()  # or the next try would find it and not download again
            raise


def load_mesh(
    workspace: Workspace,
    source: Path,
    year: int | None = None,
    *,
    file_name: str | None = None,
    progress: Progress = no_progress,
) -> MeshChange:
    """`file_name` is an upload's own. Stored corpora need no change: they are read under the MeSH in use."""
    with workspace.mesh_shelf.draft() as folder:
        progress(Step("Reading the descriptors"))
        mesh = with_other_names(read_descriptor_xml(source, year, name=file_name), builtin_mesh())
        change = _compare(workspace.mesh(), mesh)
        progress(Step("Storing MeSH"))
        write_table(mesh, folder / TABLE)
        kinds.MESH.seal(folder, asdict(change) | {"builtin_year": builtin_mesh().year})
        workspace.mesh_shelf.publish(folder, NAME, new_version=True)
    return change


def restore_builtin_mesh(workspace: Workspace) -> MeshChange:
    change = _compare(workspace.mesh(), builtin_mesh())
    if entry := workspace.mesh_shelf.lookup(NAME):
        workspace.mesh_shelf.delete(entry)
        _forget_updates(workspace)
    return _BackToBuiltin(**asdict(change))


def _forget_updates(workspace: Workspace) -> None:
    """What the earlier jobs said is no longer true."""
    for job in list_jobs(workspace, UpdateMesh):
        dismiss_job(workspace, job)


def _compare(old: Mesh, new: Mesh) -> MeshChange:
    kept = [descriptor for descriptor in new if descriptor.ui in old]
    renamed = sum(descriptor.name != old[descriptor.ui].name for descriptor in kept)
    return MeshChange(new.year, len(new), len(new) - len(kept), len(old) - len(kept), renamed)
