import shutil
import sys

import pytest

from support.corpora import DIABETES_TEXT
from support.expecting import expect
from support.recommending import docx, store_ensemble, zipped
from support.server import Tab, serving
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.reviewing.reviews import list_reviews

pytestmark = pytest.mark.browser

# Also tells of files that have no name, or are removed at once.
REPORTING_WRITES = """
import os, runpy, sys
def report(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        print("writes", arguments[0], file=sys.stderr, flush=True)
sys.addaudithook(report)
runpy.run_module("tcexplore", run_name="__main__")
"""


def paste(tab, title):
    tab.main.locator("textarea").fill(f"{title}\n{DIABETES_TEXT}")
    tab.main.get_by_role("button", name="Recommend", exact=True).click()
    tab.main.get_by_role("button", name="Reject", exact=True).first.click()
    expect(tab.main.get_by_role("button", name="Rejected")).to_be_visible()
    to_list(tab)


def to_list(tab):
    tab.main.get_by_role("link", name="Your reviews").click()
    expect(tab.table("reviews")).to_be_visible()
    tab.settle()


def test_reviews_are_listed_opened_and_deleted_one_at_a_time(tab, dashboard, model):
    store_ensemble(Workspace(dashboard.home), model)
    tab.open(f"{dashboard.url}/recommend?model=small")
    for title in ("Islets in spring", "Islets in autumn"):
        paste(tab, title)
    before = list_reviews(Workspace(dashboard.home))
    expect(tab.table("reviews")).to_contain_text("1 text · 1 rejected")

    tab.table("reviews").get_by_role("button", name="Delete").first.click()
    expect(tab.page.get_by_text("Delete “Islets in autumn”")).to_be_visible()
    confirm = tab.page.get_by_role("button", name="Delete for good")
    confirm.dblclick()
    expect(tab.main.get_by_role("link", name="Islets in autumn")).to_have_count(0)
    tab.settle()
    assert list_reviews(Workspace(dashboard.home)) == before[1:]
    expect(confirm).to_have_count(0)

    tab.main.get_by_role("link", name="Islets in spring").click()
    expect(tab.main.get_by_role("button", name="Rejected")).to_be_visible()
    tab.main.get_by_role("button", name="Delete this review").click()
    confirm.click()
    expect(tab.main.locator("textarea")).to_be_visible()
    assert list_reviews(Workspace(dashboard.home)) == before[2:]


def test_a_read_only_dashboard_writes_nothing_that_visitors_give_it(
    tab, browser, trained_home, model, tmp_path
):
    home, log = shutil.copytree(trained_home, tmp_path / "shown"), tmp_path / "log"
    store_ensemble(Workspace(home), model)
    (temporary := tmp_path / "temporary").mkdir()
    watched = {"command": (sys.executable, "-c", REPORTING_WRITES), "env": {"TMPDIR": str(temporary)}}
    with log.open("wb") as errors, serving(home, "--read-only", log=errors, **watched) as server:
        tab.open(f"{server.url}/recommend?model=small")
        paste(tab, "Pasted in confidence")
        files = {"paper.docx": docx("Uploaded in confidence", DIABETES_TEXT), "figure.bin": bytes(2 << 20)}
        upload = {"name": "papers.zip", "mimeType": "application/zip", "buffer": zipped(files)}
        tab.main.locator("input[type=file]").set_input_files([upload])
        expect(tab.table("records")).to_contain_text("Uploaded in confidence")
        tab.settle()
        assert b"in confidence" in tab.download(tab.main.get_by_role("button", name="RIS"))
        to_list(tab)
        expect(tab.table("reviews").get_by_role("link", name="in confidence")).to_have_count(2)

        other = Tab(browser)
        other.open(f"{server.url}/recommend?model=small")
        assert "in confidence" not in other.main.inner_text()
        other.context.close()
    lines = log.read_text(encoding="utf-8").splitlines()
    assert not [line for line in lines if "in confidence" in line]
    assert not [line for line in lines if line.startswith((f"writes {home}", f"writes {temporary}"))]
