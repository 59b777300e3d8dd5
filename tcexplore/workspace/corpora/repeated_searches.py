"""PubMed searches that were run again and changed nothing.

They make no version, but a review has to report when it last searched. So they wait beside the versions, and
join the sources of the next one.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from tcexplore.storage import kinds
from tcexplore.storage.files import DamagedError
from tcexplore.storage.shelf import Entry

Source = dict[str, Any]


def sources_of(corpus: Entry) -> list[Source]:
    """The sources in this version's manifest, and then the searches repeated since it was stored."""
    return kinds.CORPUS.manifest(corpus.folder).get("sources", []) + _stored(corpus).get(corpus.version, [])


def note_repeated_searches(corpus: Entry, sources: list[Source]) -> None:
    """Record the searches among `sources`, except one that is already recorded for the same day."""
    known = [source | {"unchanged": True} for source in sources_of(corpus)]
    searches = (source | {"unchanged": True} for source in sources if source.get("kind") == "pubmed")
    if new := [search for search in searches if search not in known]:
        kinds.REPEATED_SEARCHES.write_note(
            _path(corpus), {corpus.version: _stored(corpus).get(corpus.version, []) + new}
        )


def _stored(corpus: Entry) -> dict[int, list[Source]]:
    with suppress(DamagedError):  # Most corpora have no such file.
        return kinds.REPEATED_SEARCHES.read_note(_path(corpus))
    return {}


def _path(corpus: Entry) -> Path:
    return corpus.folder.with_name("repeated_searches.json")
