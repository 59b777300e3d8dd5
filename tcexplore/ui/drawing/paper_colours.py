"""The colours and labels of the paper map."""

import numpy as np
import pandas as pd

from tcexplore.corpus.facts import facts
from tcexplore.corpus.stored import Corpus
from tcexplore.explore.paper_map import PaperMap
from tcexplore.ui.colours import DISTINCT, GREY, OLD_TO_NEW
from tcexplore.ui.drawing.labels import short_labels


def colourings(corpus: Corpus) -> list[str]:
    known = {
        "Topic": True,
        "Year": corpus.manifest["years"],
        "Journal": len(facts(corpus).journals.categories),
    }
    return [name for name, possible in known.items() if possible]


def colour_papers(
    corpus: Corpus, stored: PaperMap, chosen: np.ndarray, colouring: str
) -> tuple[np.ndarray, list[str], dict[str, str]]:
    """For each paper a position in the list of colours, that list, and the legend. Grey comes first."""
    if colouring == "Year":
        shades, names = _by_year(facts(corpus).years, chosen)
        colours = [
            OLD_TO_NEW[at] for at in np.linspace(0, len(OLD_TO_NEW) - 1, len(names)).round().astype(int)
        ]
        rest = "No year"
    elif colouring == "Journal":
        journals = facts(corpus).journals
        counts = pd.Series(journals[chosen]).value_counts()
        names = counts[counts > 0].index[: len(DISTINCT)].tolist()
        shades = journals.set_categories(names).codes + 1
        colours, rest = list(DISTINCT[: len(names)]), "Other journals"
    else:
        topics = stored.main_topics
        return np.where(topics > 0, (topics - 1) % len(DISTINCT) + 1, 0), [GREY, *DISTINCT], {}
    keys = dict(zip(names, colours, strict=True)) | ({rest: GREY} if (shades[chosen] == 0).any() else {})
    return shades, [GREY, *colours], keys


def label_regions(stored: PaperMap, topics: pd.DataFrame, chosen: np.ndarray) -> pd.DataFrame:
    """The map's regions with `label`, a short `text` and about how many papers are `chosen`; most first."""
    regions = stored.regions.join(topics["label"], on="topic")
    mains = stored.main_topics
    share = np.bincount(mains, chosen, len(topics) + 1) / np.maximum(
        np.bincount(mains, None, len(topics) + 1), 1
    )
    regions = regions.assign(chosen=regions["papers"] * share[regions["topic"].to_numpy(int)])
    regions = regions.sort_values("chosen", ascending=False, kind="stable")
    return regions.assign(text=short_labels(regions["label"]))


def _by_year(years: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Spans of years with about as many chosen papers each."""
    known = years[chosen & (years > 0)]
    if not len(known):
        return np.zeros(len(years), int), []
    starts = np.unique(np.quantile(known, np.arange(len(OLD_TO_NEW)) / len(OLD_TO_NEW), method="lower"))
    if len(distinct := np.unique(known)) <= len(OLD_TO_NEW):
        starts = distinct
    ends = [*(starts[1:] - 1), known.max()]
    names = [
        str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True)
    ]
    return np.searchsorted(starts, years, side="right"), names
