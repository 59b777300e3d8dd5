import json

import pytest

from support.corpora import HOSTILE
from support.expecting import expect
from support.pubmed_xml import article, article_set
from tcexplore.corpus.record import Record
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.importing.storing import import_items

pytestmark = pytest.mark.browser


def upload(tab, uploader, files):
    payloads = [
        {"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()
    ]
    tab.main.locator("input[type=file]").nth(uploader).set_input_files(payloads)


def press(tab, name):
    tab.settle()
    tab.main.get_by_role("button", name=name).click()


def enter(tab, label, text):
    field = tab.main.get_by_role("textbox", name=label)
    field.fill(text)
    field.press("Enter")


def delete(tab, kind):
    press(tab, f"Delete this {kind}")
    tab.page.get_by_role("button", name="Delete for good").click()
    expect(tab.main.get_by_text("Deleted “")).to_be_visible()


def test_from_uploads_to_a_renamed_and_deleted_sub_corpus(dashboard, tab):
    tab.open(f"{dashboard.url}/corpora?model=small")
    xml = article_set(article(1, "Asthma at night", headings=["Asthma"]), article(2, "Gout"))
    table = b"Headline;Body\nAsthma by day;First text\nSleep;Second text\n"
    upload(tab, 0, {"uploaded.xml": xml, "ids.txt": b"2\n3\n", "odd.csv": table})
    expect(tab.main.get_by_role("button", name="Import 3 files")).to_be_disabled()
    tab.main.get_by_label("Title", exact=True).click()
    tab.page.get_by_role("option", name="Headline").click()
    press(tab, "Import 3 files")
    expect(tab.main.get_by_text("Stored 5 papers in “uploaded”")).to_be_visible()
    expect(tab.main.get_by_role("link", name="Complete 2 papers from PubMed")).to_be_visible()

    tab.follow(tab.table("corpora").get_by_role("link", name="uploaded"))
    enter(tab, "With these words", "asthma")
    expect(tab.main.get_by_text("This keeps 2 of 5 papers.")).to_be_visible()
    press(tab, "Make the sub-corpus")
    tab.follow(tab.main.get_by_role("link", name="Part of uploaded"))
    lines = tab.download(tab.main.get_by_role("button", name="JSON Lines")).splitlines()
    assert [json.loads(line)["title"] for line in lines] == ["Asthma at night", "Asthma by day"]

    enter(tab, "New name", HOSTILE)
    expect(tab.main.locator("h1")).to_have_text(HOSTILE)
    delete(tab, "corpus")
    expect(tab.table("corpora")).to_contain_text("uploaded")
    expect(tab.table("corpora")).not_to_contain_text("bold")


def test_a_model_leaves_and_returns_as_one_file(dashboard, tab):
    tab.open(f"{dashboard.url}/corpora?model=small&manage=small")
    content = tab.download(tab.main.get_by_role("button", name="Model file"))
    tab.follow(tab.main.get_by_role("link", name="Corpora and models"))
    upload(tab, 0, {"small.tcmodel": content})
    expect(tab.main.get_by_text("Cannot read small.tcmodel: it is a model")).to_be_visible()
    upload(tab, 1, {"small.tcmodel": content})
    press(tab, "Import the model")
    tab.follow(tab.table("models").get_by_role("link", name="small (2)"))
    delete(tab, "model")
    expect(tab.table("models")).not_to_contain_text("small (2)")


def test_an_earlier_version_is_removed_only_after_its_own_question(dashboard, tab):
    workspace = Workspace(dashboard.home)
    for pmid in "123":
        import_items(workspace, "grown", [Record(pmid, title="A title")], [])
    tab.open(f"{dashboard.url}/corpora?show=grown")
    versions = tab.main.locator(".st-key-earlier-versions")
    expect(versions).to_contain_text("2 papers · 0.1 MB")
    versions.get_by_role("button", name="Remove").first.click()
    expect(tab.page.get_by_text("Remove version 2 of “grown”")).to_be_visible()
    tab.page.get_by_role("button", name="Delete for good").click()
    expect(versions).not_to_contain_text("Version 2")
    expect(tab.page.get_by_role("button", name="Delete for good")).to_have_count(0)
    assert [entry.version for entry in workspace.corpora.versions(workspace.corpora.find("grown"))] == [1, 3]
    delete(tab, "corpus")
