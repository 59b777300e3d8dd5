"""What a user chooses before an evaluation. Light to import, since the commands' help lists it."""

import re

from tcexplore.base.errors import SettingsError
from tcexplore.evaluate.settings import MAX_FOLDS, EvaluationSettings, SplitBy
from tcexplore.model.settings import MAX_SEED, MAX_SWEEPS
from tcexplore.recommend.registry import METHODS, Labels

__all__ = ["MAX_FOLDS", "MAX_SEED", "MAX_SWEEPS", "METHODS", "EvaluationSettings", "Labels", "SplitBy"]


def whole_numbers(text: str, what: str) -> tuple[int, ...]:
    """Read a list such as "300, 600"."""
    parts = text.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise SettingsError(f"Give {what} as whole numbers with commas between them, such as 300,600.")
    if grouped := re.search(r"(?<!\d)(?:1,\d{3}|2,000)(?!\d)", text):
        raise SettingsError(
            f"Write {grouped[0]} without its comma, or with a space after it if you mean two."
        )
    return tuple(dict.fromkeys(map(int, parts)))
