"""A corpus's earlier versions, with a way to remove those that nothing needs."""

import streamlit as st
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.ui import session
from tcexplore.ui.corpora.lists import megabytes
from tcexplore.ui.deleting import deletion_confirmed
from tcexplore.ui.markup import errors_as_notices, joined, section, write
from tcexplore.workspace.home import Entry
from tcexplore.workspace.managing.versions import EarlierVersion, earlier_versions, remove_version


def show_earlier_versions(corpus: Entry) -> None:
    if not (versions := earlier_versions(session.workspace(), corpus)):
        return
    section("Earlier versions", "Each is a whole copy of the corpus as it was before an import.")
    with st.container(gap="xsmall", key="earlier-versions"):
        for version in versions:
            with errors_as_notices():
                _show_version(version)


def _show_version(version: EarlierVersion) -> None:
    entry, size = version.entry, megabytes(version.bytes)
    contents = (
        [version.created[:10], counted(version.papers or 0, "paper")] if version.created else ["damaged"]
    )
    facts = joined([Markup("<b>Version {}</b>").format(entry.version), *contents, size])
    if version.needed_by:
        needs = "; ".join(version.needed_by)
        write(Markup('{} · <span class="tc-quiet">kept for {}</span>').format(facts, needs))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="content"):
            write(facts)
        question = (
            f"Remove version {entry.version} of “{entry.name}” and free {size}? The latest version stays."
        )
        removing = deletion_confirmed("Remove", question, entry.folder)
    if removing:
        remove_version(session.workspace(), entry)
        st.rerun()
