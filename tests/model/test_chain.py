import numpy as np
import pytest
from scipy import sparse

from support.planted import planted_corpus
from tcexplore.model.sampler.averaging import keep_largest
from tcexplore.model.sampler.chain import Chain, automatic_shards
from tcexplore.model.sampler.priors import Priors
from tcexplore.model.sampler.schedule import Schedule
from tcexplore.model.settings import PRESETS

PLANTED = planted_corpus(40)


@pytest.mark.parametrize("coupled", [True, False])
@pytest.mark.parametrize(("n_topics", "n_shards"), [(1, 1), (8, 1), (70, 1), (7, 3), (64, 100)])
def test_counts_always_match_the_assignments(n_topics, n_shards, coupled):
    priors = Priors(np.full(n_topics, 0.1), 0.05, 0.05)
    chain = Chain(PLANTED.words, PLANTED.headings, priors, coupled=coupled, seed=0, n_shards=n_shards)
    for _ in range(8):
        chain.sweep()
        by_document = []
        for table, topics, matrix in zip(chain.shards.tables, chain.assignments(), PLANTED[:2], strict=True):
            tokens = matrix.tocoo()
            documents, terms = (np.repeat(axis, tokens.data) for axis in tokens.coords)
            expected = sparse.coo_array((np.ones(len(terms)), (terms, topics)), (matrix.shape[1], n_topics))
            np.testing.assert_array_equal(table.to_sparse().toarray(), expected.toarray())
            np.testing.assert_array_equal(table.totals, expected.sum(axis=0))
            by_document.append(sparse.coo_array((np.ones(len(terms)), (documents, topics)), (40, n_topics)))
        words, headings = (counts.toarray() for counts in by_document)
        assert words[headings > 0].all(), "a heading sits in a topic of its document's words"
        counted = sparse.vstack(chain.shards.document_topic_counts())
        np.testing.assert_array_equal(counted.toarray(), words)


def test_the_papers_preset_keeps_the_papers_samples():
    schedule = Schedule.scaled(PRESETS["paper"], PRESETS["paper"].sweeps)
    assert [sweep for sweep in range(1, 1501) if schedule.keeps(sweep)] == list(range(600, 1501, 100))


@pytest.mark.parametrize("preset", PRESETS.values())
@pytest.mark.parametrize("done", [0, 7, 300])
def test_any_number_of_sweeps_ends_on_a_kept_sample_with_fresh_headings(preset, done):
    for n_sweeps in range(1, 130):
        schedule = Schedule.scaled(preset, n_sweeps, done)
        kept = [sweep for sweep in range(done + 1, done + n_sweeps + 1) if schedule.keeps(sweep)]
        assert (len(kept), kept[-1]) == (schedule.n_samples, done + n_sweeps)
        assert all(map(schedule.needs_headings, kept))


def test_shards_grow_slowly_with_the_corpus():
    assert [automatic_shards(n) for n in (249_999, 250_000, 4_000_000, 2**31)] == [1, 2, 4, 16]


def test_a_document_keeps_its_largest_topics():
    counts = sparse.csr_array(np.array([[5, 1, 9, 2], [0, 3, 0, 0]], np.int32))
    assert keep_largest(counts, 2).toarray().tolist() == [[5, 0, 9, 0], [0, 3, 0, 0]]
