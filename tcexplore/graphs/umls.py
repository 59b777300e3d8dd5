"""A vocabulary from the UMLS Metathesaurus, for those who hold its licence: MRCONSO.RRF and MRREL.RRF."""

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from tcexplore.base.errors import InputError
from tcexplore.base.progress import Progress, Step, no_progress
from tcexplore.base.text import STOP_WORDS
from tcexplore.files.unpack import file_error, unpack
from tcexplore.graphs.ontology import Ontology, Relation, category_of, relation_matrix
from tcexplore.mesh.matching import ConceptMatcher, Term
from tcexplore.mesh.vocabulary import Mesh
from tcexplore.storage.arrays import load_sparse, save_sparse

# The matcher keeps every name in memory.
MAX_NAMES = 3_000_000
NAMES_FILE, RELATIONS_FILE = "MRCONSO.RRF", "MRREL.RRF"
# Every line ends with a bar, and so with one more, empty field.
_COLUMNS = {
    NAMES_FILE: "CUI LAT TS LUI STT SUI ISPREF AUI SAUI SCUI SDUI SAB TTY CODE STR SRL SUPPRESS CVF END",
    RELATIONS_FILE: "CUI1 AUI1 STYPE1 REL CUI2 AUI2 STYPE2 RELA RUI SRUI SAB SL RG DIR SUPPRESS CVF END",
}
# REL says what the second concept is to the first.
_CODES = {
    Relation.PARENT: ["PAR", "RB"],
    Relation.SYNONYM: ["SY", "RQ"],
    Relation.SIBLING: ["SIB"],
    Relation.OTHER: ["RO", "RL"],
}
_INVERSE_PARENT = ["CHD", "RN"]


def convert(
    source: Path, target: Path, sources: Collection[str] = (), progress: Progress = no_progress
) -> dict[str, int]:
    """Keep in `target` the current English names and their relations, from `sources` (SAB) or from all."""
    names_path, relations_path = (_find(source, name) for name in _COLUMNS)
    atoms = _read_names(names_path, {name.upper() for name in sources}, progress)
    concepts = atoms.sort_values("preferred", ascending=False, kind="stable").groupby("ui").first()
    concepts[["name", "heading"]].fillna("").to_parquet(target / "concepts.parquet")
    names = atoms[["ui", "name"]].drop_duplicates()
    names.to_parquet(target / "names.parquet", index=False)
    links = 0
    for relation, pairs in _read_relations(relations_path, concepts.index, progress).items():
        matrix = relation_matrix(pairs[0], pairs[1], len(concepts))
        save_sparse(target, relation.label, matrix)
        links += matrix.nnz
    return {"concepts": len(concepts), "names": len(names), "relations": links}


def umls_ontology(folder: Path, title: str, mesh: Mesh) -> Ontology:
    """What `convert` stored. A concept that MeSH has too takes its heading's category."""
    concepts = pd.read_parquet(folder / "concepts.parquet")
    categories = {descriptor.ui: category_of(descriptor) for descriptor in mesh}
    concepts["heading"] = concepts["heading"].where(concepts["heading"].isin(list(categories)), "")
    concepts.insert(1, "category", concepts["heading"].map(categories | {"": ""}))

    def make_matcher() -> ConceptMatcher:
        names = pd.read_parquet(folder / "names.parquet")
        return ConceptMatcher(map(Term, names["ui"], names["name"]))

    relations = {relation: load_sparse(folder, relation.label) for relation in _CODES}
    return Ontology(title, concepts, relations, make_matcher)


def _find(source: Path, name: str) -> Path:
    """`source` is a release, its META folder, or either file."""
    folder = source.parent if source.is_file() else source
    for path in (*sorted(folder.glob("*")), *sorted(folder.glob("META/*"))):
        if path.name.upper() in (name, f"{name}.GZ"):
            return path
    raise InputError(
        f"There is no {name} in {folder}. Give the folder of an unpacked UMLS release, which holds "
        f"{NAMES_FILE} and {RELATIONS_FILE}."
    )


