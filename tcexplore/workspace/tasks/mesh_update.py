"""The background tasks that replace MeSH."""

from dataclasses import asdict, dataclass
from typing import Any

from tcexplore.base.progress import Progress
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.uploads import UploadRequest
from tcexplore.workspace.vocabularies.mesh_update import MeshChange, download_mesh, load_mesh

DOWNLOAD_MESH = "mesh_update:download"


def download(workspace: Workspace, progress: Progress) -> dict[str, Any]:
    return asdict(download_mesh(workspace, progress=progress))


@dataclass(frozen=True)
class LoadMesh(UploadRequest[MeshChange]):
    file_name: str

    def title(self, workspace: Workspace) -> str:
        return "MeSH update"

    def run(self, workspace: Workspace, progress: Progress) -> MeshChange:
        with self.uploaded(workspace) as (path,):
            return load_mesh(workspace, path, file_name=self.file_name, progress=progress)
