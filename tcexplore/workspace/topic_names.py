"""The names that users give to topics. They lie beside a model's sealed files."""

import shutil
from contextlib import suppress
from pathlib import Path

import pandas as pd

from tcexplore.storage import DamagedError, read_entries, read_manifest, write_entries
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.shelf import clean_name

_FILE = "topic_names.json"


def topic_names(model_folder: Path) -> dict[int, str]:
    path = model_folder / _FILE
    if not path.exists():
        return {}
    try:
        return {topic: str(name) for topic, name in read_entries(path).items()}
    except DamagedError as error:
        advice = "cannot be read. Restore it from a backup, or delete it to go back to the automatic labels"
        raise DamagedError(path, advice) from error


def store_topic_names(model_folder: Path, names: dict[int, str]) -> None:
    write_entries(model_folder / _FILE, dict(sorted(names.items())))


def with_names(topics: pd.DataFrame, model_folder: Path) -> pd.DataFrame:
    """A table of `summarise_topics`, with the names that users gave as labels."""
    names = topic_names(model_folder)
    return topics.assign(label=[names.get(topic, label) for topic, label in topics["label"].items()])


def rename_topic(workspace: Workspace, model_folder: Path, topic: int, name: str) -> None:
    """An empty name brings the automatic label back."""
    with workspace.models.exclusive("topic-names"):
        names = topic_names(model_folder)
        names.pop(topic, None)
        if name.strip():
            names[topic] = clean_name(name, "topic")
        store_topic_names(model_folder, names)


def carry_over_names(old_model: Path, new_model: Path) -> None:
    """Keep names across a retraining, if it arrived at the very same topics."""
    with suppress(DamagedError, FileNotFoundError):
        if _topic_checksums(old_model) == _topic_checksums(new_model):
            shutil.copyfile(old_model / _FILE, new_model / _FILE)


def _topic_checksums(model_folder: Path) -> dict[str, str]:
    files = read_manifest(model_folder, "model")["files"]
    return {name: checksum for name, checksum in files.items() if name.startswith("topic_papers.")}
