"""Fixtures for browser tests."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.server import PATIENCE_SECONDS, Tab, cancel_jobs, launch, serving

# The headless shell has no windows to draw, and is much the lightest.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")


@pytest.fixture(scope="session")
def browser():
    if not (program := next(filter(shutil.which, PROGRAMS), None)):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Browser tests need chromium on PATH.")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        # With no graphics card, emulating one for every frame would take most of the tests' time.
        yield launch(playwright, program, ["--disable-gpu-compositing"])


@pytest.fixture
def tab(browser):
    """A fresh tab. The test fails if its pages log an error or reach for another host."""
    tab = Tab(browser)
    yield tab
    problems = list(tab.problems)
    tab.context.close()
    assert not problems


@pytest.fixture(scope="session")
def shared_server(browser, trained_home, tmp_path_factory):
    """One server for all tests, on a copy of `trained_home`. Tests may add to it, but keep "small" usable."""
    home = shutil.copytree(trained_home, tmp_path_factory.mktemp("served") / "home")
    with serving(home) as server:
        yield server


@pytest.fixture
def dashboard(shared_server):
    yield shared_server
    cancel_jobs(shared_server.home)
