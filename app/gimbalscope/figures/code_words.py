"""The lines of text over the picture of a run."""

import math

import numpy as np

from gimbalscope.core import Convention
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.figures.code_moment import Moment, gap_in_words
from gimbalscope.figures.code_objects import Look, drawn_scale
from gimbalscope.figures.palette import Palette
from gimbalscope.formats.code.shown import Shown
from gimbalscope.formats.display.numbers import bracketed

_UNSCALED: Vec3 = (1.0, 1.0, 1.0)


def scale_of(value: Shown | None) -> Vec3:
    return vec3(value.scale) if value and value.scale else _UNSCALED


def _scale_in_words(value: Shown) -> str:
    if math.dist(scale := scale_of(value), _UNSCALED) < 1e-6:
        return ""
    notes = ["mirrored"] if math.prod(scale) < 0 else []
    notes += [] if np.allclose(drawn_scale(scale), scale) else ["not drawn to size"]
    return ", ".join([f"scale {bracketed(scale, 3)}", *notes])


def _value_in_words(value: Shown, convention: Convention) -> list[str]:
    """Engines list their angles in different orders, so each angle has its name."""
    if not value.rotation:
        return [f"{value.type}  {value.text(convention)}".removesuffix(f"  {value.type}")]
    named = "  ".join(f"{name} {angle}°" for name, angle in value.angles(convention).items())
    place = value.position if value.position and any(value.position) else None
    return [f"{value.type}  {named}", *([f"at {bracketed(place, 2)} {convention.unit}"] if place else [])]


def caption_lines(
    moment: Moment, palette: Palette, change_words: str, look: Look, *, with_turn: bool
) -> list[tuple[str, str]]:
    """Each with its colour."""
    trace, change, lines = moment.trace, moment.change, [(moment.title, palette.text)]
    if change is None:
        return lines
    lines += [(each, palette.text) for each in _value_in_words(change.after, trace.convention)]
    if scale := _scale_in_words(change.after):
        lines.append((scale, palette.text))
    if change.repeats:
        lines.append(("the same as on the frame before; from the start, it", palette.accent))
    if change_words:
        lines.append((change_words, palette.accent))
    if change.is_assumed:
        lines.append(("assumed, not computed: set it under Inputs", palette.warning))
    if change.unsure:
        lines.append(("unsure: it depends on code that could not be evaluated", palette.warning))
    is_asked = moment.wanted and moment.wanted is not trace.run.outcome  # not an untouched ghost
    if is_asked and not with_turn and moment.frame == trace.last:
        gap = gap_in_words(trace, moment.wanted)
        lines.append((f"{gap} from what was wanted" if gap else "as was wanted", palette.probe))
    if moment.shows_a_view:
        lines.append((f"a view matrix, drawn as its camera, which looks along {look.nose}", palette.muted))
    elif change.after.rotation or trace.movers:
        lines.append(
            (f"{'it looks along' if look.is_camera else 'the nose is'} its own {look.nose}", palette.muted)
        )
    if trace.run.engine.is_library:  # whose axes need not be those that the status line names
        lines.append((f"in {trace.convention.name}'s axes", palette.muted))
    return lines
