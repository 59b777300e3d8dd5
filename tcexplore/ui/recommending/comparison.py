"""An indexed paper's headings beside the recommended ones."""

import streamlit as st

from tcexplore.ui.downloads import download_table
from tcexplore.ui.job_panel import offer_request
from tcexplore.ui.label_spaces import label_link
from tcexplore.ui.markup import caption, chips, section, write
from tcexplore.workspace.indexing.auditing import AuditCorpus, Verdict
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.reviewing.deciding import ReviewedText

_TITLE = "Against its indexing"
_MEANINGS = {
    Verdict.AGREED: "Agreed: assigned and recommended",
    Verdict.MISSED: "Missed: assigned, but not recommended",
    Verdict.EXTRA: "Extra: recommended, but not assigned",
}


def show_comparison(view: OpenModel, reviewed: ReviewedText) -> None:
    if (table := reviewed.comparison) is None:
        if reviewed.was_learned:
            section(_TITLE, "A fair comparison needs the corpus's audit, which holds this paper aside.")
            request = AuditCorpus(view.entry.version_id, view.corpus_entry.version_id)
            offer_request("Audit this corpus", request)
    elif len(table):
        with st.container(gap="xxsmall", key="comparison"):
            section(_TITLE, "From the audit, with this paper held aside." if reviewed.was_learned else "")
            for verdict, meaning in _MEANINGS.items():
                links = list(map(label_link, table[table["verdict"] == verdict].itertuples()))
                caption(f"{meaning} ({len(links)})")
                write(chips(links))
            download_table(table, "comparison")
