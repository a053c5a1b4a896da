"""The fix for two tracks: each fitted value under its name, then the statements that use them."""

from collections.abc import Iterator
from dataclasses import replace

from gimbalscope.core.engines.axes import SAME_AXES
from gimbalscope.core.mismatch.hypothesis import Hypothesis
from gimbalscope.core.mismatch.judge import Verdict
from gimbalscope.core.vectors import Vec3
from gimbalscope.explain.fix_code import fix_code
from gimbalscope.explain.sides import Side, Wanted
from gimbalscope.explain.statements import Code
from gimbalscope.explain.track_offsets import Offsets, Turns


def _values(code: Code, offsets: Offsets, unit: str, per: str, body_axes: str) -> Iterator[str]:
    at_a, at_b = ("", "") if offsets.scale == 1 else (" at A's scale", " at B's scale")

    def number(name: str, value: float, note: str) -> str:
        return f"{code.declare(name, code.exactly(value))}  {code.comment(note)}"

    def vector(name: str, value: Vec3, note: str) -> Iterator[str]:
        if any(value):
            yield f"{code.declare(name, code.vector(map(code.exactly, value)))}  {code.comment(note)}"

    def angles(name: str, turns: Turns) -> Iterator[str]:
        yield from (number(f"{name}_{turn.name}", turn.degrees, "degrees") for turn in turns)

    if offsets.time_offset:
        # A 32-bit float cannot hold an offset between Unix time and another clock.
        seconds = code.exactly(offsets.time_offset).removesuffix(
            "f" if abs(offsets.time_offset) > 1000 else ""
        )
        yield code.declare("clock_offset", seconds) + "  " + code.comment("s, B's clock minus A's")
    yield from angles("world", offsets.world)
    yield from vector("world_shift", offsets.shift, unit + at_b)
    if offsets.scale != 1:
        yield number("scale", offsets.scale, "B's size over A's")
    yield from angles("mounting", offsets.mounting)
    yield from vector("lever_arm", offsets.lever_arm, f"{unit}{at_a}, in {body_axes}")
    yield from vector("drift_rate", offsets.drift, f"{unit}/{per}{at_b}")
    if offsets.turn_drift:
        yield number("turn_rate", offsets.turn_drift.degrees, f"degrees/{per}")


def _derived(code: Code, offsets: Offsets) -> Iterator[str]:
    if offsets.world or offsets.mounting or offsets.turn_drift:
        yield from code.degree()
    for name, turns in (("world", offsets.world), ("mounting", offsets.mounting)):
        factors = {
            f"{name}_{turn.name}_turn": code.turn_by_degrees(turn.axis, f"{name}_{turn.name}")
            for turn in turns
        }
        if len(turns) == 1:
            yield code.declare(f"{name}_turn", *factors.values())
        elif turns:
            yield from (code.declare(*each) for each in factors.items())
            yield code.declare(f"{name}_turn", code.product(list(factors)))
    if offsets.turn_drift:
        yield code.declare("drift_turn", code.turn_by_degrees(offsets.turn_drift.axis, "turn_rate * elapsed"))
    if any(offsets.lever_arm) and offsets.scale != 1:
        yield from code.scaled("scaled_arm", "lever_arm", "* scale", declared=True)
    if any(offsets.drift):
        yield from code.scaled("drift", "drift_rate", "* elapsed", declared=True)


def _steps(code: Code, offsets: Offsets, name: str, *, placed: bool) -> Iterator[str]:
    """For `a` they apply the offsets. For `b` each is undone, the last one first."""
    position, undo = f"{name}_position", name == "b"

    def turn(which: str) -> str:
        return code.inverse(which) if undo else which

    def added(vector: str) -> list[str]:
        return [code.assign(position, code.call("subtract" if undo else "add", position, vector))]

    steps = [
        (
            offsets.time_offset,
            [code.assign(f"{name}_time", f"{name}_time {'-' if undo else '+'} clock_offset")],
        ),
        (offsets.scale != 1, code.scaled(position, position, "/ scale" if undo else "* scale")),
        (offsets.world and placed, [code.rotated(position, turn("world_turn"))]),
        (any(offsets.shift), added("world_shift")),
        (any(offsets.drift), added("drift")),
        (offsets.world, [code.assign(name, code.product([turn("world_turn"), name]))]),
        (offsets.turn_drift, [code.assign(name, code.product([turn("drift_turn"), name]))]),
        (
            any(offsets.lever_arm),
            added(code.call("rotate", name, "lever_arm" if offsets.scale == 1 else "scaled_arm")),
        ),
        (offsets.mounting, [code.assign(name, code.product([name, turn("mounting_turn")]))]),
    ]
    for is_needed, lines in reversed(steps) if undo else steps:
        yield from lines if is_needed else ()


def track_fix(
    language: str, *, misread: Verdict, offsets: Offsets, a: Side, b: Side, wanted: Wanted, since: str
) -> str:
    """`misread` holds the faults of reading and of axes, which come before the offsets in A's way to B.

    `since` says what `elapsed` counts, and starts with its unit.
    """
    code, hypothesis = Code(language), misread.hypothesis
    if offsets == Offsets(start=offsets.start):
        return fix_code(misread, a, b, language, wanted=wanted)
    # A misread B must be mended before any offset means something, whichever side is wanted.
    mended = []
    if hypothesis.b.kinds and wanted == "a":
        only_b = Hypothesis(SAME_AXES, b=hypothesis.b)
        mended = fix_code(replace(misread, hypothesis=only_b, positions=None), b, b, language).splitlines()
        misread = replace(misread, hypothesis=(hypothesis := replace(hypothesis, b=only_b.a)))
    elif hypothesis.b.kinds:
        wanted = ""
    ours, theirs = a.samples.convention, b.samples.convention
    body_axes = "the body axes of A's inverse" if hypothesis.inverse else "A's body axes"
    if misread.axes != (hypothesis.belief if wanted == "b" else SAME_AXES):
        body_axes += " once they are changed to B's"
    if wanted == "b":
        offsets = offsets.in_axes(hypothesis.belief.inverse(), theirs.metres_per_unit / ours.metres_per_unit)
    elif not wanted and hypothesis.total_axes.for_axes() == SAME_AXES:
        # The offsets are for the numbers as they stand, so both must stay in those axes.
        misread = replace(
            misread, hypothesis=replace(hypothesis, belief=hypothesis.total_axes, axes=SAME_AXES)
        )
    reading = fix_code(misread, a, b, language, wanted=wanted, if_nothing="").splitlines()
    unit = (ours if wanted == "b" else theirs).unit
    values = list(_values(code, offsets, unit, since.partition(" ")[0], body_axes))
    if any(offsets.drift) or offsets.turn_drift:
        values.append(code.comment(f"elapsed is in {since}."))
    steps = list(_steps(code, offsets, "b" if wanted == "a" else "a", placed=misread.positions is not None))
    statements = [*mended, *steps, *reading] if wanted == "a" else [*reading, *steps]
    return "\n".join([*values, "", *_derived(code, offsets), *statements])
