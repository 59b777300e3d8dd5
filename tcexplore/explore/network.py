"""A heading among the headings that share its papers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tcexplore.corpus.stored import Corpus
from tcexplore.explore.headings import related_headings
from tcexplore.explore.ranking import top


@dataclass(frozen=True)
class Network:
    """`nodes` has `ui`, `name`, `papers`: the heading, then the rest so that each is followed by its like.

    `edges` has the positions `one` and `other`, their `shared` papers, and the `cosine` of their papers.
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame

    def table(self) -> pd.DataFrame:
        ends = {
            f"{end}_{field}": self.nodes[field].to_numpy()[self.edges[end]]
            for end in ("one", "other")
            for field in ("ui", "name")
        }
        return pd.DataFrame(ends).join(self.edges[["shared", "cosine"]])


def heading_network(corpus: Corpus, ui: str, count: int = 10) -> Network:
    """An edge to each related heading, and as many again for the closest pairs among those."""
    ids = [ui, *related_headings(corpus, ui, count)["ui"]]
    columns = corpus.headings.index.get_indexer(pd.Index(ids))
    papers = corpus.heading_papers[columns].astype(bool).astype(np.int32)
    shared = (papers @ papers.T).toarray()
    cosines = shared / np.sqrt(np.maximum(np.outer(shared.diagonal(), shared.diagonal().astype(float)), 1))
    order, left = [0], list(range(1, len(ids)))
    while left:
        order.append(left.pop(int(cosines[order[-1], left].argmax())))
    shared, cosines = shared[np.ix_(order, order)], cosines[np.ix_(order, order)]
    one, other = np.nonzero(np.triu(shared, 1))
    kept = top(cosines[one, other] + (one == 0), 2 * (len(ids) - 1))
    one, other = one[kept], other[kept]
    edges = pd.DataFrame(
        {"one": one, "other": other, "shared": shared[one, other], "cosine": cosines[one, other]}
    )
    return Network(corpus.headings.iloc[columns[order]][["name", "papers"]].reset_index(), edges)
