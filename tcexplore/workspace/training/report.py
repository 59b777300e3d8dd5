"""What a training made."""

from dataclasses import dataclass

from tcexplore.model.too_long import TooLong, describe_too_long
from tcexplore.storage import kinds
from tcexplore.workspace.home import Entry
from tcexplore.workspace.models.opening import OpenModel


@dataclass(frozen=True)
class TrainingReport:
    """`too_long` are the papers that the sampler could not take."""

    topics: int
    documents: int
    tokens: int
    sweeps: int
    sampling_seconds: float
    log_likelihood_per_token: float
    too_long: list[TooLong]

    @property
    def left_out(self) -> str:
        """A sentence that names those papers, or ""."""
        return describe_too_long(self.too_long)


def training_report(model: Entry) -> TrainingReport:
    manifest = kinds.MODEL.manifest(model.folder)
    return TrainingReport(manifest["settings"]["topics"], **{"too_long": []} | manifest["training"])


def likelihood_trace(model: OpenModel) -> list[tuple[int, float]]:
    """Each sweep that was measured, with its log-likelihood per word."""
    return [(int(sweep), value) for sweep, value in model.estimator.log_likelihood_trace_.tolist()]
