import itertools
import math

import numpy as np
import pytest
from scipy.spatial import Delaunay
from scipy.spatial.transform import Rotation as SciPyRotation

from gimbalscope.core import Quaternion, Refused
from gimbalscope.core.labs import hypersphere, plane, polygon
from gimbalscope.core.labs.pair import Pair

ARROW = [(0, 0), (4, 0), (4, 4), (2, 1), (0, 4)]


@pytest.mark.parametrize(
    ("kind", "values", "point", "direction"),
    [
        ("translate", (5, -1), (7, 2), (2, 3)),
        ("rotate", (math.pi / 2,), (-3, 2), (-3, 2)),
        ("scale", (2, -1), (4, -3), (4, -3)),
        ("shear-x", (2,), (8, 3), (8, 3)),
        ("shear-y", (2,), (2, 7), (2, 7)),
    ],
)
def test_each_step_on_a_point_and_a_direction(kind, values, point, direction):
    matrix = plane.step_matrix(kind, values)
    assert (tuple(plane.apply(matrix, (2, 3))), tuple(plane.apply(matrix, (2, 3), 0))) == (point, direction)
    assert (plane.step_matrix(kind, values, 0) == np.eye(3)).all()


def test_the_first_step_acts_first():
    move, turn = plane.step_matrix("translate", (2, 0)), plane.step_matrix("rotate", (math.pi / 2,))
    assert tuple(plane.apply(plane.running_products([move, turn])[-1], (1, 0))) == (0, 3)
    assert tuple(plane.apply(plane.running_products([turn, move])[-1], (1, 0))) == (2, 1)


def test_shapes_that_cannot_be_multiplied():
    assert plane.product([[1, 2, 3]], [[4], [5], [6]]).tolist() == [[32]]
    with pytest.raises(
        Refused, match=r"rows are 3 long and the columns 4\. The other order, 4×2 by 2×3, can"
    ):
        plane.product(np.ones((2, 3)), np.ones((4, 2)))


def test_a_pair_of_vectors():
    pair = Pair.of((2, 0), (3, 4))
    assert (pair.dot, pair.cross, pair.area, pair.similarity, pair.along) == (6, (0, 0, 8), 8, 0.6, 1.5)
    assert Pair.of((1, 2, 3), (4, 5, 6)).cross == (-3, 6, -3)
    assert Pair.of((0.1, 0.3), (1, 3)).cross == (0, 0, 0)
    assert Pair.of((1, 0), (1, 1e-12)).angle == pytest.approx(1e-12)
    assert (Pair.of((0, 0), (1, 1)).angle, Pair.of((0, 0), (1, 1)).along) == (None, None)


def test_the_sign_test_fails_in_a_concave_polygon():
    verdict = polygon.judge(ARROW, (3.5, 2))
    assert (verdict.signs_agree, verdict.winding) == (False, 1)
    assert polygon.judge(ARROW[::-1], (3.5, 2)).winding == -1
    assert not polygon.judge(ARROW, (2, 2)).inside
    assert polygon.judge(ARROW, (1, 1)).winding == 1  # its ray touches a corner
    assert polygon.judge([(0, 0), (0.3, 0.9), (-1, 1)], (0.1, 0.3)).on_boundary
    corners = sorted(polygon.kernel(ARROW).round(9).tolist())
    assert np.array(corners) == pytest.approx(np.array([[4 / 3, 0], [2, 1], [8 / 3, 0]]))


def test_winding_against_summed_angles_and_the_kernel_against_the_signs():
    generator = np.random.default_rng(1)
    for _ in range(300):
        corners, point = generator.normal(size=(generator.integers(3, 7), 2)), generator.normal(size=2) / 2
        seen = (corners - point) @ (1, 1j)
        verdict, kernel = polygon.judge(corners, point), polygon.kernel(corners)
        assert verdict.winding == round(np.angle(np.roll(seen, -1) / seen).sum() / math.tau)
        assert verdict.signs_agree == (len(kernel) > 2 and Delaunay(kernel).find_simplex(point) >= 0)


def test_hamiltons_table():
    table = [[hypersphere.unit_product(left, right) for right in range(4)] for left in range(4)]
    assert [" ".join("-" * (s < 0) + "1ijk"[u] for s, u in line) for line in table] == [
        "1 i j k",
        "i -1 k -j",
        "j -k -1 i",
        "k j -i -1",
    ]
    a, b = Quaternion(1, 2, 3, 4), Quaternion(5, 6, 7, 8)
    assert [sum(map(math.prod, hypersphere.terms(a, b, unit))) for unit in range(4)] == [-60, 12, 30, 24]


def test_stereographic_distance_is_the_tangent_of_a_quarter_of_the_turn():
    for angle in (0, 1, math.pi, 5, math.tau - 1e-7):
        point = hypersphere.stereographic((math.cos(angle / 2), 0, math.sin(angle / 2), 0))
        assert point == pytest.approx([0, math.tan(angle / 4), 0], rel=1e-7)
    assert np.isnan(hypersphere.stereographic((-1, 0, 0, 0))).all()


def test_a_spin_circle_keeps_its_own_axis_still():
    start = SciPyRotation.random(rng=np.random.default_rng(3))
    for axis, wxyz in itertools.product(range(3), [start.as_quat(scalar_first=True)]):
        circle = SciPyRotation.from_quat(hypersphere.spin_circle(Quaternion(*wxyz), axis), scalar_first=True)
        assert abs(circle.as_matrix()[:, :, axis] - start.as_matrix()[:, axis]).max() < 1e-14
