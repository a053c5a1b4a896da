"""Robust Gauss-Newton steps for the hand-eye fit, what the motion leaves open, and how sure the rest is.

Noise looks like motion to a plain least-squares fit: a car whose roll is only noise would seem to fix the
height of its sensor. So the Jacobian is taken twice, from each track's own poses. What both show is
motion, and their difference is noise.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.tracks.alignment import Part
from gimbalscope.core.tracks.hand_eye_model import COLUMNS, SHARED, Model
from gimbalscope.core.tracks.pairing import Pairs
from gimbalscope.core.tracks.poses import Poses
from gimbalscope.core.vectors import Array, Indices

# In multiples of the median residual: full weight up to the first, and an outlier from the second.
_TRUSTED, _OUTLIER = 3.0, 4.5
_BLOCKS = 16


def outlier_limits(misses: Array, radius: float) -> Array:
    """An angle and a distance. Tracks without noise still differ by rounding and interpolation."""
    # A fit to few pairs makes their residuals look too small, so the limit is wider.
    limits = _OUTLIER * (1 + 10 / len(misses)) * np.median(misses, axis=0)
    return np.asarray(np.maximum(limits, (1e-3, 1e-3 * radius + 1e-9)))


def _velocities(poses: Poses, times: Array, reach: int) -> Array:
    """From the pairs on both sides. A slope that used the pair's own noise would pull the time offset."""
    index = np.arange(len(poses))
    before, after = np.maximum(index - reach, 0), np.minimum(index + reach, len(poses) - 1)
    return poses[before].step_to(poses[after]) / np.maximum(times[after] - times[before], 1e-9)[:, None]


def _flat(columns: Array) -> Array:
    return columns.reshape(6 * len(columns), columns.shape[2])


