import io
import re

import pytest

from support.pubmed_xml import article, article_set
from tcexplore.corpus.exports import ris_entry
from tcexplore.corpus.readers import read_file
from tcexplore.corpus.record import Record
from tcexplore.mesh.table import builtin_mesh


def authors_in(text):
    (record,) = read_file(io.BytesIO(text.encode()), builtin_mesh(), name="export")
    return record.authors


@pytest.mark.parametrize("suffix", ["Jr", "Sr", "2nd", "3rd", "4th", "II", "III", "IV"])
def test_every_format_of_pubmed_gives_the_same_names(suffix):
    names = (f"Author AB {suffix}", "Example C", f"van Sample D {suffix}")
    tags = "".join(
        f"<Author><LastName>{surname}</LastName><Initials>{initials}</Initials>{more}</Author>"
        for surname, initials, more in [
            ("Author", "AB", f"<Suffix>{suffix}</Suffix>"),
            ("Example", "C", ""),
            ("van Sample", "D", f"<Suffix>{suffix}</Suffix>"),
        ]
    )
    exports = [
        re.sub("(?s)<Author[ >].*</Author>", tags, article_set(article(1)).decode()),
        "PMID- 1\n" + "".join(f"AU  - {name}\n" for name in names),
        "<1. >\nTI  - A\n" + "".join(f"AU  - {name}\n" for name in names),
        f'PMID,Title,Authors\n1,A,"{", ".join(names)}."\n',
        f"1. J Ex. 2003;1(2):3-4.\n\nA title.\n\n{'(1), '.join(names)}(2).\n\nWe saw.\n\nPMID: 1\n",
    ]
    assert list(map(authors_in, exports)) == [names] * len(exports)


@pytest.mark.parametrize(
    ("separator", "names"),
    [
        (", ", ("Author A.B., Jr.", "Example C.", "Sample D., III")),
        (", ", ("Author Jr. A.B.", "Example C.")),
        (", ", ("Author II", "Example IV", "Sample V")),
        (" and ", ("Author, A. B., Jr.", "Example, C.", "Sample, 3rd, D.")),
        ("; ", ("Author, A. B., Jr.", "Example Jr, C.")),
        ("", ("Author, A. B., Jr.",)),
        ("", ("Author III, A. B.",)),
    ],
)
def test_a_suffix_in_a_cell_is_not_an_author(separator, names):
    assert authors_in(f'Title,Authors\nA,"{separator.join(names)}"\n') == names


def test_json_names_in_parts():
    line = '{"title": "A", "author": [{"family": "Author", "given": "A.", "suffix": "Jr."}]}'
    assert authors_in(line) == ("Author A. Jr.",)


def test_ris_has_the_suffix_where_reference_managers_look_for_it():
    names = ("Author AB Jr", "van Sample D III", "Example II")
    written = ("Author, A.B., Jr", "van Sample, D., III", "Example, I.I.")
    assert authors_in(ris_entry(Record(title="A", authors=names))) == written
