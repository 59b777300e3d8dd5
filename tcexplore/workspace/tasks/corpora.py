"""The background tasks that end in a corpus, or in a colleague's model."""

from typing import Any

from tcexplore.base.progress import Progress
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.uploads import uploaded_files

IMPORT, SUBSET, IMPORT_MODEL = "corpora:import_uploads", "corpora:subset", "corpora:import_uploaded_model"

# Each task imports what it needs, so that importing files does not wait for the sampler to load.


def import_uploads(
    workspace: Workspace, progress: Progress, corpus: str, upload: str, files: list[dict[str, Any]]
) -> dict[str, Any]:
    """`files` has the `name` and the chosen `columns` of each uploaded file."""
    from tcexplore.workspace.importing.sources import NamedFile
    from tcexplore.workspace.importing.storing import import_files

    with uploaded_files(workspace, upload) as paths:
        named = [NamedFile(path, **file) for path, file in zip(paths, files, strict=True)]
        return import_files(workspace, corpus, named, progress=progress).as_json()


def subset(
    workspace: Workspace, progress: Progress, corpus: str, name: str, criteria: dict[str, Any]
) -> dict[str, Any]:
    from tcexplore.corpus.selection import Criteria
    from tcexplore.workspace.corpora.subsets import make_subcorpus

    source = workspace.corpora.find(corpus)
    return {"corpus": make_subcorpus(workspace, source, name, Criteria(**criteria), progress).id}


def import_uploaded_model(
    workspace: Workspace, progress: Progress, upload: str, file_name: str
) -> dict[str, Any]:
    from tcexplore.workspace.sharing.model_file import import_model

    with uploaded_files(workspace, upload) as (path,):
        return {"model": import_model(workspace, path, file_name=file_name, progress=progress).id}
