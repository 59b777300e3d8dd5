"""Which model an address means."""

from contextlib import suppress

from tcexplore.base.errors import StorageError
from tcexplore.storage import kinds
from tcexplore.storage.shelf import Entry
from tcexplore.workspace.home import Workspace


def newest_model(workspace: Workspace) -> Entry | None:
    """The one trained last. One whose manifest is damaged counts as the oldest."""
    return max(workspace.models.entries(), key=_created, default=None)


def _created(model: Entry) -> str:
    with suppress(StorageError):
        return str(kinds.MODEL.manifest(model.folder)["created"])
    return ""
