"""What MeSH itself says about the labels: their names, their kinds and their places in the tree."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from tcexplore.base.cache import remembered
from tcexplore.mesh.classes import classes_of
from tcexplore.mesh.matching import mesh_terms
from tcexplore.mesh.vocabulary import CATEGORIES, Mesh
from tcexplore.model.sparse_products import SparseProduct, ones, row_of_each, with_values
from tcexplore.recommend.ensemble.analysis import AnalysedTexts, hashed, stems_of
from tcexplore.recommend.ensemble.tfidf import find
from tcexplore.recommend.labels import LabelSpace
from tcexplore.recommend.registry import Labels

TRAITS = ("check tag", "depth", "children", "words in name", *(f"category {letter}" for letter in CATEGORIES))

_LONGEST_NAME = 6
_NAMES_PER_TEXT = 250


def with_all_of_mesh(space: LabelSpace) -> LabelSpace:
    """The same labels, followed by every heading that no training paper has."""
    if space.kind == Labels.CLASSES:
        return space
    seen = set(space.table["ui"])
    unseen = [(descriptor.ui, descriptor.name) for descriptor in space.mesh if descriptor.ui not in seen]
    table = pd.concat([space.table, pd.DataFrame(unseen, columns=["ui", "name"])], ignore_index=True)
    return replace(space, table=table)


@dataclass(frozen=True)
class Thesaurus:
    """`concepts` holds descriptor ids. A concept stands for itself, or for its classes.

    `word_names` is words × names, each word's share of a name's idf; its rows go with the sorted
    `word_hashes`. `traits` is labels × `TRAITS`.
    """

    concepts: np.ndarray
    concept_labels: sparse.csr_array
    parents: sparse.csr_array
    children: sparse.csr_array
    word_hashes: np.ndarray
    word_names: sparse.csr_array
    name_labels: sparse.csr_array
    traits: np.ndarray

    @classmethod
    def of(cls, space: LabelSpace, texts: AnalysedTexts) -> Self:
        """`texts` are the training papers, which give the idf of the words in names."""
        mesh, by_class = space.mesh, space.kind == Labels.CLASSES
        concepts = {descriptor.ui: row for row, descriptor in enumerate(mesh)}
        columns = {key: at for at, key in enumerate(space.table["tree_number" if by_class else "ui"])}
        concept_labels = _links((classes_of(ui, mesh) if by_class else [ui] for ui in concepts), columns)
        parents = _links(([parent.ui for parent in mesh.parents(key)] for key in columns), columns)
        ids, name_words = _names(mesh)
        return cls(
            np.array(list(concepts)),
            concept_labels,
            parents,
            parents.T.tocsr(),
            *_weigh_words(name_words, texts),
            concept_labels[[concepts[ui] for ui in ids]],
            _traits(space, parents),
        )

    def named_labels(self, texts: AnalysedTexts) -> sparse.csr_array:
        """Texts × labels: how many of the label's concepts the text names."""
        return ones(texts.mentions["times"]) @ self.concept_labels

    def overlap(self, words: sparse.csr_array) -> SparseProduct:
        """Texts × labels: the share of the label's best-matching name that is among these hashed words."""
        rows = find(self.word_hashes, words.indices)
        cells = (row_of_each(words)[rows >= 0], rows[rows >= 0].astype(np.int32))
        shape = (words.shape[0], len(self.word_hashes))
        present = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape)
        return SparseProduct(
            SparseProduct(present, self.word_names).best(_NAMES_PER_TEXT), self.name_labels, largest=True
        )


@remembered()
def _names(mesh: Mesh) -> tuple[tuple[str, ...], sparse.csr_array]:
    """The descriptor of each distinct set of words that names one, and those words, hashed."""
    names = dict.fromkeys((term.ui, frozenset(stems_of(term.text))) for term in mesh_terms(mesh))
    ids, words = zip(*(name for name in names if 0 < len(name[1]) <= _LONGEST_NAME), strict=True)
    return ids, hashed(words)


def _links(keys_by_row: Iterable[list[str]], columns: dict[str, int]) -> sparse.csr_array:
    rows = [[columns[key] for key in keys if key in columns] for keys in keys_by_row]
    indices = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(indices), np.float32), indices, starts), (len(rows), len(columns)))


def _weigh_words(names: sparse.csr_array, texts: AnalysedTexts) -> tuple[np.ndarray, sparse.csr_array]:
    hashes, columns = np.unique(names.indices, return_inverse=True)
    in_papers = find(hashes, texts.terms["words"].indices)
    papers = np.bincount(in_papers[in_papers >= 0], minlength=len(hashes))
    idf = np.log((len(texts) + 2) / (papers + 1))
    cells = sparse.csr_array(
        (names.data, columns.astype(np.int32), names.indptr), (names.shape[0], len(hashes))
    )
    return hashes, normalize(with_values(cells, idf[columns]), norm="l1").T.tocsr()


def _traits(space: LabelSpace, parents: sparse.csr_array) -> np.ndarray:
    if space.kind == Labels.CLASSES:
        places = [(place,) for place in space.table["tree_number"]]
    else:
        places = [space.mesh[ui].tree_numbers if ui in space.mesh else () for ui in space.table["ui"]]
    initials = [{place[0] for place in own} for own in places]
    columns = [
        space.is_check_tag,
        [min((place.count(".") for place in own), default=0) for own in places],
        np.log1p(parents.sum(axis=0)),
        space.table["name"].str.count(" "),
        *([letter in own for own in initials] for letter in CATEGORIES),
    ]
    return np.array(columns, np.float32).T.copy()
