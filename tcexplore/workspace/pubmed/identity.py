"""The API key and e-mail address that a workspace gives NCBI. They are stored in this one file only."""

import json
import os
from dataclasses import asdict, dataclass

from tcexplore.corpus.ncbi.client import PubMed
from tcexplore.corpus.ncbi.settings import EMAIL_VARIABLE, KEY_VARIABLE, Identity
from tcexplore.storage.files import DamagedError, read_json, replacing
from tcexplore.storage.shelf import require_writable
from tcexplore.workspace.home import Workspace

_FILE = "ncbi.json"


@dataclass(frozen=True)
class IdentityStatus:
    """What a page may show, which is never the key. `overridden_by` names variables of the environment."""

    has_key: bool
    email: str
    overridden_by: list[str]


def identity_status(workspace: Workspace) -> IdentityStatus:
    saved, variables = saved_identity(workspace), (KEY_VARIABLE, EMAIL_VARIABLE)
    return IdentityStatus(bool(saved.key), saved.email, list(filter(os.environ.get, variables)))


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


def save_identity(workspace: Workspace, key: str | None, email: str) -> None:
    """A `key` of None leaves the saved one, and "" removes it."""
    identity = Identity(saved_identity(workspace).key if key is None else key, email.strip())
    require_writable(workspace.read_only)
    with replacing(workspace.root / _FILE) as draft:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(identity)), encoding="utf-8")
