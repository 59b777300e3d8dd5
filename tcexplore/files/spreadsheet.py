"""Tables as files that a spreadsheet opens safely."""

from typing import Any

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text_cell(value: Any) -> Any:
    """A leading apostrophe stops a spreadsheet from running a title as a formula.

    Text that looks as if it had been given one gets another, so that an import can always take one off.
    """
    return f"'{value}" if isinstance(value, str) and value.lstrip("'").startswith(_FORMULA_STARTS) else value


def to_csv(table: pd.DataFrame) -> bytes:
    safe = table.apply(lambda column: column if column.dtype.kind in "biuf" else column.map(as_text_cell))
    text = safe.rename(columns=as_text_cell).to_csv(index=False, float_format="%.6g")
    # Without the byte-order mark Excel garbles accents.
    return text.encode("utf-8-sig")
