"""What a user chooses before training. Light to import, since the command's help shows the defaults."""

from tcexplore.model.settings import MAX_CHAINS, MAX_SEED, MAX_SWEEPS, MAX_TOPICS, PRESETS, TrainingSettings

__all__ = ["MAX_CHAINS", "MAX_SEED", "MAX_SWEEPS", "MAX_TOPICS", "PRESETS", "TrainingSettings"]
