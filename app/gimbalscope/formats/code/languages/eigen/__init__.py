"""Eigen's geometry module."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.formats.code.emit import Style
from gimbalscope.formats.code.engine import Vocabulary
from gimbalscope.formats.code.languages import common as c
from gimbalscope.formats.code.languages import cpp_libraries as cpp
from gimbalscope.formats.code.languages.eigen import dense
from gimbalscope.formats.code.values import RUN, Value, note


def _of_angle_axis(turn: tuple[float, ar.Numbers]) -> ar.Numbers:
    return c.about_unit(turn[1], turn[0])


def _angle_axis(q: ar.Given) -> tuple[float, ar.Numbers]:
    axis, angle = ar.axis_angle(ar.negate(q) if q[0] < 0 else q)
    return angle, axis


def _matrix(q: ar.Given) -> ar.Numbers:
    return ar.turning(c.checked(q))


def _angles(m: ar.Given, *axes: int) -> ar.Numbers:
    """Eigen keeps the first angle within 0 to π, so half of all rotations get their second solution."""
    sequence = "".join("XYZ"[axis] for axis in axes)
    angles = c.to_euler(sequence, ar.rotation_of(m))
    if axes[0] == axes[2] and abs(math.sin(angles[0])) < 1e-9:  # both solutions are within the range
        is_first = (angles[1] < 0) == ((axes[0] + 1) % 3 == axes[1])
        first, middle, last = angles if is_first else ar.euler_order(sequence).other_solution(angles)
        return abs(first), middle, last
    return angles if angles[0] >= 0 else ar.euler_order(sequence).other_solution(angles)


def _of_matrix(m: ar.Given) -> ar.Numbers:
    return ar.signed_by_trace(c.unscaled_rotation(m))


def _rotation(t: ar.Given) -> ar.Numbers:
    """The nearest rotation, which reverses a mirror's shortest axis."""
    _check_rigid(t)
    shortest = min(range(3), key=lambda index: ar.length(ar.column(t, index)))
    if ar.determinant(t) < 0:
        note("non-unit", "This transform mirrors, so it holds no one rotation, and Eigen's may differ.")
    return ar.turning(ar.decompose(c.unsheared(t), ar.with_part(ar.ONE, shortest, -1.0))[1])


def _check_rigid(t: ar.Given) -> None:
    """Eigen trusts an Isometry3d to be rigid. Here it has one role with Affine3d and Matrix4d."""
    if math.dist(ar.scale_of(t), ar.ONE) > 5e-3 and cpp.mentions(r"Isometry3[df]"):
        note(
            "non-unit",
            "This transform has a scale. If it is an Isometry3d, Eigen's answer is not the one shown.",
        )
        RUN.get().doubt = True


def _inverse(t: ar.Given, hint: str = "") -> ar.Numbers:
    if not hint:
        _check_rigid(t)
    return ar.rigid_inverse(t) if hint == "Isometry" else ar.invert(t)


def _transposed(m: ar.Given) -> ar.Numbers:
    call = cpp.spelling()
    if cpp.mentions(rf"(?m)(?:^|[;{{}})])\s*{re.escape(call.rpartition('.')[0])} ?= ?{re.escape(call)} ?;"):
        note("degenerate", "Eigen overwrites this matrix while it still reads it. Use transposeInPlace().")
        RUN.get().doubt = True
    return ar.transpose(m)


def _times_matrix(t: ar.Given, m: ar.Given) -> Value:
    """A transform times a Matrix3d transforms its columns as points; a Translation or Scaling composes.

    All three have one type here, so the source text tells them apart.
    """
    if re.search(r"^(?:Eigen::)?(?:Translation|Scaling)[^*]*\*[^*]*$|\.asDiagonal\(\)$", cpp.spelling()):
        return Value("M", ar.product(t, m))
    if cpp.mentions(
        r"\bTranslation3?[df]?(?:<[^>]*>)?[& ]+\w|= ?(?:Eigen::)?Scaling|\bauto\b.*(?:Translation|Diagonal)"
    ):
        raise TypeError
    return Value("M3", ar.from_columns(*(ar.point(t, ar.column(m, index)) for index in range(3))))


