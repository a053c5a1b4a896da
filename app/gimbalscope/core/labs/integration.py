"""Monte Carlo integration by uniform, stratified and importance sampling. A seed fixes every sample."""

import math
from typing import Literal, TypeAlias

import numpy as np

from gimbalscope.core.findings import Refused
from gimbalscope.core.labs.estimates import Estimate, chunks, ladder, running_mean, student_95
from gimbalscope.core.labs.integrand import Integrand
from gimbalscope.core.progress import Progress, part_of, unwatched
from gimbalscope.core.vectors import Array

Method: TypeAlias = Literal["uniform", "stratified", "importance"]


class Staircase:
    """A density that is constant over each of some equal steps, so that its value at a sample is exact."""

    def __init__(self, a: float, b: float, heights: Array) -> None:
        self.edges = np.linspace(a, b, len(heights) + 1)
        self.heights = heights / heights.mean() / (b - a)
        totals = np.cumsum(heights)
        self._shares = np.append(0, totals / totals[-1])

    @staticmethod
    def following(f: Integrand, shape: Integrand | None) -> "Staircase":
        """Follows `shape` closely or, without one, |f| roughly. It is nowhere zero where f is not."""
        steps = 1024 if shape else 16
        x = f.a + (f.b - f.a) * (np.arange(steps * 8).reshape(steps, 8) + 0.5) / (steps * 8)
        sizes = abs(f(x)).mean(axis=1)
        if shape is None:
            return Staircase(f.a, f.b, sizes + (0.1 * sizes.mean() or 1))
        shape.require_density()
        heights = np.maximum(shape(x), 0).mean(axis=1)
        starved = (heights <= 1e-12 * heights.max()) & (sizes > 1e-6 * sizes.max())
        if starved.any() or not heights.any():
            raise Refused(
                "density",
                f"p(x) is all but zero at x = {x[starved.argmax()].mean():.4g}, where f is not. That "
                "part would "
                "never be sampled, and the estimate would be wrong.",
            )
        return Staircase(f.a, f.b, heights)

    def place(self, uniform: Array) -> tuple[Array, Array]:
        """Samples, by inverting the cumulative distribution, and the density at each."""
        step = np.searchsorted(self._shares, uniform, "right") - 1
        density = self.heights[step]
        return np.minimum(
            self.edges[step] + (uniform - self._shares[step]) / density, self.edges[-1]
        ), density


def _flat(f: Integrand) -> Staircase:
    return Staircase(f.a, f.b, np.ones(1))


def _in_strata(f: Integrand, strata: int, which: Array, generator: np.random.Generator) -> Array:
    shares = (which[:, None] + generator.random((len(which), 2))) / strata
    return np.asarray(np.minimum(f.a + (f.b - f.a) * shares, f.b))


def stratified(f: Integrand, samples: int, seed: int, progress: Progress = unwatched) -> Estimate:
    """Two samples in each of samples/2 equal strata: their difference is what measures the variance."""
    strata, generator = samples // 2, np.random.default_rng([seed, samples])
    total = variance = spread = 0.0
    for start, end in chunks(0, strata):
        values = f(_in_strata(f, strata, np.arange(start, end, dtype=float), generator))
        halves = np.square(values[:, 0] - values[:, 1]) / 4
        total += float(values.sum())
        variance, spread = variance + float(halves.sum()), spread + float(halves @ halves)
        progress(end / strata)
    # Satterthwaite: a few strata that hold all the variance are worth only a few degrees of freedom.
    freedom, width = min(2 * variance**2 / spread, strata) if spread else 1, (f.b - f.a) / strata
    return Estimate(2 * strata, float(total * width / 2), student_95(freedom) * math.sqrt(variance) * width)


def estimates(
    f: Integrand,
    method: Method,
    samples: int,
    seed: int,
    density: Staircase | None = None,
    progress: Progress = unwatched,
) -> list[Estimate]:
    """At growing counts. Strata depend on the count, so a stratified estimate starts afresh at each."""
    if method == "stratified":
        counts = ladder(samples - samples % 2, 5)
        ends = np.cumsum([0, *counts]) / sum(counts)
        return [stratified(f, n, seed, part_of(progress, ends[i], ends[i + 1])) for i, n in enumerate(counts)]
    generator, source = (
        np.random.default_rng(seed),
        density if density and method == "importance" else _flat(f),
    )

    def draw(count: int) -> Array:
        x, likelihood = source.place(generator.random(count))
        return f(x) / likelihood

    return running_mean(draw, samples, progress)


def shown_samples(
    f: Integrand, method: Method, samples: int, seed: int, density: Staircase | None, most: int
) -> Array:
    """The very places that the estimate used: the first ones or, of many strata, every so many."""
    if method != "stratified":
        source = density if density and method == "importance" else _flat(f)
        return source.place(np.random.default_rng(seed).random(min(samples, most)))[0]
    strata, bits = samples // 2, np.random.PCG64([seed, samples])
    stride, generator, places = math.ceil(samples / most), np.random.Generator(bits), []
    for stratum in range(0, strata, stride):
        places.append(generator.random(2) + stratum)
        bits.advance(2 * (stride - 1))
    return np.asarray(np.minimum(f.a + (f.b - f.a) * (np.ravel(places) / strata), f.b))


def uniform_spread(f: Integrand) -> float:
    """σ of one uniform sample's estimate, so that the typical error of N is σ/√N."""
    length = f.b - f.a
    mean = f.integral.value / length
    return math.sqrt(length * f.integrate(lambda _, values: np.square(values - mean)).value)
