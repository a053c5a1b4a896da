"""Against SciPy on ordinary input, and against 50-digit arithmetic where SciPy cannot judge."""

import math
import random

import mpmath
import numpy as np
import pytest
from scipy.spatial.transform import Rotation as SciPyRotation

from gimbalscope.core import EULER_ORDERS, EulerLayout, EulerOrder, Quaternion, Refused, Rotation, batch
from support import as_scipy, exact_angle, exact_euler, exact_product, exact_turn

ORDERS = pytest.mark.parametrize("order", EULER_ORDERS, ids=lambda order: order.sequence)
DISTANCES = [10.0**-power for power in range(1, 17)] + [0.0]
SAMPLE = SciPyRotation.random(50, rng=1)
QUATERNIONS = SAMPLE.as_quat(scalar_first=True)
ZYX = EulerOrder.parse("ZYX")


def test_there_are_24_orders_named_both_ways():
    assert len(set(EULER_ORDERS)) == 24
    assert ZYX.both_names == "intrinsic Z-Y′-X″ = extrinsic x-y-z"


@pytest.mark.parametrize("text", ["ZZX", "Zyx", "XY", "abc", ""])
def test_bad_sequences_are_refused(text):
    with pytest.raises(Refused):
        EulerOrder.parse(text)


@ORDERS
def test_euler_matches_scipy(order):
    expected = SAMPLE.as_euler(order.sequence)
    assert batch.to_euler(order, QUATERNIONS) == pytest.approx(expected, abs=1e-13)
    rebuilt = SciPyRotation.from_euler(order.sequence, expected).as_quat(scalar_first=True)
    assert batch.from_euler(order, expected) == pytest.approx(rebuilt, abs=1e-15)
    for q, angles in zip(QUATERNIONS, expected, strict=True):
        assert Rotation.from_wxyz(*q).to_euler(order) == pytest.approx(angles, abs=1e-13)
        other = order.other_solution(angles)
        assert abs(other[1] - angles[1]) > 1e-6
        assert exact_angle(exact_euler(order.sequence, other), q) < 4e-15


@ORDERS
def test_euler_is_exact_at_any_distance_from_lock(order):
    generator = random.Random(2)
    poles = (0, mpmath.pi) if order.axes[0] == order.axes[2] else (-mpmath.pi / 2, mpmath.pi / 2)
    for distance in DISTANCES * 2:
        for middle in (poles[0] + distance, poles[1] - distance):
            angles = (generator.uniform(-3.14, 3.14), middle, generator.uniform(-3.14, 3.14))
            q = [float(part) for part in exact_euler(order.sequence, angles)]
            rotation = Rotation.from_wxyz(*q)
            for found in (rotation.to_euler(order), batch.to_euler(order, q)):
                assert exact_angle(exact_euler(order.sequence, found), q) < 2e-15
            assert exact_angle(Rotation.from_euler(order, *rotation.to_euler(order)).to_wxyz(), q) < 2e-15
            assert rotation.lock_distance(order) == pytest.approx(distance, abs=1e-15)
            assert batch.lock_distance(order, q) == pytest.approx(distance, abs=1e-15)


@ORDERS
def test_nearest_angles_follow_a_path_through_lock(order):
    layout, previous = EulerLayout.plain(order), (0.3, math.radians(-200), -0.5)
    for degrees in range(-200, 400, 5):
        expected = (0.3, math.radians(degrees), -0.5)
        previous = layout.nearest(Rotation.from_euler(order, *expected), previous)
        assert previous == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("near_half_turn", [True, False])
def test_matrix_and_logarithm_near_half_turns_and_zero(distance, near_half_turn):
    generator = random.Random(3)
    axes = [[generator.gauss(0, 1) for _ in range(3)] for _ in range(10)] + [[1, 0, 0], [0, 1, 1], [-1, 1, 1]]
    for axis in axes:
        q = exact_turn(axis, mpmath.pi - distance if near_half_turn else distance)
        conjugate = [q[0]] + [-part for part in q[1:]]
        columns = [exact_product(exact_product(q, [0, *unit]), conjugate)[1:] for unit in np.eye(3).tolist()]
        matrix = np.array(columns, dtype=float).T
        assert exact_angle(Rotation.from_matrix(matrix).to_wxyz(), q) < 1e-15
        assert exact_angle(batch.from_matrix(matrix), q) < 1e-15
        for sign in (1, -1):
            rotation = Rotation.from_wxyz(*(sign * float(part) for part in q))
            assert exact_angle(exact_turn(*rotation.to_axis_angle()), q) < 2e-15
            assert exact_angle(Rotation.from_rotvec(rotation.to_rotvec()).to_wxyz(), q) < 2e-15


@pytest.mark.parametrize("distance", DISTANCES)
def test_angle_between_close_rotations(distance):
    for q in QUATERNIONS[:10]:
        a = Rotation.from_wxyz(*q)
        b = (a * Rotation.from_axis_angle((1, 2, 3), distance)).negated()
        assert a.angle_to(b) == pytest.approx(exact_angle(a.to_wxyz(), b.to_wxyz()), abs=1e-16)


