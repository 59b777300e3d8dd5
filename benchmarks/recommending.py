"""Recommendations from all of MeSH beside Annif's: quality, calibration, speed and memory.

    python benchmarks/recommending.py --annif ENVIRONMENT
    python benchmarks/recommending.py --annif ENVIRONMENT --train TRAIN --test TEST

The first uses the sample's split. Without --annif the peer is left out.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from machine import PeakMemory, hardware, print_header, print_row
from recommending_annif import Annif
from recommending_data import data_options, read_records, sample_split, tcexplore, write_records

from tcexplore.base.metrics import f_score
from tcexplore.corpus.record import Record
from tcexplore.recommend.answers import recommend_many
from tcexplore.recommend.inputs import Submission
from tcexplore.recommend.reasons import explain
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.recommending.ensembles import find_ensemble

PLACES = 15
_BINS = 10
_TIMED_ALONE = 100


def measured(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds, and the peak of gigabytes beyond what this process held before."""
    with PeakMemory() as before:
        subprocess.run([sys.executable, "-c", "import time; time.sleep(0.3)"], check=True)
    with PeakMemory() as peak:
        started = perf_counter()
        work()
        return perf_counter() - started, (peak.megabytes - before.megabytes) / 1000


def scores(answers: list[dict], test: list[dict]) -> dict[str, float]:
    def counts(cutoff: int) -> np.ndarray:
        """Rows of the correct, the recommended and the assigned headings; a column a paper."""
        given = ({heading["name"] for heading in answer["headings"][:cutoff]} for answer in answers)
        pairs = zip(given, (set(record["mesh"]) for record in test), strict=True)
        return np.array([(len(made & true), len(made), len(true)) for made, true in pairs]).T

    return {
        "doc_f1_at_10": f_score(*counts(10), 1).mean(),
        "micro_f1_at_10": f_score(*counts(10).sum(axis=1), 1),
        "doc_f2_at_15": f_score(*counts(15), 2).mean(),
    }


def calibration_error(answers: list[dict], test: list[dict]) -> float:
    """Over the headings given, in ten bins by score: the mean gap between score and share of hits."""
    pairs = [
        (heading["score"], heading["name"] in record["mesh"])
        for answer, record in zip(answers, test, strict=True)
        for heading in answer["headings"]
    ]
    scores, hits = np.array(pairs).T
    return np.abs(np.bincount(np.minimum(scores * _BINS, _BINS - 1).astype(int), scores - hits)).sum() / len(
        hits
    )


def print_once_loaded(home: Path, test: list[dict]) -> None:
    workspace = Workspace(home)
    ensemble = find_ensemble(open_model(workspace, workspace.models.find("model")))
    texts = [Submission(one["pmid"], Record(title=one["title"], abstract=one["abstract"])) for one in test]
    alone = []
    for text in texts[:_TIMED_ALONE]:
        started = perf_counter()
        explain(ensemble, text.record.text, next(recommend_many(ensemble, [text])).headings)
        alone.append(1000 * (perf_counter() - started))
    started = perf_counter()
    chosen = [set(answer.headings["name"]) for answer in recommend_many(ensemble, texts)]
    rate = len(texts) / (perf_counter() - started)
    pairs = zip(chosen, (set(one["mesh"]) for one in test), strict=True)
    f1 = np.mean([2 * len(made & true) / (len(made) + len(true)) for made, true in pairs])
    print_header("The ensemble, once loaded", "")
    print_row("One abstract with its reasons, median", f"{np.median(alone):.0f} ms")
    print_row("The same, 95th percentile", f"{np.quantile(alone, 0.95):.0f} ms")
    print_row("Abstracts a second in a batch", f"{rate:.0f}")
    print_row("Headings that it chooses to give, mean", f"{np.mean(list(map(len, chosen))):.1f}")
    print_row("Document F1 of those", f"{f1:.3f}")


def main(folder: Path) -> None:
    parser = data_options(__doc__)
    parser.add_argument("--test", type=Path, help="goes with --train")
    parser.add_argument("--score", type=Path, help="a script of your own that scores the predictions instead")
    parser.add_argument("--annif", type=Path, help="a folder for Annif's environment, made if it is missing")
    options = parser.parse_args()
    if bool(options.train) != bool(options.test):
        parser.error("give both --train and --test, or neither")
    train, test = map(read_records, (options.train, options.test)) if options.train else sample_split()
    train, test = train[: options.papers], test[: options.papers and options.papers // 4]
    home, predictions = folder / "home", folder / "predictions.jsonl"
    gold = write_records(folder / "gold.jsonl", test)
    unindexed = write_records(folder / "texts.jsonl", [record | {"mesh": []} for record in test])
    tcexplore(home, "import", write_records(folder / "train.jsonl", train), "--corpus", "train")
    annif = options.annif and Annif(options.annif, folder / "annif", Workspace(home).mesh())

    def report(name: str, training: tuple[float, float] | None, predict: Callable[[], object]) -> None:
        seconds, _ = measured(predict)
        scored = scores(read_records(predictions), test)
        if options.score:
            scored = json.loads(subprocess.check_output([sys.executable, options.score, predictions, gold]))
        quality = [f"{scored[key]:.3f}" for key in ("doc_f1_at_10", "micro_f1_at_10", "doc_f2_at_15")]
        error = f"{calibration_error(read_records(predictions), test):.3f}" if training else ""
        cost = [f"{training[0]:.0f} s", f"{training[1]:.1f} GB"] if training else ["", ""]
        print_row(name, *quality, error, *cost, f"{seconds:.0f} s")

    def recommend(method: str) -> None:
        with predictions.open("w") as file:
            arguments = ["--top", PLACES, "--method", method, "--format", "jsonl"]
            tcexplore(home, "recommend", "model", unindexed, *arguments, output=file)

    print(f"{hardware()} {len(train):,} training and {len(test):,} test papers.")
    costs = ["Training", "Peak memory", "Command for all test papers"]
    print_header("Method", "Document F1 at 10", "Micro F1 at 10", "F2 at 15", "Calibration error", *costs)
    sweeps = ["--sweeps", options.sweeps] if options.sweeps else []
    training = measured(lambda: tcexplore(home, "train", "train", "--model", "model", *sweeps))
    report("Ensemble, with its topics", training, lambda: recommend("ensemble"))
    report("Topic-Concept alone", None, lambda: recommend("topic-concept"))
    if annif:
        report(
            "Annif", measured(lambda: annif.train(train)), lambda: annif.recommend(test, PLACES, predictions)
        )
    print_once_loaded(home, test)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
