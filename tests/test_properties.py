"""What holds for any input, tried on a fixed series of generated ones."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from support.pubmed_xml import article, article_set
from tcexplore.base.errors import InputError
from tcexplore.base.text import WordVocabulary, count_spellings
from tcexplore.corpus.readers import read_file
from tcexplore.corpus.record import Record
from tcexplore.corpus.schema import to_records, to_table
from tcexplore.mesh.table import builtin_mesh
from tcexplore.model.estimator import TopicConceptModel

WORDS = st.sampled_from(
    [
        "=1+1",
        "@home",
        "-5",
        '"q"',
        "a,b",
        "x;y",
        "<",
        "5 > 3",
        "R&D",
        "$x$",
        "../up",
        "ER -",
        "café",
        "β",
        "中",
        "😀",
    ]
)
SENTENCES = st.lists(WORDS | st.from_regex(r"[a-z]{2,8}", fullmatch=True), min_size=1, max_size=6).map(
    " ".join
)


def read(content):
    return list(read_file(io.BytesIO(content), builtin_mesh(), name="export"))


GOOD_FILES = [
    article_set(article(1, headings=["Asthma/*drug therapy"]), article(2)),
    b"PMID- 1\nDP  - 2003 Winter\nTI  - A title\n      wrapped.\nMH  - Humans\n\nPMID- 2\nTI  - Another\n",
    b"TY  - JOUR\r\nTI  - A title\r\nPY  - 2003\r\nKW  - Humans\r\nER  - \r\n",
    b"<1. >\nUI  - 1\nTI  - A title\nMH  - *Asthma/dt [Drug Therapy]\n",
    b'PMID;Title;Year;MeSH Terms\n1;"A; title";2003;"Humans; Asthma"\n',
    b'{"pmid": 1, "title": "A title", "year": 2003, "mesh": ["Humans"]}\n{"pmid": 2, "title": "Another"}\n',
    b"31000001\n31000002\n",
]
EDITS = st.tuples(
    st.floats(0, 1),
    st.integers(0, 12),
    st.binary(max_size=4) | st.text('<>"\n;:[]{}-/*0', max_size=4).map(str.encode),
)


@pytest.mark.parametrize("content", GOOD_FILES, ids=range(len(GOOD_FILES)))
@given(st.lists(EDITS, min_size=1, max_size=4))
def test_a_mangled_file_gives_records_that_can_be_stored_or_else_a_message(content, edits):
    for share, removed, inserted in edits:
        at = int(share * len(content))
        content = content[:at] + inserted + content[at + removed :]
    try:
        records = [item for item in read(content) if isinstance(item, Record)]
    except InputError as error:
        refusal = str(error)
    else:
        assert to_records(to_table(records)) == records
        return
    assert refusal.startswith("Cannot read export")


@given(st.lists(SENTENCES, min_size=1, max_size=8), st.integers(1, 8))
def test_where_blocks_of_text_end_changes_neither_vocabulary_nor_counts(texts, size):
    vocabulary, counts = WordVocabulary.learn(texts, min_count=1)
    blocks = (count_spellings(texts[first : first + size]) for first in range(0, len(texts), size))
    in_blocks, block_counts = WordVocabulary.from_blocks(blocks, min_count=1)
    assert (in_blocks.stems, in_blocks.words) == (vocabulary.stems, vocabulary.words)
    np.testing.assert_array_equal(block_counts.toarray(), counts.toarray())


@given(
    arrays(np.int32, (6, 7), elements=st.integers(0, 9)).filter(np.any),
    arrays(np.int32, (6, 3), elements=st.integers(0, 1)),
    st.fixed_dictionaries(
        {
            "n_topics": st.integers(1, 20),
            "n_shards": st.integers(1, 7),
            "preset": st.sampled_from(["default", "paper"]),
        }
    ),
)
def test_the_sampler_keeps_every_token_and_threads_change_nothing(words, headings, settings):
    one, three = (TopicConceptModel(n_sweeps=3, n_threads=n, **settings).fit(words, headings) for n in (1, 3))
    np.testing.assert_array_equal(one.assignments_.words, three.assignments_.words)
    np.testing.assert_array_equal(one.assignments_.headings, three.assignments_.headings)
    np.testing.assert_allclose(one.word_topic_counts_.sum(axis=1), words.sum(axis=0), rtol=1e-5)
    np.testing.assert_allclose(one.document_topic_counts_.sum(axis=1), words.sum(axis=1), rtol=1e-5)
    np.testing.assert_allclose(
        one.heading_topic_counts_.sum(axis=1), headings[words.any(axis=1)].sum(axis=0), rtol=1e-5
    )
    np.testing.assert_allclose(one.transform(words).sum(axis=1), words.any(axis=1), rtol=1e-4)
