"""What happens in which sweep. Sweeps are numbered from 1."""

from dataclasses import dataclass, replace
from typing import Self

from tcexplore.model.settings import Preset

_MEASURE_EVERY = 10
_LEARN_EVERY = 10
_FIRST_LEARNING_SWEEP = 20
_FEWEST_HEADING_SWEEPS = 3
_FIRST_HEADING_SWEEPS = 20
_FLAT_WINDOW = 50
_FLAT_GAIN = 0.001


@dataclass(frozen=True, slots=True)
class Schedule:
    """Burn-in, then `n_samples` kept samples, `spacing` sweeps apart."""

    burn_in: int
    spacing: int
    n_samples: int

    @classmethod
    def scaled(cls, preset: Preset, n_sweeps: int, sweeps_done: int = 0) -> Self:
        """Plan the next `n_sweeps` sweeps, the last of them kept. Those already done count as burn-in."""
        sampling = min(n_sweeps, max(1, round((sweeps_done + n_sweeps) * (1 - preset.burn_in_share))))
        n_samples = min(preset.samples, sampling)
        spacing = sampling // n_samples
        return cls(sweeps_done + n_sweeps - n_samples * spacing, spacing, n_samples)

    @property
    def last_sweep(self) -> int:
        return self.burn_in + self.spacing * self.n_samples

    def keeps(self, sweep: int) -> bool:
        return sweep > self.burn_in and (sweep - self.burn_in) % self.spacing == 0

    def measures(self, sweep: int) -> bool:
        return sweep in (1, self.last_sweep) or sweep % _MEASURE_EVERY == 0

    def learns_priors(self, sweep: int) -> bool:
        return _FIRST_LEARNING_SWEEP <= sweep <= self.burn_in and sweep % _LEARN_EVERY == 0

    def needs_headings(self, sweep: int) -> bool:
        """When headings cannot affect words, they only have to settle before each kept sample."""
        first_kept = self.burn_in + self.spacing
        if sweep <= first_kept:
            return first_kept - sweep < _FIRST_HEADING_SWEEPS
        return (self.burn_in - sweep) % self.spacing < max(_FEWEST_HEADING_SWEEPS, self.spacing // 5)

    def ending_burn_in(self, sweep: int) -> Self:
        """Start keeping samples now, and no further apart than the shorter burn-in warrants."""
        return replace(self, burn_in=sweep, spacing=max(1, self.spacing * sweep // self.burn_in))


def has_flattened(trace: list[tuple[int, float]]) -> bool:
    """Whether the log-likelihood gained under 0.1% in the last 50 sweeps."""
    sweep, latest = trace[-1]
    earlier = [value for at, value in trace if at <= sweep - _FLAT_WINDOW]
    return bool(earlier) and latest - earlier[-1] < _FLAT_GAIN * abs(latest)