class Linearised:
    """The misses of a model's inliers and their slopes, in units of their noise."""

    def __init__(self, model: Model, pairs: Pairs, parts: Collection[Part]) -> None:
        moved, radius = model.moved(pairs), pairs.reference.radius
        misses = moved.step_to(pairs.reference)
        sizes = np.linalg.norm(misses.reshape(-1, 2, 3), axis=2)
        self.limits = outlier_limits(sizes, radius)
        self.typical: Array = np.maximum(np.median(sizes, axis=0), (1e-7, 1e-7 * radius + 1e-12))
        weights = np.clip((1 - (sizes / self.limits).max(axis=1)) / (1 - _TRUSTED / _OUTLIER), 0, 1)
        kept = weights > 0
        self.model, self.pairs, self._parts = model, pairs[kept], parts
        self._moved, self._weights = moved[kept], weights[kept]
        self._per_noise = np.sqrt(self._weights)[:, None] / np.repeat(self.typical, 3)
        self.misses = (misses[kept] * self._per_noise)[..., None]
        self._present, self._starts, self._stretch = np.unique(
            model.stretch_of(self.pairs.times), return_index=True, return_inverse=True
        )
        # Steps are taken in units of like effect: a radian, the path's radius, a second.
        length, duration = max(radius, 100 * self.typical[1], 1e-6), float(np.ptp(pairs.times)) or 1.0
        units = np.array([1, 1, 1, *[length] * 3, 1, 1, *[length / duration] * 3, *[1 / duration] * 3])
        self.free = np.array(
            [i for part in COLUMNS if part in parts for i in range(SHARED)[COLUMNS[part]]], int
        )
        self.units: Array = units[self.free]

    def _means(self, values: Array) -> Array:
        """The weighted mean of the values in each stretch of time."""
        sums = np.add.reduceat(values * self._weights[:, None], self._starts)
        return np.asarray(sums / np.add.reduceat(self._weights, self._starts)[:, None])

    @cached_property
    def _speeds(self) -> tuple[Array, Array]:
        """The velocities of the reference and the estimate, over the shortest window that beats the noise."""
        pairs, model = self.pairs, self.model
        mounted, turn = model.mounted(pairs.estimate), model.worlds.wxyz[model.stretch_of(pairs.times), None]
        reach, last_noise = 1, np.inf
        while True:
            ours = _velocities(pairs.reference, pairs.times, reach)
            theirs = batch.apply(turn, _velocities(mounted, pairs.times, reach).reshape(-1, 2, 3))
            theirs = theirs.reshape(-1, 6)
            a, b = ((each - each.mean(axis=0)) * self._per_noise for each in (ours, theirs))
            noise = float(((a - b) ** 2).sum())
            if noise <= 0.05 * (a * b).sum() or noise > last_noise / 2 or reach > len(pairs) / 100:
                return ours, theirs
            reach, last_noise = 2 * reach, noise

    def _slopes(self, side: int) -> tuple[Array, Array]:
        """The Jacobians by the world transform and by the shared unknowns, each (pairs, 6, unknowns).

        They are taken at the reference's poses for `side` 0, and at the moved estimate's for 1.
        """
        poses, model = (self.pairs.reference, self._moved)[side], self.model
        arms = poses.positions - self._means(poses.positions)[self._stretch]
        world, shared = np.zeros((len(poses), 6, 6)), np.zeros((len(poses), 6, SHARED))
        world[:] = np.eye(6)
        world[:, 3:, :3] = np.cross(arms[:, None], np.eye(3))
        body_axes = batch.to_matrix(batch.multiply(poses.wxyz, batch.inverse(model.body.wxyz)))
        shared[:, :3, COLUMNS["mounting"]] = shared[:, 3:, COLUMNS["lever-arm"]] = body_axes
        if "time-offset" in self._parts:
            shared[:, :, COLUMNS["time-offset"]] = self._speeds[side][..., None]
        since = (self.pairs.times - model.start)[:, None, None] * np.eye(3)
        shared[:, :3, COLUMNS["turn-drift"]] = shared[:, 3:, COLUMNS["drift"]] = since
        drifted = since @ model.rates[3:]
        world[:, 3:, :3] -= np.cross((drifted - drifted.mean(axis=0))[:, None], np.eye(3))
        shared[:, 3:, COLUMNS["scale"]] = (arms - body_axes @ model.body.positions[0] - drifted)[..., None]
        per_noise = self._per_noise[..., None]
        return world * per_noise, shared[..., self.free] * self.units * per_noise

    @cached_property
    def slopes(self) -> list[tuple[Array, Array]]:
        """By the reference's poses, and by the estimate's."""
        return [self._slopes(0), self._slopes(1)]

    def _taken_by_worlds(self, world: Array, columns: Array) -> Array:
        """For each stretch, the least-squares fit of each column by a change of its world transform."""
        products = np.add.reduceat(world.transpose(0, 2, 1) @ np.dstack([world, columns]), self._starts)
        return np.asarray(np.linalg.solve(products[..., :6] * (1 + 1e-12 * np.eye(6)), products[..., 6:]))

    def _beyond_worlds(self, world: Array, columns: Array) -> Array:
        return columns - world @ self._taken_by_worlds(world, columns)[self._stretch]

    @cached_property
    def _reduced(self) -> tuple[Array, Array, Array]:
        """Both sides' Jacobians and the residuals, with the world transforms projected out."""
        by_estimate = self._beyond_worlds(self.slopes[1][0], np.dstack([self.slopes[1][1], self.misses]))
        return self._beyond_worlds(*self.slopes[0]), by_estimate[..., :-1], by_estimate[..., -1:]

    @cached_property
    def _floor(self) -> Array:
        """The noise floor of the information matrix, from rounding.

        It is higher for the time offset, whose derivatives come from finite differences.
        """
        sizes = (_flat(self.slopes[1][1]) ** 2).sum(axis=0)
        return np.diag(
            np.where(self.free == COLUMNS["time-offset"].start, 1e-5, 1e-10) * sizes + 1e-4 * len(self.pairs)
        )

    @cached_property
    def directions(self) -> tuple[Array, Array]:
        """As columns: those of the free unknowns in which motion outweighs noise, and the others."""
        if not len(self.free):
            return np.empty((0, 0)), np.empty((0, 0))
        ours, theirs, _ = map(_flat, self._reduced)
        whiten = np.linalg.inv(np.linalg.cholesky((ours - theirs).T @ (ours - theirs) / 2 + self._floor))
        ratios, vectors = np.linalg.eigh(whiten @ (ours.T @ theirs + theirs.T @ ours) @ whiten.T / 2)
        hidden = int((ratios < 1).sum())
        basis = np.linalg.qr(whiten.T @ vectors)[0]
        return basis[:, hidden:], basis[:, :hidden]

    @cached_property
    def hidden_axes(self) -> dict[Part, Array]:
        """As rows, for each part that has a real share in the hidden directions."""
        hidden = np.zeros((SHARED, self.directions[1].shape[1]))
        hidden[self.free] = self.directions[1]
        found = {}
        for part, columns in COLUMNS.items() if hidden.size else ():
            axes, shares, _ = np.linalg.svd(hidden[columns], full_matrices=False)
            if shares[0] > 0.1:
                found[part] = axes.T[shares > 0.1]
        return found

    def plain_step(self) -> Array:
        """For a model that is still far off, where the two sides' slopes differ by more than noise."""
        _, theirs, misses = map(_flat, self._reduced)
        return np.asarray(np.linalg.solve(theirs.T @ theirs + self._floor, theirs.T @ misses)[:, 0])

    def careful_step(self, home: Array) -> Array:
        """Free of the pull of noise. In the hidden directions it goes to `home`."""
        (seen, hidden), (ours, theirs, misses) = self.directions, map(_flat, self._reduced)
        way = np.zeros(SHARED)
        for part, axes in self.hidden_axes.items():
            way[COLUMNS[part]] = axes.T @ axes @ (home - self.model.shared)[COLUMNS[part]]
        back = hidden @ hidden.T @ (way[self.free] / self.units)
        probe = (ours @ seen).T
        return np.asarray(
            back + seen @ np.linalg.solve(probe @ theirs @ seen, probe @ (misses[:, 0] - theirs @ back))
        )

    def after(self, step: Array) -> tuple[Model, float]:
        """The model after a step, and the sum of the squares of what that changes, in units of noise."""
        world, shared = self.slopes[1]
        change = shared @ step[:, None]
        world_steps = self._taken_by_worlds(world, self.misses - change)
        whole = np.zeros(SHARED)
        whole[self.free] = step * self.units
        model, wxyz, shifts = (
            self.model.stepped(whole),
            self.model.worlds.wxyz.copy(),
            self.model.worlds.positions.copy(),
        )
        wxyz[self._present] = batch.multiply(batch.from_rotvec(world_steps[:, :3, 0]), wxyz[self._present])
        moved = replace(model, worlds=Poses(wxyz, shifts)).moved(self.pairs).positions
        if "time-offset" in self._parts:
            moved = moved + self._speeds[1][:, 3:] * whole[COLUMNS["time-offset"]]
        shifts[self._present] += self._means(self.pairs.reference.positions - moved)
        size = float(((change + world @ world_steps[self._stretch]) ** 2).sum())
        return replace(model, worlds=Poses(wxyz, shifts)), size

    @cached_property
    def _moves(self) -> tuple[Array, Array]:
        """How the shared unknowns and a single world move when each block of time is left out.

        Unlike a formula for white noise, this counts slow errors in full.
        """
        seen, count = self.directions[0], len(self.pairs)
        if len(self.model.worlds) == 1:
            ours, theirs = (np.dstack([shared @ seen, world]) for world, shared in self.slopes)
            misses, blocks = self.misses, np.arange(count) * min(_BLOCKS, count) // count
        else:
            ours, theirs, misses = self._reduced[0] @ seen, self._reduced[1] @ seen, self._reduced[2]
            blocks = self._stretch * min(_BLOCKS, len(self._starts)) // len(self._starts)
        moves = _jackknife(ours, theirs, misses, blocks)
        shared = np.zeros((len(moves), SHARED))
        shared[:, self.free] = moves[:, : seen.shape[1]] @ seen.T * self.units
        return shared, moves[:, seen.shape[1] :]

    def significant(self) -> frozenset[Part]:
        """The parts that are far from none, in at least one direction, by their uncertainty in it."""
        found, least = set(), np.zeros(SHARED)
        least[self.free] = 2e-4 * self.units
        for part in self._parts:
            moves, value = self._moves[0][:, COLUMNS[part]], self.model.shared[COLUMNS[part]]
            _, spreads, axes = np.linalg.svd(moves - moves.mean(axis=0))
            if (abs(axes @ value) > 4.5 * spreads + least[COLUMNS[part]]).any():
                found.add(part)
        return frozenset(found)

    def margins(self) -> dict[Part, float]:
        shared, moves = self._moves
        found = {part: _margin(shared[:, COLUMNS[part]]) for part in self._parts}
        if moves.size:
            # The world was turned and scaled about the path's middle, and its position is its origin's.
            arm = self.model.worlds.positions[0] - self._means(self._moved.positions)[0]
            turns, shifts = moves[:, :3], moves[:, 3:]
            shifts = shifts + np.cross(turns, arm) + shared[:, COLUMNS["scale"]] * arm
            found |= {"world-rotation": _margin(turns), "world-position": _margin(shifts)}
        if "time-offset" in found:
            # Without any noise, interpolation still leaves about this.
            found["time-offset"] += 1e-3 * float(np.median(np.diff(self.pairs.times)))
        if "scale" in found:
            found["scale"] *= self.model.scale
        return found


