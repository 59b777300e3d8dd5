"""Atomic files, manifests and arrays. A kill leaves the old state or the new; nothing is pickled."""

import json
import os
import secrets
import shutil
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from tcexplore import __version__
from tcexplore.busy_files import is_busy, move, read_bytes
from tcexplore.errors import StorageError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
# Reading more than this at every opening would hold up a page.
ALWAYS_VERIFIED_BYTES = 256 << 20
_SMALL_FILE_BYTES = 1 << 20
# On Windows a mapped file is an open one: no process could delete or move a model that a page has shown.
_MAPS_ARRAYS = os.name != "nt"


class DamagedError(StorageError):
    """A stored file is missing or differs from what was written."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"The file {path.name} in {path.parent} {cause}.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk, a locked folder or a file that is open elsewhere into a message."""
    try:
        yield
    except OSError as error:
        advice = "Close any program that has a file there open" if is_busy(error) else "Free some space"
        raise StorageError(
            f"Could not write to {path}: {error.strerror or error}. {advice} or check the folder's "
            "permissions, then try again. What was stored before is unchanged."
        ) from error


def sync(path: Path) -> None:
    """Make sure that a file's bytes are on the disk before a rename makes it visible."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path that takes the place of `path` if the block succeeds."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            sync(draft)
            move(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def write_json(path: Path, content: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1), encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_bytes(path))
    except FileNotFoundError as error:
        raise DamagedError(path, "is missing") from error
    except (OSError, ValueError) as error:
        raise DamagedError(path, "cannot be read") from error
    if not isinstance(content, dict):
        raise DamagedError(path, "cannot be read")
    return content


def write_entries(path: Path, entries: Mapping[int, Any]) -> None:
    """For what users go on changing, and so has no manifest to give its format: names and decisions."""
    write_json(path, {"format_version": FORMAT_VERSION, "entries": entries})


def read_entries(path: Path) -> dict[int, Any]:
    """What `write_entries` stored under whole numbers."""
    content = read_json(path)
    _refuse_newer(content, f"The file {path}")
    try:
        return {int(number): entry for number, entry in content["entries"].items()}
    except (KeyError, AttributeError, ValueError) as error:
        raise DamagedError(path, "cannot be read") from error


def _refuse_newer(content: Mapping[str, Any], what: str) -> None:
    version = content.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise StorageError(
            f"{what} was saved by a newer tcexplore (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade tcexplore to open it."
        )


def remove_untouched(folders: Iterable[Path], days: int) -> None:
    for folder in folders:
        with suppress(FileNotFoundError):  # Another process has just finished with it.
            if time.time() - folder.stat().st_mtime > days * 86_400:
                shutil.rmtree(folder, ignore_errors=True)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _checksum(path: Path) -> str:
    # This finds damage, not tampering, and has to keep up with the disk each time a model opens.
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


def _stamp(path: Path) -> list[int]:
    about = path.stat()
    return [about.st_size, about.st_mtime_ns]


def _content_checksum(manifest: Mapping[str, Any]) -> str:
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"


def write_manifest(folder: Path, kind: str, details: Mapping[str, Any]) -> None:
    """Seal a finished folder: say what it is, and record a checksum for every file now in it."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for path in files:
        sync(path)
    names = {path.relative_to(folder).as_posix(): path for path in files}
    stamps = {name: _stamp(path) for name, path in names.items()}
    is_large = sum(size for size, _ in stamps.values()) > ALWAYS_VERIFIED_BYTES
    manifest = {
        "kind": kind,
        "format_version": FORMAT_VERSION,
        "tcexplore_version": __version__,
        "created": now(),
        **details,
        "files": {name: _checksum(path) for name, path in names.items()},
        "stamps": {
            name: stamp for name, stamp in stamps.items() if is_large and stamp[0] > _SMALL_FILE_BYTES
        },
    }
    as_stored = json.loads(json.dumps(manifest))
    write_json(folder / MANIFEST, as_stored | {"checksum": _content_checksum(as_stored)})


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    manifest = read_json(folder / MANIFEST)
    _refuse_newer(manifest, f"The {kind} in {folder}")
    if manifest.get("kind") != kind or manifest.get("checksum") != _content_checksum(manifest):
        raise DamagedError(folder / MANIFEST, "has changed since it was saved")
    return manifest


def sealed_at(folder: Path) -> int:
    """When its manifest was written, or 0. A cache keyed on this tells a folder from a deleted namesake."""
    try:
        return (folder / MANIFEST).stat().st_mtime_ns
    except FileNotFoundError:
        return 0


def verify_files(folder: Path, manifest: Mapping[str, Any]) -> None:
    """A large file of a large folder is read only if its size or time of change differs from its stamp."""
    for name, checksum in manifest["files"].items():
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()) or not path.is_file():
            raise DamagedError(path, "is missing")
        if manifest.get("stamps", {}).get(name) != _stamp(path) and _checksum(path) != checksum:
            raise DamagedError(path, "has changed since it was saved")


def verified_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """The manifest of a folder whose files are all as they were saved."""
    manifest = read_manifest(folder, kind)
    verify_files(folder, manifest)
    return manifest


def load_array(path: Path) -> np.ndarray:
    """A read-only array: memory-mapped, except on Windows, so a page reads only the rows that it shows."""
    try:
        # Mapping also checks the shape that the file claims against its size, before any memory is taken.
        mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        raise DamagedError(path, "cannot be read") from error
    array = np.asarray(mapped) if _MAPS_ARRAYS else np.array(mapped)
    array.flags.writeable = False
    return array


def save_sparse(folder: Path, name: str, matrix: sparse.sparray) -> None:
    rows = sparse.csr_array(matrix)
    parts = {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr, "shape": np.array(rows.shape)}
    for part, values in parts.items():
        np.save(folder / f"{name}.{part}.npy", values, allow_pickle=False)


def load_sparse(folder: Path, name: str) -> sparse.csr_array:
    """A read-only matrix whose indices are checked to lie inside it."""
    data, indices, indptr, shape = (
        load_array(folder / f"{name}.{part}.npy") for part in ("data", "indices", "indptr", "shape")
    )
    try:
        matrix = sparse.csr_array((data, indices, indptr), shape=tuple(shape.tolist()))
        matrix.check_format(full_check=True)
    except (ValueError, TypeError) as error:
        raise DamagedError(folder / f"{name}.indices.npy", "does not fit the files beside it") from error
    return matrix
