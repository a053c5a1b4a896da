"""Explains why two values, or two lists of values, disagree."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar

import numpy as np

from gimbalscope.core import CONVENTIONS, AxisChange, Convention, Finding, Pose, Refused, Rotation
from gimbalscope.core.engines.axis_change import default_role
from gimbalscope.core.engines.records import DEFAULT_CONVENTION
from gimbalscope.core.mismatch.difference import Difference, difference
from gimbalscope.core.mismatch.hypothesis import Hypothesis, in_axes
from gimbalscope.core.mismatch.judge import Verdict, judge
from gimbalscope.core.vectors import vec3
from gimbalscope.explain import words
from gimbalscope.explain.direction_sides import read_directions, sign_of_directions
from gimbalscope.explain.directions import DirectionCause, DirectionExplanation, explain_directions
from gimbalscope.explain.fix_code import fix_code
from gimbalscope.explain.sides import Side, Wanted, read_side
from gimbalscope.explain.statements import language_for
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.formats.text.dialects import identify
from gimbalscope.formats.text.result import ReadOptions

if TYPE_CHECKING:
    from gimbalscope.core.tracks.overlay import Overlay

Values: TypeAlias = Literal["auto", "rotations", "directions"]
_Read = TypeVar("_Read")


@dataclass(frozen=True)
class Cause:
    kinds: tuple[str, ...]
    message: str
    residual_deg: float
    fix: str
    verdict: Verdict = field(repr=False)
    write: Callable[[str], str] | None = field(default=None, repr=False)  # a fitted cause's fix, by language

    @property
    def detail(self) -> str:
        return words.detail(self.verdict)


@dataclass(frozen=True)
class Explanation:
    a: Side = field(repr=False)
    b: Side = field(repr=False)
    as_given: Hypothesis = field(repr=False)
    angle_deg: float  # between them as given; for lists, the root mean square
    causes: tuple[Cause, ...]  # best first; empty if nothing fits
    ambiguous: bool
    advice: str
    findings: tuple[Finding, ...]
    time_offset: float = 0.0  # B's clock minus A's
    matched_by: str = "row"
    wanted: Wanted = ""
    outliers: tuple[int, ...] = ()  # rows of B
    outliers_of_a: tuple[int, ...] = ()
    # For two tracks: A over B, as given and with the first cause's fix.
    before: "Overlay | None" = field(default=None, repr=False)
    after: "Overlay | None" = field(default=None, repr=False)
    # For two tracks: B's pose in A's body axes and unit, at B's scale if B is wanted and otherwise at A's.
    mounting: Pose | None = None

    @property
    def count(self) -> int:
        return len(self.a.samples)

    @property
    def conventions(self) -> tuple[Convention, Convention]:
        return self.a.samples.convention, self.b.samples.convention

    def pair(self, index: int, cause: Cause | None = None) -> tuple[Rotation, Rotation]:
        """A and B in B's axes: as given, or with a cause's fix, which leaves a wanted side as it is."""
        hypothesis = cause.verdict.hypothesis if cause else self.as_given
        row_a, row_b = self.a.samples.rows([index]), self.b.samples.rows([index])
        if self.wanted == "a":
            mended = hypothesis.a.written(row_a, hypothesis.carry_back(row_b))
            a, b = (in_axes(side.wxyz, hypothesis.belief) for side in (row_a, mended))
        elif self.wanted == "b":
            a, b = hypothesis.predict(row_a, row_b).wxyz, row_b.wxyz
        else:
            a, b = hypothesis.carry(row_a), hypothesis.b.meant(row_b)
            if hypothesis.leaves_axes_out:  # the fix converts both
                a, b = (in_axes(side, hypothesis.belief) for side in (a, b))
        return Rotation.from_wxyz(*a[0].tolist()), Rotation.from_wxyz(*b[0].tolist())

    def pose_of_b(self, index: int, cause: Cause | None = None) -> Pose:
        """B's rotation and position, both as the cause's fix leaves them."""
        rotation, positions = self.pair(index, cause)[1], self.b.samples.positions
        if positions is None:
            return Pose(rotation)
        position = vec3(positions[index])
        if not (cause and (fit := cause.verdict.positions) and fit.agrees):
            return Pose(rotation, position)
        hypothesis, factor = cause.verdict.hypothesis, 1 / fit.scale
        if self.wanted == "a":
            position = vec3(np.subtract(position, fit.shift or 0.0))
            if hypothesis.world and not hypothesis.swapped:
                position = hypothesis.world.inverse().apply(position)
            if hypothesis.inverse or fit.turned:
                meant = in_axes(hypothesis.carry_back(self.b.samples.rows([index])), hypothesis.total_axes)
                turn = Rotation.from_wxyz(*meant[0].tolist())
                position = (turn.inverse() if fit.turned > 0 else turn).apply(position)
            position = (hypothesis.belief @ cause.verdict.axes.inverse()).apply(position)
            return Pose(rotation, vec3(np.multiply(position, -factor if hypothesis.inverse else factor)))
        if not self.wanted and hypothesis.leaves_axes_out:
            return Pose(rotation, vec3(np.multiply(hypothesis.belief.apply(position), factor)))
        return Pose(rotation, position)

    def difference(self, index: int = 0) -> Difference:
        return difference(self.a.samples, self.b.samples, self.as_given.belief, index)

    def fix_in(self, cause: Cause, language: str) -> str:
        if cause.write:
            return cause.write(language)
        return fix_code(cause.verdict, self.a, self.b, language, self.time_offset, self.wanted)


Answer: TypeAlias = Explanation | DirectionExplanation
AnyCause: TypeAlias = Cause | DirectionCause


def _cause(verdict: Verdict, a: Side, b: Side, time_offset: float, wanted: Wanted) -> Cause:
    kinds = verdict.hypothesis.faults
    if fit := verdict.positions:
        shown_by_positions = {
            "axes": fit.sign < 0,
            "scale": fit.scale != 1,
            "world-offset": fit.shift,
            "product-order": fit.turned,
        }
        kinds += [kind for kind, present in shown_by_positions.items() if present]
    if not kinds and (verdict.within_digits or not verdict.lock):
        kinds.append("same-rotation")
    if verdict.lock:
        kinds.append("gimbal-lock")
    kinds = list(dict.fromkeys(kinds))
    language = language_for((a if wanted == "b" else b).samples.convention)
    fix = fix_code(verdict, a, b, language, time_offset, wanted)
    return Cause(
        tuple(kinds), words.describe(verdict, kinds, a, b), math.degrees(verdict.residual), fix, verdict
    )


def _named(name: str, read: Callable[[], _Read]) -> _Read:
    try:
        return read()
    except Refused as refusal:
        raise Refused(refusal.kind, f"{name}: {refusal}", where=name) from None


def _require_pairs(count_a: int, count_b: int) -> None:
    if count_a != count_b:
        raise Refused(
            "count", f"The values are paired line by line, but A has {count_a} and B has {count_b}."
        )


def explain(
    a: str,
    b: str,
    source: Convention | None = None,
    target: Convention | None = None,
    options: ReadOptions | None = None,
    wanted: Wanted = "",
    values: Values = "auto",
) -> Answer:
    """Each text is one value, or one value a line. `source` and `target` say how A and B are believed to
    be written; text that identifies its engine overrules them, and a side with neither follows the other.
    """
    named = [CONVENTIONS[d.convention] if (d := identify(text[:10_000])) else None for text in (a, b)]
    source = source or named[0] or target or named[1] or CONVENTIONS[DEFAULT_CONVENTION]
    options = options or ReadOptions()
    sides = (("A", a, source), ("B", b, target or source))
    sign = (
        sign_of_directions((a, b), (source, target or source), options.radians) if values == "auto" else None
    )
    if sign or values == "directions":
        one, other = (_named(name, partial(read_directions, text, axes)) for name, text, axes in sides)
        _require_pairs(len(one.units), len(other.units))
        return explain_directions(one, other, wanted, sign)
    first, second = (_named(name, partial(read_side, text, axes, options)) for name, text, axes in sides)
    _require_pairs(len(first.samples), len(second.samples))
    return explain_sides(first, second, wanted=wanted)


def _not_compared(a: Side, b: Side) -> Iterator[Finding]:
    if (a.samples.positions is None) != (b.samples.positions is None):
        name = "A" if b.samples.positions is None else "B"
        yield Finding("not-compared", f"Only {name} has positions, so they are not compared.")
    for one, other in zip(a.scales, b.scales, strict=False):
        if not np.allclose(sorted(one), sorted(other), rtol=0.02, atol=0):
            scales = f"A's is {bracketed(one, 4)} and B's is {bracketed(other, 4)}"
            yield Finding("scale", f"The scales differ too, which no cause here accounts for: {scales}.")
            return


def explain_sides(
    first: Side,
    second: Side,
    time_offset: float = 0.0,
    wanted: Wanted = "",
) -> Explanation:
    conventions = first.samples.convention, second.samples.convention
    belief = AxisChange.between(*conventions, default_role(*conventions)).world
    judgement = judge(first.samples, second.samples, belief)
    findings = {
        (name, finding.kind): Finding(finding.kind, f"{name}: {finding.message}", finding.size, name)
        for name, side in (("A", first), ("B", second))
        for finding in reversed(side.findings)
    }
    return Explanation(
        first,
        second,
        Hypothesis(belief),
        math.degrees(judgement.apart),
        tuple(_cause(verdict, first, second, time_offset, wanted) for verdict in judgement.verdicts),
        judgement.doubt is not None,
        words.advice(judgement, first),
        (*findings.values(), *_not_compared(first, second)),
        time_offset,
        wanted=wanted,
        outliers=tuple(each.outlier[0] for each in judgement.verdicts[:1] if each.outlier),
    )
