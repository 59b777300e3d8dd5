"""A model's topics, under the names that users gave them."""

import numpy as np
import pandas as pd

from tcexplore.base.cache import remembered
from tcexplore.explore import topics
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.names import topic_names


@remembered()
def automatic_topics(model: OpenModel) -> pd.DataFrame:
    """`summarise_topics`, with every label made from the topic's words and headings."""
    return topics.summarise_topics(model)


def topic_labels(model: OpenModel) -> dict[int, str]:
    """By topic number, the name that a user gave it or else its automatic label."""
    names = topic_names(model.folder)
    return {topic: names.get(topic, label) for topic, label in enumerate(automatic_topics(model)["label"], 1)}


def summarise_topics(model: OpenModel) -> pd.DataFrame:
    """By topic number: its `label`, `words`, `share` of all words, `papers` and `automatic_label`."""
    table = automatic_topics(model)
    return table.assign(label=list(topic_labels(model).values()), automatic_label=table["label"])


def list_topics(model: OpenModel, query: str = "", order: str = "") -> pd.DataFrame:
    """`topic` and its summary: best match to `query` or largest first, unless `order` is papers or name."""
    table = summarise_topics(model).drop(columns="automatic_label")
    if query:
        table = table.loc[topics.search_topics(model, table["label"].to_dict(), query)]
    if order == "papers":
        table = table.sort_values("papers", ascending=False, kind="stable")
    elif order == "name":
        table = table.sort_values("label", key=lambda labels: labels.str.casefold(), kind="stable")
    return table.reset_index()


def with_topic_labels(model: OpenModel, table: pd.DataFrame) -> pd.DataFrame:
    """`table` with the `label` and `words` of its `topic`, if it has that column."""
    return table.join(summarise_topics(model)[["label", "words"]], on="topic") if "topic" in table else table


def likeliest_topics(
    model: OpenModel, mixture: np.ndarray, count: int, minimum: float = 0.01
) -> pd.DataFrame:
    """`topic`, `p`, `label` and `words` for the largest parts of a mixture of topics."""
    return with_topic_labels(model, topics.ranked_topics(mixture, count, minimum))
