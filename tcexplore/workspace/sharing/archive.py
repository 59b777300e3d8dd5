"""Unpacking a model file that somebody else made: a bounded amount, and only inside the folder given."""

import lzma
import re
import shutil
import zipfile
import zlib
from pathlib import Path

from tcexplore.base.progress import Progress, Step
from tcexplore.files.unpack import ALWAYS_UNPACKED_BYTES, GB, MAX_FILE_BYTES, MAX_PACKING_RATIO, file_error

MODEL_CONTENTS = "tcexplore-model.json"
MAX_MEMBERS = 10_000
_FIRST_NAME_OFFSET = 30
# No drive, backslash or leading dot, so no system can take it for anything but a relative path.
_PART = r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)\w[\w.-]{0,99}"
_PLAIN_PATH = re.compile(rf"{_PART}(?:/{_PART}){{0,7}}", re.ASCII | re.IGNORECASE)
# A password raises RuntimeError; a file and a folder under one name, one of the last two.
_BROKEN = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError),
    *(FileExistsError, NotADirectoryError),
)


def is_model_file(head: bytes) -> bool:
    """By the name of its first member, so that even a file that is cut short is known for what it is."""
    return head.startswith(b"PK") and head.startswith(MODEL_CONTENTS.encode(), _FIRST_NAME_OFFSET)


def unzip(path: Path, name: str, folder: Path, progress: Progress) -> None:
    """`name` is what messages call the file. Members become plain files, whatever they claim to be."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check(members, name, path.stat().st_size)
            for done, member in enumerate(members):
                progress(Step("Unpacking", done, len(members)))
                target = folder / member.filename
                target.parent.mkdir(parents=True, exist_ok=True)
                # zipfile stops at the size that the member declares, and then verifies its checksum.
                with archive.open(member) as packed, target.open("xb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except _BROKEN as error:
        raise file_error(name, "it is cut short or damaged. Ask for a new copy.") from error


def _check(members: list[zipfile.ZipInfo], name: str, packed_size: int) -> None:
    limit = min(max(ALWAYS_UNPACKED_BYTES, packed_size * MAX_PACKING_RATIO), MAX_FILE_BYTES)
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > limit:
        raise file_error(
            name, f"it unpacks to more than {limit / GB:.3g} GB or {MAX_MEMBERS:,} files. Ask for a new copy."
        )
    for member in members:
        if not _PLAIN_PATH.fullmatch(member.filename) or member.header_offset < 0:
            raise file_error(
                name, f"it holds {member.filename!r}, which has no place in it. Ask for a new copy."
            )
