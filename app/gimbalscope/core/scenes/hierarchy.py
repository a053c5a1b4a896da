"""Trees of transforms, as arrays. A global transform is a full affine matrix, so it keeps shear."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gimbalscope.core.findings import Refused
from gimbalscope.core.vectors import Array, Flags, Indices

# Below this, shear is the rounding of 32-bit files.
SHEAR_TOLERANCE = 1e-6
# Deeper trees are multiplied by doubling, in log₂(depth) steps.
_DEEP = 64


class Tree:
    """Node i hangs from node parents[i], or from the world if that is -1. A cycle is refused."""

    def __init__(self, parents: Sequence[int]) -> None:
        self.parents: Indices = np.array(parents, dtype=np.intp)
        count = len(self.parents)
        if count and not -1 <= self.parents.min() <= self.parents.max() < count:
            raise Refused("scene", "A node's parent is not in the scene.")
        self.depths: Indices = (self.parents >= 0).astype(np.intp)
        self._steps: list[tuple[Indices, Indices]] = []
        above = self.parents.copy()
        while len(nodes := np.flatnonzero(above >= 0)):
            if len(self._steps) > count.bit_length():
                index = int(above[nodes[0]])
                raise Refused("cycle", f"Node {index} is its own ancestor.", where=f"node {index}")
            ancestors = above[nodes]
            self._steps.append((nodes, ancestors))
            self.depths[nodes] += self.depths[ancestors]
            above[nodes] = above[ancestors]
        if count and (deepest := self.depths.max()) <= _DEEP:
            levels = (np.flatnonzero(self.depths == depth) for depth in range(1, deepest + 1))
            self._steps = [(nodes, self.parents[nodes]) for nodes in levels]

    def propagate(self, parent_from_node: Array) -> Array:
        """world_from_node for every node, from local matrices of shape (n, 4, 4)."""
        matrices = np.array(parent_from_node, dtype=float)
        with np.errstate(over="ignore", invalid="ignore"):
            for nodes, ancestors in self._steps:
                matrices[nodes] = matrices.take(ancestors, 0) @ matrices.take(nodes, 0)
        return matrices

    def lineage(self, index: int) -> list[int]:
        """The node, its parent, and so on up to its root."""
        chain = []
        while index >= 0:
            chain.append(index)
            index = int(self.parents[index])
        return chain

    def world_from_node(self, parent_from_node: Array, index: int) -> Array:
        """One node's matrix on demand, by multiplying up its ancestors."""
        matrix: Array = np.eye(4)
        for ancestor in self.lineage(index):
            matrix = parent_from_node[ancestor] @ matrix
        return matrix

    def outline(self, root: int = -1) -> list[int]:
        """What hangs from `root`, each node directly before its own descendants."""
        children: dict[int, list[int]] = {}
        for index, parent in enumerate(self.parents.tolist()):
            children.setdefault(parent, []).append(index)
        order, waiting = [], children.get(root, [])[::-1]
        while waiting:
            order.append(waiting.pop())
            waiting += children.get(order[-1], [])[::-1]
        return order


class Faults(NamedTuple):
    """One entry for each matrix."""

    mirrored: Flags
    shear: Array  # the most that two axes depart from a right angle, in radians
    flat: Flags  # a zero scale has flattened it


def faults_of(matrices: Array) -> Faults:
    linear = matrices[..., :3, :3]
    largest = np.abs(linear).max(axis=-2, keepdims=True)
    axes = np.moveaxis(linear / np.where(largest > 0, largest, 1), -1, 0)
    following = axes[[1, 2, 0]]
    normals = np.cross(axes, following)
    shear = np.arctan2(np.abs((axes * following).sum(axis=-1)), np.linalg.norm(normals, axis=-1)).max(axis=0)
    volume = (normals[0] * axes[2]).sum(axis=-1)
    return Faults(volume < -1e-13, shear, np.abs(volume) <= 1e-13)


def nearest_marked(tree: Tree, marked: Sequence[bool]) -> dict[int, int]:
    """For each node that is marked or lies below one that is: the nearest such node."""
    found: dict[int, int] = {}
    parents = tree.parents.tolist()
    for index in tree.outline() if any(marked) else ():
        if marked[index] or parents[index] in found:
            found[index] = index if marked[index] else found[parents[index]]
    return found


class Causes(NamedTuple):
    """Which nodes of a lineage are to blame."""

    mirror: list[int]
    shear: int | None
    flat: list[int]


def causes_of(tree: Tree, parent_from_node: Array, index: int) -> Causes:
    lineage = np.array(tree.lineage(index))
    own = faults_of(parent_from_node[lineage])
    # The node's matrix relative to each ancestor's parent. The culprit follows the last one without shear.
    seen = Tree(range(-1, len(lineage) - 1)).propagate(parent_from_node[lineage].transpose(0, 2, 1))
    sheared = faults_of(seen.transpose(0, 2, 1)).shear > SHEAR_TOLERANCE
    square = np.flatnonzero(~sheared)
    culprit = int(lineage[square[-1] + 1 if len(square) else 0]) if sheared[-1] else None
    return Causes(lineage[own.mirrored].tolist(), culprit, lineage[own.flat].tolist())
