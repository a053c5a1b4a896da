"""A vector turned by the matrix and by the quaternion, in step, with the working of the current step."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gimbalscope.core import Quaternion
from gimbalscope.core.rotations.two_ways import TwoWays
from gimbalscope.core.vectors import AXIS_LETTERS
from gimbalscope.figures import two_ways
from gimbalscope.figures.drags import dragged_point, rounded_for_drag
from gimbalscope.figures.figure import Figure, Grab
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.display.numbers import trimmed, true_minus
from gimbalscope.model import rotation
from gimbalscope.model.clock import Clock
from gimbalscope.model.forms import Forms
from gimbalscope.ui.rotation.two_panes import Term, TwoPanesView, WorkingCard, between_terms
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.controls import Segments
from gimbalscope.ui.widgets.transport import Transport
from gimbalscope.ui.widgets.viewport import Drag, Viewer, Viewport

_SECONDS_PER_STEP = 1.8
_STEP_NAMES = ("1  Turn the model", "2  Multiply v", "3  Result")


class ColumnsCard(WorkingCard):
    def __init__(self, store: Store) -> None:
        self._matrix = Term(store, "R", AXIS_LETTERS)
        super().__init__("Matrix step", self._matrix)
        self.sentence.setText("Each column of R is one of the model's axes, after the turn.")

    def show_working(self, turn: two_ways.Turn, working: TwoWays) -> None:
        self._matrix.show_numbers(working.matrix)


class SumCard(WorkingCard):
    """The columns with their weights, and with their sum if it is `added`."""

    def __init__(self, store: Store, *, added: bool) -> None:
        self._added = added
        self._weights = [between_terms(tone="") for _ in AXIS_LETTERS]
        self._columns = [Term(store, letter, (letter,)) for letter in AXIS_LETTERS]
        self._result = Term(store, "R·v", ("probe",)) if added else None
        terms = [part for pair in zip(self._weights, self._columns, strict=True) for part in pair]
        super().__init__("Matrix step", *terms, *([between_terms("="), self._result] if self._result else []))
        self.sentence.setText(
            "Add the three scaled columns, tip to tail."
            if added
            else "Scale the three columns by the x, y and z of v."
        )

    def show_working(self, turn: two_ways.Turn, working: TwoWays) -> None:
        for index, (weight, term) in enumerate(zip(self._weights, self._columns, strict=True)):
            text = true_minus(trimmed(working.vector[index], 2))
            before = "" if not index else "  " if not self._added else "" if text[0] == "−" else "+"
            weight.setText(before + text)
            term.show_numbers(working.matrix[:, index], 2)
        if self._result:
            self._result.show_numbers(working.by_matrix, 4)


class HalfAngleCard(WorkingCard):
    def __init__(self, store: Store) -> None:
        self._q, self._meaning = Term(store, "q", ("accent",)), between_terms()
        super().__init__("Quaternion step", between_terms("w\nx\ny\nz"), self._q, self._meaning)

    def show_working(self, turn: two_ways.Turn, working: TwoWays) -> None:
        half = turn.text(0.5)
        self._q.show_numbers(tuple(working.q))
        sentence, short = "q holds the axis n, and half of the angle θ.", math.remainder(turn.degrees, 360)
        if working.q.w < -1e-9:
            same = turn._replace(degrees=abs(short)).text(1)
            axis = "−n" if short < 0 else "n"
            sentence += (
                f" With w < 0 it goes the long way: {turn.text(1)} about n equals {same} about {axis}."
            )
        self.sentence.setText(sentence)
        self._meaning.setText("\n".join([f"= cos {half}", *(f"= sin {half} × n.{part}" for part in "xyz")]))


class ProductCard(WorkingCard):
    """q·v or, if it is the `second` product, (q·v)·q*."""

    def __init__(self, store: Store, *, second: bool) -> None:
        self._second = second
        first_tones = {"q": "accent", "v": "", "q·v": "warning"}
        tones = {"q·v": "warning", "q*": "accent", "q·v·q*": "probe"} if second else first_tones
        left, right, result = self._terms = [Term(store, name, (tone,)) for name, tone in tones.items()]
        names = between_terms("w\nx\ny\nz")
        super().__init__(
            "Quaternion step", names, left, between_terms("·"), right, between_terms("="), result
        )

    def show_working(self, turn: two_ways.Turn, working: TwoWays) -> None:
        half = turn.text(0.5)
        if self._second:
            sentence = f"q turned v by {half}. Its conjugate q* adds the other half."
            aside = " It also brings back the part that q moved off the circle, into w."
        else:
            sentence = f"Multiply by q: v turns halfway, by θ/2 = {half}."
            aside = " Some of v moves into w, so the arrow shortens."
        self.sentence.setText(sentence + (aside if abs(working.halfway.w) > 5e-5 else ""))
        first = (working.q, Quaternion(0.0, *working.vector), working.halfway)
        second = (working.halfway, working.q.conjugate(), Quaternion(0.0, *working.by_quaternion))
        for term, parts in zip(self._terms, second if self._second else first, strict=True):
            term.show_numbers(tuple(parts), 4)


class TwoWaysView(TwoPanesView):
    def __init__(self, store: Store, forms: Forms) -> None:
        super().__init__(store, forms)
        self._working = rotation.two_ways(store.document, forms)
        steps = two_ways.STEPS
        self.clock = Clock(store.view_changed.emit, end=steps, time=1, pace=1 / _SECONDS_PER_STEP)
        self.clock.ticks = range(steps + 1)
        self._steps = Segments({str(step): name for step, name in enumerate(_STEP_NAMES)})
        self._steps.chosen.connect(lambda step: self._play_step(int(step)))
        self.transport = Transport(
            store,
            self.clock,
            "the three steps",
            self._steps,
            self.more_button(),
            step=self.clock.glide,
            caption=lambda: "\n".join(cards[self._step].sentence.text() for cards in self._cards),
        )
        viewer = Viewer(two_ways.HOME, self._framing)
        figures = {"Matrix pane": two_ways.matrix_figure, "Quaternion pane": two_ways.quaternion_figure}
        self.panes = [
            Viewport(store, name, viewer, partial(self._figure, figure), self._start_drag)
            for name, figure in figures.items()
        ]
        self._cards: list[list[ColumnsCard | SumCard | HalfAngleCard | ProductCard]] = [
            [ColumnsCard(store), SumCard(store, added=False), SumCard(store, added=True)],
            [HalfAngleCard(store), ProductCard(store, second=False), ProductCard(store, second=True)],
        ]
        self.assemble(self.panes, self._cards, self.transport)

    @property
    def _step(self) -> int:
        return max(math.ceil(self.clock.time) - 1, 0)

    def _play_step(self, step: int) -> None:
        self.clock.scrub(step + 1e-9)  # a whole number belongs to the step that it ends
        self.clock.play(step + 1)

    def _framing(self, orbit: Orbit) -> Orbit:
        home = two_ways.HOME
        length = max(math.hypot(*self._working.vector), 1)
        return replace(orbit, radius=home.radius, target=home.target).zoomed(1 / length)

    def _figure(
        self, build: Callable[[Canvas, two_ways.Turn, TwoWays, float], Figure], canvas: Canvas
    ) -> Figure:
        return build(canvas, self.turn(), self._working, self.clock.time)

    def _start_drag(self, grab: Grab) -> Drag:
        return lambda pointer, _: self.store.edit(
            "Move the vector",
            lambda d: rotation.set_vector(d, rounded_for_drag(grab, dragged_point(grab, pointer))),
        )

    def show_forms(self, forms: Forms) -> None:
        super().show_forms(forms)
        self._working, turn = rotation.two_ways(self.store.document, forms), self.turn()
        self._steps.show_key(str(self._step))
        for cards in self._cards:
            cards[self._step].show_working(turn, self._working)
            for card in sorted(cards, key=lambda card: card is cards[self._step]):  # never two at once
                card.setVisible(card is cards[self._step])
