"""An indexed paper's headings beside the recommended ones."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.corpus.record import Record
from tcexplore.corpus.renaming import with_current_headings
from tcexplore.mesh.classes import prune
from tcexplore.recommend.audit import Verdict, verdicts
from tcexplore.recommend.decisions import label_key
from tcexplore.recommend.labels import LabelSpace
from tcexplore.recommend.reasons import Reasons
from tcexplore.recommend.registry import Labels
from tcexplore.ui.downloads import download_table
from tcexplore.ui.label_spaces import label_link
from tcexplore.ui.links import link
from tcexplore.ui.markup import caption, chips, section, write
from tcexplore.ui.recommending.auditing import loaded_audit
from tcexplore.workspace.models.opening import OpenModel

_TITLE = "Against its indexing"
_SAME_PAPER = 0.95
_MEANINGS = {
    Verdict.AGREED: "Agreed: assigned and recommended",
    Verdict.MISSED: "Missed: assigned, but not recommended",
    Verdict.EXTRA: "Extra: recommended, but not assigned",
}


def learned_row(reasons: Reasons) -> int | None:
    """The corpus row of the text, if it is one of the training papers."""
    same = reasons.similar["row"][reasons.similar["cosine"] > _SAME_PAPER]
    return int(same.iloc[0]) if len(same) else None


def compare(record: Record, recommended: pd.DataFrame, space: LabelSpace) -> None:
    record = with_current_headings(record, space.mesh)
    if space.kind == Labels.CLASSES:
        assigned = prune(record.heading_ids, space.mesh)[0]
    else:
        assigned = pd.DataFrame([one[:2] for one in record.headings if one.ui], columns=["ui", "name"])
    ours, theirs = ([label_key(row) for row in each.itertuples()] for each in (recommended, assigned))
    both = pd.concat([recommended[assigned.columns].set_axis(ours), assigned.set_axis(theirs)])
    _show(both[~both.index.duplicated()].assign(verdict=pd.Series(verdicts(ours, theirs), dtype=str)))


def compare_held_aside(view: OpenModel, row: int) -> None:
    """A training paper can be compared fairly only by the audit, which holds it aside."""
    if (loaded := loaded_audit(view, view.corpus_entry)) and len(found := loaded[1][loaded[1]["row"] == row]):
        _show(found.drop(columns="row"), "From the audit, with this paper held aside.")
    else:
        audit = link("Audit this corpus", "indexing", task="Audit")
        section(_TITLE, Markup("{} to compare with this paper held aside.").format(audit))


def _show(table: pd.DataFrame, explanation: str = "") -> None:
    with st.container(gap="xxsmall", key="comparison"):
        section(_TITLE, explanation)
        for verdict, meaning in _MEANINGS.items():
            links = list(map(label_link, table[table["verdict"] == verdict].itertuples()))
            caption(f"{meaning} ({len(links)})")
            write(chips(links))
        download_table(table, "comparison")
