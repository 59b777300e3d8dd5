"""From a candidate's features to the probability that an indexer would assign it.

A small neural network ranked better than gradient boosting here and trains ten times faster. It needs no
further library, and is stored as plain arrays.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from tcexplore.base.progress import Progress, Step
from tcexplore.recommend.ensemble.candidates import Candidates

_LAYERS = (64, 32)
_EPOCHS, _PARTS, _BATCH = 6, 10, 512


@dataclass(frozen=True)
class Ranker:
    """Each layer is (inputs + 1) × outputs, with the biases in its last row."""

    means: np.ndarray
    scales: np.ndarray
    first: np.ndarray
    second: np.ndarray
    last: np.ndarray

    @classmethod
    def learn(cls, features: np.ndarray, assigned: np.ndarray, seed: int, progress: Progress) -> Self:
        """The weights are the mean over the second half of training, which is steadier than its end."""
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
        return cls(means, scales, *(np.mean(layer, axis=0) for layer in zip(*kept, strict=True)))

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        values = (features - self.means) / self.scales
        for layer in (self.first, self.second):
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        return expit(values @ self.last[:-1, 0] + self.last[-1, 0])


def rule_of_thumb(candidates: Candidates) -> np.ndarray:
    """For too few papers to train a ranker: each source has its own chance of being right."""
    features = candidates.features
    prominence = np.minimum(0.3 * features["whole"] + 0.7 * features["in title"], 1)
    chances = [
        0.7 * features["likely"],
        0.6 * features["vote"] ** 2,
        np.exp(features["topics"]),
        np.sqrt(features["reliability"]) * (0.1 + 0.8 * prominence),
    ]
    return 1 - np.prod(1 - np.clip(chances, 0, 1), axis=0)


def best_count(probabilities: np.ndarray, beta: float = 1) -> int:
    """How many labels to give for the highest expected F-score. `probabilities` are one text's."""
    expected = np.sort(probabilities[probabilities > 0])[::-1].cumsum()
    if not len(expected):
        return 0
    return int(np.argmax(expected / (beta**2 * expected[-1] + np.arange(1, len(expected) + 1)))) + 1
