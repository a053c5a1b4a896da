"""The core against SciPy's default calls, for one rotation and for a million."""

import timeit

import numpy as np
from scipy.spatial.transform import Rotation as Peer

from gimbalscope.core import EulerOrder, Rotation, batch

ORDER = EulerOrder.parse("ZYX")


def compare(title, unit, scale, number, cases):
    print(f"{title:<14}{'ours, ' + unit:>12}{'SciPy, ' + unit:>12}{'SciPy/ours':>12}")
    for name, calls in cases.items():
        ours, peer = (min(timeit.repeat(call, number=number, repeat=4)) / number * scale for call in calls)
        print(f"  {name:<12}{ours:>12.1f}{peer:>12.1f}{peer / ours:>12.1f}")


def run():
    peer = Peer.random(rng=1)
    one, matrix, vector = Rotation.from_xyzw(*peer.as_quat().tolist()), peer.as_matrix(), (1.0, 2.0, 3.0)
    cases = {
        "from Euler": (
            lambda: Rotation.from_euler(ORDER, 0.1, 0.2, 0.3),
            lambda: Peer.from_euler("ZYX", (0.1, 0.2, 0.3)),
        ),
        "to Euler": (lambda: one.to_euler(ORDER), lambda: peer.as_euler("ZYX")),
        "from matrix": (lambda: Rotation.from_matrix(matrix), lambda: Peer.from_matrix(matrix)),
        "to matrix": (one.to_matrix, peer.as_matrix),
        "multiply": (lambda: one * one, lambda: peer * peer),
        "apply": (lambda: one.apply(vector), lambda: peer.apply(vector)),
    }
    compare("One rotation", "µs", 1e6, 3000, cases)

    peers = Peer.random(1_000_000, rng=2)
    many, matrices, angles = peers.as_quat(scalar_first=True), peers.as_matrix(), peers.as_euler("ZYX")
    vectors = np.random.default_rng(3).normal(size=(len(many), 3))
    cases = {
        "from Euler": (lambda: batch.from_euler(ORDER, angles), lambda: Peer.from_euler("ZYX", angles)),
        "to Euler": (lambda: batch.to_euler(ORDER, many), lambda: peers.as_euler("ZYX")),
        "from matrix": (lambda: batch.from_matrix(matrices), lambda: Peer.from_matrix(matrices)),
        "to matrix": (lambda: batch.to_matrix(many), peers.as_matrix),
        "multiply": (lambda: batch.multiply(many, many), lambda: peers * peers),
        "apply": (lambda: batch.apply(many, vectors), lambda: peers.apply(vectors)),
    }
    compare("A million", "ms", 1e3, 1, cases)
