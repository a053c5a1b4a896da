"""SimpleMath, the DirectX Tool Kit's classes around DirectXMath."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.formats.code.engine import Vocabulary
from gimbalscope.formats.code.languages import common as c
from gimbalscope.formats.code.languages import cpp_libraries as cpp
from gimbalscope.formats.code.languages.directx import functions


def _euler(q: ar.Given) -> ar.Numbers:
    return c.to_xyz("YXZ", q)


def _in_place_or_into(signature: str, role: str, compute: Callable[[Any], Any]) -> Vocabulary:
    return {
        f"{role}:{signature}() -> self": compute,
        f"{role}:{signature}(out {role})": lambda data: (None, compute(data)),
    }


def _given_or_into(entries: dict[str, Callable[..., Any]]) -> Vocabulary:
    """SimpleMath returns a result, or writes it to one more argument."""
    both: Vocabulary = {**entries}
    for signature, compute in entries.items():
        head, _, role = signature.partition(") -> ")
        both[f"{head}, out {role})"] = lambda *given, compute=compute: (None, compute(*given))
    return both


def _matrix_axes() -> Vocabulary:
    entries: Vocabulary = {}
    for index, names in enumerate(("Right Left", "Up Down", "Backward Forward", "Translation")):
        for name, sign in zip(names.split(), (1, -1), strict=False):
            entries[f"M:{name}() -> V"] = lambda m, index=index, sign=sign: ar.scale(
                ar.column(m, index), sign
            )
            entries[f"M:{name}(V) -> self"] = lambda m, v, index=index, sign=sign: ar.with_column(
                m, index, ar.scale(v, sign)
            )
    return entries


def _turn_angle(a: ar.Given, b: ar.Given) -> float:
    """The angle from one quaternion to the other, from 0 to 2π, since q and −q are told apart."""
    return ar.axis_angle(ar.multiply(b, ar.conjugate(a)))[1]


def _simple_decomposed(m: ar.Given) -> tuple[Any, ...]:
    _, sizes, q, offset = functions.decomposed(m)
    return True, sizes[:3], q, offset[:3]


_DIRECTIONS = {
    "Zero": ar.ZERO,
    "One": ar.ONE,
    "UnitX|Right": ar.X,
    "UnitY|Up": ar.Y,
    "UnitZ|Backward": ar.Z,
    "Left": ar.NEG_X,
    "Down": ar.NEG_Y,
    "Forward": ar.NEG_Z,
}
SIMPLE_MATH: Vocabulary = {
    "V => V4": functions.widened,
    "V4 => V": lambda v: v[:3],
    "V(V4)": lambda v: v[:3],
    "V(n?)": lambda each=0.0: c.numbers(each) * 3,
    **{f"V.{names} -> V": v for names, v in _DIRECTIONS.items()},
    "V/V2/V4/Q:Length() -> n": ar.length,
    "V/V2/V4/Q:LengthSquared() -> n": lambda v: ar.dot(v, v),
    "V/V2/V4/Q:Dot(_) -> n": ar.dot,
    "V/V2/V4.Distance(_, _) -> n": math.dist,
    "V/V2/V4.DistanceSquared(_, _) -> n": lambda a, b: math.dist(a, b) ** 2,
    "V:Clamp(V, V) -> self": cpp.each_part(ar.clamp),
    **{
        name: each
        for role in ("V", "V2", "V4", "Q")
        for name, each in _in_place_or_into("Normalize", role, c.normalised).items()
    },
    **_in_place_or_into("Conjugate", "Q", ar.conjugate),
    **_given_or_into(
        {
            "V:Cross(V) -> V": ar.cross,
            "V.Min(V, V) -> V": cpp.each_part(min),
            "V.Max(V, V) -> V": cpp.each_part(max),
            "V.Lerp(V, V, n) -> V": ar.lerp,
            "V.SmoothStep(V, V, n) -> V": lambda a, b, t: ar.lerp(a, b, ar.smoothstep(0, 1, t)),
            "V.Barycentric(V, V, V, n, n) -> V": functions.barycentric,
            "V.CatmullRom(V, V, V, V, n) -> V": cpp.catmull_rom,
            "V.Hermite(V, V, V, V, n) -> V": cpp.hermite,
            "V.Reflect(V, V) -> V": ar.reflect,
            "V.Refract(V, V, n) -> V": cpp.refracted,
            "V.Transform(V, Q) -> V": lambda v, q: c.sandwich(q, v),
            "V.TransformNormal(V, M) -> V": lambda v, m: ar.direction(m, v),
            "V4.Transform(V4, M) -> V4": lambda v, m: ar.apply_four(m, v),
            "Q.Slerp(Q, Q, n) -> Q": c.slerp,
            "Q.Lerp(Q, Q, n) -> Q": ar.nlerp,
            "Q.Concatenate(Q, Q) -> Q": ar.multiply,
            "Q.FromToRotation(V, V) -> Q": partial(c.from_to, "direct3d"),
            "M.Lerp(M, M, n) -> M": ar.lerp,
            "M.Transform(M, Q) -> M": lambda m, q: ar.product(ar.turning(c.checked(q)), m),
        }
    ),
    "V.Transform(V, M) -> V": lambda v, m: ar.projected(m, v),
    "Q()": ar.NO_TURN,
    "Q(n, n, n, n)": c.xyzw,
    "Q(V, n)": lambda v, w: c.wxyz(w, *v),
    "Q.Identity -> Q": ar.NO_TURN,
    "Q:Inverse(out Q)": lambda q: (None, ar.inverse(q)),
    "Q:ToEuler() -> rad3": lambda q: _euler(c.checked(q)),
    "Q.Angle(Q, Q) -> rad": _turn_angle,
    "Q.CreateFromAxisAngle(V, rad) -> Q": c.about_any,
    "Q.CreateFromYawPitchRoll(rad, rad, rad) -> Q": lambda *angles: ar.from_euler("YXZ", angles),
    "Q.CreateFromYawPitchRoll(rad3) -> Q": lambda angles: functions.of_angles(*angles),
    "Q.CreateFromRotationMatrix(M) -> Q": lambda m: ar.signed_by_halves(c.unscaled_rotation(m)),
    "M(V, V, V)": ar.from_columns,
    "M.Identity -> M": ar.IDENTITY,
    **_matrix_axes(),
    "M:Invert() -> M": ar.invert,
    "M:Invert(out M)": lambda m: (None, ar.invert(m)),
    "M:Transpose() -> M": ar.transpose,
    "M:Transpose(out M)": lambda m: (None, ar.transpose(m)),
    "M:Determinant() -> n": ar.determinant,
    "M:Decompose(out V, out Q, out V) -> b": _simple_decomposed,
    "M:ToEuler() -> rad3": lambda m: _euler(c.unscaled_rotation(m)),
    "M.CreateTranslation(V) -> M": ar.compose,
    "M.CreateTranslation(n, n, n) -> M": lambda *offset: ar.compose(c.numbers(*offset)),
    "M.CreateScale(V) -> M": ar.scaling,
    "M.CreateScale(n) -> M": lambda size: ar.scaling((size,) * 3),
    "M.CreateScale(n, n, n) -> M": lambda *sizes: ar.scaling(sizes),
    **c.for_each_axis({"M.CreateRotation{X}(rad) -> M": c.turn_matrix}),
    "M.CreateFromAxisAngle(V, rad) -> M": c.turn_matrix,
    "M.CreateFromQuaternion(Q) -> M": lambda q: ar.turning(c.checked(q)),
    "M.CreateFromYawPitchRoll(rad, rad, rad) -> M": lambda *angles: ar.turning(ar.from_euler("YXZ", angles)),
    "M.CreateFromYawPitchRoll(rad3) -> M": lambda angles: ar.turning(functions.of_angles(*angles)),
    "M.CreateLookAt(V, V, V) -> M": lambda eye, goal, up: functions.view_matrix(eye, ar.sub(eye, goal), up),
    "M.CreateWorld(V, V, V) -> M": lambda at, forward, up: ar.compose(
        at, c.look("direct3d", ar.negate(forward), up)
    ),
    "M.CreateBillboard(V, V, V) -> M": lambda at, camera, up: ar.compose(
        at, c.look("direct3d", ar.sub(at, camera), up)
    ),
    **functions.projections(-1, "M.Create{}", "FieldOfView"),
}
