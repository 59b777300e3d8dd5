"""Labelled examples for scorers, from made-up records."""

import numpy as np

from tcexplore.base.progress import no_progress
from tcexplore.corpus.stored import Corpus
from tcexplore.corpus.writer import write_corpus
from tcexplore.mesh.table import builtin_mesh
from tcexplore.recommend.examples import read_examples
from tcexplore.recommend.labels import corpus_labels
from tcexplore.recommend.registry import Labels


def corpus_of(records, folder):
    write_corpus(folder, records, builtin_mesh(), {"sources": []})
    return Corpus(folder)


def examples_of(corpus, labels=Labels.HEADINGS):
    space, assigned = corpus_labels(corpus, labels, builtin_mesh())
    return read_examples(corpus, np.arange(len(corpus)), space, assigned, no_progress)
