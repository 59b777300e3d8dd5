"""Run a chain through its schedule: burn in, keep samples, and report each sweep."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np
from scipy import sparse

from tcexplore.base.progress import Step
from tcexplore.model.sampler.averaging import SampleSums
from tcexplore.model.sampler.chain import Chain
from tcexplore.model.sampler.priors import Priors
from tcexplore.model.sampler.schedule import Schedule, has_flattened

COMPILING = "Preparing the sampler"
SAMPLING = "Learning topics"
RESUMING = "Going on from an earlier sweep"


@dataclass(slots=True)
class Training:
    chain: Chain
    schedule: Schedule
    learn_priors: bool = False
    stop_when_flat: bool = False
    trace: list[tuple[int, float]] = field(default_factory=list)
    seconds: float = 0.0
    sums: SampleSums = field(init=False)

    def __post_init__(self) -> None:
        self.sums = SampleSums.empty(self.chain)

    def run(self) -> Iterator[Step]:
        """Yield after each sweep. The time that the caller takes is not counted in `seconds`."""
        while self.chain.sweeps_done < self.schedule.last_sweep:
            started = perf_counter()
            log_likelihood = self._advance()
            self.seconds += perf_counter() - started
            yield Step(SAMPLING, self.chain.sweeps_done, self.schedule.last_sweep, log_likelihood)

    def _advance(self) -> float | None:
        chain, schedule = self.chain, self.schedule
        sweep = chain.sweeps_done + 1
        chain.sweep(headings=chain.coupled or self.learn_priors or schedule.needs_headings(sweep))
        if self.learn_priors and schedule.learns_priors(sweep):
            chain.learn_priors()
        if schedule.keeps(sweep):
            self.sums.add(chain)
        if not schedule.measures(sweep):
            return None
        self.trace.append((sweep, chain.log_likelihood()))
        if self.stop_when_flat and sweep < schedule.burn_in and has_flattened(self.trace):
            self.schedule = schedule.ending_burn_in(sweep)
        return self.trace[-1][1]


def compile_kernels() -> None:
    """Train on one token, so that compiling or loading the kernels is not timed as sampling."""
    token = sparse.csr_array(np.ones((1, 1), np.int32))
    chain = Chain(token, token, Priors(np.ones(1), 1.0, 1.0), coupled=True, seed=0, n_shards=1)
    list(Training(chain, Schedule(burn_in=0, spacing=1, n_samples=1)).run())
