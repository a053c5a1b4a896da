"""Complex arithmetic in the plane, and multiplication as a turn."""

import cmath
import math

import numpy as np

from gimbalscope.core.labs import plane
from gimbalscope.figures.diagram import Diagram
from gimbalscope.figures.labs import numbers as figures
from gimbalscope.formats.display.numbers import angle_text
from gimbalscope.formats.display.worked import factor, products, short, with_units
from gimbalscope.ui.labs.editors import ChoiceEditor, NumbersEditor
from gimbalscope.ui.labs.lab import Lab, Worked
from gimbalscope.ui.labs.matrix_product import MatrixProduct
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import bar, section
from gimbalscope.ui.widgets.board import Board

_OPERATIONS = {
    "sum": "z + w",
    "difference": "z − w",
    "product": "z·w",
    "conjugate": "z*",
    "turn": "z·(cos θ + i sin θ)",
}


def _text(number: complex) -> str:
    return with_units((number.real, number.imag), 4)


class ComplexPage(Lab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.board, self.matrix = (
            Board(store, "Complex plane", self._draw, self.move_point),
            MatrixProduct(store, "Turn", left_is_probe=True),
        )
        self._as_matrix = section("The same, by a 2×2 matrix", self.matrix, self.matrix.spelled)
        self._w, self._theta = (
            NumbersEditor(store, "w", "w", ("re", "im")),
            NumbersEditor(store, "theta_deg", "θ", [""]),
        )
        self.lay_out(
            (NumbersEditor(store, "z", "z", ("re", "im")), self._w, self._theta),
            "Drag w: a product adds the angles and multiplies the lengths. Put w on the unit circle "
            "and it only turns z; put it on i and it turns z by a quarter, which is why i² = −1.",
            (
                self.board,
                bar(ChoiceEditor(store, "operation", "the operation", _OPERATIONS, boxed=False), None),
            ),
            above_cards=(self._as_matrix,),
        )

    @property
    def _values(self) -> tuple[complex, complex, float]:
        numbers = self.numbers
        z, w, theta = complex(*numbers.z), complex(*numbers.w), math.radians(numbers.theta_deg)
        return (
            (z, complex(*plane.unit_circle(theta)), theta)
            if numbers.operation == "turn"
            else (z, w, cmath.phase(w))
        )

    def _draw(self, diagram: Diagram) -> None:
        figures.complex_plane(diagram, self.numbers.operation, *self._values)

    def _product_cards(self, z: complex, w: complex, angle: float) -> list[Worked]:
        real = products([(z.real, w.real), (-1, z.imag, w.imag)], 4)
        imaginary = products([(z.real, w.imag), (z.imag, w.real)], 4)
        parts = [
            angle_text(math.degrees(a), self.store.radians, 1)
            for a in (cmath.phase(z), angle, cmath.phase(z) + angle)
        ]
        return [
            Worked(
                "Product",
                "(a + bi)(c + di)\n= (ac − bd) + (ad + bc)i",
                f"re: {real}\nim: {imaginary}\n= {_text(z * w)}",
                "The minus comes from i² = −1.",
            ),
            Worked(
                "Lengths multiply",
                "|z·w| = |z||w|",
                f"= {short(abs(z), 4)}·{short(abs(w), 4)} = {short(abs(z * w), 4)}",
            ),
            Worked(
                "Angles add",
                "arg z + arg w",
                "{} + {} = {}".format(*parts).replace("-", "−") if z * w else "0 has no angle",
            ),
        ]

    def work_out(self) -> None:
        operation, (z, w, angle) = self.numbers.operation, self._values
        self._w.setVisible(operation not in ("turn", "conjugate"))
        self._theta.setVisible(operation == "turn")
        self._as_matrix.setVisible(operation in ("turn", "product"))
        if operation in ("turn", "product"):
            names = ("R(θ)" if operation == "turn" else "|w|·R(θ)", "z", "z·w")
            self.matrix.show_product(
                np.array([[w.real, -w.imag], [w.imag, w.real]]), np.array([[z.real], [z.imag]]), names
            )
            cards = self._product_cards(z, w, angle)
            if operation == "turn":
                cards.insert(0, Worked("The turn", "w = cos θ + i sin θ", f"= {_text(w)}"))
        elif operation == "conjugate":
            cards = [
                Worked(
                    "Conjugate",
                    "(a + bi)* = a − bi",
                    f"= {_text(z.conjugate())}",
                    "It is z mirrored in the real axis, so it turns the opposite way.",
                ),
                Worked(
                    "Times its conjugate",
                    "z·z* = |z|²",
                    f"= {_text(z * z.conjugate())}",
                    "Always real, so 1/z = z*/|z|².",
                ),
            ]
        else:
            sign, result = ("+", z + w) if operation == "sum" else ("−", z - w)
            formula = f"z {sign} w = (a {sign} c) + (b {sign} d)i"
            numbers = f"= ({_text(z)}) {sign} ({_text(w)})\n= {_text(result)}"
            cards = [Worked(operation.capitalize(), formula, numbers, "Part by part, as for vectors.")]
        modulus = f"= √({factor(z.real)}² + {factor(z.imag)}²) = {short(abs(z))}"
        self.cards.show_cards(*cards, Worked("Modulus", "|z| = √(a² + b²)", modulus))
