"""The frame around every page: menu, model picker, styles, and errors as messages."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from types import CodeType

import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import NotFoundError, TcexploreError
from tcexplore.base.resources import APP_ROOT
from tcexplore.storage.shelf import SAMPLE
from tcexplore.ui import session
from tcexplore.ui.first_start import offer_repair, show_sample_progress
from tcexplore.ui.links import link, url
from tcexplore.ui.markup import caption, joined, notice, write
from tcexplore.ui.warming import prepare_other_pages
from tcexplore.workspace.models.opening import DamagedModelError

_STATIC = Path(__file__).with_name("static")
_ASSETS = "<style>{}</style><script>{}</script>".format(
    "".join(path.read_text(encoding="utf-8") for path in sorted(_STATIC.glob("*.css"))),
    (_STATIC / "links.js").read_text(encoding="utf-8"),
)
# These mean the same under any model. Topic numbers, for one, do not. Widgets keep their own parameters.
_KEPT_ACROSS_MODELS = ("ui", "word", "text", "example")


@dataclass(frozen=True)
class View:
    """A file of `pages/`. One with no menu group is reached only by links."""

    name: str
    title: str
    group: str = ""
    icon: str = ""

    @property
    def file(self) -> Path:
        return APP_ROOT / "pages" / f"{self.name}.py"


def show(views: Sequence[View]) -> None:
    """The first view is the home page."""
    # A page gets no icon of its own: Streamlit would fetch it from another host for the browser's tab.
    pages = {st.Page(view.file, title=view.title, default=view is views[0]): view for view in views}
    # The built-in menu drops the URL's model, so the menu is drawn here from links that keep it.
    current = pages[st.navigation(list(pages), position="hidden")]
    st.set_page_config(page_title=f"{current.title} · tcexplore", page_icon="🔬", layout="wide")
    with st.container(key="assets"):
        st.html(_ASSETS, unsafe_allow_javascript=True)
    with st.sidebar:
        _sidebar(views, current)
    # Under `st.Page.run`, Back and links would lose each parameter that the page being left had bound.
    run_explaining_errors(lambda: exec(_compiled(current.file), {"__name__": "__main__"}))
    with suppress(TcexploreError):
        prepare_other_pages(session.current_entry())


def run_explaining_errors(draw: Callable[[], object]) -> None:
    try:
        draw()
    except session.SampleNotReadyError:
        show_sample_progress()
    except DamagedModelError as error:
        notice(str(error), "error")
        offer_repair(session.current_entry())
    except NotFoundError as error:
        notice(
            Markup("{} {}").format(str(error), link("Go to the Overview", "", model=_known_model())), "error"
        )
    except TcexploreError as error:
        notice(str(error), "error")


def _known_model() -> str | None:
    entry = session.workspace().models.by_id(session.model_id())
    return entry.id if entry else None


@cache
def _compiled(file: Path) -> CodeType:
    return compile(file.read_bytes(), file, "exec")


def _sidebar(views: Sequence[View], current: View) -> None:
    write(Markup('<div class="tc-brand">tc<span>explore</span></div>'))
    _model_picker(session.model_id())
    write(_menu(views, current))
    caption(
        f"{session.workspace().mesh().edition} and PubMed data courtesy of the U.S. National Library of "
        "Medicine, which does not endorse this tool. They may be out of date."
    )


def _menu(views: Sequence[View], current: View) -> Markup:
    item = Markup('<a href="{}" data-view aria-current="{}"><i aria-hidden="true">{}</i>{}</a>')
    lines = []
    for group, members in groupby((view for view in views if view.group), lambda view: view.group):
        lines.append(Markup('<div class="tc-menu-group">{}</div>').format(group))
        for view in members:
            address = url("" if view is views[0] else view.name)
            lines.append(item.format(address, "page" if view is current else "false", view.icon, view.title))
    return Markup('<nav class="tc-menu">{}</nav>').format(joined(lines, ""))


def _model_picker(model_id: str) -> None:
    names = {entry.id: entry.name for entry in session.workspace().models.entries()}
    if not (session.workspace().read_only or SAMPLE in names.values()):
        names[SAMPLE] = SAMPLE
    key = "model-picker"
    st.session_state[key] = model_id if model_id in names else None  # The URL decides, also after Back.

    def switch() -> None:
        kept = {name: st.query_params[name] for name in _KEPT_ACROSS_MODELS if name in st.query_params}
        st.query_params.from_dict({"model": st.session_state[key], **kept})

    ids = list(names)
    st.selectbox("Model", ids, 0, names.__getitem__, key, on_change=switch, placeholder="Choose a model")
