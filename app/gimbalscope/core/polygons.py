"""Cuts a flat polygon into triangles."""

import numpy as np

from gimbalscope.core.vectors import Array


def clip_ears(points: Array) -> list[tuple[int, int, int]]:
    """For a concave polygon, where a fan would cover ground outside it.

    One that crosses itself ends in a fan.
    """
    normal = np.cross(points - points[0], np.roll(points, -1, axis=0) - points[0]).sum(axis=0)
    left, triangles, tried = list(range(len(points))), [], 0
    while 3 < len(left) > tried:
        ear = left[0], left[1], left[2]
        corners = points[list(ear)]
        edges = np.roll(corners, -1, axis=0) - corners
        sides = np.cross(edges, points[left[3:], None] - corners) @ normal
        covers = (sides >= 0).all(axis=1) & ((sides > 0).sum(axis=1) > 1)
        if np.cross(edges[0], edges[1]) @ normal >= 0 and not covers.any():
            triangles.append(ear)
            del left[1]
            tried = 0
        else:
            left, tried = [*left[1:], left[0]], tried + 1
    return triangles + [(left[0], left[i], left[i + 1]) for i in range(1, len(left) - 1)]
