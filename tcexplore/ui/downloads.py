"""The download under every table and plot."""

import io
from collections.abc import Callable
from typing import IO

import pandas as pd
import streamlit as st

from tcexplore.workspace.tables import table_as_csv


def download(content: Callable[[], bytes | str], file_name: str, label: str, key: str | None = None) -> None:
    """`content` runs only on a click, and outside the page: it must not call Streamlit."""
    st.download_button(
        label,
        content,
        file_name,
        key=key or f"download-{file_name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def written(write: Callable[[IO[bytes]], None]) -> Callable[[], bytes]:
    """The `content` of a download, from a function that writes a file."""

    def content() -> bytes:
        write(file := io.BytesIO())
        return file.getvalue()

    return content


def download_table(
    table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str = "CSV", key: str | None = None
) -> None:
    download(lambda: table_as_csv(table() if callable(table) else table), f"{name}.csv", label, key)
