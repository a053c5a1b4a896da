"""Explains why two directions, or two lists of them, disagree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from gimbalscope.core import AxisChange, AxisMap, Convention, Finding, Pose
from gimbalscope.core.engines.axes import SAME_AXES
from gimbalscope.core.mismatch.difference import Difference
from gimbalscope.core.mismatch.directions import DirectionFault, angles_between, judge_directions
from gimbalscope.core.mismatch.hypothesis import turn_in_axes
from gimbalscope.core.motion.aiming import from_to
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.explain import words
from gimbalscope.explain.direction_sides import DirectionSide
from gimbalscope.explain.sides import Wanted
from gimbalscope.explain.statements import Code, language_for
from gimbalscope.formats.display.numbers import some_of, true_minus


@dataclass(frozen=True)
class DirectionCause:
    kinds: tuple[str, ...]
    message: str
    residual_deg: float
    fix: str
    detail: str
    fault: DirectionFault = field(repr=False)


@dataclass(frozen=True)
class DirectionExplanation:
    """Answers the same questions as `Explanation`."""

    a: DirectionSide = field(repr=False)
    b: DirectionSide = field(repr=False)
    belief: AxisMap
    angle_deg: float
    causes: tuple[DirectionCause, ...]
    ambiguous: bool
    advice: str
    findings: tuple[Finding, ...]
    wanted: Wanted

    @property
    def count(self) -> int:
        return len(self.a.units)

    @property
    def conventions(self) -> tuple[Convention, Convention]:
        return self.a.convention, self.b.convention

    def pair(self, index: int, cause: DirectionCause | None = None) -> tuple[Vec3, Vec3]:
        """A and B in B's axes: as given, or with a cause's fix."""
        a, b = self.a.units[index] @ self.belief.to_matrix().T, self.b.units[index]
        if cause:
            a, b = cause.fault.mended(a, b, self.wanted)
        return vec3(a), vec3(b)

    def difference(self, index: int = 0) -> Difference:
        """The shortest turn. A direction has no body axes, so both are the same."""
        turn = Pose(from_to(*self.pair(index)))
        return Difference(turn, turn)

    def fix_in(self, cause: DirectionCause, language: str) -> str:
        return "\n".join(_fix(Code(language), cause.fault, self.belief, self.wanted))


def _fix(code: Code, fault: DirectionFault, belief: AxisMap, wanted: Wanted) -> Iterator[str]:
    if aiming := fault.aiming:
        yield code.comment("q is the from-to turn in the world's axes. After this it is in the body's own.")
        yield code.between(aiming.rest.inverse(), "q", aiming.rest)
        return
    if fault.kind == "same-direction":
        yield code.comment("No fault was found. Compare directions by the angle between them.")
        return
    if wanted == "a":
        name, axes, turn = "b", fault.axes.inverse(), fault.turn and fault.turn.inverse()
    else:
        home = belief.inverse() if wanted else SAME_AXES
        name, axes, turn = "a", home @ fault.axes @ belief, fault.turn and turn_in_axes(fault.turn, home)
    if axes != SAME_AXES:
        yield code.moved(name, axes)
    elif not turn:
        yield code.comment("The change of axes was left out, so both still need it.")
        yield from (code.moved(each, belief) for each in "ab")
    if turn:
        yield code.rotated(name, code.constant(turn))


def _axis_name(axis: Vec3) -> str:
    index = int(np.abs(axis).argmax())
    return true_minus(("+" if axis[index] > 0 else "-") + "XYZ"[index])


def _sentences(fault: DirectionFault, belief: AxisMap, a: DirectionSide, b: DirectionSide) -> Iterator[str]:
    total = fault.axes @ belief
    if aiming := fault.aiming:
        target, got = "AB" if aiming.wanted == "a" else "BA"
        yield (
            f"A from-to turn q towards {target} was made in the world's axes, but set in those of a bone. "
            f"If the bone points along its {_axis_name(aiming.own_axis)} and rests at "
            f"{words.turn_text(aiming.rest)}, that gives {got}. Set rest⁻¹·q·rest instead."
        )
    elif fault.turn:
        yield f"B is A turned by a fixed {words.turn_text(fault.turn)}: they are in different frames."
    elif fault.kind == "opposite":
        yield "They point opposite ways: a subtraction is the wrong way round, or forward is the other way."
    elif fault.kind == "same-direction":
        yield "They are the same direction."
    elif total == SAME_AXES:
        yield words.copied(a.convention, b.convention)
    else:
        routes = words.as_in_routes(total, a.convention, b.convention)
        yield f"B is in other axes{routes}: {words.b_from_a(total)}."
    if fault.alike:
        others = [words.b_from_a(axes @ belief) for axes in fault.alike]
        yield f"On these values, {some_of(others, 3)} would do the same."


def _lengths(a: DirectionSide, b: DirectionSide) -> Iterator[Finding]:
    worst = int(np.abs(np.log(b.lengths) - np.log(a.lengths)).argmax())
    first, second = float(a.lengths[worst]), float(b.lengths[worst])
    if not math.isclose(first, second, rel_tol=max(a.tolerance + b.tolerance, 1e-5)):
        pair = f" in pair {worst + 1}" if len(a.lengths) > 1 else ""
        yield Finding(
            "length", f"Only directions are compared: the lengths{pair} are {first:.6g} and {second:.6g}."
        )


def explain_directions(
    a: DirectionSide, b: DirectionSide, wanted: Wanted = "", sign: str | None = None
) -> DirectionExplanation:
    """`sign` is why they were taken as directions, unless the user said so."""
    belief = AxisChange.between(a.convention, b.convention).world
    carried = a.units @ belief.to_matrix().T
    tolerance = min(max(math.hypot(a.tolerance, b.tolerance), 1e-5), math.radians(2))
    faults, ambiguous = judge_directions(carried, b.units, belief, tolerance, wanted)
    language, causes = language_for((a if wanted == "b" else b).convention), []
    for fault in faults:
        message = " ".join(_sentences(fault, belief, a, b))
        if fault.residual > tolerance:
            message = message.replace("are the same", "are nearly the same")
            message += (
                f" That leaves {words.degrees(fault.residual)}, more than the digits given account for."
            )
        detail = words.b_from_a(fault.axes @ belief) if fault.kind == "axes" else ""
        fix = "\n".join(_fix(Code(language), fault, belief, wanted))
        causes.append(
            DirectionCause((fault.kind,), message, math.degrees(fault.residual), fix, detail, fault)
        )
    sample = "add a pair with A along no axis, such as (0.27, 0.53, 0.8)"
    advice = f"These values do not settle it. To do so, {sample}." if ambiguous else ""
    if not faults:
        advice = "No simple cause fits." + (
            f" A fixed turn takes two pairs: {sample}." if len(carried) < 2 else ""
        )
    findings = [Finding("assumed", f"Compared as directions, not as Euler angles: {sign}.")] if sign else []
    for name, side in (("A", a), ("B", b)):
        findings += (
            replace(each, message=f"{name}: {each.message}", where=name) for each in side.findings[:5]
        )
    apart = math.degrees(math.sqrt(np.mean(angles_between(carried, b.units) ** 2)))
    return DirectionExplanation(
        a, b, belief, apart, tuple(causes), ambiguous, advice, (*findings, *_lengths(a, b)), wanted
    )
