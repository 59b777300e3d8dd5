"""Named things of one kind, each a series of versions that never change.

    corpora/heart-failure-3fa9c1d2/entry.json     its name
    corpora/heart-failure-3fa9c1d2/1/             a sealed version
    corpora/heart-failure-3fa9c1d2/2/

The folder's name is the id, which outlives a renaming. Its random ending keeps it from being reused.
"""

import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NoReturn

from filelock import FileLock, Timeout

from tcexplore.base.busy_files import move, remove_folder
from tcexplore.base.cache import release
from tcexplore.base.errors import NotFoundError, SettingsError, StorageError
from tcexplore.storage.files import read_json, write_json, writing

SAMPLE = "sample"
MAX_NAME_LENGTH = 80
_ENTRY = "entry.json"


@dataclass(frozen=True)
class VersionId:
    """What jobs and manifests hold of a stored version. It never comes to mean another."""

    id: str
    version: int


@dataclass(frozen=True)
class Entry:
    """One version of one named thing."""

    id: str
    name: str
    version: int
    folder: Path

    @property
    def version_id(self) -> VersionId:
        return VersionId(self.id, self.version)

    @property
    def is_sample(self) -> bool:
        return self.name.casefold() == SAMPLE

    @property
    def file_stem(self) -> str:
        """Its name, as the start of the name of a download."""
        return _slug(self.name) or self.id


def require_entry(given: object, shelf: str, source: str) -> None:
    """Scripts mix up names and entries, and an entry from another shelf would look damaged."""
    if not (isinstance(given, Entry) and given.folder.parents[1].name == shelf):
        raise SettingsError(f"This needs an entry of the {shelf}, such as {source} gives.")