def _current_rows(path: Path, layout: str, wanted: list[str], progress: Progress) -> Iterator[pd.DataFrame]:
    """The lines that are not suppressed, a block at a time."""
    columns = _COLUMNS[layout].split()
    types = dict.fromkeys([*wanted, "SUPPRESS"], pa.string())
    options = {
        "read_options": csv.ReadOptions(column_names=columns, block_size=1 << 24, use_threads=False),
        "parse_options": csv.ParseOptions(delimiter="|", quote_char=False),
        "convert_options": csv.ConvertOptions(column_types=types, include_columns=list(types)),
    }
    for file in unpack(path):
        try:
            for batch in csv.open_csv(file.stream, **options):
                progress(Step(f"Reading {layout}"))
                rows = batch.to_pandas()
                yield rows[rows["SUPPRESS"] == "N"]
        except pa.ArrowInvalid as error:
            cause = f"every line should be UTF-8 text with {len(columns) - 1} fields, each ended by a bar"
            raise file_error(path.name, f"{cause} ({error}). Unpack it again from the release.") from error


def _read_names(path: Path, sources: set[str], progress: Progress) -> pd.DataFrame:
    wanted = ["CUI", "LAT", "TS", "STT", "ISPREF", "SDUI", "SAB", "STR"]
    blocks, sizes, kept = [], pd.Series(dtype=float), 0
    for rows in _current_rows(path, NAMES_FILE, wanted, progress):
        ordinary = rows["STR"].str.lower().isin(STOP_WORDS) & ~rows["STR"].str.isupper()
        rows = rows[(rows["LAT"] == "ENG") & ~ordinary]
        sizes = sizes.add(rows["SAB"].value_counts(), fill_value=0)
        rows = rows[rows["SAB"].isin(sources)] if sources else rows
        kept += len(rows)
        if kept <= MAX_NAMES:
            atoms = {
                "ui": rows["CUI"],
                "name": rows["STR"],
                "heading": rows["SDUI"].where((rows["SAB"] == "MSH") & rows["SDUI"].str.startswith("D")),
                "preferred": (rows["TS"] == "P") & (rows["STT"] == "PF") & (rows["ISPREF"] == "Y"),
            }
            blocks.append(pd.DataFrame(atoms))
    largest = ", ".join(f"{name} ({size:,.0f})" for name, size in sizes.nlargest(15).items())
    if sizes.empty:
        raise InputError(f"{path.name} holds no English name that is in use. Check the subset that you made.")
    if absent := sorted(sources.difference(sizes.index)):
        raise InputError(
            f"{path.name} has no English names from “{absent[0]}”. Its largest sources: {largest}."
        )
    if kept > MAX_NAMES:
        raise InputError(
            f"That makes {kept:,} names, and at most {MAX_NAMES:,} can be held in memory. Choose fewer "
            f"sources. The largest are {largest}."
        )
    return pd.concat(blocks)


def _read_relations(path: Path, concepts: pd.Index, progress: Progress) -> dict[Relation, np.ndarray]:
    """For each relation, 2 × links: concept numbers, from and to."""
    found = {relation: [np.empty((2, 0), np.int32)] for relation in _CODES}
    for rows in _current_rows(path, RELATIONS_FILE, ["CUI1", "REL", "CUI2"], progress):
        pairs = np.array([concepts.get_indexer(pd.Index(rows[end])) for end in ("CUI1", "CUI2")], np.int32)
        known = (pairs >= 0).all(axis=0)
        for relation, codes in _CODES.items():
            found[relation].append(pairs[:, known & rows["REL"].isin(codes).to_numpy()])
        found[Relation.PARENT].append(pairs[::-1, known & rows["REL"].isin(_INVERSE_PARENT).to_numpy()])
    return {relation: np.hstack(blocks) for relation, blocks in found.items()}
