"""The five conversions, each under the engine's own name, and failing as that engine fails."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame, QWidget

from gimbalscope.core import (
    Camera,
    Refused,
    ndc_to_world,
    viewport_to_world_2d,
    world_to_ndc,
    world_to_viewport,
)
from gimbalscope.core.cameras.projection import Pair
from gimbalscope.core.cameras.unprojection import on_near_plane
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.figures.camera import CameraScene
from gimbalscope.formats.display.numbers import bracketed, shortened, trimmed
from gimbalscope.model import camera as edits
from gimbalscope.model.spaces import pixels_at
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Elided, LiveText, Part, Text, column, row, section
from gimbalscope.ui.widgets.controls import button
from gimbalscope.ui.widgets.fields import FieldGroup, NumberField, vector_fields
from gimbalscope.ui.widgets.table import Table

Rows = Sequence[tuple[str, str]]


class _Call(QFrame):
    def __init__(self, title: str, *inputs: Part) -> None:
        super().__init__()
        self.setObjectName("card")
        self._title, self._name = title, Elided(tone="accent")
        self.values, self._failure = (
            Table(title, numbers=True),
            LiveText(Text("", "warning", wrap=True, size=11)),
        )
        self.setLayout(
            column(self._name, *inputs, self.values, self._failure, spacing=2, margins=(9, 5, 9, 5))
        )

    def show_result(self, name: str, compute: Callable[[], Rows]) -> None:
        self._name.setText(name.rstrip(",") or f"{self._title} (no call of its own)")
        self._name.setToolTip(f"{self._title}: {name}" if name else "")
        try:
            rows, failure = compute(), ""
        except Refused as refusal:
            rows, failure = (), str(refusal)
        self.values.show_rows(rows)
        self._failure.show_text(failure)


class Conversions(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._ndc: Vec3 = (0.0, 0.0, 0.5)
        self._hit: Vec3 | None = None
        fields = [
            NumberField(store, f"Pixel {letter}", letter, decimals=3, step=1, trim=True) for letter in "xy"
        ]
        self.pixel = FieldGroup(
            store,
            fields,
            lambda v: store.edit("Cast a ray", lambda d: edits.set_pixel(d, (v[0], v[1]))),
            takes_lists=True,
        )
        self.ndc = vector_fields(store, "NDC", self._set_ndc)
        self.pixels, self._unit = Table("Pixel in each kind", numbers=True), Text("", "muted", size=11)
        self.ray, self.flat = _Call("Viewport to world ray"), _Call("Viewport to 2D world")
        self.to_viewport, self.to_ndc = _Call("World to viewport"), _Call("World to NDC")
        self.from_ndc = _Call("NDC to world")
        self.adopt = button("Put the probe at the hit", self._adopt, look="small")
        self.setLayout(
            column(
                section(
                    "From a pixel",
                    row(*fields),
                    self.pixels,
                    self.ray,
                    self.flat,
                    beside=(self._unit,),
                ),
                section("From the probe", self.to_viewport, self.to_ndc, beside=(self.adopt,)),
                section("From NDC", row(*self.ndc.fields), self.from_ndc),
                spacing=10,
            )
        )

    def _set_ndc(self, values: list[float]) -> None:
        self._ndc = vec3(values)
        self._store.view_changed.emit()

    def _adopt(self) -> None:
        if hit := self._hit:
            self._store.edit_or_tell("Move the probe", lambda document: edits.set_probe(document, hit))

    def show_scene(self, scene: CameraScene) -> None:
        camera, cast, point = scene.camera, scene.cast, scene.journey.point
        assert cast is not None
        rules, unit = camera.rules, camera.convention.unit

        def pixels(spot: Pair) -> Rows:
            kinds = pixels_at(camera, scene.window, spot)
            return [
                (name, bracketed(xy, 2))
                for name, xy in zip(("Physical", "Logical", "UI"), kinds, strict=True)
            ]

        def ray() -> Rows:
            if cast.ray is None:
                raise Refused("ray", cast.failure)
            rows = [
                ("Origin", bracketed(cast.ray.origin, 4)),
                ("Direction", bracketed(cast.ray.direction, 4)),
            ]
            if (hit := cast.hit) is None:
                return [*rows, ("Hits", "nothing")]
            name = (
                "the ground" if hit.node is None else shortened(scene.props.placed.nodes[hit.node].title, 14)
            )
            return [
                *rows,
                ("Hits", f"{name}, {trimmed(hit.distance, 3)} {unit} away"),
                ("at", bracketed(hit.point, 4)),
            ]

        def flat() -> Rows:
            if camera.convention.axes.sources[:2] == (0, 1):
                return [("World x, y", bracketed(viewport_to_world_2d(cast.pixel, camera), 4))]
            return [("At near", bracketed(on_near_plane(cast.pixel, camera), 4))]

        def to_viewport() -> Rows:
            returned = world_to_viewport(point, camera)
            return [("Returns", bracketed(returned, 2)), *pixels(scene.journey.result.viewport or (0, 0))]

        self._hit = cast.hit.point if cast.hit else None
        self.adopt.setEnabled(self._hit is not None)
        self._unit.setText(_pixel_kind(camera))
        self.pixel.show_values(cast.pixel)
        self.ndc.show_values(self._ndc)
        self.pixels.show_rows(pixels(cast.spot))
        self.ray.show_result("cv::fisheye::undistortPoints" if camera.is_fisheye else rules.calls.to_ray, ray)
        self.flat.show_result(
            rules.calls.to_2d,
            flat,
        )
        self.to_viewport.show_result(camera.call, to_viewport)
        self.to_ndc.show_result(
            rules.calls.to_ndc, lambda: [("NDC", bracketed(world_to_ndc(point, camera), 5))]
        )
        self.from_ndc.show_result(
            rules.calls.from_ndc, lambda: [("World", bracketed(ndc_to_world(self._ndc, camera), 4))]
        )


def _pixel_kind(camera: Camera) -> str:
    kind = "logical" if camera.rules.logical_pixels else "physical"
    return f"{kind}, cut to whole pixels" if camera.rules.whole_pixel_rays else f"{kind}; or click the screen"
