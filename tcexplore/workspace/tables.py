"""Saving any table that a use case returned."""

import pandas as pd

from tcexplore.files.spreadsheet import to_csv


def table_as_csv(table: pd.DataFrame) -> bytes:
    """CSV that Excel opens safely. The items of a list share one cell."""
    return to_csv(table.map(lambda cell: "; ".join(map(str, cell)) if isinstance(cell, list) else cell))
