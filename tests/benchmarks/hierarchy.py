"""Propagation as arrays, against a loop over the nodes."""

import timeit

import numpy as np

from gimbalscope.core import Tree, batch


def run():
    rng, count = np.random.default_rng(1), 10_000
    local = np.tile(np.eye(4), (count, 1, 1))
    local[:, :3, :3], local[:, :3, 3] = (
        batch.to_matrix(batch.normalise(rng.normal(size=(count, 4)))),
        rng.normal(size=(count, 3)),
    )
    shapes = {
        "10,000 nodes, random tree": [-1, *(int(rng.integers(i)) for i in range(1, count))],
        "A chain 5,000 deep": list(range(-1, 4999)),
    }
    for name, parents in shapes.items():
        tree, matrices = Tree(parents), local[: len(parents)]

        def loop(parents=parents, matrices=matrices):
            world = []
            for parent, matrix in zip(parents, matrices, strict=True):
                world.append(matrix if parent < 0 else world[parent] @ matrix)
            return world

        assert np.allclose(loop(), tree.propagate(matrices))
        slow, fast = (
            min(timeit.repeat(work, number=1, repeat=15))
            for work in (loop, lambda t=tree, m=matrices: t.propagate(m))
        )
        print(
            f"{name:<28}loop {1000 * slow:5.1f} ms, arrays {1000 * fast:5.2f} ms: {slow / fast:.1f}× faster"
        )
