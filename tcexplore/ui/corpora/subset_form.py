"""Choosing some of a corpus's papers, with a count of them as the choice changes."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from tcexplore.base.wording import counted
from tcexplore.corpus.facts import facts
from tcexplore.corpus.selection import Criteria, select_rows
from tcexplore.corpus.stored import Corpus
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.storage.shelf import Entry
from tcexplore.ui import session
from tcexplore.ui.markup import errors_as_notices, paragraph
from tcexplore.workspace.corpora.subsets import start_subcorpus

# Searching this many abstracts for words takes a few seconds. Beyond that, only the job does it.
_MOST_TO_SEARCH_AT_ONCE = 20_000


def subset_form(entry: Entry, corpus: Corpus) -> None:
    workspace = session.workspace()
    with errors_as_notices():
        criteria = _criteria(corpus, workspace.mesh())
        if not criteria or not _show_count(corpus, criteria, workspace.mesh()):
            return
        name = st.text_input("Name of the new corpus", f"Part of {entry.name}"[:60])
        if st.button("Make the sub-corpus", type="primary"):
            start_subcorpus(workspace, entry, name, criteria)


def _criteria(corpus: Corpus, mesh: Mesh) -> Criteria:
    journals, ids = _choices(corpus, mesh)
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
    earliest, latest = map(str, corpus.manifest["years"] or ["", ""])
    first_year = first.number_input(
        "From year", 1, 9999, None, key="from", bind="query-params", placeholder=earliest
    )
    last_year = last.number_input("To year", 1, 9999, None, key="to", bind="query-params", placeholder=latest)
    choices = tuple(filter(None, map(str.strip, words.split(","))))
    return Criteria(
        first_year, last_year, tuple(chosen_journals), choices, tuple(ids[name] for name in headings)
    )


@lru_cache(maxsize=2)
def _choices(corpus: Corpus, mesh: Mesh) -> tuple[list[str], dict[str, str]]:
    """The corpus's journals; and ids by name for its headings and every heading above them."""
    names = corpus.headings["name"].to_dict()
    places = (place for ui in list(names) if ui in mesh for place in mesh[ui].tree_numbers)
    names |= {above.ui: above.name for place in places for above in mesh.path(place)}
    return facts(corpus).journals.categories.tolist(), dict(sorted((name, ui) for ui, name in names.items()))


def _show_count(corpus: Corpus, criteria: Criteria, mesh: Mesh) -> int:
    """At most how many papers match."""
    count = _count(corpus, replace(criteria, words=()), mesh)
    if criteria.words and count > _MOST_TO_SEARCH_AT_ONCE:
        paragraph(f"{count:,} papers will be searched for these words.")
    else:
        count = _count(corpus, criteria, mesh)
        paragraph(f"This keeps {count:,} of {counted(len(corpus), 'paper')}.")
    return count


@lru_cache(maxsize=8)
def _count(corpus: Corpus, criteria: Criteria, mesh: Mesh) -> int:
    return len(select_rows(corpus, criteria, mesh))
