"""A coarse map of where a picture has something drawn, so that labels can keep off it."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gimbalscope.core.vectors import Array
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.meshes import Mesh

CELL = 5  # pixels
LINE, SURFACE = 2.5, 1.2  # how bad it is to cover a cell of each
FAINT = 0.48  # what is more transparent than this, such as the floor, may be written over
_MOST_SEGMENTS, _MOST_POINTS, _MESH_POINTS = 1500, 6000, 1000


class Ink:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        # One more row and column all round take whatever lies outside.
        self._cells = np.zeros((int(height / CELL) + 3, int(width / CELL) + 3), np.float32)
        self._last = np.array(self._cells.shape[::-1]) - 1

    def _cell_of(self, pixels: Array) -> NDArray[np.intp]:
        # Unlike `clip`, these two also turn NaN into a number.
        return np.asarray(np.fmin(np.fmax(pixels / CELL + 1, 0), self._last).astype(np.intp))

    def add_points(self, pixels: Array, weight: float) -> None:
        """A later weight replaces an earlier one."""
        x, y = self._cell_of(pixels).T
        self._cells[y, x] = weight

    def add_segments(self, starts: Array, ends: Array) -> None:
        stride = len(starts) // _MOST_SEGMENTS + 1
        starts, spans = starts[::stride], ends[::stride] - starts[::stride]
        lengths = np.fmin(np.hypot(spans[:, 0], spans[:, 1]), self.width + self.height)
        counts = (lengths / max(CELL, lengths.sum() / _MOST_POINTS)).astype(np.intp) + 1
        owner = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner] + 0.5) / counts[owner]
        self.add_points(starts[owner] + shares[:, None] * spans[owner], LINE)

    def add_discs(self, centres: Array, radius: float) -> None:
        square = np.array([(x, y) for x in (-0.7, 0, 0.7) for y in (-0.7, 0, 0.7)]) * radius
        self.add_points((centres[:, None] + square).reshape(-1, 2), 2 * LINE)

    def under(self, top_left: Array, bottom_right: Array) -> Array:
        """The sum of the weights under each box."""
        sums = np.zeros(np.add(self._cells.shape, 1), np.float32)
        sums[2:-1, 2:-1] = self._cells[1:-1, 1:-1]
        sums = sums.cumsum(axis=0).cumsum(axis=1)
        first, last = self._cell_of(top_left), self._cell_of(bottom_right) + 1
        left, top, right, bottom = first[..., 0], first[..., 1], last[..., 0], last[..., 1]
        return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])


_surfaces: WeakKeyDictionary[Mesh, Array] = WeakKeyDictionary()


def _surface_points(mesh: Mesh) -> Array:
    """Homogeneous columns, spread evenly over the surface. So are the first n of them, for any n."""
    if mesh not in _surfaces:
        corners = mesh.vertices[mesh.triangles[:: len(mesh.triangles) // 20_000 + 1], :3].astype(float)
        sides = corners[:, 1:] - corners[:, :1]
        areas = np.cumsum(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1))
        # Multiples of irrational numbers fill a cube evenly, and are the same in every run.
        pick, u, v = np.arange(1, _MESH_POINTS + 1) * np.sqrt([[2], [3], [5]]) % 1
        points = np.zeros((0, 3))
        if len(areas):
            chosen = np.minimum(np.searchsorted(areas, pick * areas[-1]), len(areas) - 1)
            along = np.sqrt(u)[:, None] * np.column_stack([v, 1 - v])
            points = corners[chosen, 0] + (along[..., None] * sides[chosen]).sum(axis=1)
        _surfaces[mesh] = np.vstack([points.T, np.ones(len(points))])
    return _surfaces[mesh]


def _surfaces_in_clip_space(figure: Figure) -> list[Array]:
    """Columns. Shadows and ghosts are left out, and so is a crowd too large to keep off."""
    solids = [s for s in figure.solids if s.tint[3] > FAINT and s.light_from_normal is not None]
    crowds = [c for c in figure.crowds if 0 < len(c.tints) <= 100 and c.tints[0, 3] > FAINT]
    most = _MOST_POINTS // max(len(solids) + len(crowds), 1) + 1  # which a crowd's copies share
    found: list[Array] = []
    for solid in solids:
        points = _surface_points(solid.mesh)[:, :most]
        if solid.planes is not None:
            points = points[:, (solid.planes @ points >= 0).all(axis=0)]
        found.append(solid.clip_from_model @ points)
    for crowd in crowds:
        some = _surface_points(crowd.mesh)[:, : most // len(crowd.tints) + 1]
        points = np.hstack(list(crowd.space_from_mesh @ some))
        if crowd.planes is not None:
            points = points[:, (crowd.planes @ points >= 0).all(axis=0)]
        found.append(crowd.clip_from_space @ points)
    return found


def _pixels(figure: Figure, clip: Array) -> Array:
    """From columns in clip space to rows; NaN for what is behind the viewer."""
    w = np.where(clip[3] > 1e-12, clip[3], np.nan)
    return np.array([(1 + clip[0] / w) * (figure.width / 2), (1 - clip[1] / w) * (figure.height / 2)]).T


def ink_of(figure: Figure) -> Ink:
    ink = Ink(figure.width, figure.height)
    with np.errstate(all="ignore"):  # a scene may hold any number
        if surfaces := _surfaces_in_clip_space(figure):
            ink.add_points(_pixels(figure, np.hstack(surfaces)), SURFACE)
        if figure.strokes or figure.overlay:
            rows = np.vstack(
                [each[:: len(each) // _MOST_SEGMENTS + 1] for each in figure.strokes + figure.overlay]
            )
            rows = rows[(np.maximum(rows[:, 11], rows[:, 15]) > FAINT) & (rows[:, 3] > 0) & (rows[:, 7] > 0)]
            starts = _pixels(figure, rows[:, :4].T)
            ink.add_segments(starts, _pixels(figure, rows[:, 4:8].T))
            ink.add_discs(starts[rows[:, 16] >= 10], 7)
    return ink
