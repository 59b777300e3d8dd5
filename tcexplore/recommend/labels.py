"""What can be recommended, and which papers of a corpus have it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from tcexplore.corpus.stored import Corpus
from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.mesh.classes import CHECK_TAG_CLASSES, prune
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.recommend.predicted import assigned_headings
from tcexplore.recommend.registry import Labels


@dataclass(frozen=True)
class LabelSpace:
    """`table` has a row for each label column: `ui`, `name` and, for classes, `tree_number`."""

    kind: Labels
    table: pd.DataFrame
    mesh: Mesh

    def __len__(self) -> int:
        return len(self.table)

    @property
    def keys(self) -> pd.Index:
        """Each label's unique key: its id or, for a class, its tree number, as a descriptor can head two."""
        return pd.Index(self.table["tree_number" if self.kind == Labels.CLASSES else "ui"])

    @property
    def is_check_tag(self) -> np.ndarray:
        if self.kind == Labels.CLASSES:
            return self.table["tree_number"].isin(CHECK_TAG_CLASSES).to_numpy()
        return self.table["ui"].isin(CHECK_TAGS).to_numpy()

    def take(self, columns: np.ndarray) -> Self:
        return replace(self, table=self.table.iloc[columns].reset_index(drop=True))


def corpus_labels(corpus: Corpus, kind: Labels, mesh: Mesh) -> tuple[LabelSpace, sparse.csr_array]:
    """The labels that the corpus uses, by id or tree number, and which of them indexers gave each paper."""
    headings, assigned = corpus.headings[["name"]].reset_index(), assigned_headings(corpus)
    if kind == Labels.CLASSES:
        table, membership = prune(headings["ui"].tolist(), mesh)
        return LabelSpace(kind, table, mesh), ((assigned @ membership) > 0).astype(np.int32)
    by_id = headings["ui"].argsort().to_numpy()
    return LabelSpace(kind, headings, mesh).take(by_id), assigned[:, by_id].astype(np.int32)
