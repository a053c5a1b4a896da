"""The model: an aircraft whose nose is orange, whose fin is on top, and whose wings say L and R."""

from functools import cache
from itertools import pairwise

import numpy as np

from gimbalscope.core.vectors import Array
from gimbalscope.figures.meshes import Mesh, joined, lathe, prism, sphere

_BELLY, _ORANGE, _GLASS, _INK = "#6f7a92", "#ff8a2b", "#2a4273", "#343d55"
_LETTERS: dict[int, list[list[tuple[float, float]]]] = {
    -1: [[(0, 2), (0, 0), (1.1, 0)]],
    1: [
        [(0, 0), (0, 2), (0.8, 2), (1.1, 1.7), (1.1, 1.25), (0.8, 0.95), (0, 0.95)],
        [(0.55, 0.95), (1.15, 0)],
    ],
}
_WING_TOP = -0.012


def _section(span: float, leading: float, trailing: float, thickness: float) -> Array:
    """A flat-topped aerofoil in (span, up, forward), with its top at 0."""
    nose = min(0.03, (leading - trailing) / 4)
    outline = [
        (-thickness / 2, leading),
        (0, leading - nose),
        (0, trailing),
        (-thickness, leading - 2 * nose),
    ]
    return np.array([(span, up, forward) for up, forward in outline])


def _surface(root: Array, tip: Array, colour: str, tip_colour: str, underside: str | None = None) -> Mesh:
    joint = root + 0.8 * (tip - root)
    colours = [colour, colour, underside or colour, colour, colour, underside or colour]
    return joined(prism(root, joint, colours), prism(joint, tip, tip_colour))


def _letter(side: int) -> Mesh:
    strokes = []
    for line in _LETTERS[side]:
        points = [
            np.array([side * 0.27 + (x - 0.55) * 0.058, _WING_TOP, -0.135 + y * 0.058]) for x, y in line
        ]
        for start, end in pairwise(points):
            along = (end - start) / np.linalg.norm(end - start) * 0.009
            across = np.cross(along, (0, 1.2, 0))
            outline = np.array(
                [start - along - across, start - along + across, end + along + across, end + along - across]
            )
            strokes.append(prism(outline, outline + np.array([0, 0.003, 0]), _INK))
    return joined(*strokes)


@cache
def aircraft(skin: str) -> Mesh:
    """In stage axes (right, up, forward), within a radius of 0.66."""
    hull = [
        (0.05, -0.56),
        (0.068, -0.46),
        (0.084, -0.28),
        (0.092, -0.05),
        (0.09, 0.15),
        (0.08, 0.3),
        (0.066, 0.41),
    ]
    nose = [hull[-1], (0.05, 0.495), (0.03, 0.57), (0.012, 0.62), (0, 0.635)]
    nozzle = [(0, -0.57), (0.036, -0.57), (0.036, -0.57), (0.038, -0.61), (0.038, -0.61), (0.052, -0.555)]
    parts = [
        lathe(hull, skin, sides=16),
        lathe(nose, _ORANGE, sides=16),
        lathe(nozzle, _INK, sides=16),
        sphere(_GLASS, 14).moved((0.052, 0.062, 0.15), (0, 0.058, 0.21)),
    ]
    fin = _surface(_section(0.04, -0.26, -0.53, 0.022), _section(0.31, -0.47, -0.57, 0.01), _ORANGE, _ORANGE)
    parts.append(fin.moved(((0, 1, 0), (1, 0, 0), (0, 0, 1)), (0.007, 0, 0)))
    for side in (-1, 1):
        tip = _ORANGE if side < 0 else _INK
        wing = _surface(
            _section(0.05, 0.2, -0.19, 0.04), _section(0.6, -0.13, -0.25, 0.014), skin, tip, _BELLY
        )
        tail = _surface(
            _section(0.03, -0.37, -0.54, 0.02), _section(0.26, -0.51, -0.59, 0.01), skin, skin, _BELLY
        )
        parts += [
            wing.moved((side, 1, 1), (0, _WING_TOP, 0)),
            tail.moved((side, 1, 1), (0, 0.01, 0)),
            _letter(side),
        ]
    return joined(*parts)
