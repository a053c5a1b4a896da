"""Explains why two logs or camera sets disagree.

The search for misreadings and axes comes first, as for pasted values. The hand-eye fit then finds the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gimbalscope.core import Convention, Finding, Pose, Refused, Rotation, batch
from gimbalscope.core.engines.axes import SAME_AXES
from gimbalscope.core.mismatch.hypothesis import Hypothesis
from gimbalscope.core.mismatch.judge import Verdict
from gimbalscope.core.mismatch.positions import PositionFit
from gimbalscope.core.progress import Progress, in_turn, part_of, unwatched
from gimbalscope.core.tracks import comparison_findings as tell
from gimbalscope.core.tracks import pairing
from gimbalscope.core.tracks.hand_eye import HandEye
from gimbalscope.core.tracks.matching import MOST_PAIRS, match
from gimbalscope.core.tracks.overlay import Overlay
from gimbalscope.core.tracks.pairing import Pairs
from gimbalscope.core.tracks.pose_errors import errors_between
from gimbalscope.core.tracks.poses import Poses
from gimbalscope.core.vectors import Indices, vec3
from gimbalscope.explain import track_words, words
from gimbalscope.explain.explanation import Cause, Explanation, explain_sides
from gimbalscope.explain.sides import Side, Wanted
from gimbalscope.explain.standard_frames import standard_frames
from gimbalscope.explain.statements import language_for
from gimbalscope.explain.track_code import track_fix
from gimbalscope.explain.track_fit import Reading, fit_tracks, samples_of
from gimbalscope.explain.track_offsets import Offsets, rotation_of
from gimbalscope.formats.tracks.comparison_report import frame_findings, reading_findings
from gimbalscope.formats.tracks.track_file import TrackFile

_BY = {"name": "image name", "time": "time", "row": "row"}
_LEAST_FOR_A_FIT = 10
_OF_THE_INVERSE = (
    "What follows takes A as the world-to-body one. If it is B, the mounting and the world's offset change "
    "places: read B as world-to-body, and compare again."
)
_POOR = (
    "The fit is poor, so do not rely on it. "
    "Check that both tracks are of one motion, and were read correctly."
)


@dataclass(frozen=True, eq=False)
class _Question:
    files: tuple[TrackFile, TrackFile]
    conventions: tuple[Convention, Convention]

    def read_as(self, index: int, pairs: Pairs) -> str:
        file = self.files[index]
        poses = f"{len(file.track):,} poses ({file.format})"
        return f"{poses}, paired by {_BY[pairs.by]}; {len(pairs):,} pairs compared"

    def side(self, index: int, pairs: Pairs) -> Side:
        file, poses = self.files[index], (pairs.reference, pairs.estimate)[index]
        in_radians = any((guess.name, guess.used) == ("angle_unit", "radians") for guess in file.guesses)
        return Side(
            samples_of(file, self.conventions[index], poses),
            self.read_as(index, pairs),
            in_radians,
        )

    def reading(self, hypothesis: Hypothesis, sign: int = 1) -> Reading:
        a, b = (
            samples_of(f, c, Poses.of(f.track)) for f, c in zip(self.files, self.conventions, strict=True)
        )
        return Reading.of(hypothesis, sign, (self.files[0].track, self.files[1].track), a, b)


def _paired(reading: Reading, by: str, offset: float) -> Pairs:
    a, b = reading.a, reading.b
    if by == "time":
        return pairing.interpolated(*pairing.series_of(a, b), offset)
    return pairing.by_name(a, b) or pairing.by_row(a, b)


def _overlay(
    reading: Reading, pairs: Pairs, wanted: Wanted, moved: Poses, kept: Indices | None = None
) -> Overlay:
    """The track that the fix changes, `moved`, over the other: B over A if A is wanted, else A over B."""
    kept = np.arange(len(pairs)) if kept is None else kept
    if wanted == "a":
        track, moved = reading.a, reading.as_a_is_given(moved)
        pairs = replace(pairs, reference=reading.as_a_is_given(pairs.reference))
    else:
        track, pairs = reading.b, pairs.swapped()
    errors = errors_between(pairs.reference[kept], moved[kept], kept, placed=track.positions is not None)
    return Overlay(track, pairs, moved, errors)


def _before(given: Reading, by: str, offset: float, wanted: Wanted) -> Overlay:
    """The overlay before the fix. It pairs poses by their original times, unless that loses many pairs."""
    pairs = _paired(given, by, offset)
    if offset and len(as_stated := _paired(given, by, 0.0)) > 0.8 * len(pairs):
        pairs = as_stated
    return _overlay(given, pairs, wanted, pairs.estimate if wanted == "a" else pairs.reference)


def _misreadings(rough: Explanation) -> list[tuple[Hypothesis, int]]:
    """The readings worth a fit, each with a sign for the positions."""
    found = []
    for verdict in (cause.verdict for cause in rough.causes[:3]):
        own, sign = verdict.hypothesis, verdict.positions.sign if verdict.positions else 1
        # Where the world's turn is free anyway, a change of axes is only the body's.
        axes = SAME_AXES if (own.fitted and own.world) or own.swapped else own.axes
        found.append((Hypothesis(own.belief, own.a, own.b, own.inverse, axes), sign))
    plain = [(rough.as_given, 1)]
    found = list(dict.fromkeys(plain + found if rough.ambiguous else found + plain))
    is_placed = rough.a.samples.positions is not None and rough.b.samples.positions is not None
    return found + ([(found[0][0], -found[0][1])] if is_placed else [])


def _with_whole_mounting(
    question: _Question, reading: Reading, fit: HandEye, by: str
) -> tuple[Reading, HandEye]:
    """A change of axes that is only a turn would hide a part of the mounting, so the fit takes it over."""
    hypothesis = reading.hypothesis
    is_turn = hypothesis.axes != SAME_AXES and hypothesis.axes.determinant == reading.sign
    if is_turn and not hypothesis.leaves_axes_out and {"mounting", "lever-arm"} & fit.significant:
        plain = question.reading(replace(hypothesis, axes=SAME_AXES))
        if (whole := fit_tracks(plain, by, unwatched)) and not whole.poor:
            return plain, whole
    return reading, fit


def _mounting(on_a: Offsets, wanted: Wanted, *, placed: bool) -> Pose | None:
    if not (on_a.mounting or any(on_a.lever_arm)):
        return None
    lever_arm = vec3(np.multiply(on_a.lever_arm, on_a.scale if wanted == "b" else 1.0))
    return Pose(rotation_of(on_a.mounting) or Rotation(), lever_arm if placed else None)


def _best_fit(
    question: _Question, rough: Explanation, by: str, progress: Progress
) -> tuple[Reading, HandEye] | None:
    """Tries each reading in turn, and returns the first with a good fit.

    Failing that, the first that fits over short stretches, or else the first that has any fit.
    """
    tried = []
    for (hypothesis, sign), part in in_turn(progress, _misreadings(rough)):
        try:
            fit = fit_tracks(reading := question.reading(hypothesis, sign), by, part)
        except Refused:  # too few pairs at the offset that fits best
            continue
        if fit and not fit.poor:
            return _with_whole_mounting(question, reading, fit, by)
        tried += [(reading, fit)] if fit else []
    return max(tried, key=lambda each: bool(each[1].alignment.margins), default=None)


def _fitted(question: _Question, rough: Explanation, reading: Reading, fit: HandEye) -> Explanation:
    offsets, pairs, unit = Offsets.of(fit, rough.b.samples.layout), fit.pairs, question.conventions[1].unit
    if rough.wanted == "a":
        moved = offsets.undone(pairs.estimate, pairs.times)
    else:
        moved = offsets.moved(pairs.reference, pairs.times)
    after = _overlay(reading, pairs, rough.wanted, moved, np.flatnonzero(fit.inliers))
    placed, residual = after.placed, float(np.radians(after.errors.angle_deg.rmse))
    misread = Verdict(
        reading.hypothesis, 0.0, 0.0, 0.0, PositionFit(True, reading.sign) if placed else None, None
    )
    kinds = list(dict.fromkeys([*reading.hypothesis.faults, *(["axes"] if reading.sign < 0 else [])]))
    per, a, b = "s" if pairs.by == "time" else "row", rough.a, rough.b
    sentences = [words.describe(misread, kinds, a, b)] if kinds else []
    kinds += track_words.kinds_of(offsets, wanders=fit.wanders)
    sentences += [] if kinds else ["They are the same motion."]
    on_a = offsets.as_mounted_on(a.samples, b.samples, misread.axes)
    mounting, is_inverted = _mounting(on_a, rough.wanted, placed=placed), reading.hypothesis.inverse
    if is_inverted and {"body-offset", "lever-arm", "world-offset"} & set(kinds):
        sentences.append(_OF_THE_INVERSE)
    to_a = misread.axes.inverse()
    unknown = [
        replace(each, axes=tuple(map(to_a.apply, each.axes)))
        for each in fit.alignment.unobservable_on_reference
    ]
    sentences += track_words.describe(
        offsets, on_a, unknown, fit, after.errors, question.conventions, per, rough.wanted
    )
    start = offsets.start + (float(reading.a.time_origin) if per == "s" else 0)
    since = f"s since A's clock read {start:.3f}" if per == "s" else f"row steps since row {start:.0f}"
    write = partial(track_fix, misread=misread, offsets=offsets, a=a, b=b, wanted=rough.wanted, since=since)
    verdict = replace(
        misread,
        hypothesis=replace(
            reading.hypothesis, world=rotation_of(offsets.world), body=rotation_of(offsets.mounting)
        ),
        residual=residual,
        positions=PositionFit(True, reading.sign, offsets.scale) if placed else None,
    )
    if "axes" not in kinds and (standard := standard_frames(verdict, *question.conventions)):
        sentences.insert(0, standard.sentence)
    fix = write(language_for(question.conventions[rough.wanted != "b"]))
    cause = Cause(
        tuple(kinds or ["same-rotation"]),
        " ".join(sentences),
        after.errors.angle_deg.rmse,
        fix,
        verdict,
        write,
    )
    # What the motion leaves open matters only where it could stand in for something that was found.
    matters = {"world-offset", "body-offset", "lever-arm", "time-offset"} & set(kinds)
    hidden = unknown if matters else []
    is_open = any(each.part == "mounting" for each in hidden)
    findings = [tell.poor_fit(fit, unit, offsets.scale if rough.wanted == "b" else 1.0)] if fit.poor else []
    findings += [tell.unobservable(each, "A") for each in hidden]
    findings += [*(tell.rival_offset(fit) if offsets.time_offset else ()), *tell.outliers(fit, ("A", "B"))]
    return replace(
        rough,
        a=replace(a, read_as=question.read_as(0, pairs)),
        b=replace(b, read_as=question.read_as(1, pairs)),
        mounting=None if is_inverted else mounting,
        causes=(cause,),
        ambiguous=fit.poor or is_open,
        advice=_POOR
        if fit.poor
        else ("This motion leaves some of the mounting open, so other offsets fit too." if is_open else ""),
        findings=(*findings, *rough.findings),
        time_offset=offsets.time_offset,
        outliers=tuple(reading.b.row_of(fit.outliers[1]).tolist()),
        outliers_of_a=tuple(reading.a.row_of(fit.outliers[0]).tolist()),
        after=after,
    )


def _a_onto_b(a: Poses, hypothesis: Hypothesis, found: PositionFit) -> Poses:
    wxyz, positions = a.wxyz, found.scale * a.positions
    if world := hypothesis.world:
        wxyz = batch.multiply(world.to_wxyz(), wxyz)
        positions = positions if hypothesis.swapped else batch.apply(world.to_wxyz(), positions)
    wxyz = batch.multiply(wxyz, hypothesis.body.to_wxyz()) if hypothesis.body else wxyz
    if found.turned:
        positions = batch.apply(wxyz if found.turned > 0 else batch.inverse(wxyz), positions)
    return Poses(wxyz, positions + (found.shift or 0.0))


def _b_onto_a(b: Poses, hypothesis: Hypothesis, found: PositionFit) -> Poses:
    wxyz, positions = b.wxyz, b.positions - (found.shift or 0.0)
    if found.turned:
        positions = batch.apply(batch.inverse(wxyz) if found.turned > 0 else wxyz, positions)
    wxyz = batch.multiply(wxyz, hypothesis.body.inverse().to_wxyz()) if hypothesis.body else wxyz
    if world := hypothesis.world:
        wxyz = batch.multiply(world.inverse().to_wxyz(), wxyz)
        positions = positions if hypothesis.swapped else batch.apply(world.inverse().to_wxyz(), positions)
    return Poses(wxyz, positions / found.scale)


def _after_cause(question: _Question, cause: Cause, by: str, offset: float, wanted: Wanted) -> Overlay:
    """For a cause that the search found without the fit."""
    hypothesis, found = cause.verdict.hypothesis, cause.verdict.positions or PositionFit(False)
    reading = question.reading(hypothesis, found.sign)
    pairs = _paired(reading, by, offset)
    if wanted == "a":
        return _overlay(reading, pairs, wanted, _b_onto_a(pairs.estimate, hypothesis, found))
    return _overlay(reading, pairs, wanted, _a_onto_b(pairs.reference, hypothesis, found))


def _with_time_offset(cause: Cause, offset: float) -> Cause:
    kinds = (*(kind for kind in cause.kinds if kind != "same-rotation"), "time-offset")
    way = "ahead of" if offset > 0 else "behind"
    message = f"{cause.message} B's clock is about {abs(offset):.3f} s {way} A's."
    return replace(cause, kinds=kinds, message=message)


def _without_a_fit(rough: Explanation) -> Iterator[Finding]:
    reach = [
        np.degrees(batch.angle_between(s.samples.wxyz, s.samples.wxyz[0]).max()) for s in (rough.a, rough.b)
    ]
    if rough.ambiguous and max(reach) > 5 * min(reach) + 5:
        message = f"A turns through {reach[0]:.3g}° and B through {reach[1]:.3g}°. They may be unrelated."
        yield Finding("unlike-motion", message)
    if rough.time_offset and not rough.causes:
        message = f"Their turning matches best with B's clock {rough.time_offset:+.3f} s from A's."
        yield Finding("time-offset", message, rough.time_offset)


def explain_tracks(
    a: TrackFile,
    b: TrackFile,
    source: Convention | None = None,
    target: Convention | None = None,
    wanted: Wanted = "",
    progress: Progress = unwatched,
) -> Explanation:
    """Unless told otherwise, the two files' numbers are compared as they are, in A's convention."""
    source = source or target or a.track.convention
    question = _Question((a, b), (source, target or source))
    pairs, offset = match(a.track, b.track)
    pairs = pairs.at_most(MOST_PAIRS)
    progress(0.1)
    result = explain_sides(question.side(0, pairs), question.side(1, pairs), offset, wanted)
    result = replace(result, matched_by=pairs.by)
    # Faults of a program's arithmetic, which no offset describes.
    is_arithmetic = not result.ambiguous and {"product-order", "gimbal-lock"} & {
        *(result.causes[0].kinds if result.causes else ())
    }
    best = None
    if len(pairs) >= _LEAST_FOR_A_FIT and not is_arithmetic:
        best = _best_fit(question, result, pairs.by, part_of(progress, 0.2, 0.95))
    if best and best[1].alignment.margins:
        result = _fitted(question, result, *best)
    else:
        causes = tuple(_with_time_offset(cause, offset) if offset else cause for cause in result.causes)
        after = _after_cause(question, causes[0], pairs.by, offset, wanted) if causes else None
        if best:
            scale = 1 / best[1].model.scale if wanted == "b" else 1.0
            poor = tell.poor_fit(best[1], question.conventions[1].unit, scale)
            result = replace(result, ambiguous=True, advice=_POOR, findings=(poor, *result.findings))
        result = replace(
            result, causes=causes, findings=(*result.findings, *_without_a_fit(result)), after=after
        )
    read = (
        each
        for name, file in (("A", a), ("B", b))
        for each in reading_findings(name, file, ("columns", "time_unit", "angle_unit"))
    )
    before = _before(question.reading(result.as_given), pairs.by, result.time_offset, wanted)
    return replace(
        result, findings=(*frame_findings(a, b, ("A", "B")), *result.findings, *read), before=before
    )
