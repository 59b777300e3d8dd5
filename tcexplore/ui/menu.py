"""The menu in the sidebar, and the tabs of an entry that has several views."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import streamlit as st
from markupsafe import Markup

from tcexplore.ui.links import url
from tcexplore.ui.markup import joined, write

HOME = "overview"


@dataclass(frozen=True)
class View:
    """A file of `pages/`, with the title of the browser's tab and, if it has one, the label of its own."""

    name: str
    title: str
    tab: str = ""


@dataclass(frozen=True)
class MenuEntry:
    """It opens its first view. `shared` are the parameters of the address that its tabs pass on."""

    group: str
    icon: str
    views: Sequence[View]
    shared: Sequence[str] = ()


def show_menu(entries: Sequence[MenuEntry], current: View) -> None:
    """Streamlit's own menu would drop the model from the address."""
    item = Markup('<a href="{}" data-view aria-current="{}"><i aria-hidden="true">{}</i>{}</a>')
    lines = []
    for group, members in groupby(entries, lambda entry: entry.group):
        lines.append(Markup('<div class="tc-menu-group">{}</div>').format(group))
        for entry in members:
            first = entry.views[0]
            address = url("" if first.name == HOME else first.name)
            lines.append(item.format(address, _mark(current in entry.views), entry.icon, first.title))
    write(Markup('<nav class="tc-menu">{}</nav>').format(joined(lines, "")))


def show_tabs(entries: Sequence[MenuEntry], current: View) -> None:
    for entry in entries:
        if current.tab and current in entry.views:
            kept = {name: st.query_params.get(name) for name in entry.shared}
            tab = Markup('<a href="{}" data-view aria-current="{}">{}</a>')
            tabs = (tab.format(url(one.name, **kept), _mark(one == current), one.tab) for one in entry.views)
            write(Markup('<nav class="tc-tabs">{}</nav>').format(joined(tabs, "")))


def _mark(is_current: bool) -> str:
    return "page" if is_current else "false"
