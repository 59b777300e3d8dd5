import gzip
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from support.pubmed_xml import article, article_set, book, deletion
from tcexplore.base.errors import InputError
from tcexplore.corpus.readers import Deletion, Skipped, UnknownColumnsError, read_file
from tcexplore.corpus.record import Heading, Qualifier, Record
from tcexplore.mesh.table import builtin_mesh

TITLE, ABSTRACT, MESH = "Café cough.", "AIM: To see. RESULTS: We saw.", ["Asthma/*drug therapy", "Humans"]
HEADINGS = (
    Heading("D001249", "Asthma", False, (Qualifier("drug therapy", True),)),
    Heading("D006801", "Humans"),
)
XML = article_set(
    article(
        31000001,
        "<i>Café</i> cough.",
        {"AIM": "To see.", "RESULTS": "We saw."},
        headings=MESH,
        date="Winter 2003",
    )
)
SAME_PAPER = {
    "pubmed": f"PMID- 31000001\nDP  - 2003 Winter\nTI  - Café\n      cough.\nAB  - {ABSTRACT}\n"
    "MH  - Asthma/*drug\n      therapy\nMH  - Humans\n",
    "endnote": f"TY  - JOUR\nAN  - 31000001\nID  - 7\nPY  - 2003\nTI  - {TITLE}\nAB  - {ABSTRACT}\n"
    "KW  - Asthma/*drug therapy\nHumans\nQuality of life\nHIV/AIDS\nER  -\n",
    "ovid": f"<1. >\nDB  - Ovid MEDLINE(R)\nUI  - 31000001\nYR  - 2003\nTI\xa0 – {TITLE}\n"
    "AB  - AIM: To see., RESULTS: We saw. Copyright © 2003 X.\n"
    "MH  - *Asthma/dt [Drug Therapy]\nMH  - Humans\n",
    "enw": f"%0 Journal Article\n%A Author, A.\n%D 2003\n%T {TITLE}\n%M 31000001\n"
    f"%K Asthma/*drug therapy\nHumans\n%X {ABSTRACT}\n%W NLM\n\n",
    "cochrane": 'Record #1 of 1\nContent: text/plain; charset="UTF-8"\n\nTY  -  JOUR\nAN  -  CN-00000001\n'
    f"TI  -  {TITLE}\nPY  -  2003\nC3  -  PUBMED 31000001,EMBASE 600000001\nKW  -  *cough\n"
    f"KW  -  Asthma [*drug therapy]\nKW  -  Human\nKW  -  Humans\nAB  -  {ABSTRACT}\nER  -  \n",
    "type not first": f"DB  - PubMed\nTI  - {TITLE}\nAB  - {ABSTRACT}\nTY  - JOUR\nAN  - 31000001\n"
    "PY  - 2003\nKW  - Asthma/*drug therapy\nKW  - Humans\nER  - \n",
    "ovid table": f"ORN,DB,UI,TI,AB,MH,YR\n1,Ovid MEDLINE(R),31000001,{TITLE},{ABSTRACT},"
    '"*Asthma/dt [Drug Therapy]\n\nHumans",2003\n',
    "csv": f"My search\n\npmid;TITLE;Abstract;Year;MeSH Terms\n\n"
    f'3.1000001E+07;{TITLE};{ABSTRACT};2003;"{"; ".join(MESH)}"\n',
    "jsonl": f'{{"pmid": 31000001, "title": "{TITLE}", "abstract": "{ABSTRACT}",\n'
    '"year": 2003, "mesh": ["Asthma/*drug therapy", "Humans"]}\n',
}


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_file(io.BytesIO(data), builtin_mesh(), name="export", **options))


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def assert_is_the_paper(items):
    found = [(one.pmid, one.title, one.abstract, one.year, one.headings) for one in items]
    assert found == [("31000001", TITLE, ABSTRACT, 2003, HEADINGS)]


