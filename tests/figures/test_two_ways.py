"""The example that sets the matrix beside the quaternion reads well in every engine."""

import itertools

import numpy as np
import pytest

from gimbalscope.core import CONVENTIONS, AxisChange
from gimbalscope.figures.two_ways import HOME
from gimbalscope.model.examples import load_example


@pytest.mark.parametrize("engine", ["unity", "unreal", "godot", "threejs", "blender", "ros"])
def test_the_columns_and_the_vector_point_different_ways_on_the_screen(engine):
    document, convention = load_example("matrix-and-quaternion").document, CONVENTIONS[engine]
    change = AxisChange.between(document.shown, convention)
    turn = change.rotation(document.shown_rotation(document.rotation.rotation))
    vector = change.world.apply(document.rotation.vector.xyz)
    arrows = np.array([*turn.to_matrix().T, vector, turn.apply(vector)])
    flat = arrows @ (HOME.eye_axes() @ convention.axes.to_matrix())[:2].T
    lengths = np.linalg.norm(flat, axis=1)
    assert lengths.min() > 0.6
    assert max(a @ b for a, b in itertools.combinations(flat / lengths[:, None], 2)) < np.cos(np.radians(25))
