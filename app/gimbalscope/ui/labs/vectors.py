"""The dot and cross products of two vectors, in the plane and in space."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from gimbalscope.core.labs.pair import Pair
from gimbalscope.core.vectors import vec3
from gimbalscope.figures.drags import dragged_point
from gimbalscope.figures.figure import Figure, Grab
from gimbalscope.figures.labs import vectors as figures
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.display.numbers import angle_text
from gimbalscope.formats.display.worked import products, short, tupled
from gimbalscope.ui.labs.editors import NumbersEditor
from gimbalscope.ui.labs.lab import Lab, Worked
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import frame, row, rule
from gimbalscope.ui.widgets.board import Board
from gimbalscope.ui.widgets.controls import button
from gimbalscope.ui.widgets.viewport import Drag, Viewer, Viewport


def _dot_cards(a: Sequence[float], b: Sequence[float], radians: bool) -> list[Worked]:
    pair = Pair.of(a, b)
    (of_a, of_b), dot = (short(length, 4) for length in pair.lengths), short(pair.dot)
    facing = "at a right angle to" if pair.dot == 0 else "in front of" if pair.dot > 0 else "behind"
    cards = [Worked("Dot product", "a·b = Σ aᵢbᵢ", f"= {products(zip(a, b, strict=True))} =\u00a0{dot}")]
    if pair.angle is None or pair.similarity is None or pair.along is None:
        return [
            *cards,
            Worked("Angle", "", "", "A zero vector has no direction, so there is none.", "warning"),
        ]
    return [
        cards[0]._replace(meaning=f"b is {facing} a."),
        Worked(
            "Similarity",
            "cos θ = a·b / (|a||b|)",
            f"= {dot} / ({of_a}·{of_b}) =\u00a0{short(pair.similarity, 4)}",
            "1 for the same direction, −1 for the opposite.",
        ),
        Worked(
            "Angle",
            "θ = atan2(|a×b|, a·b)",
            f"= atan2({short(pair.area)}, {dot}) =\u00a0{angle_text(math.degrees(pair.angle), radians)}",
        ),
        Worked(
            "Projection of b on a",
            "(a·b / |a|²)·a",
            f"= {short(pair.along, 4)}·a = {tupled(np.multiply(a, pair.along), 4)}",
        ),
    ]


def _area_card(pair: Pair) -> Worked:
    return Worked(
        "Area",
        "|a×b|",
        f"= {short(pair.area)}",
        f"This is the parallelogram's area. The triangle's is {short(pair.area / 2)}.",
    )


class FlatPairPage(Lab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.board = Board(
            store,
            "Two vectors",
            lambda diagram: figures.flat_pair(diagram, self.numbers.a, self.numbers.b),
            self.move_point,
        )
        swap = button("Swap a and b", lambda: self.change("Swap", a=self.numbers.b, b=self.numbers.a))
        self.lay_out(
            (NumbersEditor(store, "a", "Vector a"), NumbersEditor(store, "b", "Vector b"), row(swap, None)),
            "Drag b all the way round a. The dot product changes sign at the right angles: in front "
            "or behind. The cross product changes sign where they line up: left or right.",
            (self.board,),
        )

    def work_out(self) -> None:
        a, b = self.numbers.a, self.numbers.b
        cross = (pair := Pair.of(a, b)).cross[2]
        side = (
            "in line with a" if cross == 0 else f"to the {'left' if cross > 0 else 'right'} of a, with y up"
        )
        self.cards.show_cards(
            *_dot_cards(a, b, self.store.radians),
            Worked(
                "Cross product",
                "a×b = ax·by − ay·bx",
                f"= {products([(a[0], b[1]), (-1, a[1], b[0])])} =\u00a0{short(cross)}",
                f"b is {side}. b×a = {short(-cross)}.",
            ),
            _area_card(pair),
        )


class SpacePairPage(Lab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._viewer, self._framed = Viewer(figures.HOME, self._framing), 1e-30
        self.views = [
            Viewport(store, name, self._viewer, partial(self._figure, right), self._start_drag)
            for name, right in (("Right-handed", True), ("Left-handed", False))
        ]
        swap = button("Swap a and b", lambda: self.change("Swap", a3=self.numbers.b3, b3=self.numbers.a3))
        self.lay_out(
            (
                NumbersEditor(store, "a3", "Vector a", "xyz"),
                NumbersEditor(store, "b3", "Vector b", "xyz"),
                row(swap, None),
            ),
            "Both views hold the same numbers. Curl your fingers from a to b along the curved arrow, "
            "and your thumb gives a×b: the right hand in one view, the left hand in the other.",
            (frame(row(self.views[0], rule(vertical=True), self.views[1], spacing=0)),),
        )

    def _framing(self, orbit: Orbit) -> Orbit:
        pair = Pair.of(self.numbers.a3, self.numbers.b3)
        reach = max(
            *pair.lengths,
            min(pair.area, 1.5 * max(pair.lengths)),
            math.hypot(*np.add(self.numbers.a3, self.numbers.b3)),
        )
        return orbit.framing(np.array([(-1, 0, 0), (1, 0, 0)]) * (reach or 1))

    def _figure(self, right_handed: bool, canvas: Canvas) -> Figure:
        shown = self.store.document.shown
        note = f"as in {shown.name}" if shown.left_handed != right_handed else ""
        return figures.space_pair(canvas, self.numbers.a3, self.numbers.b3, right_handed, note)

    def _start_drag(self, grab: Grab) -> Drag:
        decimals = 2 - math.floor(math.log10(self._viewer.orbit.radius))
        return lambda pointer, snap: self.change(
            "Drag",
            **{grab.key: vec3(round(part, decimals - snap) + 0.0 for part in dragged_point(grab, pointer))},
        )

    def work_out(self) -> None:
        a, b = self.numbers.a3, self.numbers.b3
        pair, needed = Pair.of(a, b), self._framing(self._viewer.orbit).radius
        if not self.store.dragging and not 0.4 < needed / self._framed < 1.05:
            self._framed = needed
            self._viewer.frame_all()
        parts = (
            f"{letter} = {products([(a[j], b[k]), (-1, a[k], b[j])], 4)} =\u00a0{short(value, 4)}"
            for letter, j, k, value in zip("xyz", (1, 2, 0), (2, 0, 1), pair.cross, strict=True)
        )
        self.cards.show_cards(
            Worked(
                "Cross product",
                "a×b: x = ay·bz − az·by, and so on",
                "\n".join(parts),
                "The formula is the same for either hand; only the drawing differs.",
            ),
            Worked("The other order", "b×a = −a×b", f"= {tupled(Pair.of(b, a).cross, 4)}"),
            _area_card(pair),
            *_dot_cards(a, b, self.store.radians),
        )
