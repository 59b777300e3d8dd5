"""Lists of PMIDs, and PubMed's "Summary (text)", of which only the PMIDs can be read with certainty."""

import re
from collections.abc import Iterator

from tcexplore.corpus.readers.items import Item, Skipped
from tcexplore.corpus.readers.text_file import TextFile
from tcexplore.corpus.readers.values import parse_pmid
from tcexplore.corpus.record import Record
from tcexplore.files.limits import MAX_RECORD_PARTS
from tcexplore.mesh.vocabulary import Mesh

_LABEL = re.compile(r"\b(?:PMIDs?|PubMed IDs?)\b\s*:?|\bOR\b", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;\"]+")
_SUMMARY_START = re.compile(r"\s*\d+: \S")
_SUMMARY_PMID = re.compile(r"PMID:\s+(\d+)[.;]")
_SHARE_OF_PMIDS = 0.8
_LINES_EXAMINED = 200


def _words(line: str) -> list[str]:
    if line.startswith("#"):
        return []
    if parse_pmid(line.strip().strip('"')):
        return [line.strip().strip('"')]
    return list(filter(None, _SEPARATORS.split(_LABEL.sub(" ", line), MAX_RECORD_PARTS + 1)))


def is_pmid_list(head: str) -> bool:
    """All but a title and the odd stray word are PMIDs."""
    lines = list(filter(None, map(_words, head.splitlines()[:_LINES_EXAMINED])))
    if lines and not any(map(parse_pmid, lines[0])):
        # A title may stand over one column of PMIDs. Over several, it is the header of a table of numbers.
        lines = lines[1:] if all(len(words) == 1 for words in lines[1:]) else []
    words = [word for line in lines for word in line]
    return bool(words) and sum(bool(parse_pmid(word)) for word in words) >= _SHARE_OF_PMIDS * len(words)


def read_pmid_list(file: TextFile, _mesh: Mesh) -> Iterator[Item]:
    started = False
    for number, line in enumerate(file.lines(), 1):
        if line.isspace():
            continue
        words = _words(line)
        if len(words) > MAX_RECORD_PARTS:
            raise file.too_many_parts("words", f"line {number:,}")
        pmids = list(map(parse_pmid, words))
        started = started or any(pmids)
        for pmid in pmids if started else ():
            yield Record(pmid=pmid) if pmid else Skipped("not a PMID", f"line {number:,}")


def is_summary_text(head: str) -> bool:
    return bool(_SUMMARY_START.match(head) and _SUMMARY_PMID.search(head))


def read_summary_text(file: TextFile, _mesh: Mesh) -> Iterator[Item]:
    carried = ""
    for line in file.lines():
        yield from (Record(pmid=pmid) for pmid in _SUMMARY_PMID.findall(carried + line))
        # The label may end one line, and its number start the next.
        carried = "PMID: " if line.rstrip().endswith("PMID:") else ""
