"""The colours of the paper map."""

import numpy as np

from tcexplore.ui.colours import DISTINCT, GREY, OLD_TO_NEW
from tcexplore.workspace.papers.mapping import MappedPapers


def colour_papers(mapped: MappedPapers) -> tuple[np.ndarray, list[str], dict[str, str]]:
    """For each paper a position in the list of colours, that list, and the legend. Grey comes first."""
    groups, names = mapped.groups, mapped.group_names
    if mapped.colouring == "Topic":
        return np.where(groups > 0, (groups - 1) % len(DISTINCT) + 1, 0), [GREY, *DISTINCT], {}
    if mapped.colouring == "Year":
        steps = np.linspace(0, len(OLD_TO_NEW) - 1, len(names)).round().astype(int)
        colours, rest = [OLD_TO_NEW[step] for step in steps], "No year"
    else:
        colours, rest = list(DISTINCT[: len(names)]), "Other journals"
    ungrouped = {rest: GREY} if (groups[mapped.chosen] == 0).any() else {}
    return groups, [GREY, *colours], dict(zip(names, colours, strict=True)) | ungrouped