@pytest.mark.parametrize("kind", SAME_PAPER)
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]
)
def test_text_formats_agree(kind, encoding, end):
    assert_is_the_paper(read(SAME_PAPER[kind].replace("\n", end).encode(encoding)))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped(inner=gzip.compress(data))])
def test_xml_however_packed(pack):
    assert_is_the_paper(read(pack(XML)))


def test_workbook():
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["PMID", "Title", "Abstract", "Year", "MeSH", "Group"])
    workbook.active.append([31000001.0, TITLE, ABSTRACT, 2003, ", ".join(MESH), "case"])
    workbook.save(buffer)
    assert_is_the_paper(items := read(buffer.getvalue()))
    assert items[0].extra == {"Group": "case"}


def test_old_excel_workbook():
    """Written with xlwt: a title row, a PMID as a number, a year as a date, and a second sheet of notes."""
    content = Path(__file__).with_name("one_paper.xls").read_bytes()
    *papers, notes = read(content)
    assert_is_the_paper(papers)
    assert notes == Skipped("sheet without citations", "sheet Notes")
    with pytest.raises(InputError, match="damaged"):
        read(content[:2000])


@pytest.mark.parametrize("opening", ["\ufeffFN Clarivate Analytics Web of Science\nVR 1.0\n", ""])
def test_web_of_science_plain_text(opening):
    text = (
        "PT J\nAU Author, A\n   Placeholder, B\nTI A long\n   title\nSO A JOURNAL\n"
        "DE Asthma; night\n   cough\n"
        "AB We saw\n   it. (C) 2003 X.\nPY 2003\nIS 2\nPG 9\nDI 10.1000/x\nUT WOS:1\nPM 12\nER\n\n"
        "PT J\nTI Next\nBP 3\nEP 8\nER\n\nEF"
    )
    first, second = read(opening + text)
    assert first == Record(
        *(
            "12",
            "10.1000/x",
            "A long title",
            "We saw it.",
            ("Author, A", "Placeholder, B"),
            "A JOURNAL",
            2003,
        ),
        issue="2",
        keywords=("Asthma", "night cough"),
        extra={"PT": "J", "UT": "WOS:1"},
    )
    assert (second.title, second.pages) == ("Next", "3-8")
    with pytest.raises(InputError, match="cut short"):
        read(opening + text[:-10])


def test_summary_text_gives_its_pmids():
    text = (
        "1: Author A, Author B. A title. J Ex. 2003;1(2):3-4. doi: 10.1000/x. PMID:\n11; PMCID: PMC99.\n\n"
        "2: Author C. Another. J Ex. 2004;2:5. PubMed PMID: 12.\n"
    )
    assert read(text) == [Record("11"), Record("12")]


def test_typeset_hyphens_and_authors_joined_by_and():
    (record,) = read('title,authors,mesh\nA,"Author, A. and Placeholder, B.",COVID\u201019\n')
    assert (record.authors, record.heading_ids) == (("Author, A.", "Placeholder, B."), ["D000086382"])


def test_books_and_deletions():
    whole, gone = read(article_set(book(1, "A Book"), deletion(2)))
    assert (whole.title, gone) == ("A Book", Deletion("2"))


def test_entities_are_never_loaded(tmp_path):
    (secret := tmp_path / "secret").write_text("private")
    doctype = f'<!DOCTYPE PubmedArticleSet [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    assert read(article_set(article(1, "See &x;"), doctype=doctype))[0].title == "See &x;"


def test_emtree_is_not_mesh():
    (record,) = read("TY  - JOUR\nDB  - Embase\nC5  - 12\nT1  - A\nKW  - *asthma\nKW  - Humans\nER  -\n")
    assert (record.pmid, record.headings, record.keywords) == ("12", (), ("asthma", "Humans"))


def test_abstract_text_leaves_out_notes():
    (record,) = read(
        "1. J Ex. 2003 Jan;1(2):3-4.\n\nA title.\n\nAuthor A(1).\n\nAuthor information:\n(1)Here.\n\n"
        "We saw\nit.\n\n© 2003 X.\n\nPMID: 5\n\nConflict of interest statement: None.\n"
    )
    assert (record.pmid, record.title, record.abstract) == ("5", "A title.", "We saw it.")