def clean_name(name: str, what: str) -> str:
    cleaned = " ".join(name.split())
    if not 0 < len(cleaned) <= MAX_NAME_LENGTH or not cleaned.isprintable():
        raise SettingsError(f"Give the {what} a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    return cleaned


def require_writable(read_only: bool) -> None:
    if read_only:
        raise StorageError(
            "This dashboard is read-only. Start tcexplore without --read-only to make changes."
        )


class Shelf:
    def __init__(self, folder: Path, kind: str, read_only: bool = False) -> None:
        self.folder = folder
        self.kind = kind
        self._read_only = read_only

    def entries(self) -> list[Entry]:
        """The latest version of everything, by name."""
        found = filter(None, map(_latest, self._folders()))
        return sorted(found, key=lambda entry: entry.name.casefold())

    def lookup(self, name: str) -> Entry | None:
        """By name, in any letter case."""
        wanted = " ".join(name.split()).casefold()
        return next((entry for entry in self.entries() if entry.name.casefold() == wanted), None)

    def by_id(self, entry_id: str, version: int | None = None) -> Entry | None:
        entry = next(filter(None, (_latest(one) for one in self._folders() if one.name == entry_id)), None)
        if entry is None or version is None:
            return entry
        return Entry(entry.id, entry.name, version, entry.folder.with_name(str(int(version))))

    def versions(self, entry: Entry) -> list[Entry]:
        """Every stored version of it, oldest first."""
        holder = entry.folder.parent
        return [Entry(entry.id, entry.name, number, holder / str(number)) for number in _versions(holder)]

    def require_id(self, entry_id: str, version: int | None = None) -> Entry:
        if entry := self.by_id(entry_id, version):
            return entry
        raise NotFoundError(f"The {self.kind} “{entry_id}” has been deleted.")

    def get(self, wanted: VersionId) -> Entry:
        """That very version, under the thing's present name."""
        entry = self.require_id(wanted.id, wanted.version)
        if not entry.folder.exists():
            raise NotFoundError(f"Version {entry.version} of “{entry.name}” has been removed.")
        return entry

    def addressed(self, address: str) -> Entry | None:
        """By id, else by its exact name. Format 1's ids look like names, which others may have by now."""
        return self.by_id(address) or next((one for one in self.entries() if one.name == address), None)

    def require_addressed(self, address: str) -> Entry:
        return self.addressed(address) or self._refuse(address)

    def find(self, name_or_id: str) -> Entry:
        """For what a user typed, which is more likely a name."""
        return self.lookup(name_or_id) or self.by_id(name_or_id) or self._refuse(name_or_id)

    def _refuse(self, name_or_id: str) -> NoReturn:
        names = ", ".join(f"“{entry.name}”" for entry in self.entries())
        advice = f"Choose one of: {names}." if names else "None is stored yet."
        raise NotFoundError(f"There is no {self.kind} named “{name_or_id}”. {advice}")

    def require_free(self, name: str) -> str:
        """`name`, tidied, if nothing has it yet."""
        name = clean_name(name, self.kind)
        if self.lookup(name):
            raise SettingsError(f"A {self.kind} named “{name}” already exists. Choose another name.")
        return name

    def unused_name(self, wanted: str) -> str:
        """`wanted`, with a number after it if it is taken."""
        taken = {SAMPLE, *(entry.name.casefold() for entry in self.entries())}
        endings = (f" ({number})" if number > 1 else "" for number in count(1))
        names = (wanted[: MAX_NAME_LENGTH - len(ending)].rstrip() + ending for ending in endings)
        return next(name for name in names if name.casefold() not in taken)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder to fill and `publish`. It is removed if the block ends without that."""
        with self._locked():
            self._sweep_drafts()
            holder = self.folder / f".draft-{secrets.token_hex(8)}"
            (holder / "1").mkdir(parents=True)
            in_use = FileLock(holder.with_suffix(".lock"))
            in_use.acquire()
        try:
            with writing(self.folder):
                yield holder / "1"
        finally:
            in_use.release()
            _remove_draft(holder)

    def publish(self, draft: Path, name: str, *, new_version: bool = False) -> Entry:
        """Make a draft visible in one rename. With `new_version` it may follow an entry of that name."""
        with self._locked():
            if new_version and (current := self.lookup(name)):
                return self._append(draft, current.id)
            name = self.require_free(name)
            entry_id = f"{_slug(name) or _slug(self.kind)}-{secrets.token_hex(4)}"
            write_json(draft.parent / _ENTRY, {"name": name})
            move(draft.parent, self.folder / entry_id)
            return self.require_id(entry_id)

    def publish_next(self, draft: Path, entry_id: str) -> Entry:
        """Make a draft the next version of this thing, whatever it is called by now."""
        with self._locked():
            return self._append(draft, entry_id)

    def rename(self, entry: Entry, name: str) -> None:
        with self._locked():
            name = clean_name(name, self.kind)
            if name.casefold() != entry.name.casefold():
                self.require_free(name)
            write_json(entry.folder.parent / _ENTRY, {"name": name})

    def delete(self, entry: Entry) -> None:
        """Remove every version. A kill half-way leaves a draft to sweep, never half an entry."""
        with self.draft() as bin_folder, self._locked():
            move(entry.folder.parent, bin_folder / entry.id)

        def is_gone(key: object) -> bool:
            if isinstance(key, Entry | Path):
                return (key.folder if isinstance(key, Entry) else key).is_relative_to(entry.folder.parent)
            return isinstance(key, VersionId) and key.id == entry.id

        release(is_gone)

    def delete_version(self, entry: Entry) -> None:
        """Remove one earlier version. The latest stays, so that no version's number is ever given again."""
        with self.draft() as bin_folder, self._locked():
            if entry.version not in [one.version for one in self.versions(entry)[:-1]]:
                raise SettingsError(f"“{entry.name}” has no earlier version {entry.version} to remove.")
            move(entry.folder, bin_folder / entry.id)

    @contextmanager
    def exclusive(self, purpose: str) -> Iterator[None]:
        """Wait until no other process or page is doing `purpose` on this shelf."""
        require_writable(self._read_only)
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / f".{purpose}.lock"):
                yield

    def _folders(self) -> Iterator[Path]:
        return self.folder.glob("[!.]*/")

    def _append(self, draft: Path, entry_id: str) -> Entry:
        current = self.require_id(entry_id)
        move(draft, current.folder.with_name(str(current.version + 1)))
        return self.require_id(entry_id)

    def _locked(self) -> AbstractContextManager[None]:
        return self.exclusive("shelf")

    def _sweep_drafts(self) -> None:
        """Remove what killed processes left behind: drafts whose lock nobody holds."""
        for holder in self.folder.glob(".draft-*/"):
            with suppress(Timeout):
                with FileLock(holder.with_suffix(".lock"), blocking=False):
                    pass
                _remove_draft(holder)


def _slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9]+", "-", plain)[:30].strip("-")


def _remove_draft(holder: Path) -> None:
    remove_folder(holder)
    with suppress(OSError):  # On Windows, another process may be trying the lock.
        holder.with_suffix(".lock").unlink()


def _versions(folder: Path) -> list[int]:
    return sorted(int(path.name) for path in folder.glob("*/") if path.name.isdecimal())


def _latest(folder: Path) -> Entry | None:
    versions = _versions(folder)
    if not versions:
        return None
    try:
        name = str(read_json(folder / _ENTRY)["name"])
    except (StorageError, KeyError):
        name = folder.name  # A lost name must not hide the data behind it.
    return Entry(folder.name, name, max(versions), folder / str(max(versions)))