def _orthogonal(v: ar.Given) -> ar.Numbers:
    x, y, z = v
    return ar.unit((-y, x, 0.0) if max(abs(x), abs(y)) > abs(z) * dense.precision() else (0.0, -z, y))


def _angle_axis_of_matrix(m: ar.Given) -> tuple[float, ar.Numbers]:
    return _angle_axis(c.unscaled_rotation(m))


def _translation(t: ar.Given) -> ar.Numbers:
    return ar.column(t, 3)


def _with_translation(t: ar.Given, v: ar.Given) -> ar.Numbers:
    return ar.with_column(t, 3, v)


def _replaced(_: ar.Given, m: ar.Given) -> ar.Given:
    return m


def _with_linear(t: ar.Given, m: ar.Given) -> ar.Numbers:
    return ar.with_column(m, 3, ar.column(t, 3))


_AS_MATRIX: dict[str, Callable[[Any], ar.Numbers]] = {
    "Q": _matrix,
    "AA": lambda turn: ar.turning(_of_angle_axis(turn)),
    "M3": c.same,
}
_VECTORS: Vocabulary = {
    **cpp.STANDARD_LIBRARY,
    **c.operators(part_by_part=False),
    **c.parts("V2", "x y"),
    **c.parts("V4", "w", 3),
    "V2(n, n)": c.numbers,
    "V2.UnitX() -> V2": (1.0, 0.0),
    "V2.UnitY() -> V2": (0.0, 1.0),
    **{f"V4.Unit{letter}() -> V4": ar.IDENTITY[index::4] for index, letter in enumerate("XYZW")},
    "V.Unit(i) -> V": lambda index: ar.column(ar.IDENTITY, cpp.within(3, index)),
    "V:unitOrthogonal() -> V": _orthogonal,
    "V:isOrthogonal(V, n?) -> b": lambda a, b, share=0.0: (
        abs(ar.dot(a, b)) <= (share or dense.precision()) * ar.length(a) * ar.length(b)
    ),
    "V4:cross3(V4) -> V4": lambda a, b: (*ar.cross(a, b), 0.0),
    "V2:homogeneous() -> V": lambda v: (*v, 1.0),
    "V:hnormalized() -> V2": lambda v: ar.scale(v[:2], 1 / v[2]),
    "V/V2/V4/M/M3/A:noalias|matrix -> _": c.same,
    "V/V2/V4/M/M3/A:noalias|matrix = _": _replaced,
    **c.parts("V/V4", "x y z"),
    **c.items("V/V4"),
    "EIGEN_PI -> rad": c.PI,
    "V()": ar.ZERO,
    "V(n, n, n)": c.numbers,
    "V4(n, n, n, n)": c.numbers,
    **c.for_each_axis({"V.Unit{X}() -> V": c.same}),
    "V/V4/Q:norm() -> n": ar.length,
    "V/V4/Q:squaredNorm() -> n": lambda v: ar.dot(v, v),
    "V/V4/Q:normalized() -> _": c.normalised,
    "V/V4/Q:normalize() -> self": c.normalised,
    "V/V4/Q:dot(_) -> n": ar.dot,
    "V:cross(V) -> V": ar.cross,
    "Q/AA:cast() -> _": c.same,
    "V:homogeneous() -> V4": lambda v: (*v, 1.0),
    "V4:hnormalized() -> V": lambda v: ar.scale(v[:3], 1 / v[3]),
}
_ROTATIONS: Vocabulary = {
    **c.quaternion_parts(),
    "Q()": ar.NO_TURN,
    "Q(n, n, n, n)": c.wxyz,
    "Q(V4)": lambda v: c.xyzw(*v),
    "Q(Q)": c.same,
    "Q(AA)": _of_angle_axis,
    "Q(M3)": _of_matrix,
    "AA => Q": _of_angle_axis,
    "M3 => Q": _of_matrix,
    "Q => AA": _angle_axis,
    "M3 => AA": _angle_axis_of_matrix,
    "Q:isApprox(Q, n?) -> b": lambda a, b, share=0.0: (
        math.dist(a, b) <= (abs(share) or dense.precision()) * min(ar.length(a), ar.length(b))
    ),
    "Q:_transformVector(V) -> V": c.rotate,
    "Q.Identity() -> Q": ar.NO_TURN,
    "Q.FromTwoVectors(V, V) -> Q": partial(c.from_to, "math"),
    "Q:setFromTwoVectors(V, V) -> self": lambda _, a, b: c.from_to("math", a, b),
    "Q:setIdentity() -> self": lambda _: ar.NO_TURN,
    "Q:coeffs -> V4": c.to_xyzw,
    "Q:coeffs = V4": lambda _, v: c.xyzw(*v),
    "Q:vec -> V": lambda q: q[1:],
    "Q:vec = V": lambda q, v: (q[0], *v),
    "Q * Q -> Q": ar.multiply,
    "Q * V -> V": c.rotate,
    "Q:inverse() -> Q": ar.inverse,
    "Q:conjugate() -> Q": ar.conjugate,
    "Q:slerp(n, Q) -> Q": lambda a, t, b: c.slerp(a, b, t),
    "Q:angularDistance(Q) -> rad": ar.turn_between,
    "AA(rad, V)": lambda angle, axis: (angle, c.checked(axis, "axis")),
    "AA(Q)": _angle_axis,
    "AA(M3)": _angle_axis_of_matrix,
    "AA(AA)": c.same,
    "AA.Identity() -> AA": (0.0, ar.X),
    "AA:fromRotationMatrix(M3) -> self": lambda _, m: _angle_axis_of_matrix(m),
    "AA:angle = rad": lambda turn, angle: (angle, turn[1]),
    "AA:axis = V": lambda turn, axis: (turn[0], axis),
    "AA:angle -> rad": lambda turn: turn[0],
    "AA:axis -> V": lambda turn: turn[1],
    "AA:inverse() -> AA": lambda turn: (-turn[0], turn[1]),
    "AA * AA -> Q": lambda a, b: ar.multiply(_of_angle_axis(a), _of_angle_axis(b)),
    "AA * Q -> Q": lambda a, b: ar.multiply(_of_angle_axis(a), b),
    "Q * AA -> Q": lambda a, b: ar.multiply(a, _of_angle_axis(b)),
    "AA * V -> V": lambda turn, v: ar.rotate(_of_angle_axis(turn), v),
}
_MATRICES: Vocabulary = {
    "M/M3()": ar.IDENTITY,
    "M3(V, V, V)": lambda *rows: ar.transpose(ar.from_columns(*rows)),  # as rows in braces
    "M(V4, V4, V4, V4)": lambda *rows: sum(rows, ()),
    "M3:inverse() -> M3": ar.invert,
    "M:inverse(s?) -> M": _inverse,
    **{f"{hint} -> s": hint for hint in ("Isometry", "Affine", "Projective")},
    "M/M3:transpose() -> _": _transposed,
    "M/M3:determinant() -> n": ar.determinant,
    "M3:eulerAngles(i, i, i) -> rad3": _angles,
    "M3:canonicalEulerAngles(i, i, i) -> rad3": lambda m, *axes: c.to_euler(
        "".join("XYZ"[axis] for axis in axes), ar.rotation_of(m)
    ),
    "Translation3d|Translation3f|Translation(n, n, n) -> M": lambda *offset: ar.compose(c.numbers(*offset)),
    "Translation3d|Translation3f|Translation(V) -> M": ar.compose,
    "Scaling(n, n, n) -> M": lambda *sizes: ar.scaling(sizes),
    "Scaling(n) -> M": lambda size: ar.scaling((size,) * 3),
    "Scaling(V) -> M": ar.scaling,
    "M * M -> M": ar.product,
    "M/M3 * V -> V": ar.point,
    "M * V4 -> V4": ar.apply_four,
    "M:translation|vector -> V": _translation,
    "M:translation|vector = V": _with_translation,
    "M:linear -> M3": ar.linear,
    "M:linear = M3": _with_linear,
    "M:makeAffine() -> self": lambda t: (*t[:12], 0.0, 0.0, 0.0, 1.0),
    **c.operators("M", part_by_part=False),
    "-M3 -> M3": lambda m: ar.linear(ar.negate(m)),
    "M3 / n -> M3": lambda m, divisor: ar.linear(ar.scale(m, 1 / divisor)),
    "M3 + M3 -> M3": lambda a, b: ar.linear(ar.add(a, b)),
    "M3 - M3 -> M3": lambda a, b: ar.linear(ar.sub(a, b)),
    "M3 * n -> M3": lambda m, factor: ar.linear(ar.scale(m, factor)),
    "n * M3 -> M3": lambda factor, m: ar.linear(ar.scale(m, factor)),
    "M:rotation -> M3": _rotation,
    "M:translate(V) -> self": lambda t, v: ar.product(t, ar.compose(v)),
    "M:pretranslate(V) -> self": lambda t, v: ar.product(ar.compose(v), t),
    "M:scale(n) -> self": lambda t, size: ar.product(t, ar.scaling((size,) * 3)),
    "M:prescale(n) -> self": lambda t, size: ar.product(ar.scaling((size,) * 3), t),
    "M:prescale(V) -> self": lambda t, sizes: ar.product(ar.scaling(sizes), t),
    "M:scale(V) -> self": lambda t, sizes: ar.product(t, ar.scaling(sizes)),
}
for _role, _turn in _AS_MATRIX.items():
    _MATRICES |= {
        f"M/M3({_role})": _turn,
        f"{_role} => M/M3": _turn,
        f"{_role}:{'matrix' if _role == 'M3' else 'toRotationMatrix|matrix'}() -> M3": _turn,
        f"M/M3 * {_role} -> _": lambda m, other, turn=_turn: ar.product(m, turn(other)),
        f"{_role} * M/M3 -> _": lambda other, m, turn=_turn: ar.product(turn(other), m),
        f"M:fromPositionOrientationScale(V, {_role}, V) -> self": lambda _, at, other, sizes, turn=_turn: (
            _with_translation(ar.product(turn(other), ar.scaling(sizes)), at)
        ),
        f"M:rotate({_role}) -> self": lambda t, other, turn=_turn: ar.product(t, turn(other)),
        f"M:prerotate({_role}) -> self": lambda t, other, turn=_turn: ar.product(turn(other), t),
    }
