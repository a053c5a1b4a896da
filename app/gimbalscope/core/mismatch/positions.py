"""What positions add: they tell an axis map from its negative, and reveal a change of unit."""

from dataclasses import dataclass

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.mismatch.hypothesis import Hypothesis
from gimbalscope.core.mismatch.samples import Samples


@dataclass(frozen=True, slots=True)
class PositionFit:
    """B's positions are `sign`·`scale` times what the hypothesis makes of A's."""

    agrees: bool
    sign: int = 1
    scale: float = 1.0
    miss: float = 0.0  # the largest distance left, in B's unit


def fit_positions(hypothesis: Hypothesis, a: Samples, b: Samples, turn_error: float) -> PositionFit | None:
    """None where positions say nothing. `turn_error` is how well the rotations agree, in radians."""
    if a.positions is None or b.positions is None or not (a.positions.any() or b.positions.any()):
        return None
    carried = a.positions * (a.convention.metres_per_unit / b.convention.metres_per_unit)
    if hypothesis.inverse:
        carried = -batch.apply(batch.inverse(hypothesis.a.meant(a)), carried)
    carried = carried @ hypothesis.total_axes.to_matrix().T
    if hypothesis.world is not None:
        carried = batch.apply(hypothesis.world.to_wxyz(), carried)
    size = max(np.abs(carried).max(), np.abs(b.positions).max())
    ours, theirs = carried / size, b.positions / size
    gain = float((ours * theirs).sum() / ((ours * ours).sum() or 1.0))
    slack = (0.01 + turn_error) * np.linalg.norm(theirs, axis=1).max()
    if gain == 0 or np.linalg.norm(gain * ours - theirs, axis=1).max() > slack:
        return PositionFit(False, miss=float(np.linalg.norm(ours - theirs, axis=1).max() * size))
    return PositionFit(True, 1 if gain > 0 else -1, 1.0 if abs(abs(gain) - 1) < 0.01 else abs(gain))
