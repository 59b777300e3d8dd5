"""What cross-validation found: scores, paired tests, and who was taken for whom."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from tcexplore.classify.methods import METHODS, Choice

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Results:
    """`papers` has the corpus `row`, `label`, `fold`, and each method's answer when it was held out."""

    papers: pd.DataFrame
    classes: list[str]
    choices: dict[str, list[Choice]]
    notes: list[str]

    @property
    def titles(self) -> dict[str, str]:
        """What people read for each method's name."""
        return {name: METHODS[name].title for name in self.choices}

    @cached_property
    def scores(self) -> pd.DataFrame:
        """By method: means over the folds, and their standard deviations."""
        folds = pd.DataFrame(
            {
                "method": name,
                "macro_f1": f1_score(papers["label"], papers[name], average="macro"),
                "accuracy": (papers["label"] == papers[name]).mean(),
            }
            for name in self.choices
            for _, papers in self.papers.groupby("fold")
        ).groupby("method", sort=False)
        return folds.mean().join(folds.std().add_suffix("_sd"))

    @property
    def best_graph_method(self) -> str:
        names = [name for name in self.choices if METHODS[name].is_graph_kernel]
        return str(self.scores.loc[names, "macro_f1"].idxmax())

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """McNemar's exact test of each question, on the papers that just one of two methods got right."""
        questions = [
            ("Do edges help?", "jaccard-svm", "concepts-svm"),
            ("Do graphs beat text?", self.best_graph_method, "text-svm"),
            ("Do graphs add to text?", "combined-svm", "text-svm"),
        ]
        return pd.DataFrame([self._compare(*question) for question in questions])

    def per_class(self, method: str) -> pd.DataFrame:
        measures = precision_recall_fscore_support(self.papers["label"], self.papers[method], zero_division=0)
        columns = dict(zip(("precision", "recall", "f1", "papers"), measures, strict=True))
        return pd.DataFrame({"name": self.classes, **columns})

    def confusion(self, method: str) -> np.ndarray:
        """True classes × predicted classes."""
        return confusion_matrix(self.papers["label"], self.papers[method])

    def usual_choice(self, method: str) -> Choice:
        """The tuned values that most folds chose."""
        return max(self.choices[method], key=self.choices[method].count)

    def _compare(self, question: str, first: str, second: str) -> dict[str, object]:
        right, other_right = (self.papers[name] == self.papers["label"] for name in (first, second))
        wins, losses = int((right & ~other_right).sum()), int((other_right & ~right).sum())
        p = float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
        clear = "Yes" if wins > losses else "No, they do worse"
        return {
            "question": question,
            "answer": clear if p < SIGNIFICANCE else "No clear difference",
            "first": first,
            "second": second,
            "macro_f1_difference": self.scores["macro_f1"][first] - self.scores["macro_f1"][second],
            "only_first_right": wins,
            "only_second_right": losses,
            "p": p,
        }
