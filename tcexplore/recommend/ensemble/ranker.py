"""From a candidate's features to the probability that an indexer would assign it.

A small neural network ranked better than gradient boosting here and trains ten times faster. It needs no
further library, and is stored as plain arrays.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from tcexplore.base.progress import Progress, Step

# Each feature's value for every candidate, by its name.
Features = dict[str, np.ndarray]

_LAYERS = (64, 32)
_EPOCHS, _PARTS, _BATCH = 6, 10, 512


@dataclass(frozen=True)
class Ranker:
    """A multilayer perceptron. Each layer is (inputs + 1) × outputs, with the biases in its last row."""

    feature_names: np.ndarray
    means: np.ndarray
    scales: np.ndarray
    first: np.ndarray
    second: np.ndarray
    last: np.ndarray

    @classmethod
    def fit(cls, batches: Iterable[tuple[Features, np.ndarray]], seed: int, progress: Progress) -> Self:
        """Each batch has the features of some candidates, and which of them indexers assigned."""
        names, features, assigned = _concatenate(batches)
        means, scales = features.mean(axis=0, dtype=np.float64), features.std(axis=0, dtype=np.float64) + 0.05
        means, scales = means.astype(np.float32), scales.astype(np.float32)
        batch = int(np.clip(len(features) // 400, 1, _BATCH))
        network = MLPClassifier(
            _LAYERS, alpha=0.01 * batch / _BATCH, batch_size=batch, learning_rate_init=0.002, shuffle=False
        ).set_params(random_state=seed)
        random, kept = np.random.default_rng(seed), []
        for epoch in range(_EPOCHS):
            progress(Step("Training the ranker", epoch, _EPOCHS))
            for part in np.array_split(random.permutation(len(features)), _PARTS):
                network.partial_fit((features[part] - means) / scales, assigned[part], classes=[False, True])
                if 2 * epoch >= _EPOCHS:
                    kept.append(list(map(np.vstack, zip(network.coefs_, network.intercepts_, strict=True))))
        # The mean over the second half of training is steadier than its end.
        return cls(names, means, scales, *(np.mean(layer, axis=0) for layer in zip(*kept, strict=True)))

    def probabilities(self, features: Features) -> np.ndarray:
        values = (_table(features, self.feature_names) - self.means) / self.scales
        for layer in (self.first, self.second):
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        return expit(values @ self.last[:-1, 0] + self.last[-1, 0])


def _table(features: Features, names: np.ndarray) -> np.ndarray:
    """Candidates × features, in the order of `names`."""
    if differing := set(features) ^ set(names.tolist()):
        raise ValueError(f"These features are missing or new to the ranker: {', '.join(sorted(differing))}.")
    return np.array([features[name] for name in names], np.float32).T


def _concatenate(batches: Iterable[tuple[Features, np.ndarray]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The feature names, one table of all candidates, and which of them were assigned."""
    names, tables, targets = np.array([]), [], []
    for features, assigned in batches:
        names = names if len(names) else np.array(list(features))
        tables.append(_table(features, names))
        targets.append(assigned)
    by_row = np.empty((sum(map(len, tables)), len(names)), np.float32)
    return names, np.concatenate(tables, out=by_row), np.concatenate(targets)


def best_count(probabilities: np.ndarray, beta: float = 1) -> int:
    """How many labels to give for the highest expected F-score. `probabilities` are one text's."""
    expected = np.sort(probabilities[probabilities > 0])[::-1].cumsum()
    if not len(expected):
        return 0
    return int(np.argmax(expected / (beta**2 * expected[-1] + np.arange(1, len(expected) + 1)))) + 1