def test_pmid_list_and_a_stray_file_in_an_archive():
    items = read(zipped(ids="PMID\n11\n12\n", notes="Some notes."))
    assert items == [Record("11"), Record("12"), Skipped("file in no citation format", "notes in export")]


def test_unknown_columns_can_be_chosen():
    table = "Name,Body\nOne,First text\nTwo,Second text\n"
    with pytest.raises(UnknownColumnsError) as caught:
        read(table)
    assert (caught.value.header, caught.value.rows[0]) == (["Name", "Body"], ["One", "First text"])
    assert read(table, columns={"abstract": "Body"})[1] == Record(
        abstract="Second text", extra={"Name": "Two"}
    )


@pytest.mark.parametrize(
    "text", ["Abstract\nWe saw, once.", "[A title].\nCafé 邻漓潮疤, too.", "One, two\nthree, four"]
)
def test_plain_text_is_one_record(text):
    assert read(text, plain_text=True) == [Record(abstract=text)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 4, "binary"),
        ("Only some prose.", "no citation format"),
        (XML[:-40], r"line \d+: the file is cut short"),
        (XML.replace(b"</Title>", b"</Tit>"), r"line \d+: the XML is broken"),
        (gzip.compress(XML)[:-20], "cut short"),
        (gzip.compress(XML)[:10] + b"\xff" * 99, "damaged"),
        (gzip.compress(XML)[:-8] + bytes(8), "damaged"),
        (zipped(inner=XML)[:-30], "cut short"),
        ("TY  - JOUR\nTI  - A\n", "line 2: the file is cut short"),
        ("AB  - end\nER  -\nTY  - JOUR\nER  -\n", "line 2: a record ends here"),
        ('Title,Abstract\nA,"We sa', "line 2: a quotation mark"),
        ('{"title": "A"}\n{"title": "B', "line 2: the file is cut short"),
    ],
    ids=range(13),
)
def test_bad_file_is_named_with_place_and_cause(content, message):
    with pytest.raises(InputError, match=f"export.*{message}"):
        read(content)


def test_among_texts_to_index_a_broken_line_stops_no_other():
    items = read('{"title": "A"}\n{"title": "B\n{"title": "C"}\n{"title"', plain_text=True)
    broken = [Skipped("broken JSON", f"line {number}") for number in (2, 4)]
    assert items == [Record(title="A"), broken[0], Record(title="C"), broken[1]]


def test_size_limits(monkeypatch):
    monkeypatch.setattr("tcexplore.files.unpack.ALWAYS_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="the limit for this file"):
        read(gzip.compress(b" " * 1_000_000))
    monkeypatch.setattr("tcexplore.files.xml_stream.MAX_RECORD_BYTES", 1000)
    with pytest.raises(InputError, match="one record is larger"):
        read(article_set(article(1, abstract="word " * 200_000)))


def test_a_cut_ovid_file_is_refused_but_a_lost_last_line_end_is_not():
    fields = "DB  - Embase\nTI  - Cough\nAB  - We saw.\nIS  - 1\nLG  - en\nPT  - Note\nEM  - 1\nYR  - 2018"
    whole = f"<1. >\n{fields}\n\n<2. >\n{fields}".encode()
    assert len(list(read_file(io.BytesIO(whole), builtin_mesh(), name="ovid.txt"))) == 2
    with pytest.raises(InputError, match="cut short"):
        list(read_file(io.BytesIO(whole[: whole.rindex(b"saw")]), builtin_mesh(), name="ovid.txt"))


def test_headings_typed_in_lower_case_get_their_names_from_mesh():
    table = io.BytesIO(b"Title,MeSH Terms\nCough,rats; specimen handling\n")
    (record,) = read_file(table, builtin_mesh(), name="mine.csv")
    assert [heading.name for heading in record.headings] == ["Rats", "Specimen Handling"]
