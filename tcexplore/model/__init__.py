"""The Topic-Concept model: its estimator and its sampler."""
