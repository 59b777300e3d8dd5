"""Small files that would take minutes or gigabytes to read."""

import gzip
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from support.pubmed_xml import article, article_set
from tcexplore.base.errors import InputError
from tcexplore.corpus.readers import read_file
from tcexplore.files import limits
from tcexplore.mesh.table import builtin_mesh
from tcexplore.recommend.inputs import read_submissions

TABLE, RIS = b"Title,Abstract\nA,B\n", b"TY  - JOUR\nTI  - A\n"
ONE_RECORD = {
    "table": TABLE,
    "ris": RIS + b"ER  - \n",
    "pubmed": b"PMID- 1\nTI  - A\n",
    "ovid": b"<1. >\nTI  - A\n",
    "web of science": b"PT J\nTI A\nER\n",
    "abstracts": b"1. J Ex. 2003 Jan;1(2):3-4.\n\nA title.\n\nPMID: 5\n",
    "pmids": b"123\n",
}
MANY = 600_000


def read(content):
    return list(read_file(io.BytesIO(content), builtin_mesh(), name="export"))


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(more_rows):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Title"])
    book.active.append(["A"])
    book.save(buffer)
    with zipfile.ZipFile(buffer) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    end = b"</sheetData>"
    return zipped({name: part.replace(end, more_rows.encode() + end) for name, part in parts.items()})


def cell(column, row):
    return f'<row r="{row}"><c r="{column}{row}" t="inlineStr"><is><t>Z</t></is></c></row>'


PAST_A_LIMIT = {
    "blank": (lambda: b"\n" * 40_000_000, "32 MB"),
    "blank lines": (lambda: TABLE + b"\n" * 9_000_000, "2,000,000 lines"),
    "commas": (lambda: TABLE + b"," * 30_000_000, "500,000 separators"),
    "commas on many lines": (lambda: TABLE + (b"," * 1000 + b'"\n"') * 600, "500,000 separators"),
    "columns": (lambda: TABLE + b"," * 20_000 + b"\n", "16,384 columns"),
    "keywords": (lambda: RIS + (b"KW  - " + b"a;" * 1000 + b"\n") * 600, "500,000 lines and separators"),
    "words": (lambda: b"123\n" * 300 + b"x " * MANY, "500,000 words"),
    "json list": (lambda: b'{"title": "A", "x": [' + b"[]," * MANY + b"1]}", "500,000 commas"),
    "json keys": (
        lambda: b'{"title": "A"%s}' % b"".join(b',"%d":1' % n for n in range(20_000)),
        "16,384 columns",
    ),
    "tags": (lambda: article_set(article(1, in_article="<a/>" * MANY)), "500,000 elements"),
    "empty records": (lambda: article_set("<PubmedArticle/>" * 100_001), "100,000 entries in a row"),
    "sheet row": (lambda: workbook(cell("A", 2_000_000_000)), "1,048,576 rows"),
    "sheet column": (lambda: workbook(cell("ZZZ", 3)), "16,384 columns"),
    "sheet column name": (lambda: workbook(cell("ZZZZZZ", 3)), "16,384 columns"),
    "sheet cells": (lambda: workbook(f"<row>{'<c/>' * 3_000_000}</row>"), "XML tags, the limit"),
    "members": (lambda: zipped(dict.fromkeys(map(str, range(20_001)), "")), "20,000 files"),
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_the_refusal_names_the_limit(kind):
    make, limit = PAST_A_LIMIT[kind]
    with pytest.raises(InputError, match=limit):
        read(gzip.compress(make(), 1))


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[3] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [
        name for name, limit in vars(limits).items() if name.isupper() and f" {limit:,} " not in manual
    ] == []


@pytest.mark.parametrize("kind", ONE_RECORD)
def test_lines_are_allowed_in_proportion_to_records(kind, monkeypatch):
    monkeypatch.setattr(limits, "FREE_LINES", 50_000)
    monkeypatch.setattr("tcexplore.files.unpack.BLOCK_BYTES", 500)
    assert len(read((ONE_RECORD[kind] + b"\n" * 900) * 150)) == 150
    with pytest.raises(InputError, match="50,000 lines"):
        read((ONE_RECORD[kind] + b"\n" * 1_500) * 150)


def test_the_files_of_an_archive_share_one_allowance(monkeypatch):
    monkeypatch.setattr(limits, "FREE_LINES", 5_000)
    with pytest.raises(InputError, match="5,000 lines"):
        read(zipped(dict.fromkeys("abc", TABLE + b"\n" * 4_000)))


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"\n" * 300_000 + TABLE + b"Z,\n",
        lambda: TABLE + b",\r\n" * 300_000 + b"Z,\n",
        lambda: (TABLE + b"Z,\n").replace(b"\n", b"," * 16_382 + b"\n"),
        lambda: b'{"title": "A"}' + b"\n" * 9_000_000 + b'{"title": "Z"}',
        lambda: workbook(cell("A", 1_048_576)),
    ],
    ids=["blank start", "empty rows", "empty columns", "json", "last row of a sheet"],
)
def test_emptiness_within_the_limits_loses_nothing(make):
    assert [record.title for record in read(make())] == ["A", "Z"]


@pytest.mark.parametrize(
    ("part", "times", "limit"), [("<p/>", 3_000_000, "XML tags, the limit"), ("word ", 7_000_000, "32 MB")]
)
def test_word_files(part, times, limit):
    content = zipped({"[Content_Types].xml": "", "word/document.xml": f"<document>{part * times}</document>"})
    (submission,) = read_submissions(io.BytesIO(content), builtin_mesh(), "paper.docx")
    assert limit in submission.problem
