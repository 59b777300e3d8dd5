import io
import json
import textwrap

import pytest

from support.corpora import themed_records
from support.recommending import docx, pdf, zipped
from tcexplore.corpus.record import Record
from tcexplore.mesh.table import builtin_mesh
from tcexplore.recommend.inputs import read_pasted, read_submissions
from tcexplore.recommend.prose import MAX_CHARACTERS
from tcexplore.workspace.pmids import with_texts

TITLE = "Insulin secretion by the islets of Langerhans in fasting and in early type 2 diabetes"
ABSTRACT = (
    "We measured blood glucose in forty fasting patients. Insulin secretion fell with the duration of their "
    "diabetes, and glucagon rose. Glucose tolerance was lowest in those with hyperglycemia at night, "
    "whatever their weight. The islet seems to fail early."
)
WRAPPED_TITLE, WRAPPED = textwrap.wrap(TITLE, 60), textwrap.wrap(ABSTRACT, 60)
REST = ["Keywords: insulin", "1. Introduction", "Asthma is common."]


def read(content, name="file"):
    data = content.encode() if isinstance(content, str) else content
    return list(read_submissions(io.BytesIO(data), builtin_mesh(), name))


@pytest.mark.parametrize(
    "content",
    [
        f"{TITLE}\n{ABSTRACT}",
        f"Title: {TITLE}\r\n\r\nAbstract: {ABSTRACT}\r\n".encode("utf-16"),
        "\n".join([*WRAPPED_TITLE, "", *WRAPPED]),
        "\n".join([*WRAPPED_TITLE, *WRAPPED]),
        docx(TITLE, "A. Author, B. Author", "Abstract", ABSTRACT, *REST),
        pdf(
            *WRAPPED_TITLE,
            "A. Author",
            "ABSTRACT",
            *"\n".join(WRAPPED).replace("gluca", "gluca-\n").split("\n"),
            *REST,
        ),
        pdf(
            "Journal of Examples 2021; 16: 101-109",
            "DOI: 10.1000/example",
            "ORIGINAL ARTICLE Open Access",
            *WRAPPED_TITLE,
            "A. Author",
            f"Abstract {WRAPPED[0]}",
            *WRAPPED[1:],
            *REST,
        ),
        "\n".join([TITLE, "", *WRAPPED, *REST]),
    ],
    ids=[
        "clean",
        "labelled",
        "wrapped",
        "wrapped without a gap",
        "docx",
        "pdf",
        "journal's pdf",
        "no heading",
    ],
)
def test_a_text_reads_the_same_however_it_was_saved(content):
    (submission,) = read(content)
    assert submission.record == Record(title=TITLE, abstract=ABSTRACT)


@pytest.mark.parametrize("layout", ["{}: {}", "{}\n{}"])
@pytest.mark.parametrize("labels", [("PURPOSE OF REVIEW", "SUMMARY"), ("Background", "Summary")])
def test_a_closing_summary_is_one_section_among_others(layout, labels):
    sections = "\n".join(map(layout.format, labels, [ABSTRACT, "Islets matter."]))
    (submission,) = read(f"{TITLE}\n\n{sections}")
    assert submission.record == Record(title=TITLE, abstract=" ".join(sections.split()))


def test_an_abstract_alone_gets_no_title_and_whatever_is_left_out_is_told():
    assert read("\n".join(WRAPPED))[0].record.text == ABSTRACT
    assert "Only the title and the abstract" in read(docx(TITLE, "Abstract", ABSTRACT, *REST))[0].note
    (long,) = read(f"{TITLE}\n" + f"{ABSTRACT} " * 40)
    assert (len(long.record.abstract), "6,000 characters" in long.note) == (MAX_CHARACTERS, True)


def test_each_unreadable_file_or_line_gets_its_own_error_and_the_rest_go_on():
    good = json.dumps({"pmid": "7", "title": TITLE})
    files = {
        "a.pdf": pdf(),
        "b.pdf": pdf(TITLE)[:150],
        "c.docx": zipped({"[Content_Types].xml": "", "word/document.xml": "<w:doc"}),
        "d.jsonl": f'{good}\n{{"pmid": "8", "title": oops}}\n{{"title": ""}}\n{good}\n',
        "e.txt": "",
        "f.txt": ABSTRACT,
    }
    expected = [
        "has no text",
        "PDF is damaged",
        "Word file is damaged",
        "",
        "line 2",
        "line 3",
        "",
        "empty",
        "",
    ]
    for submission, cause in zip(read(zipped(files), "all.zip"), expected, strict=True):
        assert cause in submission.problem
        assert bool(submission.problem) == bool(cause) != bool(submission.record.text)


def test_pmids_come_from_a_stored_corpus_or_else_from_pubmed(workspace, ncbi):
    ncbi.add([Record(pmid="77", title=TITLE, abstract=ABSTRACT)])
    stored, fetched, missing = with_texts(workspace, read_pasted("PMID: 1001, 77 78", workspace.mesh()))
    assert (stored.record.text, fetched.record.abstract) == (themed_records()[1].text, ABSTRACT)
    assert missing.problem == "PubMed has no paper with the PMID 78."


def test_offline_a_stored_pmid_still_works(workspace, offline, ncbi):
    stored, other = with_texts(workspace, read_pasted("1001\n77", workspace.mesh()))
    assert (bool(stored.record.abstract), stored.problem) == (True, "")
    assert "No stored corpus has" in other.problem
