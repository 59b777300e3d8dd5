"""A model's topics, under the names that users gave them."""

import pandas as pd

from tcexplore.base.cache import remembered
from tcexplore.explore import topics
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.names import with_names


@remembered()
def automatic_topics(model: OpenModel) -> pd.DataFrame:
    """`summarise_topics`, with every label made from the topic's words and headings."""
    return topics.summarise_topics(model)


def summarise_topics(model: OpenModel) -> pd.DataFrame:
    """By topic: its `label`, `words`, `share` and `papers`."""
    return with_names(automatic_topics(model), model.folder)
