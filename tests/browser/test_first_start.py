"""A newcomer's first minutes, on the real sample, from a wheel installed outside the checkout."""

import subprocess
import sys

import psutil
import pytest

from support.expecting import expect
from support.server import cancel_jobs, serving
from tcexplore.base.resources import APP_ROOT
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import list_jobs
from tcexplore.workspace.recommending.learning import TrainRecommender

pytestmark = pytest.mark.browser

ABSTRACT = (
    "Glucose tolerance and insulin secretion in diabetic patients. Plasma insulin, glucagon and blood "
    "glucose were measured after an oral glucose load in adults with diabetes mellitus. The insulin "
    "response was delayed."
)


@pytest.fixture
def installed(tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path / "dist",
    ]
    subprocess.run(build, cwd=APP_ROOT, check=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*install, "--target", tmp_path / "site", *(tmp_path / "dist").glob("*.whl")], check=True)
    return tmp_path / "site"


def test_from_a_cold_start_to_recommendations(tab, installed, home, tmp_path):
    (tmp_path / "abstract.txt").write_text(ABSTRACT)
    options = {
        "command": [installed / "bin" / "tcexplore"],
        "env": {"PYTHONPATH": str(installed)},
        "cwd": tmp_path,
    }
    with serving(home, **options) as server:
        # A deep link is the first request that this server sees.
        tab.page.goto(f"{server.url}/topics?q=insulin")
        expect(tab.main.get_by_role("status")).to_contain_text("Learning topics", timeout=300_000)
        expect(tab.main.locator("h1")).to_have_text("Topics", timeout=600_000)
        assert list(installed.glob("tcexplore/**/*.nbi")), "the installed copy did the training"
        assert [type(job.request) for job in list_jobs(Workspace(home)) if job.status.is_active] == [
            TrainRecommender
        ]
        cancel_jobs(home)  # the rest must work without a recommender
        listening = psutil.Process(server.process.pid).net_connections()
        assert {socket.laddr.ip for socket in listening if socket.status == "LISTEN"} == {"127.0.0.1"}

        topic = tab.main.locator("a[href*='topic=']").filter(has_text="Insulin").first
        label = topic.inner_text().split(" ", 1)[1]
        tab.follow(topic, label)
        tab.follow(tab.table("-headings").get_by_role("link", name="Insulin", exact=True))
        expect(tab.table("D007328-topics")).to_contain_text(label)
        expect(tab.main.locator(".tc-cloud")).to_contain_text("glucose")

        tab.follow(tab.table("D007328-papers").get_by_role("link").first)
        expect(tab.main.get_by_role("link", name="PubMed")).to_be_visible()
        expect(tab.main.locator(".tc-chips").first).to_contain_text("Insulin")

        tab.follow(tab.page.get_by_test_id("stSidebar").get_by_role("link", name="Recommend"), "Recommend")
        tab.main.locator("input[type=file]").set_input_files(tmp_path / "abstract.txt")
        expect(tab.table("recommended-headings")).to_contain_text("Blood Glucose")
        button = tab.main.get_by_role("button", name="Try another text").or_(
            tab.main.locator("summary").first
        )
        button.click()
        expect(tab.main.get_by_role("button", name="Recommend")).to_have_css(
            "background-color", "rgb(11, 106, 138)"
        )
