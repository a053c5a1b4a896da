"""A console, or any log of printed values, as a track: one of its channels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from gimbalscope.core import CONVENTIONS, Convention, Finding, Refused
from gimbalscope.core.tracks.symptom import Symptom
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Array, Flags, Indices
from gimbalscope.formats.display.numbers import counted
from gimbalscope.formats.source import Source
from gimbalscope.formats.text.console import meaning
from gimbalscope.formats.text.console.channels import (
    MOST_CHANNELS,
    Channel,
    Channels,
    likeliest,
    position_for,
)
from gimbalscope.formats.text.console.scanner import Scanner
from gimbalscope.formats.tracks.console_clocks import frames_of, times_of
from gimbalscope.formats.tracks.console_faults import Fault, faults_elsewhere, worst_fault
from gimbalscope.formats.tracks.console_poses import read_poses
from gimbalscope.formats.tracks.track_file import (
    BadRow,
    ChannelInfo,
    Guess,
    Preview,
    Request,
    TrackFile,
    TrackOptions,
    chosen,
    no_such_channel,
)

LARGEST, _CHUNK = 2_000_000_000, 1_000_000
_UNREAD = "it starts like the others, but its value is cut or garbled"


def read(source: Source, request: Request) -> TrackFile:
    if source.size > LARGEST:
        raise Refused("too-large", f"A console may have {LARGEST // 10**9} GB. Split it, and open a part.")
    scanner, channels = Scanner(), Channels()
    with source.text_stream() as stream:
        while text := stream.read(_CHUNK):
            request.progress(min(source.stream.tell() / source.size, 1))
            channels.add(scanner.feed(text))
    channels.add(scanner.finish())
    listed, strays = channels.settled()
    if not listed:
        more = "." if scanner.line_count > 1 else ": it has no rows of numbers."
        raise Refused("no-poses", f"No line holds a rotation{more}")
    engine = meaning.engine_of(source.head_text[:50_000])
    file = (
        track_of(listed, engine, request) if request.options.channel else _worst_of(listed, engine, request)
    )
    findings = unread_findings(scanner.passed_over + strays, channels.left_out)
    shown = [(line[:200],) for line in source.head_text[:20_000].splitlines() if line.strip()]
    return replace(file, findings=(*file.findings, *findings), preview=Preview(rows=tuple(shown[:40])))


def _fault_in(
    channel: Channel, channels: Sequence[Channel], engine: Convention | None, request: Request
) -> Fault | None:
    """The channel's worst fault, if any.

    It ignores the options chosen for the shown channel, so that correcting a guess never switches channel.
    """
    options = TrackOptions(request.options.convention, channel=channel.name, position_channel="none")
    request.progress(1)
    try:
        return worst_fault(track_of(channels, engine, request._replace(options=options)))
    except Refused:  # it is said when that channel is asked for
        return None


def _worst_of(channels: Sequence[Channel], engine: Convention | None, request: Request) -> TrackFile:
    """Reads the likeliest channel, or another if that has a fault and the likeliest has none.

    Faults in the remaining channels become a finding.
    """
    usual, rotations = likeliest(channels), [each for each in channels if each.holds_rotations]
    if len(rotations) < 2:
        return track_of(channels, engine, request)
    faults = {each: fault for each in rotations if (fault := _fault_in(each, channels, engine, request))}
    worst = min(
        (each for each in faults if 2 * each.count >= usual.count), key=faults.__getitem__, default=None
    )
    if usual in faults or worst is None:
        file = track_of(channels, engine, request)
    else:
        file = track_of(
            channels, engine, request._replace(options=structs.replace(request.options, channel=worst.name))
        )
        choice = replace(file.guesses[0], evidence="It is the rotation that goes wrong.")
        file = replace(file, guesses=(choice, *file.guesses[1:]))
    others = {each.name: fault for each, fault in faults.items() if each.name != file.channel}
    return replace(file, findings=(*faults_elsewhere(others), *file.findings))


def unread_findings(passed: int, left_out: int) -> list[Finding]:
    findings = []
    if passed:
        message = f"{counted(passed, 'line')} with no rotation or vector, such as stack traces, passed over."
        findings.append(Finding("passed-over", message, passed))
    if left_out:
        message = f"Only {MOST_CHANNELS} labels are read; {counted(left_out, 'value')} had others."
        findings.append(Finding("too-many-channels", message, left_out))
    return findings


def _named(name: str, channels: Sequence[Channel]) -> Channel:
    if found := next((each for each in channels if each.name == name), None):
        return found
    raise no_such_channel(name, channel_infos(channels))


def channel_infos(channels: Sequence[Channel]) -> tuple[ChannelInfo, ...]:
    return tuple(ChannelInfo(each.name, each.source.kind, each.count, each.nan_count) for each in channels)


def _paired(
    channel: Channel, channels: Sequence[Channel], options: TrackOptions
) -> tuple[Channel | None, list[Guess]]:
    others = {each.source: each for each in channels if not each.holds_rotations and each is not channel}
    if not (others or options.position_channel):
        return None, []
    usual = others.get(position_for(channel.source, others) or channel.source)
    evidence = (
        "It is printed with the rotation." if usual else "No label clearly names this rotation's position."
    )
    choices = ("none", *(each.name for each in others.values()))
    guess = Guess("position_channel", usual.name if usual else "none", evidence, True, choices)
    guess = chosen("position_channel", options, guess)
    found = None if guess.used == "none" else _named(guess.used, channels)
    if found and found.holds_rotations:
        raise Refused("channel", f"The channel {found.name} holds rotations, not positions.")
    return found, [guess]


def comes_before(position: Channel, rotation: Channel) -> bool:
    """Whether each position is printed before its rotation: as the nearest is, or else as the first."""
    own, lines = (np.sort(np.concatenate([s.lines for s in each.samples])) for each in (position, rotation))
    gaps = own - lines[len(lines) // 2]
    nearest = gaps[np.abs(gaps).argmin()]
    is_tied = nearest != 0 and -nearest in gaps
    return bool(position.first_line <= rotation.first_line if is_tied else nearest <= 0)


def _positions(channel: Channel, lines: Indices, *, comes_first: bool) -> tuple[Array | None, list[Finding]]:
    """For each rotation's line, the position that was printed with it."""
    own, vectors = (
        np.concatenate(parts)
        for parts in zip(*((each.lines, meaning.vectors(each)) for each in channel.samples), strict=True)
    )
    order = np.argsort(own, kind="stable")
    usable = order[np.isfinite(vectors[order]).all(axis=1)]
    if not len(usable):
        return None, [Finding("no-positions", f"No value of {channel.name} is a number.")]
    places = np.searchsorted(own[usable], lines, "right" if comes_first else "left") - int(comes_first)
    places = places.clip(0, len(usable) - 1)
    repeats = len(places) - len(np.unique(places))
    message = f"{counted(repeats, 'rotation')} had no {channel.name} of its own, and got the nearest."
    return vectors[usable[places]], [Finding("unpaired", message, repeats)] if repeats else []


