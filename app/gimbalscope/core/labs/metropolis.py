"""A Metropolis chain, which samples a density that is known only up to a factor."""

import math
from typing import NamedTuple

import numpy as np

from gimbalscope.core.findings import Refused
from gimbalscope.core.formula import FLOATS, as_function
from gimbalscope.core.labs.estimates import Estimate, chunks, student_95
from gimbalscope.core.labs.integrand import Integrand
from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.core.vectors import Array

MOST_STEPS = 1_000_000  # each step waits for the one before, so they cannot be taken as arrays
_BATCHES = 20


class Move(NamedTuple):
    start: float
    proposal: float
    densities: tuple[float, float]
    accepted: bool


class Chain(NamedTuple):
    places: Array  # the start, then the place after each step
    proposals: Array

    def move(self, f: Integrand, step: int) -> Move:
        start, proposal = float(self.places[step - 1]), float(self.proposals[step - 1])
        there = float(f(proposal)) if f.a <= proposal <= f.b else 0.0
        return Move(start, proposal, (float(f(start)), there), bool(self.places[step] == proposal))

    def acceptance(self, steps: int) -> float:
        return float(np.mean(self.places[1 : steps + 1] == self.proposals[:steps]))

    def mean(self, steps: int) -> Estimate:
        """Neighbours are alike, so the band comes from the means of long batches. A short chain has none."""
        places, length = self.places[1 : steps + 1], steps // _BATCHES
        if length < 10 or places.min() == places.max():
            return Estimate(steps, float(places.mean()), math.inf)
        spread = places[: length * _BATCHES].reshape(_BATCHES, length).mean(axis=1).std(ddof=1)
        return Estimate(steps, float(places.mean()), student_95(_BATCHES - 1) * float(spread) / _BATCHES**0.5)

    def histogram(self, f: Integrand, steps: int, bins: int) -> tuple[Array, Array]:
        return np.histogram(self.places[1 : steps + 1], bins, (f.a, f.b), density=True)


def run_chain(
    f: Integrand, start: float, stride: float, steps: int, seed: int, progress: Progress = unwatched
) -> Chain:
    """Proposals are normal, with `stride` as their standard deviation."""
    f.require_density()
    if not f.a <= start <= f.b or not f(start) > 0:
        raise Refused(
            "start", f"The chain cannot start at x = {start:g}: it must lie on the interval, where f > 0."
        )
    quick = as_function(f.formula, FLOATS)
    jumps, chances = np.random.default_rng(seed).spawn(2)
    chain, x, height, a, b = (
        Chain(np.full(steps + 1, float(start)), np.empty(steps)),
        start,
        float(f(start)),
        f.a,
        f.b,
    )
    for first, end in chunks(0, steps, 500):
        offsets, places = jumps.normal(0, stride, end - first), []
        for offset, chance in zip(offsets.tolist(), chances.random(end - first).tolist(), strict=True):
            if a <= (proposal := x + offset) <= b:
                try:
                    there = quick(proposal)
                except (ArithmeticError, ValueError):  # an overflow on the way to a finite value
                    there = float(f(proposal))
                if chance * height < there:
                    x, height = proposal, there
            places.append(x)
        chain.places[first + 1 : end + 1] = places
        chain.proposals[first:end] = chain.places[first:end] + offsets
        progress(end / steps)
    return chain


def density_mean(f: Integrand) -> float:
    return f.integrate(lambda x, values: x * values).value / f.integral.value