_MATRICES["M * M3 -> any"] = _times_matrix


class _Eigen(cpp.Library):
    """There are too many fixed sizes to list, so each is added when code first names it."""

    def role_named(self, path: str) -> str:
        return "A" if dense.shape_named(path.removeprefix("Eigen.")) else super().role_named(path)

    def key_of(self, path: str) -> str:
        name, dot, member = path.removeprefix("Eigen.").partition(".")
        if not (shape := dense.shape_named(name)):
            return super().key_of(path)
        if f"{name}()" not in self.entries:
            self.entries.update(replace(self, vocabulary=dense.of_fixed_size(name, shape)).entries)
        return f"{name}.{member}" if dot else f"{name}()"


ENGINE = _Eigen(
    "Eigen",
    "math",
    ("cpp",),
    {
        "V": "Vector3d Vector3f",
        "V2": "Vector2d Vector2f",
        "V4": "Vector4d Vector4f",
        "Q": "Quaterniond Quaternionf Quaternion",
        "AA": "AngleAxisd AngleAxisf AngleAxis",
        "M3": "Matrix3d Matrix3f",
        "M": "Isometry3d Isometry3f Affine3d Affine3f Matrix4d Matrix4f Transform",
        "A": "MatrixXd MatrixXf VectorXd VectorXf Matrix3Xd Matrix3Xf Matrix4Xd MatrixX3d MatrixX3f",
    },
    dense.FIXED_SIZES | _VECTORS | _ROTATIONS | _MATRICES | dense.OTHER_SIZES,
    Style(
        "Eigen",
        "const auto {0} = {1};",
        "Eigen::Quaterniond({w}, {xyz})",
        "Eigen::Vector3d({0})",
        """
        inverse {0}.inverse()
        slerp {0}.slerp({2}, {1})
        about Eigen::Quaterniond(Eigen::AngleAxisd({1}, {0}))
        part {0}.{1}()
        radians {0} * M_PI / 180.0
        degrees {0} * 180.0 / M_PI
        """,
        (
            "Eigen::Quaterniond rotation({w}, {xyz});",
            "Eigen::Vector3d position({xyz});",
            "Eigen::Vector3d scale({xyz});",
        ),
    ),
    namespaces="Eigen",
    is_library=True,
    frames="update",
    harmless=rf"publish|sendTransform|{cpp.LOGGING}",
    confusions={"space": ("rotate prerotate", "translate pretranslate"), "axis": ("UnitX UnitY UnitZ",)},
)
