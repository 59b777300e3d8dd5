import io
import json

import pandas as pd
import pytest

import tcexplore as tc
from support.command import tcexplore
from support.corpora import DIABETES_TEXT
from support.pages import PageRun
from support.recommending import COVID_TEXT, store_ensemble
from tcexplore.recommend.registry import METHODS
from tcexplore.workspace.reviewing.reviews import review_pasted
from tcexplore.workspace.topics.naming import name_topic


@pytest.fixture
def abstract(tmp_path):
    (tmp_path / "abstract.txt").write_text(DIABETES_TEXT)
    return tmp_path / "abstract.txt"


@pytest.mark.parametrize("text", [DIABETES_TEXT, COVID_TEXT])
def test_the_page_the_command_and_python_give_the_same_reasons(workspace, model, abstract, text):
    small = store_ensemble(workspace, model)
    for topic in range(1, 5):
        name_topic(small, topic, f"My name {topic}")
    abstract.write_text(text)
    answer = tc.Recommender(workspace, small.entry).for_text(text, 6)
    assert list(answer.headings) == ["ui", "name", "score"]
    assert list(answer.reasons) == answer.headings["ui"].tolist()
    sentences = [[reason.text for reason in reasons] for reasons in answer.reasons.values()]
    assert all(sentences)
    assert "(My name " in str(sentences)

    lines, rows, shown = (
        tcexplore("recommend", "small", abstract, "--top", 6, "--reasons", "--format", kind).out
        for kind in ("jsonl", "csv", "text")
    )
    assert [[one["text"] for one in each["reasons"]] for each in json.loads(lines)["headings"]] == sentences
    assert pd.read_csv(io.StringIO(rows))["reasons"].tolist() == list(map(" ".join, sentences))
    expected = [
        line for name, why in zip(answer.headings["name"], sentences, strict=True) for line in (name, *why)
    ]
    assert all(map(str.endswith, shown.splitlines()[1:], expected))
    assert len(shown.splitlines()) == 1 + len(expected)

    page = PageRun("recommend", text=review_pasted(workspace, text).token, top=6).html
    for ui, reasons in answer.reasons.items():
        (why,) = page.xpath(f"//div[@class='tc-pick'][.//a[contains(@href, '{ui}')]]/../details")
        drawn = {term.text: term.getnext() for term in why.iter("dt") if term.text != "MeSH tree"}
        for reason in reasons:
            if reason.kind == "phrases":
                assert drawn.pop("In the text").xpath(".//mark/text()")[0] in reason.words
            elif reason.kind == "words":
                assert drawn.pop("Telling words").xpath(".//a/text()") == reason.words
            elif reason.kind == "papers":
                links = drawn.pop("Similar papers").xpath(".//a/@href")
                assert [link.rpartition("=")[2] for link in links] == reason.papers[:3]
                assert f"{len(reason.papers)} of 20 similar papers" in why.text_content()
            elif reason.kind == "topic":
                assert f"My name {reason.topic}" in drawn.pop("Topic").text_content()
            else:
                assert reason.text in why.text_content()
        assert not drawn


@pytest.mark.parametrize("method", [name for name in METHODS if name != "ensemble"])
def test_every_other_method_says_why_too(workspace, method):
    answer = tc.Recommender(workspace, tc.find_model(workspace, "small"), method).for_text(DIABETES_TEXT, 9)
    assert all(answer.reasons[ui] for ui in answer.headings["ui"])
    (insulin,) = answer.reasons["D007328"]
    if method == "frequency":
        assert "on 40 of the corpus's 160 papers" in insulin.text
    else:
        assert insulin.kind == ("topic" if method == "topic-concept" else "words")
        assert {"insulin", "glucose", "diabetes"} & set(insulin.words)


def test_reasons_for_classes_go_by_tree_number(workspace, abstract):
    options = ("--method", "topic-concept", "--labels", "classes", "--reasons", "--format", "jsonl")
    (line,) = tcexplore("recommend", "small", abstract, *options).lines
    assert all(heading["reasons"] for heading in line["headings"])


def test_reasons_are_worked_out_only_when_asked_for(workspace, abstract, monkeypatch):
    monkeypatch.setattr("tcexplore.workspace.recommending.reasons.explain", lambda *_: pytest.fail("Asked"))
    arguments = ("recommend", "small", abstract, "--method", "topic-concept")
    assert "reasons" not in tcexplore(*arguments, "--format", "csv").out
    assert "no place for reasons" in tcexplore(*arguments, "--format", "query", "--reasons").err
