"""The API key and e-mail address that a workspace gives NCBI. They are stored in this one file only."""

import json
from dataclasses import asdict

from tcexplore.corpus.ncbi.client import PubMed
from tcexplore.corpus.ncbi.settings import Identity
from tcexplore.storage.files import DamagedError, read_json, replacing
from tcexplore.storage.shelf import require_writable
from tcexplore.workspace.home import Workspace

_FILE = "ncbi.json"


def open_pubmed(workspace: Workspace, *, patient: bool = True) -> PubMed:
    """For a `with` block. A page, where someone is waiting, is not `patient`: it gives up sooner."""
    return PubMed(saved_identity(workspace).overridden_by_environment(), patient=patient)


def saved_identity(workspace: Workspace) -> Identity:
    """Empty if the file is missing or unreadable, since PubMed works without."""
    try:
        saved = read_json(workspace.root / _FILE)
    except DamagedError:
        return Identity()
    return Identity(str(saved.get("key", "")), str(saved.get("email", "")))


def save_identity(workspace: Workspace, identity: Identity) -> None:
    require_writable(workspace.read_only)
    with replacing(workspace.root / _FILE) as draft:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(identity)), encoding="utf-8")
