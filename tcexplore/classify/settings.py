"""Which papers to classify, by which labels, and with which graphs."""

from dataclasses import dataclass

from tcexplore.base.errors import SettingsError
from tcexplore.graphs.settings import GraphSettings, graph_settings

FOLDS = 5
MAX_CLASSES = 50


@dataclass(frozen=True)
class ClassifySettings:
    """Labels are the `keywords` if there are any, else the user's `column` if it is named, else journals.

    `classes` keeps the largest journals or values of the column. `prune` is the share of the lightest edges
    to drop; None tunes it.
    """

    keywords: tuple[str, ...] = ()
    column: str = ""
    classes: int = 10
    per_class: int = 200
    hide_keywords: bool = False
    preset: str = "default"
    extractor: str | None = None
    prune: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        tidied = (" ".join(keyword.lower().split()) for keyword in self.keywords)
        object.__setattr__(self, "keywords", tuple(dict.fromkeys(filter(None, tidied))))
        object.__setattr__(self, "extractor", self.graphs.extractor)
        if self.keywords and self.column:
            raise SettingsError("Labels come from keywords or from a column. Give only one of the two.")
        if not 2 <= (len(self.keywords) or self.classes) <= MAX_CLASSES:
            what = "keywords" if self.keywords else "classes"
            raise SettingsError(f"Classifying needs from 2 to {MAX_CLASSES} {what} to tell apart.")
        if self.per_class < FOLDS:
            raise SettingsError(f"Allow at least {FOLDS} papers a class, one for each fold.")
        if self.prune is not None and not 0 <= self.prune < 1:
            raise SettingsError("The share of edges to prune must be at least 0 and less than 1.")
        if self.seed < 0:
            raise SettingsError("The seed must be 0 or more.")

    @property
    def graphs(self) -> GraphSettings:
        return graph_settings(self.preset, self.extractor)

    @property
    def label_name(self) -> str:
        return "keyword" if self.keywords else self.column or "journal"
