import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcexplore.base.text import STOP_WORDS, WordVocabulary, stem, tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("HIV-1 in MCF-7 and CD34+ cells.", ["hiv-1", "mcf-7", "cd34+", "cells"]),
        ("HIV‐1, HIV–1", ["hiv-1", "hiv-1"]),
        ("NF-κB or NF-kappaB", ["nf-kappab", "or", "nf-kappab"]),
        ("Sjögren’s, Sjo\u0308gren's", ["sjogren", "sjogren"]),
        ("Ca²⁺ and Na+/K+ ﬁbres", ["ca2+", "na+", "k+", "fibres"]),
        ("mean+/-SD 12.5 (p < 0.05) 10-20 mg", ["mean", "sd"]),
        ("cancer--a hyper\u00adtension Taxol™", ["cancer", "hypertension", "taxol"]),
    ],
)
def test_tokens(text, words):
    assert tokenize(text) == words


def test_stems_are_porters_and_leave_names_whole():
    words = ["virus", "policy", "phosphorylation", "hiv-1", "cd34+"]
    assert stem(words) == ["viru", "polici", "phosphoryl", "hiv-1", "cd34+"]


def test_vocabulary_drops_rare_stems_and_shows_the_commonest_spelling():
    texts = [
        "the infected infections rare",
        "the infections infection rare rare",
        "the the the infections rare",
    ]
    vocabulary, counts = WordVocabulary.learn(texts)
    assert (vocabulary.stems, vocabulary.words) == (["infect"], ["infections"])
    assert counts.toarray().tolist() == [[2], [2], [1]]
    assert vocabulary.count(["Infecting unknown", ""]).toarray().tolist() == [[1], [0]]
    assert vocabulary.columns("the unknown infects") == [None, 0]


@given(st.lists(st.text(), max_size=5))
def test_counts_agree_with_the_tokeniser_on_any_text(texts):
    vocabulary, counts = WordVocabulary.learn(texts, min_count=1)
    assert counts.sum(axis=1).tolist() == [len(tokenize(text)) for text in texts]
    assert not STOP_WORDS & set(vocabulary.words)
