"""Speed and memory of importing NLM's XML on one core, beside pubmed_parser. Run on an idle Linux machine."""

import argparse
import gzip
import os
import re
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pubmed_parser
from machine import PeakMemory, hardware, print_header, print_row

from tcexplore.corpus.readers import read_file
from tcexplore.corpus.sample import RECENT_FILE, SAMPLE_FILE, nlm_file
from tcexplore.mesh.table import builtin_mesh
from tcexplore.workspace.home import HOME_VARIABLE, Workspace
from tcexplore.workspace.importing.storing import import_files

FILES = {"Baseline, 1970s": SAMPLE_FILE, "Update, 2021": RECENT_FILE}
_END = b"</PubmedArticle>"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """By the clock; the median of `repeats`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]


def exhaust(items: Iterable[object]) -> None:
    deque(items, maxlen=0)


def import_afresh(path: Path) -> None:
    with TemporaryDirectory() as home:
        import_files(Workspace(home), "benchmark", [path])


def print_speed(label: str, path: Path, repeats: int, peer_records: int) -> None:
    content = gzip.decompress(path.read_bytes())
    records, size = content.count(_END), len(content)
    del content
    reading = records / seconds(lambda: exhaust(read_file(path, builtin_mesh())), repeats)
    importing = records / seconds(lambda: import_afresh(path), repeats)
    ours = seconds(lambda: exhaust(islice(read_file(path, builtin_mesh()), peer_records)))
    peer = seconds(lambda: exhaust(islice(pubmed_parser.parse_medline_xml(str(path)), peer_records)))
    rates = (f"{rate:,.0f}" for rate in (reading, importing, peer_records / peer))
    print_row(label, f"{records:,}", f"{size / records / 1e3:.1f}", *rates, f"{peer / ours:.1f}")


def distinct_articles() -> Iterator[bytes]:
    """The baseline file's citations over and over, each with a PMID of its own."""
    content = gzip.decompress(nlm_file(SAMPLE_FILE).read_bytes())
    articles = content[content.index(b"<PubmedArticle>") :].split(_END)[:-1]
    for number in range(sys.maxsize):
        yield (
            re.sub(rb"\d+</PMID>", b"%d</PMID>" % (number + 1), articles[number % len(articles)], count=1)
            + _END
        )


def print_memory(records: int) -> None:
    with TemporaryDirectory() as folder, closing(distinct_articles()) as articles:
        path = Path(folder) / "citations.xml.gz"
        with gzip.open(path, "wb", compresslevel=1) as file:
            file.write(b"<PubmedArticleSet>")
            size = sum(map(file.write, islice(articles, records)))
            file.write(b"</PubmedArticleSet>")
        command = [sys.executable, "-m", "tcexplore", "import", str(path), "--corpus", "benchmark"]
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=os.environ | {HOME_VARIABLE: folder}, **quiet)
        with PeakMemory(process.pid) as peak:
            if process.wait():
                sys.exit("The import failed.")
        took = time.perf_counter() - start
    print_row(
        f"{records:,}", f"{size / 1e6:,.0f}", f"{took:.1f}", f"{records / took:,.0f}", f"{peak.megabytes:.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--repeats", type=int, default=3, help="runs to take the median of; 0 skips the speeds"
    )
    parser.add_argument("--peer-records", type=int, default=3_000, help="how many pubmed_parser reads")
    parser.add_argument("--sizes", type=int, nargs="*", default=[30_000, 120_000], help="records, for memory")
    parser.add_argument("--baseline-only", action="store_true", help="leave out the update file")
    options = parser.parse_args()

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(hardware())
    builtin_mesh()
    if options.repeats:
        print("\nRecords a second from gzipped XML. Importing is reading, merging, storing and indexing.")
        print_header(
            "File", "Records", "kB each", "Reading", "Importing", "pubmed_parser", "Reading, times as fast"
        )
        for label, name in islice(FILES.items(), 1 if options.baseline_only else None):
            print_speed(label, nlm_file(name), options.repeats, options.peer_records)
    print("\nThe whole `tcexplore import` command, with its start-up.")
    print_header("Records", "XML, MB", "Seconds", "Records a second", "Peak memory, MB")
    for records in options.sizes:
        print_memory(records)


if __name__ == "__main__":
    main()
