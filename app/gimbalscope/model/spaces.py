"""Every space of the engine in view, side by side; and one pixel in each kind of pixel."""

from typing import NamedTuple

import numpy as np

from gimbalscope.core import AxisMap, Camera
from gimbalscope.core.cameras.projection import Pair
from gimbalscope.formats.display.numbers import true_minus
from gimbalscope.model.sections.scene import Window

COLUMNS = ("Space", "Origin", "Axes", "Handed", "Unit", "Use")


def _directions(axes: AxisMap, third: tuple[str, str]) -> str:
    words = (("right", "left"), ("up", "down"), third)
    named = {
        axis: words[part][sign < 0]
        for part, (axis, sign) in enumerate(zip(axes.sources, axes.signs, strict=True))
    }
    return ", ".join(f"{'xyz'[axis]} {named[axis]}" for axis in range(3))


def _hand(axes: AxisMap) -> str:
    return "left" if axes.determinant > 0 else "right"


def spaces(camera: Camera, window: Window) -> list[tuple[str, ...]]:
    convention, rules = camera.convention, camera.rules
    unit, along = convention.unit, ("forward", "back")
    world = (_directions(convention.axes, along), _hand(convention.axes))
    rows = [
        ("Local", "the node", *world, f"{unit}, before its scale", "vertices, and the poses of children"),
        ("World", "the scene's", *world, unit, "physics, picking, lights"),
        (
            "Camera",
            "the eye",
            _directions(rules.body_axes, ("ahead", "behind")),
            _hand(rules.body_axes),
            unit,
            "the camera's own transform",
        ),
        (
            "View",
            "the eye",
            _directions(rules.view_axes, ("ahead", "behind")),
            _hand(rules.view_axes),
            unit,
            "what the projection takes",
        ),
    ]
    if rules.depth_range:
        near, far = rules.depth_range
        axes = AxisMap((0, 1, 2), (1, -1 if rules.ndc_y_down else 1, 1 if far > near else -1))
        ndc = (_directions(axes, ("ahead", "behind")), _hand(axes))
        end = "∞" if rules.infinite_far and camera.divides else "far"
        rows += [
            ("Clip", "the image's centre", *ndc, "x, y within ±w", "a vertex shader's output; clipping"),
            (
                "NDC",
                "the image's centre",
                *ndc,
                true_minus(f"x, y -1 to 1; z {near:g} (near) to {far:g} ({end})"),
                "the depth test",
            ),
        ]
    else:
        rows.append(
            ("Image", "the optical axis", "x right, y down", "2D", "x/z and y/z", "distortion, then K")
        )
    corner, flat = (
        ("top left", "x right, y down") if rules.screen_y_down else ("bottom left", "x right, y up")
    )
    owner = "window" if rules.adds_viewport_offset else "viewport"
    origin = f"centre of the {corner} pixel" if rules.integer_pixel_centres else f"{owner}'s {corner}"
    return [
        *rows,
        ("Viewport", f"viewport's {corner}", flat, "2D", "0 to 1", "places that ignore resolution"),
        (
            "Physical pixels",
            origin,
            flat,
            "2D",
            "a pixel of the display",
            "the viewport's rectangle" + ("" if rules.logical_pixels else "; projected points"),
        ),
        (
            "Logical pixels",
            origin,
            flat,
            "2D",
            f"{window.scale_factor:g} physical",
            "the cursor" + ("; projected points" if rules.logical_pixels else ""),
        ),
        (
            "UI",
            "viewport's top left",
            "x right, y down",
            "2D",
            f"{window.scale_factor * window.ui_scale:g} physical",
            "layout, as under Bevy's UiScale",
        ),
    ]


class Pixels(NamedTuple):
    physical: Pair
    logical: Pair
    ui: Pair


def pixels_at(camera: Camera, window: Window, unit: Pair) -> Pixels:
    """`unit` is 0..1 across the viewport, from the engine's origin."""
    scale, viewport = window.scale_factor, camera.viewport
    x, y, _ = (
        camera.screen_from_unit() @ (*unit, 1) * (scale if camera.rules.logical_pixels else 1)
    ).tolist()
    from_top = unit[1] if camera.rules.screen_y_down else 1 - unit[1]
    ui = np.array([unit[0] * viewport.width, from_top * viewport.height]) / (scale * window.ui_scale)
    return Pixels((x, y), (x / scale, y / scale), (float(ui[0]), float(ui[1])))
