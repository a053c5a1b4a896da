"""Ranks the candidates against chance, and says when the data cannot decide."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.engines.axes import AxisMap
from gimbalscope.core.mismatch import product_order, search
from gimbalscope.core.mismatch.hypothesis import Hypothesis, mean_rotation
from gimbalscope.core.mismatch.lock import Lock, find_lock
from gimbalscope.core.mismatch.positions import PositionFit, fit_positions
from gimbalscope.core.mismatch.pruning import do_the_same, has_idle_fault
from gimbalscope.core.mismatch.samples import RADIANS_READ_AS_DEGREES, Rereading, Samples
from gimbalscope.core.vectors import Array, Vec3

_ALL_ROTATIONS = 8 * math.pi**2  # their volume, in rad³
_NO_FAULT = 0.1  # makes the priors of all candidates add up to about 1
_MOST_PAIRS, _MOST_CAUSES = 8, 5
_DISTINCT = math.radians(5)  # pairs closer than this are the same evidence again
_ROUGHEST = math.radians(20)
_SURE, _CLEAR_LEAD, _FITS_AS_WELL = math.log(300), math.log(20), math.log(5)
_TRIALS: tuple[Vec3, ...] = ((20, 40, 70), (70, 20, -40), (-50, 30, 110))


@dataclass(frozen=True, slots=True)
class Verdict:
    hypothesis: Hypothesis
    residual: float
    tolerance: float
    fit: float  # the log of the odds against one candidate fitting this well by chance
    positions: PositionFit | None
    outlier: tuple[int, float] | None  # a pair that is far worse than the rest, and its error
    lock: Lock | None = None
    alike: tuple["Verdict", ...] = ()  # others that do the same to these values
    restates: int | None = None  # the index of a listed cause that no rotations can tell from this one

    @property
    def is_confirmed(self) -> bool:
        return bool(self.positions and self.positions.agrees)

    @property
    def within_digits(self) -> bool:
        return self.residual <= self.tolerance and self.outlier is None

    @property
    def axes(self) -> AxisMap:
        """From A's numbers to B's, with the sign that the positions call for."""
        total = self.hypothesis.total_axes
        return -total if self.positions and self.positions.sign < 0 else total

    @property
    def evidence(self) -> float:
        """The log of the odds against chance, given how many candidates are as plausible."""
        confirmed = math.log(100) if self.is_confirmed else 0.0
        return self.fit + math.log(_NO_FAULT * self.hypothesis.prior) + confirmed


@dataclass(frozen=True, slots=True)
class Judgement:
    apart: float  # as given
    verdicts: tuple[Verdict, ...]
    # rivals: others fit as well. weak: chance could do as well. one-axis: the offsets are not pinned down.
    # outlier: it fails for one pair. unexplained: no fault fits, yet more than rounding remains.
    # open-turn: many turns, multiplied on the wrong side, would do the same.
    doubt: str | None
    next_sample: Vec3  # Euler angles of A, in degrees, on which the leading causes differ most


def _spread_out(side: Samples) -> Array:
    """Radians taken for degrees all look like no rotation, so such angles are compared as radians."""
    looks_like_radians = side.form in ("euler", "rotvec") and np.abs(side.angles).max() < math.radians(
        math.tau
    )
    return Rereading(factor=RADIANS_READ_AS_DEGREES if looks_like_radians else 1).meant(side)


def _distinct_pairs(a: Samples, b: Samples) -> list[int]:
    """Each next pair is the one furthest from those before it."""
    chosen, gap = [0], np.full(len(a), np.inf)
    spaced = [_spread_out(side) for side in (a, b)]
    while len(chosen) < _MOST_PAIRS:
        gap = np.minimum(gap, np.maximum(*(batch.angle_between(side, side[chosen[-1]]) for side in spaced)))
        if gap.max() < _DISTINCT:
            break
        chosen.append(int(gap.argmax()))
    return chosen


def _fit(hypothesis: Hypothesis, residual: float, few_b: Samples) -> float:
    """The evidence for a hypothesis: minus the log of the chance of so small a residual by luck.

    That chance is the volume of a ball of the residual's size, over the volume in which B's values lie: all
    rotations, or their cluster if they form one. Fitted parameters lower the evidence.
    """
    pairs, free = len(few_b), hypothesis.fitted_offsets
    meant = hypothesis.b.meant(few_b)
    spread = math.sqrt(np.mean(batch.angle_between(meant, mean_rotation(meant).to_wxyz()) ** 2))
    cluster = min(4 / 3 * math.pi * max(1.5 * spread, residual) ** 3, _ALL_ROTATIONS)
    room = sum(map(math.log, ([_ALL_ROTATIONS] + [cluster] * (pairs - 1))[free:]))
    dimensions = 3 * (pairs - free)
    ball = dimensions / 2 * math.log(math.pi * pairs * residual**2) - math.lgamma(dimensions / 2 + 1)
    fitting = hypothesis.free_angles * math.log(math.pi / residual)
    return room - ball - 1.5 * free * math.log(pairs) - fitting


def _disagreement(first: Hypothesis, second: Hypothesis, trial: Samples, b: Samples) -> float:
    return second.residual(trial, first.predict(trial, b))


def _turns_about_one_axis(hypothesis: Hypothesis, few_a: Samples) -> bool:
    before = hypothesis.before_offsets(few_a)
    turns = batch.to_rotvec(batch.multiply(batch.inverse(before[0]), before))
    return bool(np.linalg.svd(turns, compute_uv=False)[1] < _DISTINCT)


def _outlier(errors: Array, tolerance: float) -> tuple[int, float] | None:
    worst = int(errors.argmax())
    stands_out = errors[worst] > max(8 * float(np.median(errors)), 3 * tolerance, math.radians(1))
    return (worst, float(errors[worst])) if stands_out else None


def _doubt(verdicts: list[Verdict], few_a: Samples) -> str | None:
    best, *others = verdicts
    if best.hypothesis.fitted_offsets == 2 and _turns_about_one_axis(best.hypothesis, few_a):
        return "one-axis"
    if best.hypothesis.free_angles == 2:
        return "open-turn"
    if best.outlier:
        return "outlier"
    noise = math.radians(5 if len(few_a) >= 3 else 1.5)
    if not best.hypothesis.faults and best.residual > max(
        3 * best.tolerance, noise / 3 * (len(few_a) >= 3), 1e-3
    ):
        return "unexplained"
    if best.evidence < _SURE or best.residual > max(best.tolerance, noise):
        return "weak"
    for other in others:
        as_simple = len(other.hypothesis.faults) <= len(best.hypothesis.faults)
        refuted = best.positions and other.positions and best.positions.agrees > other.positions.agrees
        if best.evidence - other.evidence < _CLEAR_LEAD or (
            as_simple and not refuted and best.fit - other.fit < _FITS_AS_WELL
        ):
            return "rivals"
    return None


def _ranked(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda each: -each.evidence)


def _verdict(hypothesis: Hypothesis, a: Samples, b: Samples, few_b: Samples) -> Verdict:
    hypothesis = search.refit(hypothesis, a, b)
    errors, tolerance = hypothesis.errors(a, b), hypothesis.tolerance(a, b)
    residual = math.sqrt(np.mean(errors**2))
    return Verdict(
        hypothesis,
        residual,
        tolerance,
        _fit(hypothesis, max(residual, tolerance), few_b),
        fit_positions(hypothesis, a, b, residual + tolerance),
        _outlier(errors, tolerance),
    )


def _predict_alike(first: Verdict, second: Verdict, trials: Samples, b: Samples) -> bool:
    alike = min(3 * max(second.residual, second.tolerance), _DISTINCT)
    return _disagreement(first.hypothesis, second.hypothesis, trials, b) <= alike


def _worth_listing(ranked: list[Verdict], trials: Samples, a: Samples, b: Samples) -> list[Verdict]:
    kept: list[Verdict] = []
    for each in ranked:
        # A cause that is far behind is only worth listing if it fits as well as the best.
        outclassed = (
            kept and each.fit < kept[0].fit - _CLEAR_LEAD and each.evidence < kept[0].evidence - _CLEAR_LEAD
        )
        if each.evidence <= 0 or each.residual > _ROUGHEST or outclassed:
            continue
        if any(_predict_alike(earlier, each, trials, b) or _adds_nothing(earlier, each) for earlier in kept):
            continue
        if not has_idle_fault(each.hypothesis, a, b):
            kept.append(each)
    return kept


def _adds_nothing(earlier: Verdict, later: Verdict) -> bool:
    """Whether `later` has all the faults of `earlier` and more, yet fits no better."""
    has_more = set(earlier.hypothesis.faults) < set(later.hypothesis.faults)
    fits_better = earlier.residual > max(1.1 * later.residual, earlier.tolerance)
    return has_more and not fits_better and earlier.is_confirmed >= later.is_confirmed


def _merged(kept: list[Verdict], a: Samples, b: Samples) -> list[Verdict]:
    """Causes that do the same to these values become one."""
    groups: list[list[Verdict]] = []
    for each in kept:
        same = (group for group in groups if do_the_same(group[0].hypothesis, each.hypothesis, a, b))
        if (group := next(same, None)) and group[0].is_confirmed == each.is_confirmed:
            group.append(each)
        else:
            groups.append([each])
    return [replace(first, alike=tuple(rest)) for first, *rest in groups]


def _with_swap(kept: list[Verdict], swaps: list[Verdict], trials: Samples, b: Samples) -> list[Verdict]:
    """Rotations cannot tell a swapped product from a turned frame, so it is listed right after that one."""
    for index, each in enumerate(kept):
        is_left_out = each.hypothesis.leaves_axes_out
        if each.hypothesis.swapped or each.is_confirmed or is_left_out:
            continue
        for swap in swaps:
            # A general turn that happens to relabel the axes is far likelier to be just that.
            is_plausible = each.hypothesis.fitted or swap.hypothesis.free_angles == 0
            if is_plausible and _predict_alike(each, swap, trials, b):
                return [*kept[: index + 1], replace(swap, restates=index), *kept[index + 1 :]]
    return kept


def judge(a: Samples, b: Samples, belief: AxisMap) -> Judgement:
    rows = _distinct_pairs(a, b)
    few_a, few_b = a.rows(rows), b.rows(rows)
    as_given = _verdict(Hypothesis(belief), a, b, few_b)
    if lock := find_lock(as_given.hypothesis, a, b):
        return Judgement(as_given.residual, (replace(as_given, lock=lock),), None, _TRIALS[0])
    if as_given.within_digits:
        return Judgement(as_given.residual, (as_given,), None, _TRIALS[0])

    def best_of(candidates: Iterable[Hypothesis]) -> list[Verdict]:
        screened = (_verdict(hypothesis, few_a, few_b, few_b) for hypothesis in candidates)
        promising = _ranked(v for v in screened if v.evidence > -5 and v.residual < 2 * _ROUGHEST)
        return _ranked(_verdict(v.hypothesis, a, b, few_b) for v in promising[:24])

    trials = a.holding(
        np.array([a.layout.to_rotation(np.radians(angles).tolist()).to_wxyz() for angles in _TRIALS])
    )
    others = best_of(search.candidates(few_a, few_b, belief))
    swaps = best_of(product_order.candidates(few_a, few_b, belief))
    # Real poses share their angle more often than random ones do, so a near fit is not enough.
    swaps = [
        swap for swap in swaps if swap.within_digits or not swap.hypothesis.free_angles or len(rows) >= 3
    ]
    # A swap leads only where no other cause says the same, or where the positions speak for it.
    own = [
        swap
        for swap in swaps
        if not any(v.is_confirmed >= swap.is_confirmed and _predict_alike(v, swap, trials, b) for v in others)
    ]
    if not (kept := _worth_listing(_ranked([*others, *own]), trials, a, b)):
        return Judgement(as_given.residual, (), None, _TRIALS[0])

    def separation(index: int) -> float:
        pairs = combinations((each.hypothesis for each in kept[:_MOST_CAUSES]), 2)
        return min((_disagreement(*pair, trials.rows([index]), b) for pair in pairs), default=0.0)

    doubt = _doubt(kept, few_a)
    listed = _with_swap(_merged(kept, a, b) if doubt else kept[:1], swaps, trials, b)[:_MOST_CAUSES]
    next_sample = _TRIALS[max(range(len(_TRIALS)), key=separation) if doubt else 0]
    return Judgement(as_given.residual, tuple(listed), doubt, next_sample)
