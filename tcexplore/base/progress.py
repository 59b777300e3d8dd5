"""How long work tells a terminal or a page how far it has come."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Step:
    """`stage` is shown to users. A `total` of 0 means that the amount of work is not known."""

    stage: str
    done: int = 0
    total: int = 0
    log_likelihood: float | None = None


Progress = Callable[[Step], None]


def no_progress(step: Step) -> None:
    """The listener for callers that do not watch."""
