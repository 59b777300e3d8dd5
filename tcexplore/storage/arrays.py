"""Arrays and sparse matrices as .npy files. Nothing is pickled."""

import os
from pathlib import Path

import numpy as np
from scipy import sparse

from tcexplore.storage.files import DamagedError

# On Windows a mapped file is an open one: no process could delete or move a model that a page has shown.
_MAPS_ARRAYS = os.name != "nt"


def load_array(path: Path) -> np.ndarray:
    """A read-only array: memory-mapped, except on Windows, so a page reads only the rows that it shows."""
    try:
        # Mapping also checks the shape that the file claims against its size, before any memory is taken.
        mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        raise DamagedError(path, "cannot be read") from error
    array = np.asarray(mapped) if _MAPS_ARRAYS else np.array(mapped)
    array.flags.writeable = False
    return array


def save_sparse(folder: Path, name: str, matrix: sparse.sparray) -> None:
    rows = sparse.csr_array(matrix)
    parts = {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr, "shape": np.array(rows.shape)}
    for part, values in parts.items():
        np.save(folder / f"{name}.{part}.npy", values, allow_pickle=False)


def load_sparse(folder: Path, name: str) -> sparse.csr_array:
    """A read-only matrix whose indices are checked to lie inside it."""
    data, indices, indptr, shape = (
        load_array(folder / f"{name}.{part}.npy") for part in ("data", "indices", "indptr", "shape")
    )
    try:
        matrix = sparse.csr_array((data, indices, indptr), shape=tuple(shape.tolist()))
        matrix.check_format(full_check=True)
    except (ValueError, TypeError) as error:
        raise DamagedError(folder / f"{name}.indices.npy", "does not fit the files beside it") from error
    return matrix
