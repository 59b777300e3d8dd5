"""Naming a topic, and settling the names that found no topic after a new training."""

from collections.abc import Iterator
from contextlib import contextmanager

from tcexplore.base.errors import NotFoundError, SettingsError
from tcexplore.storage.shelf import MAX_NAME_LENGTH, clean_name
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics import names
from tcexplore.workspace.topics.listing import topic_labels
from tcexplore.workspace.topics.names import InheritedName

__all__ = ["MAX_NAME_LENGTH"]


def name_topic(model: OpenModel, topic: int, name: str) -> str:
    """Returns the topic's label from now on. An empty name brings the automatic label back."""
    if not isinstance(name, str):
        raise SettingsError("Give the topic's name as text. Empty text brings its automatic label back.")
    number, name = model.topic_column(topic) + 1, name.strip() and clean_name(name, "topic")
    with _changing_latest(model):
        given, waiting = names.topic_names(model.folder), names.unmatched_names(model.folder)
        given.pop(number, None)
        names.store_topic_names(model.folder, given | ({number: name} if name else {}))
        if placed := next((one for one in waiting if one.name == name), None):
            _forget(model, placed)
    return name or topic_labels(model)[number]


def unnamed_topics(model: OpenModel) -> dict[int, str]:
    """The automatic labels of the topics that have no name yet."""
    named = names.topic_names(model.folder)
    return {topic: label for topic, label in topic_labels(model).items() if topic not in named}


def delete_unmatched_name(model: OpenModel, name: InheritedName) -> None:
    with _changing_latest(model):
        _forget(model, name)


def _forget(model: OpenModel, name: InheritedName) -> None:
    others = [one for one in names.inherited_names(model.folder) if one != name]
    names.store_inherited_names(model.folder, others)


@contextmanager
def _changing_latest(model: OpenModel) -> Iterator[None]:
    """A name written to a version that has a successor would be lost."""
    with names.changing_names(model.workspace):
        if model.workspace.models.require_id(model.entry.id).version != model.entry.version:
            raise NotFoundError("This model has just been replaced. Open it again, and then try again.")
        yield
