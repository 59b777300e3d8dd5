"""The MeSH hierarchy with a corpus's counts. A branch is a category's letter or a tree number."""

from bisect import bisect_left
from collections import defaultdict

import numpy as np
import pandas as pd

from tcexplore.base.cache import remembered
from tcexplore.base.errors import NotFoundError
from tcexplore.corpus.facts import as_mask
from tcexplore.corpus.stored import Corpus
from tcexplore.mesh.vocabulary import CATEGORIES, Mesh


class CorpusTree:
    """The root is the empty branch."""

    def __init__(self, corpus: Corpus, mesh: Mesh) -> None:
        self._corpus, self._mesh = corpus, mesh
        ids = corpus.headings.index.tolist()
        used = sorted(
            (place, column) for column, ui in enumerate(ids) if ui in mesh for place in mesh[ui].tree_numbers
        )
        self._places = [place for place, _ in used]
        self._columns = np.array([column for _, column in used], np.intp)

    def name(self, branch: str) -> str:
        if descriptor := self._mesh.at(branch):
            return descriptor.name
        if branch in CATEGORIES:
            return CATEGORIES[branch]
        raise NotFoundError(
            f"MeSH {self._mesh.tree_year} has no branch “{branch}”. Start from the top of the tree, or "
            "search for a heading by name."
        )

    def headings(self, branch: str) -> pd.DataFrame:
        """The corpus's headings at or below `branch`, in the tree's order: `name` and `papers` by id."""
        return self._corpus.headings.iloc[pd.unique(self._under(branch))]

    def papers(self, branch: str) -> np.ndarray:
        """For each paper, whether it carries a heading at or below `branch`."""
        return as_mask(self._corpus, self._corpus.heading_papers[np.unique(self._under(branch))].indices)

    def children(self, branch: str) -> pd.DataFrame:
        """`branch`, `ui`, `name`, `narrower` branches, `papers` at or below it, and `own` papers at it."""
        below, own, rows = _children(self._mesh), self._corpus.headings["papers"], []
        for child in below.get(branch, []):
            ui = descriptor.ui if (descriptor := self._mesh.at(child)) else ""
            papers = int(self.papers(child).sum()) if len(self._under(child)) else 0
            rows.append((child, ui, self.name(child), len(below.get(child, [])), papers, own.get(ui, 0)))
        table = pd.DataFrame(rows, columns=["branch", "ui", "name", "narrower", "papers", "own"])
        return table.sort_values(["papers", "name"], ascending=[False, True], ignore_index=True)

    def _under(self, branch: str) -> np.ndarray:
        # Every step of a tree number has three characters, so a prefix is a branch.
        return self._columns[bisect_left(self._places, branch) : bisect_left(self._places, f"{branch}~")]


@remembered()
def corpus_tree(corpus: Corpus, mesh: Mesh) -> CorpusTree:
    return CorpusTree(corpus, mesh)


def broader_branches(branch: str) -> list[str]:
    """From the category down to the parent."""
    steps = branch.split(".")
    return [branch[0], *(".".join(steps[:depth]) for depth in range(1, len(steps)))] if branch[1:] else []


@remembered()
def _children(mesh: Mesh) -> dict[str, list[str]]:
    children = defaultdict(list, {"": list(CATEGORIES)})
    for descriptor in mesh:
        for place in descriptor.tree_numbers:
            children[place.rpartition(".")[0] or place[0]].append(place)
    return children
