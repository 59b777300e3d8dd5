import pytest

from support.expecting import expect

pytestmark = pytest.mark.browser


def test_from_the_form_to_a_paper(dashboard, tab):
    tab.open(f"{dashboard.url}/evaluation?model=small&corpus=themes")
    tab.main.get_by_text("Advanced").click()
    for label, value in {"Topics": "4", "Sweeps": "30", "Folds": "2"}.items():
        field = tab.main.locator(f'input[aria-label="{label}"]')
        field.fill(value)
        field.press("Enter")
        tab.settle()
    tab.main.get_by_role("button", name="Start the evaluation").click()
    expect(tab.main.get_by_text("8 of 8", exact=True)).to_be_visible()
    expect(tab.main.get_by_role("button", name="Cancel")).to_have_count(0)
    tab.settle()

    curves = tab.main.locator(".st-key-curves")
    expect(curves.locator(".legendtext")).to_have_count(8)
    drawn = curves.locator(".cartesianlayer .trace").count()
    curves.locator(".legendtoggle").first.click()
    # Its band, its line and its best cutoff go from all three charts.
    expect(curves.locator(".cartesianlayer .trace")).to_have_count(drawn - 9)

    assert b"--topics 4 --sweeps 30" in tab.download(tab.main.get_by_role("button", name="Methods record"))
    assert b"Naive Bayes,ranked,30," in tab.download(tab.main.get_by_role("button", name="Curves (CSV)"))
    tab.follow(tab.table("by-paper").get_by_role("link").first)


def test_checking_a_models_stability(dashboard, tab):
    tab.open(f"{dashboard.url}/diagnostics?model=small")
    tab.main.get_by_role("button", name="Check stability").click()
    expect(tab.main.get_by_text("of 4 topics recur under 2 other seeds")).to_be_visible()
    expect(tab.table("topic-quality").get_by_role("columnheader", name="Stability")).to_be_visible()
