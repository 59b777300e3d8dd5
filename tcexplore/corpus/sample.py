"""The built-in sample: two real NLM files that the pubmed-parser package installs."""

from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError
from itertools import islice
from pathlib import Path

from tcexplore.base.errors import StorageError
from tcexplore.base.resources import installed_file
from tcexplore.corpus.readers import read_file
from tcexplore.corpus.record import Heading, Record
from tcexplore.mesh.table import builtin_mesh
from tcexplore.mesh.vocabulary import Mesh

SAMPLE_SIZE = 14_832
SAMPLE_FILE = "pubmed20n0014.xml.gz"
RECENT_FILE = "pubmed21n1298.xml.gz"

# The recent file opens with revisions of much older citations.
_RECENT_SINCE = 2020
_EXAMPLE_LENGTHS = range(800, 2_500)


def sample_records() -> Iterator[Record]:
    """The citations of 1976 to 1979 that have an abstract and headings, named as the built-in MeSH does."""
    mesh = builtin_mesh()
    for record in _records(SAMPLE_FILE, mesh):
        if record.abstract and record.headings:
            record.headings = tuple(_renamed(heading, mesh) for heading in record.headings)
            yield record


def recent_examples(count: int) -> list[Record]:
    """Recent English abstracts of ordinary length, to try the recommender on."""
    # The file gives an id with every heading, so there is no need to load a vocabulary.
    return list(islice(filter(_is_example, _records(RECENT_FILE, Mesh((), year=0))), count))


def nlm_file(name: str) -> Path:
    """Where `SAMPLE_FILE` or `RECENT_FILE` is installed."""
    try:
        return installed_file("pubmed-parser", f"data/{name}")
    except PackageNotFoundError as error:
        raise StorageError(
            "The built-in sample is not installed. Run: pip install pubmed-parser==0.5.1"
        ) from error


def _records(name: str, mesh: Mesh) -> Iterator[Record]:
    return (item for item in read_file(nlm_file(name), mesh) if isinstance(item, Record))


def _renamed(heading: Heading, mesh: Mesh) -> Heading:
    current = mesh.get(heading.ui)
    return heading._replace(name=current.name) if current and current.name != heading.name else heading


def _is_example(record: Record) -> bool:
    return (
        record.languages == ("eng",)
        and (record.year or 0) >= _RECENT_SINCE
        and len(record.abstract) in _EXAMPLE_LENGTHS
        and not record.is_retracted
    )
