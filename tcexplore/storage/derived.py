"""Sealed folders that are worked out from a version of a corpus or model, and kept inside it.

One that is damaged or outdated counts as missing, so that it is simply made again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from tcexplore.base.busy_files import move, remove_folder
from tcexplore.base.errors import StorageError
from tcexplore.storage.files import writing
from tcexplore.storage.manifests import MANIFEST, Kind


@dataclass(frozen=True)
class Derived:
    """`source` is the version's folder. `name`, a path below it, is needed where it has several of a kind."""

    kind: Kind
    source: Path
    name: str = ""

    @property
    def folder(self) -> Path:
        return self.source / (self.name or self.kind.name)

    def exists(self) -> bool:
        try:
            _verify_once(self, self.kind.manifest(self.folder)["checksum"])
        except StorageError:
            return False
        return True

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder to fill, which takes the place of `folder` if the block succeeds.

        It is sealed then, unless the block has sealed it with details of its own.
        """
        if not (self.source / MANIFEST).exists():
            raise StorageError("Its corpus or model was deleted meanwhile, so the result cannot be kept.")
        draft = self.folder.with_name(f".{self.folder.name}")
        with writing(self.folder), FileLock(f"{draft}.lock"):
            remove_folder(draft)
            draft.mkdir()
            try:
                yield draft
                if not (draft / MANIFEST).exists():
                    self.kind.seal(draft)
                remove_folder(self.folder)
                move(draft, self.folder)
            finally:
                remove_folder(draft)


@lru_cache(maxsize=64)
def _verify_once(derived: Derived, checksum: str) -> None:
    derived.kind.verified(derived.folder)
