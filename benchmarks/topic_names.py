"""How many topic names a retraining carries over, with the weakest matches to read.

python benchmarks/topic_names.py CORPUS_FILE --papers 3000 --topics 60
"""

import argparse
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import tcexplore as tc
from tcexplore.explore.topic_matching import Profile, match, read_profiles, similarity
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.home import Workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--papers", type=int, default=3000, help="of the first model; half as many are added")
    parser.add_argument("--topics", type=int, default=60)
    parser.add_argument("--show", type=int, default=5, help="how many of the weakest matches to print")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        workspace = tc.Workspace(Path(folder))
        tc.import_files(workspace, "all", [options.file])
        records = list(tc.open_corpus(tc.find_corpus(workspace, "all")))
        random.Random(0).shuffle(records)
        store_corpus(workspace, "first", records[: options.papers], {})
        store_corpus(workspace, "grown", records[: options.papers * 3 // 2], {})
        compare(workspace, options.topics, options.show)


def compare(workspace: Workspace, topics: int, show: int) -> None:
    def train(name: str, corpus: str, topics: int, seed: int) -> tuple[list[Profile], pd.Series]:
        entry = tc.train_model(workspace, corpus, name, tc.TrainingSettings(topics=topics, seed=seed))
        return read_profiles(entry.folder)[0], tc.summarise_topics(tc.open_model(workspace, entry))["words"]

    profiles, words = train("first", "first", topics, 0)
    for name, corpus, count in [
        ("another seed", "first", topics),
        ("half the topics", "first", topics // 2),
        ("twice the topics", "first", topics * 2),
        ("half as many papers and topics again", "grown", topics * 3 // 2),
    ]:
        others, other_words = train(name, corpus, count, 1)
        partners = match(similarity(profiles, others))
        print(f"{name}: {len(partners)} of {topics} carried")
        for old, new in list(partners.items())[::-1][:show]:
            print(f"  {' '.join(words.iloc[old][:7])}  ->  {' '.join(other_words.iloc[new][:7])}")


if __name__ == "__main__":
    main()
