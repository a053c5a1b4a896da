"""A lens as it was read, for scripts and for people."""

import math
from dataclasses import dataclass
from typing import Any

from gimbalscope.core import Finding, Pinhole
from gimbalscope.core.cameras.camera import ImagePlane
from gimbalscope.core.cameras.field import fields_of_view
from gimbalscope.core.cameras.lens_decoding import DecodedLens
from gimbalscope.formats.display.numbers import bracketed, true_minus
from gimbalscope.formats.display.report import findings_json
from gimbalscope.formats.lenses.calibration.rig import CalibratedLens, Size

_FULL_FRAME_MM = 36


def direction_text(vector: tuple[float, ...]) -> str:
    for letter, part in zip("XYZ", vector, strict=True):
        if abs(part) > 1 - 1e-7:
            return ("+" if part > 0 else "−") + letter
    return bracketed(vector, 4)


@dataclass(frozen=True, slots=True)
class LensReading:
    kind: str  # perspective, orthographic or pinhole
    form: str  # such as "a perspective matrix"
    image: ImagePlane | None  # None for a K whose image size is not known
    intrinsics: tuple[float, ...] | None = None  # fx, fy, cx, cy, as OpenCV counts them
    distortion: tuple[float, ...] = ()
    decoded: DecodedLens | None = None  # from a whole 4×4 matrix
    findings: tuple[Finding, ...] = ()
    fisheye: bool = False
    size: Size | None = None  # of the image that K was read for
    sensor_mm: float | None = None  # the sensor's width, where the text gives millimetres
    calibrated: CalibratedLens | None = None
    size_is_stated: bool = False  # by the text itself

    @property
    def pinhole(self) -> Pinhole | None:
        if self.intrinsics is None:
            return None
        fx, fy, cx, cy = self.intrinsics
        return Pinhole(fx, fy, cx, cy, self.distortion, fisheye=self.fisheye)

    @property
    def field_deg(self) -> tuple[float, ...] | None:
        """What a distorting lens really sees."""
        if (lens := self.pinhole) is None or not lens.bends or self.size is None:
            return None
        return tuple(map(math.degrees, fields_of_view(lens, *self.size)))

    @property
    def depths(self) -> str:
        """What tells one reading of a whole matrix from another."""
        if (lens := self.decoded) is None:
            return ""
        (at_near, at_far), far = lens.depth_range, "infinite" if lens.far is None else f"{lens.far:.6g}"
        return true_minus(f"depth {at_near:g} to {at_far:g}") + f": near {lens.near:.6g}, far {far}"

    @property
    def read_as(self) -> str:
        return f"{self.form} with {self.depths}" if self.decoded else self.form

    @property
    def shift(self) -> tuple[float, float] | None:
        """Where the lens's axis meets the image, in the matrix's own NDC."""
        return self.decoded.ndc_shift if self.decoded else self.image[2:] if self.image else None

    @property
    def fov_deg(self) -> tuple[float, ...] | None:
        if self.image is None or self.kind == "orthographic":
            return None
        if self.fisheye:  # whose K alone gives no angle
            return self.field_deg
        return tuple(map(math.degrees, self.image.fields_of_view()))

    def to_json(self, size: Size | None = None) -> dict[str, Any]:
        image, lens, fov = self.image, self.decoded, self.fov_deg or (None, None)
        size = size or self.size
        aspect = size[0] / size[1] if size and self.kind == "pinhole" else image and image.aspect
        result: dict[str, Any] = {
            "kind": self.kind,
            "read_as": self.read_as,
            "fov_x_deg": fov[0],
            "fov_y_deg": fov[1],
            "aspect": aspect,
            "near": lens and lens.near,
            "far": lens and lens.far,
            "shift": self.shift,
            "findings": findings_json(self.findings),
        }
        if image and self.kind == "orthographic":
            result |= {"width": 2 / image.gain_x, "height": 2 / image.gain_y}
        if lens:
            result |= {
                "depth_range": list(lens.depth_range),
                "reversed_depth": lens.depth_range[0] > lens.depth_range[1],
                "infinite_far": lens.far is None,
                "handedness": "left" if lens.left_handed else "right",
                "row_vectors": lens.row_vectors,
                "y_flipped": lens.y_flipped,
                "axes": dict(zip(("right", "up", "look"), lens.axes, strict=True)),
            }
        if self.intrinsics:
            result |= dict(zip(("fx", "fy", "cx", "cy"), self.intrinsics, strict=True))
        if given := self.calibrated:
            width, height = map(round, self.size) if self.size else (None, None)
            result |= {"name": given.name, "model": given.model, "width": width, "height": height}
        elif self.size_is_stated and size and self.kind != "orthographic":
            result |= {"width": round(size[0]), "height": round(size[1])}
        if self.sensor_mm and image:
            result |= {"focal_mm": image.focal_length(self.sensor_mm), "sensor_mm": self.sensor_mm}
        if self.kind == "pinhole":
            result |= {"fisheye": self.fisheye, "field_deg": self.field_deg}
        return result | ({"distortion": list(self.distortion)} if self.distortion else {})

    def facts(self) -> list[tuple[str, str]]:
        """For people."""
        image, lens, rows = self.image, self.decoded, []
        if image and (fov := self.fov_deg):
            rows.append(("Field of view", f"{fov[0]:.3f}° × {fov[1]:.3f}°"))
            if not self.fisheye and (field := self.field_deg):
                rows.append(("With distortion", f"{field[0]:.3f}° × {field[1]:.3f}°"))
            sensor = self.sensor_mm or _FULL_FRAME_MM
            focal, height = image.focal_length(sensor), sensor / image.aspect
            rows.append(("Focal length", f"{focal:.4g} mm on {sensor:.4g} × {height:.4g} mm"))
        elif image and self.kind == "orthographic":
            rows.append(("Extent", f"{2 / image.gain_x:.6g} × {2 / image.gain_y:.6g}"))
        if (self.calibrated or self.size_is_stated) and self.size:
            rows.append(("Image", f"{self.size[0]:g}×{self.size[1]:g}"))
        if image:
            rows.append(("Aspect", f"{image.aspect:.5g}"))
        if lens:
            (at_near, at_far), far = lens.depth_range, "infinite" if lens.far is None else f"{lens.far:.6g}"
            hand = "left" if lens.left_handed else "right"
            rows += [
                ("Near, far", f"{lens.near:.6g}, {far}"),
                (
                    "NDC depth",
                    true_minus(f"{at_near:g} to {at_far:g}") + (", reversed" if at_near > at_far else ""),
                ),
                ("View space", f"{hand}-handed, looking along {direction_text(lens.axes[2])}"),
                (
                    "Vectors",
                    "rows (v·M), or a list stored by columns" if lens.row_vectors else "columns (M·v)",
                ),
            ]
        if self.intrinsics:
            rows.append(("fx fy cx cy", bracketed(self.intrinsics, 3)))
        return rows + ([("Distortion", bracketed(self.distortion, 8))] if self.distortion else [])
