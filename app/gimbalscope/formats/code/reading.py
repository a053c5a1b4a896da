"""Code whose result holds a rotation, as a reading like that of any printed value."""

import re
from collections import Counter
from collections.abc import Iterator

from gimbalscope.core import Convention, Finding, Refused, Rotation
from gimbalscope.formats.code.comments import without_comments
from gimbalscope.formats.code.evaluate import Request, Run, evaluate
from gimbalscope.formats.code.recognise import may_set_a_lens
from gimbalscope.formats.display.numbers import some_of
from gimbalscope.formats.text.result import Reading
from gimbalscope.formats.text.values import QuaternionParts


def _unused_rotations(run: Run, result: Rotation) -> Iterator[Finding]:
    """Those that are given a name which nothing reads, and that differ from the result."""
    mentions = Counter(re.findall(r"\w+", without_comments(run.request.text)))
    unused = [
        name
        for name, value in run.values.items()
        if mentions[name] == 1 and value.rotation and value.rotation.angle_to(result) > 1e-9
    ]
    if unused:
        yield Finding("unused", f"Only the last value was taken. Not used: {some_of(unused)}.")


def _with_article(name: str) -> str:
    """Unreal's FRotator and DirectX's XMVECTOR start with a letter that is spoken."""
    return f"{'an' if re.match('[AEIOaeio]|[FX][A-Z]', name) else 'a'} {name}"


def read_code(text: str, convention: Convention | None) -> Reading:
    run = evaluate(Request(text, convention))
    findings = tuple(Finding(each.kind, f"Line {each.line}: {each.message}") for each in run.findings)
    if may_set_a_lens(text):
        findings += (Finding("unused", "The code's lens is not used here. Camera takes it."),)
    result = run.outcome
    if result is None or (pose := result.pose) is None:
        gives = (
            "no value" if result is None else f"{result.text(run.convention)}, {_with_article(result.type)}"
        )
        causes = "".join(f" {each.message}" for each in findings[:2] if each.kind != "assumed")
        raise Refused("no-rotation", f"The code gives {gives}, and no rotation.{causes}")
    is_moved = result.type != run.engine.type_name("O") or any(pose.position or ())
    return Reading(
        QuaternionParts(*pose.rotation.to_wxyz()),
        run.convention,
        f"code, whose result is {_with_article(result.type)}",
        0.0,
        pose.position if is_moved else None,
        pose.scale,
        (*findings, *_unused_rotations(run, pose.rotation)),
        tool=run.engine.name,
    )
