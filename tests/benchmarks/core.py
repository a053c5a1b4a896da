"""The core against SciPy's default call, its fastest route, and numpy-quaternion."""

import math
import statistics
import timeit

import numpy as np
import quaternion as npq
from scipy.spatial.transform import Rotation as Peer
from scipy.spatial.transform import Slerp

from gimbalscope.core import EulerOrder, Rotation, batch, slerp

ORDER = EulerOrder.parse("ZYX")


def compare(title, scale, number, cases):
    """A case is our call, SciPy's default, SciPy's other route if it has one, and numpy-quaternion's."""
    print(f"{title:<18}{'ours':>8}{'SciPy/ours':>12}{'its best/ours':>15}{'numpy-quaternion/ours':>23}")
    ratios = []
    for name, calls in cases.items():
        best = [math.inf] * len(calls)
        for _ in range(5):  # in turns, so that a slow spell of the machine falls on all of them
            for index, call in enumerate(calls):
                best[index] = min(
                    best[index], timeit.timeit(call, number=number) / number if call else math.inf
                )
        ours, default, other, compiled = best
        ratios.append(default / ours)
        print(
            f"  {name:<16}{ours * scale:>8.1f}{default / ours:>12.1f}{min(default, other) / ours:>15.1f}"
            f"{compiled / ours:>23.2f}"
        )
    print(f"  geometric mean{statistics.geometric_mean(ratios):>22.1f}")


def one_rotation():
    keys, angles, vector = Peer.random(2, rng=1), (0.1, 0.2, 0.3), (1.0, 2.0, 3.0)
    peer, between, matrix = keys[0], Slerp([0, 1], keys), keys[0].as_matrix()
    (a, b), (p, q) = (
        (Rotation.from_xyzw(*row) for row in keys.as_quat().tolist()),
        npq.as_quat_array(keys.as_quat(scalar_first=True)),
    )
    return {
        "from Euler": (
            lambda: Rotation.from_euler(ORDER, *angles),
            lambda: Peer.from_euler("ZYX", angles),
            None,
            lambda: npq.from_euler_angles(*angles),
        ),
        "to Euler": (
            lambda: a.to_euler(ORDER),
            lambda: peer.as_euler("ZYX"),
            None,
            lambda: npq.as_euler_angles(p),
        ),
        "from matrix": (
            lambda: Rotation.from_matrix(matrix),
            lambda: Peer.from_matrix(matrix),
            lambda: Peer.from_matrix(matrix, assume_valid=True),
            lambda: npq.from_rotation_matrix(matrix, nonorthogonal=False),
        ),
        "to matrix": (a.to_matrix, peer.as_matrix, None, lambda: npq.as_rotation_matrix(p)),
        "multiply": (lambda: a * b, lambda: peer * peer, None, lambda: p * q),
        "apply": (
            lambda: a.apply(vector),
            lambda: peer.apply(vector),
            None,
            lambda: npq.rotate_vectors(p, vector),
        ),
        "slerp": (
            lambda: slerp(a, b, 0.3),
            lambda: between(0.3),
            None,
            lambda: npq.slerp_evaluate(p, q, 0.3),
        ),
    }


def a_million():
    peers, generator = Peer.random(1_000_000, rng=2), np.random.default_rng(3)
    many, matrices, angles = peers.as_quat(scalar_first=True), peers.as_matrix(), peers.as_euler("ZYX")
    vectors, times = generator.normal(size=(len(many), 3)), generator.random(len(many))
    # A second leading axis selects SciPy's array backend.
    stacked, between, q = (
        Peer.from_quat(peers.as_quat()[:, None]),
        Slerp([0, 1], peers[:2]),
        npq.as_quat_array(many),
    )
    return {
        "from Euler": (
            lambda: batch.from_euler(ORDER, angles),
            lambda: Peer.from_euler("ZYX", angles),
            lambda: Peer.from_euler("ZYX", angles[:, None]),
            lambda: npq.from_euler_angles(angles),
        ),
        "to Euler": (
            lambda: batch.to_euler(ORDER, many),
            lambda: peers.as_euler("ZYX"),
            lambda: stacked.as_euler("ZYX"),
            lambda: npq.as_euler_angles(q),
        ),
        "from matrix": (
            lambda: batch.from_matrix(matrices),
            lambda: Peer.from_matrix(matrices),
            lambda: Peer.from_matrix(matrices, assume_valid=True),
            lambda: npq.from_rotation_matrix(matrices, nonorthogonal=False),
        ),
        "to matrix": (
            lambda: batch.to_matrix(many),
            peers.as_matrix,
            stacked.as_matrix,
            lambda: npq.as_rotation_matrix(q),
        ),
        "multiply": (
            lambda: batch.multiply(many, many),
            lambda: peers * peers,
            lambda: stacked * stacked,
            lambda: q * q,
        ),
        "apply": (
            lambda: batch.apply(many, vectors),
            lambda: peers.apply(vectors),
            lambda: stacked.apply(vectors[:, None]),
            lambda: npq.as_vector_part(q * npq.from_vector_part(vectors) * q.conj()),
        ),
        "slerp": (
            lambda: batch.slerp(many[0], many[1], times),
            lambda: between(times),
            None,
            lambda: np.slerp_vectorized(q[0], q[1], times),
        ),
    }


def run():
    compare("One rotation, µs", 1e6, 2000, one_rotation())
    compare("A million, ms", 1e3, 1, a_million())
