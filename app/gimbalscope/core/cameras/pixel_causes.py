"""Ranks the faults, singly and in pairs, that would put points on the pixels that someone got.

Each candidate is scored by how common it is, times how unlikely its fit would be by chance. The same score is
given to "none of these", so a loose fit among many candidates does not pass for a cause.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from gimbalscope.core.cameras.camera import Camera
from gimbalscope.core.cameras.lens_decoding import DecodedLens
from gimbalscope.core.cameras.pixel_faults import STAGES, Fault, Pipeline, matrix_faults, pixel_faults
from gimbalscope.core.cameras.projection import Pair
from gimbalscope.core.findings import Refused
from gimbalscope.core.vectors import Array, Vec3, require_finite, transform_points, vec3

MOST_POINTS = 32
_MOST_CAUSES = 6
# How far the right cause may miss. Each row: a multiple of the printed digits' rounding, extra pixels, and a
# probability. Twice the rounding covers a pixel that was truncated to a whole number.
_MISSES = np.array([(0, 0.03, 0.1), (1, 0.03, 0.55), (1, 0.15, 0.15), (2, 0.05, 0.15), (2, 1.0, 0.05)])
_NO_FAULT, _UNKNOWN_FAULT = 0.3, 0.3
_SURE_ODDS, _LISTED_ODDS = math.log(20), math.log(300)
# Where a further point might be tried: across and up the image in -1..1, and a share of the first's distance.
_TRIALS = ((0.6, 0.45, 1.0), (-0.55, 0.7, 1.9), (0.35, -0.65, 0.6), (-0.7, -0.3, 1.4))
_BEHIND = Fault("behind", "point", "divide", 1.0)


class Sighting(NamedTuple):
    """A point of the world, and the pixel that was got for it, as the engine counts pixels."""

    point: Vec3
    pixel: Pair
    rounding: float = 0.0  # half a unit in the pixel's last place, or the uncertainty of a click


@dataclass(frozen=True, slots=True)
class PixelCause:
    faults: tuple[Fault, ...]  # in the order in which they act; none if the pixel is right
    residual: float  # the largest miss, in the units of the pixel that was got

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(fault.kind for fault in self.faults) or ("same-pixel",)

    @property
    def stages(self) -> tuple[str, ...]:
        return tuple(sorted({fault.stage for fault in self.faults}, key=STAGES.index))


@dataclass(frozen=True, slots=True)
class PixelDiagnosis:
    expected: tuple[Pair | None, ...]  # for each point; mirrored if it is behind the camera
    causes: tuple[PixelCause, ...]  # best first
    ambiguous: bool  # another cause fits as well, or the first might fit by chance
    next_point: Vec3 | None  # one whose pixel would settle the doubt


class _Candidates(NamedTuple):
    faults: list[tuple[Fault, ...]]
    pixels: Array  # (candidates, points, 2)
    gains: Array  # by how much the faults after the divide shrink or swell an error


def _fixed_candidates(pipeline: Pipeline, early: list[Fault], late: list[Fault]) -> _Candidates:
    def differ(pairs: Iterator[tuple[Fault, Fault]]) -> list[tuple[Fault, ...]]:
        return [pair for pair in pairs if pair[0].kind != pair[1].kind]

    starts = [(), *((fault,) for fault in early)]
    faults = [*starts, *differ(combinations(early, 2))]
    pixels = np.array([pipeline.pixels(each) for each in faults])
    gain, offset = (np.array([getattr(f, name) for f in late])[:, None] for name in ("gain", "offset"))
    once = pixels[: len(starts), None] * gain + offset
    faults += [(*start, fault) for start in starts for fault in late]
    first, second = np.array(
        [(a, b) for a, b in permutations(range(len(late)), 2) if _may_follow(late[a], late[b])]
    ).T
    faults += [(late[a], late[b]) for a, b in zip(first, second, strict=True)]
    twice = once[0, first] * gain[second] + offset[second]
    size = np.abs(gain[:, 0, 0])
    return _Candidates(
        faults,
        np.concatenate([pixels, once.reshape(-1, *pixels.shape[1:]), twice]),
        np.concatenate([np.ones(len(pixels)), np.tile(size, len(starts)), size[first] * size[second]]),
    )


def _may_follow(first: Fault, second: Fault) -> bool:
    """Whether two faults can occur in this order.

    Only a scale factor can follow normalised coordinates, and a point behind the camera must come first.
    """
    is_scaled_later = first.kind == "normalised" and second.kind == "scale-factor"
    return (
        first.kind != second.kind
        and second.kind != "behind"
        and (first.kind != "normalised" or is_scaled_later)
    )


def _fitted_scale(seen: Array, got: Array, rounding: float, height: float) -> float:
    """The least-squares scale, or a scale to a round image height if that fits as well."""
    best = float((seen * got).sum() / (seen * seen).sum())
    scales = (float(np.round(best * height / step)) * step / height for step in (40, 8, 1))
    return next((s for s in scales if np.abs(seen * s - got).max() <= rounding + 0.03 * s), best)


def _fitted_candidates(fixed: _Candidates, got: Array, rounding: float, height: float) -> _Candidates:
    """A scale or an offset of any size, alone or after one other fault.

    A free number fits more, so its chance is cut to the share of its range that would fit as well.
    """
    faults, pixels, gains, reach = [], [], [], rounding + 0.03
    for before, start in zip(fixed.faults, fixed.pixels, strict=True):
        kinds, seen = {fault.kind for fault in before}, start[: len(got)]
        if len(before) > 1 or "normalised" in kinds:
            continue
        scale = _fitted_scale(seen, got, rounding, height)
        if "scale-factor" not in kinds and 0.2 < scale < 5 and abs(scale - 1) > 0.02:
            chance = 0.01 * min(reach / (np.abs(got).max() + reach), 1)
            faults.append((*before, Fault("scale-factor", "fitted", "screen", chance, (scale, scale))))
            pixels.append(start * scale)
            gains.append(scale)
        x, y = (got - seen).mean(axis=0).tolist()
        # An offset explains any single pixel, so it needs two points that lie apart.
        if (
            "viewport-offset" not in kinds
            and np.ptp(seen, axis=0).max() > 20 * reach
            and math.hypot(x, y) > 1
        ):
            chance = 0.02 * (reach / (100 + math.hypot(x, y))) ** 2
            faults.append((*before, Fault("viewport-offset", "fitted", "viewport", chance, offset=(x, y))))
            pixels.append(np.add(start, (x, y)))
            gains.append(1.0)
    return _Candidates(faults, np.reshape(pixels, (-1, *fixed.pixels.shape[1:])), np.array(gains))


def _scores(candidates: _Candidates, got: Array, rounding: Array, extent: float) -> Array:
    """log(prior × likelihood) for each candidate; minus infinity for one that does not fit."""
    seen, gains = candidates.pixels[:, : len(got)], candidates.gains[:, None]
    misses = np.abs(seen - got).max(axis=2)
    # Far outside the image, the last digits of a matrix move a pixel by more.
    swell = gains * np.maximum(np.abs(seen).max(axis=2) / gains / extent, 1) ** 1.5
    swell = np.minimum(swell, gains + 0.01 * np.abs(got).max(axis=1))
    # A whole number that is not a pixel, such as an NDC of 0, was not rounded.
    digits = np.where((gains < 0.05) & (rounding >= 0.5), 0, rounding)
    score = np.full(len(seen), -np.inf)
    for times, pixels, share in _MISSES:
        reach = times * digits + pixels * swell
        density = math.log(share) - 2 * np.log(2 * reach).sum(axis=1)
        score = np.logaddexp(score, np.where((misses <= reach).all(axis=1), density, -np.inf))
    chances = [math.prod(f.chance for f in faults) if faults else _NO_FAULT for faults in candidates.faults]
    return np.asarray(score + np.log(chances))


def _score_of_chance(got: Array, camera: Camera) -> float:
    """The score to beat: that of an unknown fault, which could put each point anywhere."""
    width, height = camera.screen_from_unit().diagonal()[:2]
    size = np.abs(got).max(axis=1)
    areas = np.where(size < 1.5, 400, np.maximum(width * height, size * size))
    return math.log(_UNKNOWN_FAULT) - float(np.log(areas).sum())


def _trial_points(camera: Camera, distance: float) -> Array:
    gain_x, gain_y, shift_x, shift_y = camera.image_plane()
    distance = abs(distance) or 1.0
    eyes = []
    for x, y, share in _TRIALS:
        w = distance * share if camera.divides else 1.0
        eyes.append(((x - shift_x) * w / gain_x, (y - shift_y) * w / gain_y, distance * share))
    points = transform_points(np.linalg.inv(camera.eye_from_world()), np.array(eyes))[:, :3]
    return np.round(points, 2 - math.floor(math.log10(np.ptp(points, axis=0).max() or 1))) + 0.0


def _with_behind(faults: tuple[Fault, ...]) -> tuple[Fault, ...]:
    """For a point behind the camera: unless the faults change its w, the divide mirrors it as well."""
    if all(f.kind in ("fov-axis", "angle-unit") or f.stage in ("viewport", "screen") for f in faults):
        return tuple(
            sorted((*faults, _BEHIND), key=lambda f: min(STAGES.index(f.stage), STAGES.index("viewport")))
        )
    return faults


def _distinct(candidates: _Candidates, scores: Array, floor: float, is_exact: Array) -> list[int]:
    """Best first, without any that adds a needless fault to a better one, or says the same in another way."""
    kept: list[int] = []

    def repeats(index: int, better: int) -> bool:
        kinds, known = ({fault.kind for fault in candidates.faults[each]} for each in (index, better))
        if kinds != known:
            adds = set(candidates.faults[better]) < set(candidates.faults[index])
            adds |= kinds == known | {"half-pixel"}
            return adds and (is_exact[better] or not is_exact[index])
        apart = np.abs(candidates.pixels[index] - candidates.pixels[better]).max()
        return bool(apart < 20 * candidates.gains[index])

    for index in np.argsort(-scores, kind="stable").tolist():
        if scores[index] < max(floor, scores.max() - _LISTED_ODDS) or len(kept) == _MOST_CAUSES:
            break
        if not any(repeats(index, better) for better in kept):
            kept.append(index)
    return kept


def explain_pixels(
    camera: Camera,
    sightings: Sequence[Sighting],
    world_from_model: Array | None = None,
    window_height: float | None = None,
    given_lens: DecodedLens | None = None,
) -> PixelDiagnosis:
    """Every cause that is listed fits every sighting. With a model matrix, its own misuse is tried too."""
    if not 0 < len(sightings) <= MOST_POINTS:
        raise Refused("count", f"Give 1 to {MOST_POINTS} points with their pixels, not {len(sightings)}.")
    points, got, rounding = (np.array(part, dtype=float) for part in zip(*sightings, strict=True))
    require_finite((*points.flat, *got.flat, *rounding), "point or pixel")
    if np.abs(got).max() > 1e15:
        raise Refused("range", "A pixel must lie within ±1e+15.")
    count, distances = len(got), transform_points(camera.eye_from_world(), points)[:, 2]
    trials = _trial_points(camera, distances[0])
    with np.errstate(all="ignore"):
        fixed = _fixed_candidates(
            Pipeline.of(camera, np.vstack([points, trials]), world_from_model, given_lens),
            matrix_faults(camera, has_model=world_from_model is not None),
            pixel_faults(camera, window_height),
        )
        fitted = _fitted_candidates(fixed, got, float(rounding.max()), camera.viewport.height)
        candidates = _Candidates(
            fixed.faults + fitted.faults,
            np.concatenate([fixed.pixels, fitted.pixels]),
            np.concatenate([fixed.gains, fitted.gains]),
        )
        scores = _scores(candidates, got, rounding, camera.viewport.width + abs(camera.viewport.x))
        by_chance = _score_of_chance(got, camera)
        misses = np.abs(candidates.pixels[:, :count] - got).max(axis=(1, 2))
        # Whole numbers may have been cut, so that no fit to them is exact.
        is_exact = (misses < 0.25 * candidates.gains) & (rounding.max() < 0.5)
        kept = _distinct(candidates, scores, by_chance, is_exact)
        is_behind = camera.divides and bool((distances < 0).any())
        causes = tuple(
            PixelCause(
                _with_behind(candidates.faults[index]) if is_behind else candidates.faults[index],
                float(np.hypot(*(candidates.pixels[index, :count] - got).T).max()),
            )
            for index in kept
        )
        rivals = [
            index
            for index in kept[1:]
            if scores[kept[0]] - scores[index] < _SURE_ODDS or is_exact[index] > is_exact[kept[0]]
        ]
        is_weak = bool(kept) and bool(scores[kept[0]] - by_chance < _SURE_ODDS)
        next_point = vec3(trials[0]) if is_weak or not kept else None
        if rivals:
            apart = np.abs(candidates.pixels[rivals, count:] - candidates.pixels[kept[0], count:]).max(axis=2)
            told = (apart / candidates.gains[kept[0]] > 0.2 + 2 * rounding.max()).sum(axis=0)
            next_point = vec3(trials[told.argmax()]) if told.any() else next_point
    expected = tuple((x, y) if math.isfinite(x + y) else None for x, y in fixed.pixels[0, :count].tolist())
    return PixelDiagnosis(expected, causes, bool(rivals) or is_weak, next_point)
