"""A cause's fix, as statements in an engine's language after which `a` equals `b`."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from gimbalscope.core import AxisMap, Convention, Rotation
from gimbalscope.core.axes import SAME_AXES
from gimbalscope.core.mismatch.hypothesis import Hypothesis
from gimbalscope.core.mismatch.samples import Rereading
from gimbalscope.core.vectors import BASIS
from gimbalscope.formats.explain.sides import Side
from gimbalscope.formats.writers import literal, native_writer


class Language(NamedTuple):
    name: str
    quaternion: str  # from {x}, {y}, {z} and {w}
    turn: str  # from {axis}, three numbers, and {angle}
    part: str = "{q}.{part}"
    multiply: str = "{} * {}"
    comment: str = "//"
    end: str = ";"
    suffix: str = ""
    radians: bool = True
    unpack: str = ""  # a statement that `part` needs first


_SCIPY = Language(
    "SciPy",
    "Rotation.from_quat([{x}, {y}, {z}, {w}])",
    "Rotation.from_rotvec(np.array([{axis}]) * {angle})",
    "{part}",
    unpack="x, y, z, w = {q}.as_quat()",
    comment="#",
    end="",
)
LANGUAGES = {
    "unity": Language(
        "Unity C#",
        "new Quaternion({x}, {y}, {z}, {w})",
        "Quaternion.AngleAxis({angle}, new Vector3({axis}))",
        suffix="f",
        radians=False,
    ),
    "unreal": Language(
        "Unreal C++", "FQuat({x}, {y}, {z}, {w})", "FQuat(FVector({axis}), {angle})", "{q}.{PART}"
    ),
    "bevy": Language(
        "Bevy", "Quat::from_xyzw({x}, {y}, {z}, {w})", "Quat::from_axis_angle(Vec3::new({axis}), {angle})"
    ),
    "godot": Language(
        "GDScript",
        "Quaternion({x}, {y}, {z}, {w})",
        "Quaternion(Vector3({axis}), {angle})",
        comment="#",
        end="",
    ),
    "threejs": Language(
        "three.js",
        "new THREE.Quaternion({x}, {y}, {z}, {w})",
        "new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3({axis}), {angle})",
        multiply="{}.clone().multiply({})",
    ),
    "babylon": Language(
        "Babylon.js",
        "new BABYLON.Quaternion({x}, {y}, {z}, {w})",
        "BABYLON.Quaternion.RotationAxis(new BABYLON.Vector3({axis}), {angle})",
        multiply="{}.multiply({})",
    ),
    "blender": Language(
        "Blender Python",
        "Quaternion(({w}, {x}, {y}, {z}))",
        "Quaternion(({axis}), {angle})",
        multiply="{} @ {}",
        comment="#",
        end="",
    ),
    "ros": Language(
        "ROS C++",
        "tf2::Quaternion({x}, {y}, {z}, {w})",
        "tf2::Quaternion(tf2::Vector3({axis}), {angle})",
        "{q}.{part}()",
    ),
    "glm": Language(
        "glm", "glm::quat({w}, {x}, {y}, {z})", "glm::angleAxis({angle}, glm::vec3({axis}))", suffix="f"
    ),
    "eigen": Language(
        "Eigen",
        "Eigen::Quaterniond({w}, {x}, {y}, {z})",
        "Eigen::Quaterniond(Eigen::AngleAxisd({angle}, Eigen::Vector3d({axis})))",
        "{q}.{part}()",
    ),
    "scipy": _SCIPY,
}


def language_for(convention: Convention) -> str:
    writer = native_writer(convention)
    return writer if writer in LANGUAGES and writer != "eigen" else "scipy"


class _Code:
    def __init__(self, language: Language) -> None:
        self._language = language

    def comment(self, text: str) -> str:
        return f"{self._language.comment} {text}"

    def assign(self, name: str, expression: str) -> str:
        return f"{name} = {expression}{self._language.end}"

    def number(self, value: float) -> str:
        return literal(value, 9) + self._language.suffix

    def constant(self, rotation: Rotation) -> str:
        return self._language.quaternion.format(
            **dict(zip("wxyz", map(self.number, rotation.to_wxyz()), strict=True))
        )

    def rearranged(self, name: str, parts: Sequence[str]) -> str:
        """`parts` are the new w, x, y and z, such as `-z`."""

        def read(part: str) -> str:
            letter = part[-1]
            return part[:-1] + self._language.part.format(q=name, part=letter, PART=letter.upper())

        rebuilt = self._language.quaternion.format(**dict(zip("wxyz", map(read, parts), strict=True)))
        return f"{self._language.unpack.format(q=name)}\n{self.assign(name, rebuilt)}".lstrip()

    def product(self, factors: Sequence[str]) -> str:
        return reduce(self._language.multiply.format, factors)

    def turn(self, axis: str, variable: str, radians_per_unit: float) -> str:
        gain = radians_per_unit if self._language.radians else math.degrees(radians_per_unit)
        angle = (
            "-" * (gain < 0)
            + variable
            + ("" if math.isclose(abs(gain), 1) else f" * {self.number(abs(gain))}")
        )
        return self._language.turn.format(axis=axis, angle=angle)


def _rebuilt(code: _Code, name: str, side: Side, reading: Rereading) -> Iterator[str]:
    if reading.shift:
        yield code.rearranged(name, "xyzw" if reading.shift < 0 else "zwxy")
    if reading.layout is None and reading.factor == 1:
        return
    samples, label = side.samples, name.upper()
    printed_in_radians = side.readings[0].radians
    per_unit = reading.factor * (1.0 if printed_in_radians else math.pi / 180)
    if samples.form == "rotvec":
        yield code.comment(
            f"{name}_angle is {label}'s angle as given, about the unit axis ({name}_x, {name}_y, {name}_z)."
        )
        yield code.assign(name, code.turn(f"{name}_x, {name}_y, {name}_z", f"{name}_angle", per_unit))
        return
    layout = reading.layout or samples.layout
    names = [f"{name}_{field}" for field in samples.layout.fields]
    source = "as given" if samples.form == "euler" else f"in {samples.convention.name}, in degrees"
    yield code.comment(f"{', '.join(names)} are {label}'s angles {source}.")
    axes = [", ".join(map(code.number, BASIS[layout.axis_of(field)])) for field in range(3)]
    first, *rest = (code.turn(axes[f], names[f], layout.signs[f] * per_unit) for f in layout.nesting)
    yield code.assign(name, first)
    yield from (code.assign(name, code.product([name, turn])) for turn in rest)


def fix_code(
    hypothesis: Hypothesis, axes: AxisMap, scale: float | None, a: Side, b: Side, language: str
) -> str:
    """`scale` multiplies positions, and is None where they gave no evidence."""
    code = _Code(LANGUAGES[language])
    lines = [*_rebuilt(code, "a", a, hypothesis.a), *_rebuilt(code, "b", b, hypothesis.b)]
    if hypothesis.inverse:
        lines.append(code.rearranged("a", ("w", "-x", "-y", "-z")))
    if axes.for_axes() != SAME_AXES:
        if hypothesis.axes == SAME_AXES:
            route = f"{a.samples.convention.name} to {b.samples.convention.name}"
            lines.append(code.comment(f"The usual change of axes, from {route}."))
        lines.append(code.rearranged("a", ("w", *str(axes.for_axes()).split(","))))
    if hypothesis.world or hypothesis.body:
        factors = [
            hypothesis.world and code.constant(hypothesis.world),
            "a",
            hypothesis.body and code.constant(hypothesis.body),
        ]
        lines.append(code.assign("a", code.product([factor for factor in factors if factor])))
    if (
        scale is not None
        and (axes != SAME_AXES or scale != 1)
        and not (hypothesis.inverse or hypothesis.world)
    ):
        lines.append(
            code.comment(f"A position (x, y, z) becomes ({str(axes).replace(',', ', ')}) * {scale:.6g}.")
        )
    return "\n".join(lines) or code.comment("Nothing to fix. Compare rotations by the angle between them.")
