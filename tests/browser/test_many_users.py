"""Ten people on one server at the same time."""

import pytest

from support.corpora import THEMES
from support.expecting import expect
from support.recommending import store_ensemble
from support.server import Tab, serving
from tcexplore.workspace.models.opening import open_model

pytestmark = pytest.mark.browser


def test_two_train_while_eight_paste_and_nobody_sees_anothers_text(browser, workspace, model):
    store_ensemble(workspace, model)
    themes = [*THEMES.values(), *THEMES.values()]
    secrets = [f"secret{letter * 5}" for letter in "abcdefgh"]
    with serving(workspace.root) as server:
        trainers, readers = [Tab(browser) for _ in range(2)], [Tab(browser) for _ in secrets]
        for tabs, page in ((trainers, "train"), (readers, "recommend")):
            for tab in tabs:
                tab.page.goto(f"{server.url}/{page}?model=small", wait_until="commit")
        for topics, tab in enumerate(trainers, start=2):
            tab.settle()
            tab.main.get_by_role("spinbutton", name="Topics").fill(str(topics))
            tab.page.keyboard.press("Tab")
        for tab, secret, (words, _) in zip(readers, secrets, themes, strict=True):
            tab.settle()
            tab.main.locator("textarea").fill(f"{secret} {words}")

        for tab in trainers:
            tab.main.get_by_role("button", name="Start training").click()
        for tab in readers:
            tab.main.get_by_role("button", name="Recommend").click()

        for tab, (_, headings) in zip(readers, themes, strict=True):
            expect(tab.table("recommended-headings")).to_contain_text(headings[0].name)
        readers[0].main.get_by_role("button", name="Reject").first.click()
        expect(readers[0].main.get_by_role("button", name="Rejected")).to_be_visible()
        for tab in trainers:
            expect(tab.main.get_by_role("link", name="Explore this model")).to_have_count(2)
            expect(tab.main.get_by_role("button", name="Cancel")).to_have_count(0)

        # The fifth has the first's headings, so a shared decision would show there.
        readers[4].page.reload()
        expect(readers[4].table("recommended-headings")).to_be_visible()
        expect(readers[4].main.get_by_role("button", name="Rejected")).to_have_count(0)
        seen = [[secret for secret in secrets if secret in tab.page.content()] for tab in trainers + readers]
        assert seen == [[], [], *([secret] for secret in secrets)]
        problems = [problem for tab in trainers + readers for problem in tab.problems]
        for tab in trainers + readers:
            tab.context.close()
    assert not problems
    assert sorted(open_model(workspace, entry).n_topics for entry in workspace.models.entries()) == [2, 3, 4]
