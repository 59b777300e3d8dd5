"""k nearest neighbours: the labels of the most similar training papers."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from tcexplore.base.progress import Progress
from tcexplore.recommend.examples import Documents, Examples
from tcexplore.recommend.tuning import TunedScorer


class NearestPapers(TunedScorer):
    """A label's share of the neighbours' votes, each weighted by its squared tf-idf cosine."""

    parameter = "neighbours"
    grid = (10, 20, 40, 80, 160, 320)

    def _train(self, examples: Examples, value: float, progress: Progress) -> None:
        self._weighting = TfidfTransformer(sublinear_tf=True).fit(examples.documents.words.astype(np.float32))
        self._word_papers = self._vectors(examples.documents).T.tocsr()
        self._labels = examples.labels.astype(np.float32)
        self._neighbours = min(int(value), len(examples))

    def score(self, documents: Documents) -> np.ndarray:
        cosines = safe_sparse_dot(self._vectors(documents), self._word_papers, dense_output=True)
        nearest = np.argpartition(cosines, -self._neighbours, axis=1)[:, -self._neighbours :]
        weights = normalize(np.take_along_axis(cosines, nearest, axis=1) ** 2, norm="l1")
        row_starts = np.arange(len(documents) + 1) * self._neighbours
        votes = sparse.csr_array((weights.ravel(), nearest.ravel(), row_starts), shape=cosines.shape)
        return (votes @ self._labels).toarray()

    def _vectors(self, documents: Documents) -> sparse.csr_array:
        return sparse.csr_array(self._weighting.transform(documents.words.astype(np.float32)))
