"""Controls that several pages share. Each keeps its value in the URL."""

import streamlit as st

from tcexplore.explore.ranking import BY_PROBABILITY, BY_RELEVANCE, WEIGHTS


def _forget(*parameters: str) -> None:
    for parameter in parameters:
        st.query_params.pop(parameter, None)


def search_box(label: str, placeholder: str, clears: tuple[str, ...] = ()) -> str:
    """A new search goes back to the first page of results, and drops the parameters in `clears`."""
    query = st.text_input(
        label,
        key="q",
        type="search",
        max_chars=300,
        placeholder=placeholder,
        label_visibility="collapsed",
        bind="query-params",
        on_change=_forget,
        args=("page", *clears),
    )
    return (query or "").strip()


def choice(label: str, options: list[str], key: str, help: str | None = None) -> str:
    """One of a few options, the first by default."""
    chosen = st.segmented_control(
        label, options, default=options[0], required=True, key=key, help=help, bind="query-params"
    )
    return str(chosen)


def ranking_weight() -> float:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", width="content"):
        chosen = choice(
            "Rank by",
            [name.capitalize() for name in WEIGHTS],
            "rank",
            help="Relevance favours words and headings that are common here and rare elsewhere. By "
            "probability alone, Humans and “results” come near the top almost everywhere.",
        )
        by_probability = WEIGHTS[chosen.lower()] == BY_PROBABILITY
        weight = st.slider(
            "Distinctive ↔ common",
            0.0,
            BY_PROBABILITY,
            BY_RELEVANCE,
            0.1,
            "%.1f",
            key="relevance",
            help="The weight λ of relevance. At 0 only what is special here counts; 1 is probability.",
            disabled=by_probability,
            width=190,
            bind="query-params",
        )
    return BY_PROBABILITY if by_probability else weight
