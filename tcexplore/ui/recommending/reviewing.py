"""The list in which an indexer accepts, rejects and adds headings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.mesh.classes import CHECK_TAG_CLASSES
from tcexplore.recommend.decisions import Decision, label_key
from tcexplore.recommend.labels import LabelSpace
from tcexplore.recommend.registry import Labels
from tcexplore.ui.downloads import download_table
from tcexplore.ui.label_spaces import label_link
from tcexplore.ui.markup import caption, section, write
from tcexplore.ui.recommending.evidence import Evidence
from tcexplore.ui.session import OpenModel

_MATCHES = 6


@dataclass(frozen=True)
class Reviewer:
    """`decide` stores yes, no or neither by `label_key`. `score_format` is a pattern for `str.format`."""

    view: OpenModel
    space: LabelSpace
    evidence: Evidence
    decide: Callable[[Mapping[str, bool | None]], None]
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
                changes = dict.fromkeys(waiting, True)
                st.button("Accept the rest", on_click=self.decide, args=(changes,), disabled=not waiting)

    def show_adding(self, runners_up: pd.DataFrame, key: str) -> None:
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
                    self._offer(row, label_link(row))
            elif len(runners_up):
                caption("The next likeliest:")
                for row in runners_up.itertuples():
                    self._offer(row, self._described(row))

    def _rows(self, table: pd.DataFrame) -> None:
        for row in table.itertuples():
            key, decision = label_key(row), Decision(str(row.decision))
            with _line(f"{decision}-{key}"):
                write(self._described(row))
                if decision == Decision.ADDED:
                    self._button("Remove", key, None, chosen=False)
                    continue
                for label, kept, made in (
                    ("Accept", True, Decision.ACCEPTED),
                    ("Reject", False, Decision.REJECTED),
                ):
                    self._button(label, key, None if decision == made else kept, chosen=decision == made)

    def _offer(self, row: Any, description: Markup) -> None:
        with _line(f"offer-{label_key(row)}"):
            write(description)
            self._button("Add", label_key(row), True, chosen=False)

    def _button(self, label: str, key: str, kept: bool | None, chosen: bool) -> None:
        """A second press takes the decision back."""
        st.button(
            f"{label}ed" if chosen else label,
            key=f"{label.lower()}-{key}",
            type="primary" if chosen else "secondary",
            on_click=self.decide,
            args=({key: kept},),
        )

    def _described(self, row: Any) -> Markup:
        score = "added" if pd.isna(row.score) else self.score_format.format(row.score)
        return Markup('<div class="tc-pick"><span>{}</span><span class="tc-quiet">{}</span></div>{}').format(
            label_link(row), score, self.evidence.of(row)
        )

    def _matches(self, query: str) -> pd.DataFrame:
        if self.space.kind == Labels.CLASSES:
            return self.space.table[self.space.table["name"].str.contains(query, False, regex=False)][
                :_MATCHES
            ]
        found = self.view.heading_search.find(query, limit=_MATCHES)
        return pd.DataFrame([(match.ui, match.name) for match in found], columns=["ui", "name"])

    def _with_reasons(self, table: pd.DataFrame) -> pd.DataFrame:
        shown = table.drop(columns=["spans", "seen"]).assign(papers=table["papers"].map(len))
        return shown.rename(
            columns={"papers": "similar papers", "words": "topic words", "cues": "telling words"}
        )


def _line(key: str) -> Any:
    return st.container(horizontal=True, wrap=False, gap="xsmall", key=f"pick-{key}")
