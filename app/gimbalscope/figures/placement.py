"""Where labels go, in every view: beside their points, in view, off the picture and off each other.

Each label has the same few spots to choose from, round its point and at growing distances. A spot costs more
the more ink it covers and the further it is from the label's wish. Labels choose in order, each taking its
cheapest spot that is still free.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gimbalscope.core.vectors import Array
from gimbalscope.figures.figure import Label, LabelSpots, Pixel
from gimbalscope.figures.ink import Ink

_TURNS = np.radians([0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180])
_EXTRA_GAPS = (0, 9, 24, 44, 68)
_TURN, _EXTRA_GAP = (part.ravel() for part in np.meshgrid(_TURNS, _EXTRA_GAPS))
# Costs are in the units of `Ink`, so a label goes round its point rather than lie across one line.
_SPOT_COST = 1.1 * np.abs(_TURN) + 0.16 * _EXTRA_GAP
_COST_OF_A_PIXEL_PUSHED = 0.15  # by the view's edge
_LOYALTY = 2.5  # a label keeps its last spot until another is this much cheaper, or it would flicker
_LEADER_FROM = 20  # pixels of extra gap
_MARGIN, _SPACE = 2, 4
_FRAMES_BETWEEN_SEARCHES = 7  # of a moving picture; a search takes about a millisecond
_NO_DIGITS = str.maketrans("", "", "0123456789-−.")

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Placed(NamedTuple):
    label: Label
    box: Box
    leader: tuple[Pixel, Pixel] | None = None  # a line from its point, if it had to go far


def _heading(label: Label) -> float:
    x, y = label.away or (0, 1)
    return math.atan2(y, x)


def _spots(labels: Sequence[Label], sizes: Array) -> Array:
    """Top left corners, by label and spot. The first spot is the label's own wish."""
    at = np.array([label.at for label in labels], float)
    gaps = np.array([[label.gap] for label in labels]) + _EXTRA_GAP
    headings = np.array([[_heading(label)] for label in labels]) + _TURN
    away = np.stack([np.cos(headings), np.sin(headings)], axis=-1)
    align = 0.5 - away / (2 * np.abs(away).max(axis=-1, keepdims=True))
    corners = at[:, None] + gaps[..., None] * away - align * sizes[:, None]
    for index, label in enumerate(labels):
        if label.away is None:
            corners[index, 0] = at[index] - label.align * sizes[index]
    return np.asarray(corners)


def _overlaps(box: Box, others: Sequence[Box]) -> bool:
    """Neighbours on one line stand a space apart. A box's blank top and bottom may be shared."""
    left, top, right, bottom = box[0] - _SPACE, box[1] + 1, box[2] + _SPACE, box[3] - 1
    return any(left < r and right > x and top < b and bottom > y for x, y, r, b in others)


def _leader(label: Label, box: Box) -> tuple[Pixel, Pixel] | None:
    (x, y), (left, top, right, bottom) = label.at, box
    nearest = (min(max(x, left), right), min(max(y, top + 2), bottom - 2))
    distance = math.dist(label.at, nearest)
    if distance < label.gap + _LEADER_FROM:
        return None
    share = min(label.gap, 8) / distance
    return (x + share * (nearest[0] - x), y + share * (nearest[1] - y)), nearest


def _pinned_box(label: Label, size: Pixel) -> Box:
    left, top = label.at[0] - label.align[0] * size[0], label.at[1] - label.align[1] * size[1]
    return left, top, left + size[0], top + size[1]


def _box_at(label: Label, size: Pixel, spot: int, view: Pixel) -> Box:
    """One of `_spots`, pushed into view. For so few numbers, floats are much quicker than arrays."""
    if spot == 0 and label.away is None:
        left, top, _, _ = _pinned_box(label, size)
    else:
        heading, gap = _heading(label) + _TURN.item(spot), label.gap + _EXTRA_GAP.item(spot)
        x, y = math.cos(heading), math.sin(heading)
        longer = 2 * max(abs(x), abs(y))
        left = label.at[0] + gap * x - (0.5 - x / longer) * size[0]
        top = label.at[1] + gap * y - (0.5 - y / longer) * size[1]
    left = max(min(left, view[0] - _MARGIN - size[0]), _MARGIN)
    top = max(min(top, view[1] - _MARGIN - size[1]), _MARGIN)
    return left, top, left + size[0], top + size[1]


def _sort_out(
    labels: Sequence[Label], sizes: Sequence[Pixel]
) -> tuple[list[Placed], dict[tuple[str, int], tuple[Label, Pixel]]]:
    """The pinned labels, and the others by a key that stays the same while their numbers change."""
    pinned, loose = [], {}
    seen: Counter[str] = Counter()
    for label, size in zip(labels, sizes, strict=True):
        if label.pinned:
            pinned.append(Placed(label, _pinned_box(label, size)))
        else:
            seen[name := label.text.translate(_NO_DIGITS)] += 1
            loose[name, seen[name]] = label, size
    return pinned, loose


def carry_labels(
    labels: Sequence[Label], sizes: Sequence[Pixel], view: Pixel, last: LabelSpots
) -> list[Placed] | None:
    """For a moving picture: each label in the spot that it had. None when it is time to search again."""
    placed, loose = _sort_out(labels, sizes)
    last.frames_since_search += 1
    if last.frames_since_search > _FRAMES_BETWEEN_SEARCHES or loose.keys() - last.taken.keys():
        return None
    taken = [each.box for each in placed]
    for key, (label, size) in loose.items():
        if (spot := last.taken[key]) is not None:
            if _overlaps(box := _box_at(label, size, spot, view), taken):
                return None
            taken.append(box)
            placed.append(Placed(label, box, _leader(label, box)))
    return placed


def place_labels(labels: Sequence[Label], sizes: Sequence[Pixel], ink: Ink, last: LabelSpots) -> list[Placed]:
    """`last` holds the spots of the frame before, and is brought up to date."""
    placed, loose = _sort_out(labels, sizes)
    before, last.taken, last.frames_since_search = last.taken, {}, 0
    if not loose:
        return placed
    size = np.array([size for _, size in loose.values()])[:, None]
    wanted = _spots([label for label, _ in loose.values()], size[:, 0])
    corners = np.maximum(np.minimum(wanted, (ink.width - _MARGIN, ink.height - _MARGIN) - size), _MARGIN)
    costs = _SPOT_COST + ink.under(corners + np.array([2, 4]), corners + size - (2, 4))
    costs += _COST_OF_A_PIXEL_PUSHED * np.abs(corners - wanted).sum(axis=-1)
    boxes, taken = np.concatenate([corners, corners + size], axis=-1), [each.box for each in placed]
    for (key, (label, _)), its_costs, its_boxes in zip(loose.items(), costs, boxes, strict=True):
        if (former := before.get(key)) is not None:
            its_costs[former] -= _LOYALTY
        order = np.argsort(its_costs, kind="stable").tolist()
        if label.optional:
            order = [spot for spot in order if spot < 4 * len(_TURNS)]
        free = (spot for spot in order if not _overlaps(its_boxes[spot].tolist(), taken))
        last.taken[key] = spot = next(free, None if label.optional else order[0])
        if spot is not None:
            taken.append(box := tuple(its_boxes[spot].tolist()))
            placed.append(Placed(label, box, _leader(label, box)))
    return placed
