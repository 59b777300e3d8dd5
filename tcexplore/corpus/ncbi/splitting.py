"""Listing every hit of a search, though PubMed lists at most 9,999 at a time.

A search is halved by Entrez date until each part fits. A paper has one such date, where it may have two of
publication, so parts do not overlap. A single day that is still too large is halved by PMID.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from tcexplore.corpus.ncbi.connection import NetworkError
from tcexplore.corpus.ncbi.replies import Hits

LIST_CEILING = 9_999
# Papers that were added long after they came out are dated by their publication, back to the 1780s.
_FIRST_DAY = date(1700, 1, 1)
# PubMed silently drops an upper bound that is much larger.
_ALL_PMIDS = range(1, 100_000_000)


@dataclass(frozen=True, slots=True)
class Part:
    """The hits of `query` within some Entrez dates and PMIDs; at first, all of them."""

    query: str
    days: tuple[date, date] | None = None
    pmids: range = _ALL_PMIDS

    @property
    def parameters(self) -> dict[str, str]:
        parameters = {"term": self.query}
        if self.days:
            first, last = (f"{day:%Y/%m/%d}" for day in self.days)
            parameters |= {"datetype": "edat", "mindate": first, "maxdate": last}
        if self.pmids != _ALL_PMIDS:
            parameters["term"] = f"({self.query}) AND {self.pmids[0]}:{self.pmids[-1]}[UID]"
        return parameters

    def halves(self) -> tuple["Part", "Part"]:
        """This part split in two: the newer half, then the older."""
        first, last = self.days or (_FIRST_DAY, date.today() + timedelta(days=730))
        if first < last:
            middle = first + timedelta(days=(last - first).days // 2)
            return replace(self, days=(middle + timedelta(days=1), last)), replace(self, days=(first, middle))
        if half := len(self.pmids) // 2:
            return replace(self, pmids=self.pmids[half:]), replace(self, pmids=self.pmids[:half])
        raise NetworkError(
            f"PubMed lists at most {LIST_CEILING:,} papers at a time, and this search could not be split. "
            "Check that its brackets and quotation marks are paired, or narrow it."
        )


def newest_first(part: Part, search: Callable[[Part], Hits]) -> Generator[str, None, int]:
    """Yield the PMIDs, searching only as far as they are read. Returns PubMed's count for the part."""
    hits = search(part)
    if hits.count <= LIST_CEILING:
        yield from sorted(hits.pmids, key=int, reverse=True)
    else:
        newer, older = part.halves()
        if (yield from newest_first(newer, search)) < hits.count:
            yield from newest_first(older, search)
    return hits.count