def _nan_from_here_on(is_nan: Flags, is_bad: Flags) -> int:
    """Where the run of NaN that ends a channel starts; its length, if there is none."""
    after_last_good = int(np.flatnonzero(~is_bad)[-1]) + 1
    later = np.flatnonzero(is_nan[after_last_good:])
    return after_last_good + int(later[0]) if len(later) else len(is_nan)


def track_of(channels: Sequence[Channel], engine: Convention | None, request: Request) -> TrackFile:
    """`engine` is the one that the console shows."""
    options = request.options
    channel = _named(options.channel, channels) if options.channel else likeliest(channels)
    has_others = any(each.holds_rotations for each in channels)
    read = read_poses(channel, engine, request, has_rotations_elsewhere=has_others)
    lines = np.concatenate([each.lines for each in channel.samples])
    order = np.argsort(lines, kind="stable")
    poses, lines = read.poses, lines[order]
    is_nan, is_bad = poses.is_nan[order], poses.is_bad[order]
    if is_bad.all():
        raise Refused(
            "no-poses", f"No value of {channel.name} is a rotation: line {lines[0]} is zero or NaN."
        )
    rows, end = order[~is_bad], _nan_from_here_on(is_nan, is_bad)
    causes = dict.fromkeys(channel.unread, _UNREAD) | {
        int(lines[at]): "it is not a number" if is_nan[at] else "its value is garbled, or is not a rotation"
        for at in np.flatnonzero(is_bad[:end])
    }
    all_lines = np.sort(np.append(lines, channel.unread))
    positions, findings = None if poses.positions is None else poses.positions[rows], [*read.findings]
    paired, pairing = _paired(channel, channels, options) if positions is None else (None, [])
    if paired:
        positions, unpaired = _positions(paired, lines[~is_bad], comes_first=comes_before(paired, channel))
        findings += unpaired
    times, frames = times_of(channel.samples, rows, options), frames_of(channel.samples, order, options)
    places = np.flatnonzero(~is_bad) + np.searchsorted(np.sort(channel.unread), lines[~is_bad])
    track = Track(
        read.convention or CONVENTIONS["ros"],
        poses.wxyz[rows],
        positions,
        times.seconds,
        times.origin,
        times.seconds is not None,
        rows=places if causes else None,
        form=read.form,
        lengths=None if poses.lengths is None else poses.lengths[rows],
        rounding=read.rounding,
        frames=None if frames is None else frames[~is_bad],
        lines=lines[~is_bad],
        angles=None if poses.degrees is None else poses.degrees[rows],
        position_rounding=min(each.rounding for each in (paired or channel).samples),
    )
    symptoms = []
    if end < len(lines):
        message = (
            "It is NaN from here on. A stored NaN spoils every later frame: look in this frame for a zero "
            "vector that is normalised, a division by zero, or acos of more than 1."
        )
        frame = None if frames is None else int(frames[end])
        last = np.array([len(track) - 1])
        symptoms.append(Symptom("nan", message, last, event="nan", line=int(lines[end]), frame=frame))
    names = tuple(each.name for each in channels)
    choice = Guess("channel", channel.name, "It is the rotation that is printed most.", True, names)
    choices = [chosen("channel", options, choice)] if len(names) > 1 or options.channel else []
    return TrackFile(
        "text",
        track,
        (*choices, *read.guesses, *pairing, *times.guesses),
        bad_rows=tuple(
            BadRow(int(np.searchsorted(all_lines, line)), line, causes[line]) for line in sorted(causes)
        ),
        findings=(*findings, *times.findings),
        stated=read.stated,
        symptoms=tuple(symptoms),
        channels=channel_infos(channels),
        channel=channel.name,
        lines=track.lines,
    )
