"""A console's channel as poses: whose axes hold, and the unit of its angles."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from gimbalscope.core import CONVENTIONS, Convention, Finding, Refused
from gimbalscope.formats.text.console.channels import Channel
from gimbalscope.formats.text.console.lines import NUMBER
from gimbalscope.formats.text.console.meaning import Meaning, Poses, learn, vectors
from gimbalscope.formats.text.console.scanner import Samples
from gimbalscope.formats.text.result import ReadOptions, Unsettled
from gimbalscope.formats.text.values import EulerAngles, QuaternionParts
from gimbalscope.formats.tracks.track_file import Guess, Request, chosen

# These findings are about the one row that was tried.
_NOT_OF_THE_FILE = ("non-unit", "unknown-call", "skipped", "near-lock")
_ORDERS = ("xyzw", "wxyz")


class ChannelPoses(NamedTuple):
    poses: Poses  # of its samples, end to end
    convention: Convention | None
    form: Literal["quaternion", "euler", "matrix"]
    rounding: float
    guesses: tuple[Guess, ...]
    stated: tuple[Guess, ...]
    findings: tuple[Finding, ...]


def _joined(parts: Sequence[Poses]) -> Poses:
    columns = [
        None if any(each is None for each in column) else np.concatenate(column)
        for column in zip(*parts, strict=True)
    ]
    return Poses(*columns)  # type: ignore[arg-type]


def _unturned(samples: Samples) -> Poses:
    is_nan = samples.is_missing
    wxyz = np.tile([1.0, 0, 0, 0], (len(is_nan), 1))
    return Poses(
        wxyz, vectors(samples), None, None, is_nan & ~samples.is_garbled, is_nan | samples.is_garbled
    )


def angle_unit(channel: Channel, convention: Convention | None, request: Request) -> Guess:
    """For angles that do not state it."""
    largest = max(float(np.nanmax(np.abs(each.numbers), initial=0)) for each in channel.samples)
    if largest > math.tau + 0.01 and not (convention and convention.euler_in_radians and largest < 20):
        used, evidence, known = "degrees", f"The angles reach {largest:.4g}, which is beyond 2π.", True
    elif convention and channel.source.label:
        used = "radians" if convention.euler_in_radians else "degrees"
        evidence, known = f"As {convention.name} keeps them.", convention.id in ("unity", "unreal")
    else:
        used, evidence, known = "degrees", "The same as for a pasted value, unless a line states it.", False
    return chosen(
        "angle_unit", request.options, Guess("angle_unit", used, evidence, known, ("degrees", "radians"))
    )


def learned(samples: Samples, convention: Convention | None, how: ReadOptions) -> Meaning:
    """Parts that have names are read as a table's columns are, in ROS's axes until others are chosen."""
    try:
        return learn(samples, convention, how)
    except Unsettled as refusal:
        field = samples.field
        if convention is None and (field.parts or field.source.label.lower()[-3:] in ("ypr", "rpy")):
            return learn(samples, CONVENTIONS["ros"], how)
        kind = "convention" if convention is None else "no-poses"
        raise Refused(kind, f"Line {samples.lines[0]}: {refusal}") from None


def _in_order(samples: Samples, order: str) -> Samples:
    """As if each of its four numbers had been printed with its letter."""
    text = " ".join(f"{letter}: {NUMBER}" for letter in order)
    return samples._replace(field=replace(samples.field, text=text, parts=tuple(order)))


def _meanings(channel: Channel, convention: Convention | None, how: ReadOptions) -> dict[str, Meaning]:
    """By the field's text. Raises the first refusal if no shape of it is a rotation."""
    meanings, failures = dict[str, Meaning](), list[Refused]()
    for samples in sorted(channel.samples, key=lambda each: -len(each.lines)):
        if (text := "".join(samples.field.text.split())) not in meanings and len(failures) < 20:
            try:
                if (key := (text, convention, how)) not in channel.meanings:
                    channel.meanings[key] = learned(samples, convention, how)
                meanings[text] = channel.meanings[key]
            except Refused as refusal:
                placed = refusal.kind in ("convention", "no-poses")
                failures.append(
                    refusal if placed else Refused("no-poses", f"Line {samples.lines[0]}: {refusal}")
                )
    if not meanings:
        raise failures[0]
    return meanings


