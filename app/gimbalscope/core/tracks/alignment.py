"""What brings an estimate onto its reference, and the closed forms that find the world's part of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.findings import Refused
from gimbalscope.core.rotations.pose import Pose
from gimbalscope.core.rotations.rotation import Rotation
from gimbalscope.core.tracks.poses import Poses, best_rotation
from gimbalscope.core.vectors import Array, Vec3, vec3

Part: TypeAlias = Literal[
    "world-rotation", "world-position", "mounting", "lever-arm", "time-offset", "scale", "drift", "turn-drift"
]
IDENTITY = Pose(Rotation(), (0.0, 0.0, 0.0))


@dataclass(frozen=True, slots=True)
class Unobservable:
    """A part that the motion does not reveal. It is kept as small as the fit allows."""

    part: Part
    axes: tuple[Vec3, ...] = ()  # one or two directions in the estimate's body axes; none means all of it


@dataclass(frozen=True)
class Alignment:
    """reference(t) ≈ world · estimate(t + time_offset) · body, after scaling the estimate's positions."""

    world: Pose = IDENTITY
    body: Pose = IDENTITY
    scale: float = 1.0
    time_offset: float = 0.0
    # For each fitted part, the distance from the truth that it stays within 95 times in 100; angles in
    # radians. It says nothing of the directions that are unobservable.
    margins: Mapping[Part, float] = field(default_factory=dict)
    unobservable: tuple[Unobservable, ...] = ()

    @property
    def unobservable_on_reference(self) -> tuple[Unobservable, ...]:
        """With directions in the reference's body axes, each with its largest part positive."""
        back = self.body.rotation.inverse()

        def turned(axis: Vec3) -> Vec3:
            parts = np.array(back.apply(axis))
            return vec3(parts * np.sign(parts[abs(parts).argmax()]) + 0.0)

        return tuple(Unobservable(each.part, tuple(map(turned, each.axes))) for each in self.unobservable)

    def moved(self, estimate: Poses) -> Poses:
        poses = estimate.scaled(self.scale)
        poses = poses if self.world == IDENTITY else Poses.one(self.world) @ poses
        return poses if self.body == IDENTITY else poses @ Poses.one(self.body)


def at_origin(reference: Poses, estimate: Poses) -> Alignment:
    """The first pair coincides."""
    return Alignment((reference[:1] @ estimate[:1].motion_to(Poses.one(IDENTITY))).pose(0))


def position_covariance(reference: Poses, estimate: Poses) -> Array:
    ours, theirs = (each.positions - each.positions.mean(axis=0) for each in (reference, estimate))
    return np.asarray(ours.T @ theirs / len(ours))


def orientation_covariance(reference: Poses, estimate: Poses) -> Array:
    some = slice(None, None, len(reference) // 5000 + 1)
    turns = batch.multiply(reference.wxyz[some], batch.inverse(estimate.wxyz[some]))
    return np.asarray(batch.to_matrix(turns).mean(axis=0))


def _about(axis: Array, covariance: Array) -> tuple[Array, float]:
    """The best-fitting rotation about an axis, and a strength that is 0 if the data leaves it open."""
    skew = covariance - covariance.T
    sine, cosine = axis @ skew[[2, 0, 1], [1, 2, 0]], np.trace(covariance) - axis @ covariance @ axis
    return batch.from_rotvec(axis * np.arctan2(sine, cosine)), float(np.hypot(sine, cosine))


def least_squares(
    reference: Poses, estimate: Poses, *, scaled: bool = False, about: Vec3 | None = None
) -> tuple[Alignment, bool]:
    """Umeyama's fit of the positions, or one that turns only `about` an axis.

    A line or a point leaves some of the turn open. The orientations then settle it, and the flag is set.
    """
    covariance = position_covariance(reference, estimate)
    left, strengths, _ = np.linalg.svd(covariance)
    negligible = 1e-12 * strengths[0] + 1e-24
    if about is not None:
        wxyz, firmness = _about(np.array(about), covariance)
        if is_open := firmness <= negligible:
            wxyz, _ = _about(np.array(about), orientation_covariance(reference, estimate))
    elif is_open := strengths[0] <= negligible:
        wxyz = best_rotation(orientation_covariance(reference, estimate))
    else:
        wxyz = best_rotation(covariance)
        if is_open := strengths[1] <= negligible:
            remaining = orientation_covariance(reference, estimate) @ batch.to_matrix(wxyz).T
            wxyz = batch.multiply(_about(left[:, 0], remaining)[0], wxyz)
    scale = 1.0
    if scaled:
        if strengths[0] <= negligible:
            raise Refused(
                "no-motion", "A scale needs positions that move in both tracks. Use the se3 alignment."
            )
        scale = float((covariance * batch.to_matrix(wxyz)).sum() / estimate.positions.var(axis=0).sum())
    shift = reference.positions.mean(axis=0) - scale * batch.apply(wxyz, estimate.positions.mean(axis=0))
    return Alignment(Poses(wxyz[None], shift[None]).pose(0), scale=scale), bool(is_open)
