"""The background tasks that replace MeSH."""

from dataclasses import asdict
from typing import Any

from tcexplore.base.progress import Progress
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.uploads import uploaded_files
from tcexplore.workspace.vocabularies.mesh_update import download_mesh, load_mesh

DOWNLOAD_MESH, LOAD_MESH = "mesh_update:download", "mesh_update:load"


def download(workspace: Workspace, progress: Progress) -> dict[str, Any]:
    return asdict(download_mesh(workspace, progress=progress))


def load(workspace: Workspace, progress: Progress, upload: str, file_name: str) -> dict[str, Any]:
    with uploaded_files(workspace, upload) as (path,):
        return asdict(load_mesh(workspace, path, file_name=file_name, progress=progress))
