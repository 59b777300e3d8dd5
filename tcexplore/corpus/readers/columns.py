"""Which column of a table, or key of a JSON object, holds which field of a record."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from tcexplore.base.errors import InputError, SettingsError
from tcexplore.mesh.vocabulary import fold

# For each field, the names that it goes by, best first. `index_terms` may mix MeSH with other keywords.
_NAMES = {
    "pmid": "pmid, pubmed id, medline pmid, pubmed, pmids, pubmed identifier, pubmed pmid",
    "doi": "doi, digital object identifier",
    "title": "title, article title, document title, primary title, paper title, titles",
    "abstract": "abstract, abstract text, abstract note, abstracts",
    "authors": "authors, author names, author, author(s), author full names",
    "journal": "journal, source title, journal/book, journal title, journal name, publication title, "
    "container title, secondary title, source",
    "year": "year, publication year, pub year, year published, published year, publication date, "
    "date of publication, pub date, issued, date",
    "volume": "volume",
    "issue": "issue",
    "pages": "pages, page, pagination, page start, first page, start page",
    "last_page": "page end, last page, end page",
    "languages": "languages, language, language of original document, article language",
    "publication_types": "publication types, document type, publication type",
    "mesh": "mesh, mesh terms, mesh headings, mesh major, mesh term, mesh heading, mesh descriptors, "
    "mesh subject headings, medical subject headings, headings, mesh ids",
    "index_terms": "subject headings, automatic tags, manual tags",
    "substances": "substances, chemicals, chemical list",
    "keywords": "author keywords, keywords",
    "indexing_method": "indexing method",
}
# Web of Science, Ovid and converted RIS name columns by tag. These count only beside TI.
_TAGS = {
    **{
        "pmid": "pm",
        "doi": "di, do",
        "title": "ti",
        "abstract": "ab",
        "authors": "au",
        "journal": "jt, jn, so",
    },
    **{"year": "py, yr, dp", "volume": "vl", "pages": "bp, pg", "last_page": "ep", "languages": "la, lg"},
    **{"publication_types": "dt", "index_terms": "mh", "keywords": "de, kw"},
}

FIELDS = tuple(_NAMES)
"""What `columns` may map. A table needs one of the `ESSENTIAL_FIELDS`."""
ESSENTIAL_FIELDS = frozenset({"pmid", "title", "abstract"})
OVID_ID_COLUMNS = ("DB", "UI")
# Our exports put this after the name of a user's own column that might be taken for a field.
_KEPT_MARK = " (extra)"


class UnknownColumnsError(InputError):
    """A table whose columns have to be chosen. `header` and `rows` are its first lines, to choose from."""

    def __init__(self, message: str, header: Sequence[str] = (), rows: Sequence[Sequence[str]] = ()) -> None:
        super().__init__(message)
        self.header = list(header)
        self.rows = [list(row) for row in rows]


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """One form for "MeSH Terms", "mesh_terms" and "meshTerms"."""
    return re.sub(r"[\W_]", "", fold(name))


def _keys(names_by_field: Mapping[str, str]) -> dict[str, list[str]]:
    return {field: list(map(column_key, names.split(","))) for field, names in names_by_field.items()}


_NAME_KEYS, _TAG_KEYS = _keys(_NAMES), _keys(_TAGS)


def check_chosen(chosen: Mapping[str, str]) -> None:
    if unknown := sorted(set(chosen) - set(FIELDS)):
        raise SettingsError(f"There is no field called {unknown[0]!r}. The fields are {', '.join(FIELDS)}.")


def match_columns(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """The position of each field found. A choice overrides the usual names; "" turns a field off."""
    keys = list(map(column_key, header))
    found = {
        field: header.index(column) if column in header else keys.index(column_key(column))
        for field, column in chosen.items()
        if column and column_key(column) in keys
    }
    for field, names in _NAME_KEYS.items():
        tags = _TAG_KEYS.get(field, []) if "ti" in keys else []
        # IS is the issue in Web of Science, but the ISSN in Ovid and PubMed.
        tags = ["is"] if field == "issue" and "ut" in keys else tags
        free = (keys.index(name) for name in names + tags if name in keys)
        position = next((one for one in free if one not in found.values()), None)
        if position is not None and field not in chosen:
            found[field] = position
    return found


def is_vendor_export(header: Sequence[str]) -> bool:
    """From Scopus, Embase, Web of Science or Ovid, not from the user's own hand."""
    return not {"sourcetitle", "ti"}.isdisjoint(map(column_key, header))


def exported_name(column: str, fields: Sequence[str]) -> str:
    """The name under which a kept column can follow the columns `fields` and not be misread."""
    is_harmless = (
        match_columns([*fields, column], {}) == match_columns(fields, {})
        and column.casefold() not in map(str.casefold, fields)
        and not (is_vendor_export([column]) or column in OVID_ID_COLUMNS or column.endswith(_KEPT_MARK))
    )
    return column if is_harmless else column + _KEPT_MARK


def kept_names(header: Sequence[str], kept: Sequence[int]) -> list[str]:
    """The header, with the mark of `exported_name` taken off the `kept` columns unless two would clash."""
    plain = {index: header[index].removesuffix(_KEPT_MARK) for index in kept}
    if len(set(plain.values())) < len(plain):
        return list(header)
    return [plain.get(index, name) for index, name in enumerate(header)]
