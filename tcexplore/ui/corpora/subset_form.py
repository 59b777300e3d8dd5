"""Choosing some of a corpus's papers, with a count of them as the choice changes."""

import streamlit as st

from tcexplore.base.wording import counted
from tcexplore.ui import session
from tcexplore.ui.markup import errors_as_notices, paragraph
from tcexplore.workspace.corpora.subsets import Criteria, count_subcorpus, start_subcorpus, subcorpus_choices
from tcexplore.workspace.home import Entry
from tcexplore.workspace.managing.stored import CorpusContents


def subset_form(entry: Entry, contents: CorpusContents) -> None:
    workspace = session.workspace()
    with errors_as_notices():
        if not (criteria := _criteria(entry, contents)):
            return
        count = count_subcorpus(workspace, entry, criteria)
        paragraph(
            f"This keeps {count.papers:,} of {counted(contents.records, 'paper')}."
            if count.is_exact
            else f"{count.papers:,} papers will be searched for these words."
        )
        if not count.papers:
            return
        name = st.text_input("Name of the new corpus", f"Part of {entry.name}"[:60])
        if st.button("Make the sub-corpus", type="primary"):
            start_subcorpus(workspace, entry, name, criteria)


def _criteria(entry: Entry, contents: CorpusContents) -> Criteria:
    offered = subcorpus_choices(session.workspace(), entry)
    journals, ids = offered.journals, offered.headings
    left, right = st.columns(2)
    headings = left.multiselect(
        "Under any of these MeSH headings",
        list(ids),
        key="under",
        bind="query-params",
        placeholder="Type to search" if ids else "These papers have no headings",
        disabled=not ids,
        help="Narrower headings count too, as in PubMed: Neoplasms includes Breast Neoplasms.",
    )
    chosen_journals = right.multiselect(
        "In any of these journals", journals, key="journal", bind="query-params", placeholder="Type to search"
    )
    wide, first, last = st.columns([2, 1, 1])
    words = wide.text_input(
        "With these words in the title or abstract",
        key="words",
        bind="query-params",
        placeholder="insulin resistance, obesity",
        help="A comma means “or”. Between commas, all the words must occur, in any order and inflection.",
    )
    earliest, latest = map(str, contents.years) if contents.years else ("", "")
    first_year = first.number_input(
        "From year", 1, 9999, None, key="from", bind="query-params", placeholder=earliest
    )
    last_year = last.number_input("To year", 1, 9999, None, key="to", bind="query-params", placeholder=latest)
    choices = list(filter(None, map(str.strip, words.split(","))))
    return Criteria(first_year, last_year, chosen_journals, choices, [ids[name] for name in headings])
