"""A confirmation is good for the one thing that it was asked about."""

import pytest

from support.evaluations import quick_run
from support.expecting import expect
from tcexplore.workspace.evaluating.runs import evaluations
from tcexplore.workspace.home import Workspace

pytestmark = pytest.mark.browser


@pytest.fixture
def runs(dashboard):
    workspace = Workspace(dashboard.home)
    names = ["Oldest run", "Middle run", "Newest run"]
    for seed, name in enumerate(names):
        quick_run(workspace, name=name, seed=seed, methods=("frequency",))
    shelf = evaluations(workspace)
    yield lambda: [name for name in names if shelf.lookup(name)]
    for entry in filter(None, map(shelf.lookup, names)):
        shelf.delete(entry)


def ask(tab):
    tab.main.get_by_role("button", name="Delete").click()
    confirm = tab.page.get_by_role("button", name="Delete for good")
    expect(confirm).to_be_visible()
    return confirm


def test_a_second_click_does_not_delete_the_next_run(tab, dashboard, runs):
    tab.open(f"{dashboard.url}/evaluation?model=small")
    confirm = ask(tab)
    confirm.hover()
    tab.page.mouse.down()
    tab.page.mouse.up()
    expect(tab.main.get_by_role("combobox", name="Stored run")).to_have_value("Middle run")
    tab.settle()
    expect(confirm).to_have_count(0)
    tab.page.mouse.down()
    tab.page.mouse.up()
    tab.settle()
    assert runs() == ["Oldest run", "Middle run"]

    ask(tab).dblclick()
    expect(tab.main.get_by_role("combobox", name="Stored run")).to_have_value("Oldest run")
    tab.settle()
    assert runs() == ["Oldest run"]


def test_a_question_left_open_does_not_pass_to_a_namesake(tab, dashboard, runs):
    workspace = Workspace(dashboard.home)
    tab.open(f"{dashboard.url}/evaluation?model=small&run=Newest+run")
    confirm = ask(tab)
    evaluations(workspace).delete(evaluations(workspace).find("Newest run"))
    quick_run(workspace, name="Newest run", seed=7, methods=("frequency",))
    confirm.click()
    expect(tab.main.get_by_text("seed 7")).to_be_visible()
    expect(confirm).to_have_count(0)
    assert "Newest run" in runs()
