"""A real dashboard on loopback, and a Chromium tab that drives it. Benchmarks use these too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs.control import cancel_job, list_jobs

# Only a failing test waits this long. A passing one may share two cores with a training and ten tabs.
PATIENCE_SECONDS = 240

_SETTLED = """() => document.querySelector('[data-testid="stApp"]')?.dataset.testScriptState === "notRunning"
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')
    && document.querySelector('[data-testid="stMain"] .tc')"""
_OTHER_HOST = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")


@dataclass
class Server:
    home: Path
    url: str
    port: int
    process: subprocess.Popen


@contextmanager
def serving(home, *options, command=(sys.executable, "-m", "tcexplore"), env=None, cwd=None, log=None):
    """Waits for the port alone, so the caller's request is the server's first."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [*command, "--no-browser", "--port", str(port), *options],
        env=os.environ | {"TCEXPLORE_HOME": str(home)} | (env or {}),
        cwd=cwd,
        stderr=log,
    )
    try:
        _wait_for(port, process)
        yield Server(Path(home), f"http://127.0.0.1:{port}", port, process)
    finally:
        process.kill()
        process.wait()
        cancel_jobs(home)


def cancel_jobs(home):
    for job in list_jobs(Workspace(home)):
        if job.status.is_active:
            cancel_job(Workspace(home), job)


def _wait_for(port, process):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError("The dashboard did not start.")


def launch(playwright, program="chromium", arguments=()):
    """A browser that can reach this computer alone."""
    offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    return playwright.chromium.launch(executable_path=shutil.which(program), args=[*offline, *arguments])


class Tab:
    """`problems` collects console errors and deprecations, alert boxes, and requests to other hosts."""

    def __init__(self, browser, **context_options):
        self.context = browser.new_context(
            **{"viewport": {"width": 1366, "height": 900}, "reduced_motion": "reduce"} | context_options
        )
        self.context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page = self.context.new_page()
        self.main = self.page.get_by_test_id("stMain")
        self.problems = []
        self.context.on("request", self._note_request)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.problems.append("alert box"), dialog.dismiss()))
        self.page.on("console", self._note_error)

    def open(self, url):
        self.page.goto(url)
        self.settle()

    def settle(self):
        self.page.wait_for_function(_SETTLED, polling=50)

    def follow(self, link, title=None):
        """Click a link and wait for the view that it names."""
        title = title or link.inner_text()
        link.click()
        self.main.locator("h1").filter(has_text=title).first.wait_for()
        self.settle()

    def table(self, name):
        """The table whose download's name ends in `name`."""
        return self.main.locator(f'[class*="st-key-table-"][class*="{name} "]')

    def download(self, button):
        with self.page.expect_download() as started:
            button.click()
        return started.value.path().read_bytes()

    def _note_request(self, request):
        if _OTHER_HOST.match(request.url):
            self.problems.append(f"request to {request.url}")

    def _note_error(self, message):
        if message.type == "error" or "deprecat" in message.text.lower():
            self.problems.append(f"{message.text} ({message.location['url']})")
