"""The map of a model's topics."""

import pandas as pd

from tcexplore.explore.topic_map import ASPECT, topic_categories, topic_map
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.listing import summarise_topics

__all__ = ["ASPECT", "map_topics"]


def map_topics(model: OpenModel) -> pd.DataFrame:
    """The largest topics: `topic`, its summary, its MeSH `category`, and `x`, `y`, `radius` on the map."""
    categories = topic_categories(model, model.mesh)
    return topic_map(model).join(summarise_topics(model)).join(categories).reset_index()