def _needs_an_engine(channel: Channel) -> bool:
    """Whether nothing but a convention can say what its numbers are."""
    samples = max(channel.samples, key=lambda each: len(each.lines))
    if (text := "".join(samples.field.text.split())) not in channel.needs_engine:
        try:
            learned(samples, None, ReadOptions())
        except Refused as refusal:
            if refusal.kind != "convention":
                return False  # a later row may read
            channel.needs_engine[text] = True
    return channel.needs_engine.setdefault(text, False)


def read_poses(
    channel: Channel, engine: Convention | None, request: Request, *, has_rotations_elsewhere: bool
) -> ChannelPoses:
    options, kind = request.options, channel.source.kind
    convention = request.known.get(options.convention) or engine
    rounding = min(each.rounding for each in channel.samples)
    guesses = []
    stated: tuple[Guess, ...] = ()
    if engine and not options.convention:
        stated = (Guess("convention", engine.id, f"It is {engine.name}'s console.", True),)
    if not channel.holds_rotations:
        is_place = kind == "position" or has_rotations_elsewhere or bool(channel.source.label)
        evidence = "Its label says so." if kind == "position" else "Nothing says what its three numbers are."
        guess = Guess(
            "holds",
            "position" if is_place else "angles",
            evidence,
            kind == "position",
            ("position", "angles"),
        )
        guesses.append(chosen("holds", options, guess))
        if guesses[0].used == "position":
            finding = Finding("no-rotation", f"{channel.name} holds no rotation, so it is shown unrotated.")
            poses = _joined(list(map(_unturned, channel.samples)))
            return ChannelPoses(poses, convention, "matrix", 0.0, tuple(guesses), stated, (finding,))
    assumed = (
        request.assumed if convention is None and request.assumed and _needs_an_engine(channel) else None
    )
    if assumed:
        convention, stated = assumed, (Guess("convention", assumed.id, "The text names no engine.", False),)
    is_unlettered = kind == "quaternion" and not any(each.field.parts for each in channel.samples)
    if options.order and is_unlettered:
        channel = replace(channel, samples=[_in_order(each, options.order) for each in channel.samples])
        guesses.append(Guess("order", options.order, "You chose it.", True, _ORDERS))
    elif assumed and is_unlettered:
        evidence = f"The parts have no letters; this is {assumed.name}'s order."
        guesses.append(Guess("order", assumed.quaternion_order, evidence, False, _ORDERS))
    unit = angle_unit(channel, None if assumed else convention, request)
    how = ReadOptions(sequence=options.sequence or None, radians=unit.used == "radians")
    meanings = _meanings(channel, convention, how)
    usual = next(iter(meanings.values()))
    reading, parts = usual.reading, []
    for samples in channel.samples:
        own = meanings.get("".join(samples.field.text.split()))
        is_alike = own and (own.reading.convention, own.factors.shape) == (
            reading.convention,
            usual.factors.shape,
        )
        parts.append(own.poses(samples) if own and is_alike else _unread(usual, samples))
    guesses.append(Guess("columns", reading.read_as, "Each value is read like a pasted one.", True))
    is_euler = isinstance(reading.value, EulerAngles)
    guesses += [unit] if is_euler and not usual.states_unit else []
    if reading.tool and reading.convention != convention:
        stated = (Guess("convention", reading.convention.id, f"{reading.tool} printed it.", True),)
    if engine and kind != "matrix":  # a matrix may well be a view matrix
        evidence = f"That is how {engine.name} keeps an object's rotation."
        stated += (Guess("direction", "body-to-world", evidence, True), Guess("look", "body", evidence, True))
    findings = [each for each in reading.findings if each.kind not in _NOT_OF_THE_FILE]
    if assumed:
        message = f"The text names no engine, so it is read as {reading.read_as}."
        findings.append(Finding("assumed-engine", f"{message} If that is wrong, change Axes."))
    return ChannelPoses(
        _joined(parts),
        reading.convention,
        "euler" if is_euler else "quaternion" if isinstance(reading.value, QuaternionParts) else "matrix",
        math.radians(rounding) if is_euler and not reading.radians else rounding,
        tuple(guesses),
        stated,
        tuple(findings),
    )


def _unread(usual: Meaning, samples: Samples) -> Poses:
    """Poses of NaN for samples that could not be read, in the same form as the channel's other rows."""
    count = len(samples.lines)
    is_nan = samples.is_missing
    blank = samples._replace(numbers=np.full((count, len(usual.factors)), np.nan), is_garbled=~is_nan)
    return usual.poses(blank)
