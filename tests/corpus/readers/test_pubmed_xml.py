"""Every way of writing the same XML must read the same."""

import io
import re

import pytest
from lxml import etree

from support.pubmed_xml import article, article_set
from tcexplore.corpus.readers import Skipped, read_file
from tcexplore.corpus.record import Heading, Qualifier, Record
from tcexplore.mesh.table import builtin_mesh

FORMULA = (
    '<m:math xmlns:m="http://www.w3.org/1998/Math/MathML">\n <m:mi>x</m:mi>\n <m:mn>2</m:mn>\n'
    " <m:annotation>x^2</m:annotation></m:math>"
)
FULL = article(
    7,
    "<i>E.</i> <i>coli</i> at the café: p&lt;0.05 &amp; CO<sub>2</sub>",
    {'A > "B"/C': f"Is {FORMULA} so?", "UNLABELLED": "Yes!\n  &amp;lt;"},
    headings=["*Asthma/blood/*drug therapy", "Humans"],
    doi="10.1000/a<b",
    in_citation="<CommentsCorrectionsList><PMID>8</PMID></CommentsCorrectionsList>"
    "<OtherAbstract><AbstractText>Other</AbstractText></OtherAbstract>"
    "<KeywordList><Keyword/><Keyword>cough</Keyword></KeywordList>"
    "<InvestigatorList><Investigator><LastName>Other</LastName></Investigator></InvestigatorList>",
    in_pubmed_data="<History><PubMedPubDate><Year>1999</Year></PubMedPubDate></History>",
)
EXPECTED = Record(
    *(
        "7",
        "10.1000/a<b",
        "E. coli at the café: p<0.05 & CO2",
        'A > "B"/C: Is x2 so? Yes! &lt;',
        ("Author A",),
    ),
    *("Journal of Examples", 2020, "12", "3", "45-50", ("eng",), ("Journal Article",)),
    headings=(
        Heading("D001249", "Asthma", True, (Qualifier("blood"), Qualifier("drug therapy", True))),
        Heading("D006801", "Humans"),
    ),
    keywords=("cough",),
)
DECOY = "</PubmedArticle><PubmedArticle><PMID>9</PMID>"


def read(content):
    return list(read_file(io.BytesIO(content), builtin_mesh(), name="export"))


def encoded(encoding):
    return lambda xml: etree.tostring(etree.fromstring(xml), encoding=encoding, xml_declaration=True)


@pytest.mark.parametrize("block", [7, 1 << 16])
@pytest.mark.parametrize(
    "rewrite",
    [
        bytes,
        *map(encoded, ["ascii", "iso-8859-1", "utf-16"]),
        lambda xml: b"\xef\xbb\xbf" + xml.replace(b"\n", b"\r\n"),
        lambda xml: re.sub(rb'(UI|YN|IdType)="(\w+)"', rb"\1 = '\2'", xml),
        lambda xml: re.sub(rb"(</?\w+)>", rb"\1\n>", xml),
        lambda xml: xml.replace(b"<PMID V", f"<!--{DECOY}--><PMID V".encode()),
        lambda xml: xml.replace(b"p&lt;0.05 &amp;", b"<![CDATA[p<0.05 &]]>"),
        lambda xml: xml.replace(b"at the", b"at<?page 3 > 2?> the"),
    ],
)
def test_the_same_xml_written_otherwise(rewrite, block, monkeypatch):
    monkeypatch.setattr("tcexplore.files.unpack.BLOCK_BYTES", block)
    assert read(rewrite(article_set(FULL, FULL))) == [EXPECTED] * 2


def test_a_references_doi_is_not_the_papers():
    ids = '<ArticleIdList><ArticleId IdType="doi">10.1/x</ArticleId></ArticleIdList>'
    cited = f"<ReferenceList><Reference>{ids}</Reference></ReferenceList>"
    own = '<ELocationID EIdType="pii">S1</ELocationID><ELocationID EIdType="doi">10.1/own</ELocationID>'
    papers = read(
        article_set(article(1, in_pubmed_data=cited), article(2, in_article=own, in_pubmed_data=cited))
    )
    assert [paper.doi for paper in papers] == ["", "10.1/own"]


def test_an_empty_record_is_skipped_at_its_line():
    content = article_set(*[FULL] * 100, "<!--\n-->", "<PubmedArticle/>")
    line = content.splitlines().index(b"<PubmedArticle/>") + 1
    assert read(content)[-1] == Skipped("no PMID, title or abstract", f"line {line:,}")