def _jackknife(ours: Array, theirs: Array, misses: Array, blocks: Indices) -> Array:
    """For each block, the step that the solution takes without it."""
    starts = np.unique(blocks, return_index=True)[1]
    products = np.add.reduceat(ours.transpose(0, 2, 1) @ np.dstack([theirs, misses]), starts)
    others = products.sum(axis=0) - products
    ridge = 1e-12 * np.diag(abs(np.diag(products.sum(axis=0)))) + 1e-300 * np.eye(ours.shape[2])
    return np.asarray(np.linalg.solve(others[..., :-1] + ridge, others[..., -1:])[..., 0])


def _margin(moves: Array) -> float:
    """The radius of the 95 % confidence region, from the jackknife's steps."""
    freedom = max(len(moves) - 1, 1)
    variances = np.linalg.svd(moves - moves.mean(axis=0), compute_uv=False) ** 2 * freedom / len(moves)
    if not variances.any():
        return 0.0
    # Student's t for an error along one line; one that is spread over three needs 0.81 of that.
    student = 1.96 + 2.4 / freedom + 3.2 / freedom**2
    spread = 1.5 * (1 - variances[0] / variances.sum())
    return float(np.sqrt(variances.sum()) * student * (1 - 0.19 * spread))


def solve(
    model: Model,
    pairs_at: Callable[[float], Pairs],
    parts: Collection[Part],
    rounds: int,
    home: Array | None = None,
) -> Linearised:
    """Steps until nothing changes. With a `home` for what is unobservable, they are careful ones."""
    state = Linearised(model, pairs_at(model.time_offset), parts)
    stride = 1.0
    last: Array = np.zeros(len(state.free))
    for _ in range(rounds):
        step = state.plain_step() if home is None else state.careful_step(home)
        # Turning back means that the last step overshot.
        stride = stride / 2 if step @ last < -0.5 * last @ last else min(1.5 * stride, 1.0)
        last = step
        model, size = state.after(step * min(stride, 0.5 / (abs(step).max(initial=0) or 1.0)))
        pairs = pairs_at(model.time_offset)
        if len(pairs) < len(state.pairs) / 2:
            break  # the time offset has run off the end
        state = Linearised(model, pairs, parts)
        if size < 0.003:
            break
    return state
