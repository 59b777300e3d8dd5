"""Finding similar papers, and counting their votes for labels."""

import numpy as np
from scipy import sparse

from tcexplore.base.progress import Progress, Step
from tcexplore.model.sparse_products import SparseProduct, place_of_each, row_of_each, with_values
from tcexplore.recommend.ensemble.analysis import AnalysedTexts
from tcexplore.recommend.ensemble.tfidf import SIMILARITY_WEIGHTS, TfIdf, combine

SIMILAR_PAPERS = 30
# Comparing every paper with every other is linear in their number if commoner terms are left out.
_MOST_PAPERS_OF_A_TERM = 1_500
_BATCH = 2_000


def votes(cosines: sparse.csr_array, labels: sparse.csr_array, voters: int, power: float) -> SparseProduct:
    """Each label's share of the votes of the first `voters` papers of each row."""
    weights = np.where(place_of_each(cosines) < voters, cosines.data**power, 0)
    rows = row_of_each(cosines)
    return SparseProduct(with_values(cosines, weights / (np.bincount(rows, weights)[rows] + 1e-30)), labels)


def similar_papers(texts: AnalysedTexts, progress: Progress) -> sparse.csr_array:
    """Papers × papers: the approximate cosine of each paper to its nearest others."""
    papers = combine(TfIdf.fit(texts).transform(texts), SIMILARITY_WEIGHTS)
    papers = papers[:, np.bincount(papers.indices, minlength=papers.shape[1]) <= _MOST_PAPERS_OF_A_TERM]
    term_papers, batches = papers.T.tocsr(), []
    for start in range(0, len(texts), _BATCH):
        progress(Step("Finding similar papers", start, len(texts)))
        batches.append(SparseProduct(papers[start : start + _BATCH], term_papers).best(SIMILAR_PAPERS + 1))
    nearest = sparse.vstack(batches)
    nearest.data[nearest.indices == row_of_each(nearest)] = 0
    nearest.eliminate_zeros()
    return nearest