def test_operations_match_scipy():
    vectors, others = np.random.default_rng(4).normal(size=(50, 3)), QUATERNIONS[::-1]
    products = (SAMPLE * SAMPLE[::-1]).as_quat(scalar_first=True)
    assert batch.multiply(QUATERNIONS, others) == pytest.approx(products)
    assert batch.apply(QUATERNIONS, vectors) == pytest.approx(SAMPLE.apply(vectors))
    assert batch.apply(QUATERNIONS[0], vectors) == pytest.approx(SAMPLE[0].apply(vectors))
    assert batch.to_matrix(batch.inverse(QUATERNIONS)) == pytest.approx(SAMPLE.inv().as_matrix())
    assert batch.to_rotvec(QUATERNIONS) == pytest.approx(SAMPLE.as_rotvec())
    assert batch.to_matrix(batch.from_rotvec(vectors)) == pytest.approx(
        SciPyRotation.from_rotvec(vectors).as_matrix()
    )
    assert batch.angle_between(QUATERNIONS, others) == pytest.approx(
        (SAMPLE.inv() * SAMPLE[::-1]).magnitude()
    )
    for q, other, product, vector in zip(QUATERNIONS, others, products, vectors, strict=True):
        rotation = Rotation.from_wxyz(*q)
        assert (rotation * Rotation.from_wxyz(*other)).to_wxyz() == pytest.approx(product)
        assert rotation.inverse().apply(vector) == pytest.approx(as_scipy(q).apply(vector, inverse=True))


def test_batches_longer_than_a_chunk_and_empty_ones():
    many = SciPyRotation.random(20_000, rng=5)
    assert np.allclose(batch.from_matrix(many.as_matrix()), many.as_quat(canonical=True, scalar_first=True))
    assert batch.to_euler(ZYX, np.empty((0, 4))).shape == (0, 3)


@pytest.mark.parametrize("size", [1e200, 1e-200, 1e308])
def test_extreme_quaternions(size):
    assert Rotation.from_wxyz(size, size, size, size).to_wxyz() == pytest.approx([0.5] * 4)
    assert batch.normalise([size] * 4) == pytest.approx([0.5] * 4)


@pytest.mark.parametrize(
    ("build", "kind"),
    [
        (lambda: Rotation.from_wxyz(0, 0, 0, 0), "zero"),
        (lambda: Rotation.from_wxyz(math.nan, 0, 0, 1), "not-finite"),
        (lambda: Rotation.from_euler(ZYX, math.inf, 0, 0), "not-finite"),
        (lambda: Rotation.from_axis_angle((0, 0, 0), 1), "zero"),
        (lambda: Rotation.from_matrix(np.diag([1, 1, -1])), "mirror"),
        (lambda: Rotation.from_matrix(2 * np.eye(3)), "scale"),
        (lambda: Rotation.from_matrix([[1, 0.5, 0], [0, 1, 0], [0, 0, 1]]), "shear"),
        (lambda: Rotation.from_matrix(np.zeros((3, 3))), "singular"),
        (lambda: Rotation.from_matrix(np.full((3, 3), math.nan)), "not-finite"),
        (lambda: Rotation.from_matrix(np.eye(4)), "shape"),
        (lambda: batch.normalise([[1, 0, 0, 0], [0, 0, 0, 0]]), "zero"),
        (lambda: batch.from_matrix([np.eye(3), -np.eye(3)]), "mirror"),
        (lambda: batch.from_euler(ZYX, [[0, math.nan, 0]]), "not-finite"),
        (lambda: Quaternion(0, 0, 0, 0).inverse(), "zero"),
    ],
)
def test_bad_input_is_refused_by_name(build, kind):
    with pytest.raises(Refused) as refusal:
        build()
    assert refusal.value.kind == kind


def test_nearest_rotation_to_a_rounded_matrix():
    rounded = SAMPLE[0].as_matrix().round(3)
    assert Rotation.nearest_to(rounded).to_matrix() == pytest.approx(
        SciPyRotation.from_matrix(rounded).as_matrix()
    )


def test_quaternion_algebra():
    a, b = Quaternion(1, 2, 3, 4), Quaternion(5, 6, 7, 8)
    assert a * b == Quaternion(-60, 12, 30, 24)
    assert (a.dot(b), a.norm()) == (70, math.sqrt(30))
    assert list(a.inverse()) == pytest.approx([1 / 30, -2 / 30, -3 / 30, -4 / 30])
    assert (a.left_matrix() @ list(b)).tolist() == (b.right_matrix() @ list(a)).tolist() == [-60, 12, 30, 24]
    # Along one axis, quaternions are complex numbers.
    z, power, logarithm = Quaternion(-0.5, 0, 2, 0), np.exp(-0.5 + 2j), np.log(-0.5 + 2j)
    assert list(z.exp()) == pytest.approx([power.real, 0, power.imag, 0])
    assert list(z.log()) == pytest.approx([logarithm.real, 0, logarithm.imag, 0])
    assert list(Quaternion(-1, 0, 0, 0).log()) == [0, math.pi, 0, 0]
