"""The list in which an indexer accepts, rejects and adds headings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.explore.headings import heading_search
from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.mesh.classes import CHECK_TAG_CLASSES
from tcexplore.recommend.decisions import Decision, label_key
from tcexplore.recommend.labels import LabelSpace
from tcexplore.recommend.registry import Labels
from tcexplore.ui.downloads import download_table
from tcexplore.ui.label_spaces import label_link
from tcexplore.ui.markup import caption, joined, section, write
from tcexplore.ui.recommending.evidence import Evidence
from tcexplore.workspace.models.opening import OpenModel

_MATCHES = 6
_ALREADY: dict[Decision | None, str] = {
    Decision.UNDECIDED: "Recommended above.",
    Decision.ACCEPTED: "You accepted this.",
    Decision.ADDED: "You added this.",
    Decision.REJECTED: "You rejected this. To change that, press Accept in the list above.",
}


@dataclass(frozen=True)
class Reviewer:
    """`score_format` is a pattern for `str.format`.

    `decide` stores decisions by `label_key`, and is told whether they may overrule earlier ones. Only a
    button beside the earlier decision does that: another may be stale, from a second tab or a quick click.
    """

    view: OpenModel
    space: LabelSpace
    evidence: Evidence
    decide: Callable[[Mapping[str, Decision], bool], None]
    score_format: str

    def show_chosen(self, table: pd.DataFrame, explanation: str, caution: str) -> None:
        """`table` has the columns of `decided` and of `explain`."""
        is_tag = [label_key(row) in CHECK_TAGS | CHECK_TAG_CLASSES for row in table.itertuples()]
        tags = pd.Series(is_tag, dtype=bool).to_numpy()
        with st.container(gap="xxsmall", key="table-recommended-headings"):
            section(f"Recommended {self.space.kind}", explanation)
            self._rows(table[~tags])
            if tags.any():
                section("Check tags", "Indexers consider these for every paper.")
                self._rows(table[tags])
            with st.container(
                horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
            ):
                exported = self._with_reasons(table).assign(caution=caution)
                download_table(exported, "recommended-headings", "CSV with reasons")
                waiting = [label_key(row) for row in table.itertuples() if row.decision == Decision.UNDECIDED]
                changes = dict.fromkeys(waiting, Decision.ACCEPTED)
                st.button(
                    "Accept the rest", on_click=self.decide, args=(changes, False), disabled=not waiting
                )

    def show_adding(self, table: pd.DataFrame, runners_up: pd.DataFrame, key: str) -> None:
        """`table` is what `show_chosen` shows."""
        listed = {label_key(row): Decision(str(row.decision)) for row in table.itertuples()}
        section(f"Add {self.space.kind}")
        query = st.text_input(
            "Find one to add",
            key=key,
            type="search",
            max_chars=300,
            placeholder="Search all of MeSH by name or synonym",
            label_visibility="collapsed",
        )
        with st.container(gap="xxsmall", key="additions"):
            if query := (query or "").strip():
                matches = self._matches(query)
                caption("Matches:" if len(matches) else f"Nothing in MeSH matches “{query}”.")
                for row in matches.itertuples():
                    self._offer(label_key(row), label_link(row), listed.get(label_key(row)))
            elif len(runners_up):
                caption("The next likeliest:")
                for row in runners_up.itertuples():
                    self._offer(label_key(row), self._described(row), None)

    def _rows(self, table: pd.DataFrame) -> None:
        for row in table.itertuples():
            key, decision = label_key(row), Decision(str(row.decision))
            with _line(f"{decision}-{key}"):
                write(self._described(row))
                if decision == Decision.ADDED:
                    self._button("Remove", f"remove-{key}", {key: Decision.UNDECIDED})
                    continue
                for label, made in (("Accept", Decision.ACCEPTED), ("Reject", Decision.REJECTED)):
                    name = f"{label.lower()}-{key}"
                    if decision == made:  # A second press takes it back.
                        self._button(f"{label}ed", name, {key: Decision.UNDECIDED}, chosen=True)
                    else:
                        self._button(label, name, {key: made})

    def _offer(self, key: str, description: Markup, decision: Decision | None) -> None:
        """`decision` is None for a label that is not in the list above."""
        with _line(f"offer-{key}"):
            remark = Markup('<span class="tc-quiet tc-small">{}</span>').format(_ALREADY.get(decision, ""))
            write(joined([description, remark if decision else ""], " "))
            if decision is None:
                st.button("Add", key=f"add-{key}", on_click=self.decide, args=({key: Decision.ADDED}, False))
            elif decision == Decision.UNDECIDED:
                changes = {key: Decision.ACCEPTED}
                st.button("Accept", key=f"accept-match-{key}", on_click=self.decide, args=(changes, False))

    def _button(self, label: str, key: str, changes: dict[str, Decision], chosen: bool = False) -> None:
        kind: Literal["primary", "secondary"] = "primary" if chosen else "secondary"
        st.button(label, key=key, type=kind, on_click=self.decide, args=(changes, True))

    def _described(self, row: Any) -> Markup:
        added = "added" if getattr(row, "decision", None) == Decision.ADDED else ""
        score = joined([added, "" if pd.isna(row.score) else self.score_format.format(row.score)])
        return Markup('<div class="tc-pick"><span>{}</span><span class="tc-quiet">{}</span></div>{}').format(
            label_link(row), score, self.evidence.of(row)
        )

    def _matches(self, query: str) -> pd.DataFrame:
        if self.space.kind == Labels.CLASSES:
            return self.space.table[self.space.table["name"].str.contains(query, False, regex=False)][
                :_MATCHES
            ]
        found = heading_search(self.view.corpus, self.view.mesh).find(query, limit=_MATCHES)
        return pd.DataFrame([(match.ui, match.name) for match in found], columns=["ui", "name"])

    def _with_reasons(self, table: pd.DataFrame) -> pd.DataFrame:
        shown = table.drop(columns=["spans", "seen"]).assign(papers=table["papers"].map(len))
        return shown.rename(
            columns={"papers": "similar papers", "words": "topic words", "cues": "telling words"}
        )


def _line(key: str) -> Any:
    return st.container(horizontal=True, wrap=False, gap="xsmall", key=f"pick-{key}")
