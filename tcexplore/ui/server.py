"""What the server does apart from pages: warming up, a few extra routes, reporting faults."""

import importlib
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse
from starlette.routing import Route

from tcexplore.base.errors import TcexploreError
from tcexplore.base.resources import APP_ROOT, VIS_NETWORK, installed_file
from tcexplore.ui.markup import notice

# The browser must draw a cloud in the very font that it was laid out with. wordcloud brings matplotlib.
CLOUD_FONT = installed_file("matplotlib", "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
_STREAMLIT_INDEX = Path(st.__file__).with_name("static") / "index.html"
_OWN_ADDRESS = '<script>window.__streamlit = {BACKEND_BASE_URL: new URL(".", location).href}</script>'

_warm = threading.Event()


def _deep_link(request: Request) -> HTMLResponse:
    """Told where its server is, the page need not probe for it below its own path and log 404s."""
    html = _STREAMLIT_INDEX.read_text(encoding="utf-8").replace("<head>", f"<head>{_OWN_ADDRESS}", 1)
    return HTMLResponse(html, headers={"Cache-Control": "no-cache"})


ROUTES = [
    Route("/fonts/cloud.ttf", lambda request: FileResponse(CLOUD_FONT, media_type="font/ttf")),
    Route("/vis-network.js", lambda request: FileResponse(VIS_NETWORK, media_type="text/javascript")),
    *(Route(f"/{page.stem}", _deep_link) for page in (APP_ROOT / "pages").glob("*.py")),
]


def _warm_up() -> None:
    try:
        importlib.import_module("tcexplore.ui.shell")
        importlib.import_module("tcexplore.ui.warming").prepare_first_page()
    finally:
        _warm.set()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """The library loads while the browser is still fetching the page's scripts."""
    # Uploads of over 1 MB would pass through a temporary file, only for Streamlit to read them into memory.
    MultiPartParser.spool_max_size = sys.maxsize
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def wait_until_warm() -> None:
    """Two threads that import the same packages at once can each see them half made."""
    _warm.wait()


def report_fault(error: Exception) -> bool:
    """Streamlit has already logged the traceback."""
    if isinstance(error, TcexploreError):  # From a button's callback, which runs before any page.
        notice(f"{error} Reload the page to go on.", "error")
        return True
    st.error(
        "This page ran into a fault in tcexplore. Nothing stored was changed. Reload the page; if it "
        "happens again, please report it with the lines printed where you started tcexplore."
    )
    return True
