import pytest

from support.corpora import themed_records
from tcexplore.base.errors import NotFoundError
from tcexplore.corpus import writer
from tcexplore.corpus.record import Heading, Record
from tcexplore.corpus.stored import Corpus
from tcexplore.mesh.table import builtin_mesh

ODD_HEADINGS = (
    Heading("D007328", "An Older Name"),
    Heading("D999999", "From Next Year"),
    Heading("", "Unknown"),
)
RECORDS = [*themed_records(22), Record(title="No PMID", headings=ODD_HEADINGS, extra={"Group": "b"})]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "ROWS_PER_GROUP", 3)
    monkeypatch.setattr(writer, "GROUPS_PER_PART", 3)
    writer.write_corpus(tmp_path, RECORDS, builtin_mesh(), {})
    return Corpus(tmp_path)


def test_records_come_back_whole_from_any_part_in_the_order_asked(corpus):
    assert corpus.manifest["part_sizes"] == [9, 9, 5]
    assert list(corpus) == [corpus.record(row) for row in range(len(corpus))] == RECORDS
    assert corpus.citations([22, 0, 9, 0, 8])["paper"].tolist() == ["row-23", "1000", "1009", "1000", "1008"]
    assert corpus.citations([]).empty


def test_headings_are_counted_by_id_under_their_present_names(corpus):
    assert corpus.headings.loc["D007328"].tolist() == ["Insulin", 7]
    assert corpus.headings.loc["D999999"].tolist() == ["From Next Year", 1]
    assert corpus.rows_with(["D007328", "D000000"]).tolist() == [1, 5, 9, 13, 17, 21, 22]


@pytest.mark.parametrize("key", ["", "999", "row-0", "row-24", "row-x", "²", "9" * 5000])
def test_papers_are_found_by_key_or_not_at_all(corpus, key):
    assert (corpus.find("1010"), corpus.find("row-23")) == (10, 22)
    with pytest.raises(NotFoundError):
        corpus.find(key)
