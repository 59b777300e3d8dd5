"""Finding and downloading NLM's MeSH descriptor file."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from tcexplore.base.progress import Progress
from tcexplore.corpus.ncbi.connection import Connection
from tcexplore.corpus.ncbi.download import MissingFileError, download
from tcexplore.corpus.ncbi.settings import MESH


def download_descriptors(folder: Path, year: int | None, progress: Progress) -> tuple[Path, int]:
    """The gzipped descriptor XML of `year`, or the newest that NLM has, with its year."""
    this_year = date.today().year
    # A year's MeSH comes out late in the year before, and moves to a folder of its own when the next does.
    years = [year] if year else [this_year + 1, this_year, this_year - 1]
    with Connection(MESH) as connection:
        for candidate in years:
            path = folder / f"desc{candidate}.gz"
            for place in ("MESH_FILES", candidate):
                with suppress(MissingFileError):
                    address = f"{place}/xmlmesh/{path.name}"
                    download(connection, address, path, f"Downloading MeSH {candidate}", progress)
                    return path, candidate
    raise MissingFileError(
        f"{MESH.name} has no descriptor file for {' or '.join(map(str, years))}. Choose another year, or "
        f"{MESH.instead}."
    )
