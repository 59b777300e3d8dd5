"""What an evaluation found, and the tables that are read from it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from tcexplore.base import metrics
from tcexplore.evaluate.folds import RANKED

FREQUENCY_BANDS = {"1–9": 1, "10–99": 10, "100–999": 100, "1,000 or more": 1_000}


@dataclass(frozen=True)
class MethodResult:
    """`scores` is `FoldResult.scores` with `fold`. `choices` has a value a fold; `seconds` sums them."""

    name: str
    title: str
    scores: pd.DataFrame
    ranking: np.ndarray
    choices: dict[str, list[float]]
    limits: list[str]
    seconds: float

    def means(self, check_tags: bool = True) -> pd.DataFrame:
        """By `rule` and `cutoff`: each measure's mean over the folds, with its `_low` and `_high`."""
        rows = self.scores[self.scores["check_tags"] == check_tags]
        folds = rows.groupby(["rule", "cutoff"], sort=False)[[*metrics.MEASURES, "recommended"]]
        extremes = [folds.min().add_suffix("_low"), folds.max().add_suffix("_high")]
        return pd.concat([folds.mean(), *extremes], axis=1).reset_index().dropna(subset="f2")

    def curve(self, check_tags: bool = True) -> pd.DataFrame:
        """The `means` of its ranking, at each `cutoff`."""
        means = self.means(check_tags)
        return means[means["rule"] == RANKED]

    def thresholds(self, check_tags: bool = True) -> pd.DataFrame:
        """By `rule`: the `means` where the method decides for itself how many labels to give."""
        means = self.means(check_tags)
        return means[means["rule"] != RANKED].set_index("rule")

    @property
    def best_cutoff(self) -> int:
        curve = self.curve()
        return int(curve["cutoff"].iloc[curve["f2"].argmax()])


@dataclass(frozen=True)
class AnswerKey:
    """The tested papers, in the order of every ranking: their corpus `rows` and their `truth`.

    `labels` has a row for each column of the truth: a label table with `papers`, its uses in the whole run,
    and `check_tag`.
    """

    rows: np.ndarray
    truth: sparse.csr_array
    labels: pd.DataFrame

    def mean_labels(self, check_tags: bool = True) -> float:
        """Of the papers that have any."""
        counts = self.truth @ (check_tags | ~self.labels["check_tag"].to_numpy()).astype(np.int32)
        return float(counts.sum() / max(np.count_nonzero(counts), 1))

    def by_label(self, ranking: np.ndarray) -> pd.DataFrame:
        """How each label fares when every paper gets all of `ranking`."""
        width = len(self.labels)
        counts = self.labels.assign(
            assigned=np.bincount(self.truth.indices, minlength=width),
            recommended=np.bincount(ranking[ranking >= 0], minlength=width),
            correct=np.bincount(ranking[metrics.hits(ranking, self.truth)], minlength=width),
        )
        return _with_scores(counts).sort_values("papers", ascending=False, kind="stable")

    def by_frequency(self, ranking: np.ndarray) -> pd.DataFrame:
        """`by_label`, pooled over the labels of each `band` of papers."""
        labels = self.by_label(ranking).assign(labels=1)
        band = pd.cut(
            labels["papers"], [*FREQUENCY_BANDS.values(), np.inf], right=False, labels=list(FREQUENCY_BANDS)
        )
        pooled = labels.groupby(band.rename("band"), observed=True)
        return _with_scores(pooled[["labels", "assigned", "recommended", "correct"]].sum().reset_index())

    def by_paper(self, ranking: np.ndarray) -> pd.DataFrame:
        """Indexed by position among the tested papers, best first."""
        counts = {
            "row": self.rows,
            "assigned": metrics.label_counts(self.truth),
            "recommended": (ranking != metrics.NO_LABEL).sum(axis=1),
            "correct": metrics.hits(ranking, self.truth).sum(axis=1),
        }
        return _with_scores(pd.DataFrame(counts)).sort_values("f2", ascending=False, kind="stable")

    def compare(self, position: int, ranking: np.ndarray) -> dict[str, pd.DataFrame]:
        """One paper's labels: `found`, `missed`, and the `extra` ones that only other papers have."""
        assigned = self.truth[[position]].indices
        recommended = ranking[position][ranking[position] >= 0]
        right = np.isin(recommended, assigned)
        columns = {
            "found": recommended[right],
            "missed": np.setdiff1d(assigned, recommended),
            "extra": recommended[~right],
        }
        return {kind: self.labels.iloc[chosen] for kind, chosen in columns.items()}


def _with_scores(counts: pd.DataFrame) -> pd.DataFrame:
    correct, recommended, assigned = (
        counts[name].to_numpy() for name in ("correct", "recommended", "assigned")
    )
    return counts.assign(
        f2=metrics.f_score(correct, recommended, assigned, 2),
        recall=metrics.ratio(correct, assigned),
        precision=metrics.ratio(correct, recommended),
    )
