import math
from argparse import Namespace
from pathlib import Path
from typing import Any

from gimbalscope.cli.lens_input import lens_argument
from gimbalscope.cli.parsing import Parser, answer_each_line, table, text_of, text_or_file
from gimbalscope.core import (
    CONVENTIONS,
    AxisChange,
    Camera,
    Convention,
    Finding,
    Orthographic,
    Perspective,
    Pose,
    Refused,
    Rotation,
    Viewport,
    project,
)
from gimbalscope.core.cameras.camera import Lens
from gimbalscope.core.cameras.lens_decoding import DecodedLens
from gimbalscope.core.cameras.pixel_causes import Sighting
from gimbalscope.core.cameras.projection import engine_outcome
from gimbalscope.core.cameras.view_decoding import Clue, Placement, mirror_stretch
from gimbalscope.core.vectors import Vec3, transform_points, vec3
from gimbalscope.explain.pixel import PixelExplanation, explain_got, residual_text
from gimbalscope.formats import read_pose
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.formats.display.report import findings_json, pose_json, projection_json, to_json
from gimbalscope.formats.importers import read_plain_text
from gimbalscope.formats.lenses.calibration.rig import Calibration
from gimbalscope.formats.lenses.camera_matrices import (
    MatrixReading,
    read_model_matrix,
    read_view,
    read_view_projection,
)
from gimbalscope.formats.lenses.camera_text import (
    DEFAULT_FAR,
    DEFAULT_NEAR,
    GivenLens,
    lens_of,
    pinhole_of,
    read_case,
    read_lens,
    read_pixel,
    read_viewport,
)
from gimbalscope.formats.lenses.lens_text import calibrated_reading, stated_size
from gimbalscope.formats.lenses.matrix_text import read_matrix
from gimbalscope.formats.text.reader import read_numbers

_CAMERA_FLAGS = (
    "position",
    "rotation",
    "fov_y",
    "fov_x",
    "ortho",
    "lens",
    "camera",
    "near",
    "far",
    "viewport",
    "scale_factor",
    "view",
    "view_projection",
    "view_is",
    "vectors",
    "model",
    "got",
    "also",
)
_POSE_KEYS = ("quaternion", "position", "euler_deg")
_VECTORS, _IS_POSE = {"row": True, "column": False}, {"pose": True, "view": False}
_GIVEN_AS_VIEW = Clue(-5, "It was given as --view.")  # only its own name says more


def configure(parser: Parser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("point", nargs="?", metavar="POINT", help="in world space, such as 1,0.5,-5")
    source.add_argument(
        "--cases", metavar="FILE", help='JSON Lines of {"camera", "point"}; - is standard input'
    )
    parser.add_convention("--convention", "convention", "whose axes and projection to use", required=True)
    parser.add_argument("--position", metavar="XYZ", help="the camera's; default: the origin")
    parser.add_argument(
        "--rotation", metavar="TEXT", help="the camera's, as `convert` reads it; default: none"
    )
    view = parser.add_mutually_exclusive_group()
    view.add_argument(
        "--view", metavar="TEXT", help="the engine's view matrix, for --position and --rotation"
    )
    view.add_argument(
        "--view-projection", metavar="TEXT", help="its product with the projection, for the lens too"
    )
    parser.add_argument(
        "--model", metavar="TEXT", help="a model matrix; points are then in the model's space"
    )
    parser.add_argument(
        "--vectors", choices=_VECTORS, help="what these three are written for; default: as they show"
    )
    parser.add_argument(
        "--view-is", choices=_IS_POSE, help="what --view holds; default: as its name says, or the view"
    )
    lens = parser.add_mutually_exclusive_group()
    lens.add_argument("--fov-y", type=float, metavar="DEG", help="vertical field of view; default: 60")
    lens.add_argument("--fov-x", type=float, metavar="DEG", help="horizontal field of view")
    lens.add_argument("--ortho", type=float, metavar="HEIGHT", help="orthographic, of this full height")
    lens.add_argument(
        "--lens",
        metavar="TEXT",
        help="fx,fy,cx,cy; K, then any distortion; a 4x4 matrix; or a calibration file",
    )
    parser.add_argument("--camera", metavar="NAME", help="which of a calibration's; default: the first")
    parser.add_argument("--near", type=float, metavar="N", help=f"default: {DEFAULT_NEAR:g}")
    parser.add_argument("--far", type=float, metavar="F", help=f"default: {DEFAULT_FAR:g}")
    parser.add_argument(
        "--viewport",
        metavar="WxH|X,Y,W,H",
        help="in physical pixels; default: the size that the lens gives, or 1920x1080",
    )
    parser.add_argument("--scale-factor", type=float, metavar="S", help="the display's; default: 1")
    parser.add_argument("--got", metavar="X,Y", help="the pixel that you got, to be told why")
    parser.add_argument(
        "--also",
        nargs=2,
        action="append",
        metavar=("POINT", "X,Y"),
        help="another point and the pixel that it got",
    )
    parser.add_argument("--json", action="store_true")


def _plain_lens(arguments: Namespace, near: float, far: float) -> Lens:
    if arguments.ortho is not None:
        return Orthographic(arguments.ortho, near, far)
    if arguments.fov_x is not None:
        return Perspective(math.radians(arguments.fov_x), near, far, "horizontal")
    return Perspective(math.radians(60 if arguments.fov_y is None else arguments.fov_y), near, far)


def _calibrated(
    calibration: Calibration, name: str | None, viewport: Viewport, near: float, far: float
) -> GivenLens:
    given = pinhole_of(calibrated_reading(calibration, name, (viewport.width, viewport.height)), near, far)
    if calibration.lens_named(name).size is None:
        message = f"The file gives no image size, so {viewport.width:g}×{viewport.height:g} was used."
        given.findings.append(Finding("no-size", message))
    if calibration.frames and calibration.is_rig:
        message = "Only the lens was used. For a point in the rig's frame, give the pose that inspect lists."
        given.findings.append(Finding("extrinsics", message))
    return given


def _text(argument: str) -> str:
    return text_or_file(argument, "txt|csv|log")


def _given_pose(arguments: Namespace, convention: Convention) -> Placement:
    pose = Pose(Rotation())
    findings: list[Finding] = []
    if arguments.rotation is not None:
        reading = read_pose(text_of(arguments.rotation), convention)
        pose = AxisChange.between(reading.convention, convention, "camera").pose(reading.pose)
        findings += reading.findings
        if reading.convention != convention:
            findings.append(
                Finding("converted", f"The rotation was read as {reading.read_as}, and converted.")
            )
        if any(abs(part - 1) > 1e-6 for part in pose.scale or ()):
            findings.append(Finding("scale", "The camera's scale is ignored."))
    position = pose.position or (0.0, 0.0, 0.0)
    if arguments.position is not None:
        position = vec3(read_numbers(arguments.position, (3,), "position"))
    return Placement(position, pose.rotation, findings=tuple(findings))


def _how_read(reading: MatrixReading) -> Finding:
    return Finding(reading.slot, f"It was read as {reading.read_as}. {reading.evidence}")


def _camera(arguments: Namespace) -> tuple[Camera, DecodedLens | None, list[Finding]]:
    convention, transposed = CONVENTIONS[arguments.convention], _VECTORS.get(arguments.vectors)
    scale_factor = 1.0 if arguments.scale_factor is None else arguments.scale_factor
    viewport = read_viewport(arguments.viewport or "1920x1080", scale_factor)
    lens = None if arguments.lens is None else lens_argument(arguments.lens, arguments.camera)
    if lens and not arguments.viewport:
        size = stated_size(lens) if isinstance(lens, str) else lens.lens_named(arguments.camera).size
        viewport = Viewport(0, 0, *size, scale_factor) if size else viewport
    near = DEFAULT_NEAR if arguments.near is None else arguments.near
    far = DEFAULT_FAR if arguments.far is None else arguments.far
    if far == math.inf:
        if convention.camera.depth_range and not (convention.camera.infinite_far and arguments.ortho is None):
            raise Refused("lens", f"This projection of {convention.name}'s needs a finite far plane.")
        far = 1e29  # it enters no matrix
    if arguments.view_projection is not None:
        reading = read_view_projection(read_matrix(_text(arguments.view_projection)), convention, transposed)
        given, placement = lens_of(reading, viewport, far), reading.placement
        findings = [_how_read(reading), *given.findings]
    else:
        if lens is None:
            given = GivenLens(_plain_lens(arguments, near, far), [])
        elif isinstance(lens, str):
            given = read_lens(lens, convention, viewport, near, far)
        else:
            given = _calibrated(lens, arguments.camera, viewport, near, far)
        if arguments.view is None:
            placement = _given_pose(arguments, convention)
            findings = [*placement.findings, *given.findings]
        else:
            printed, is_pose = read_matrix(_text(arguments.view)), _IS_POSE.get(arguments.view_is)
            axes = given.decoded.axes if given.decoded else None
            reading = read_view(printed, convention, _GIVEN_AS_VIEW, transposed, is_pose, axes)
            placement, findings = reading.placement, [_how_read(reading), *reading.findings, *given.findings]
    assert placement is not None
    stretch = mirror_stretch(convention.camera) if placement.mirrored else None
    camera = Camera(convention, given.lens, placement.position, placement.rotation, viewport, stretch)
    return camera, given.decoded, findings


def _check_usage(arguments: Namespace) -> None:
    def given(*flags: str) -> list[str]:
        return [f"--{flag.replace('_', '-')}" for flag in flags if getattr(arguments, flag) is not None]

    replaced = {
        "view": ("position", "rotation"),
        "view_projection": ("position", "rotation", "fov_y", "fov_x", "ortho", "lens", "near"),
    }
    for flag, others in replaced.items():
        if given(flag) and given(*others):
            arguments.wrong_usage(f"{given(flag)[0]} replaces {given(*others)[0]}")
    needs = {
        "camera": ("lens",),
        "also": ("got",),
        "view_is": ("view",),
        "vectors": ("view", "view_projection", "model"),
    }
    for flag, others in needs.items():
        if given(flag) and not given(*others):
            arguments.wrong_usage(f"{given(flag)[0]} needs --{others[0]}")


def _run_cases(arguments: Namespace) -> int:
    if any(getattr(arguments, flag) is not None for flag in _CAMERA_FLAGS):
        arguments.wrong_usage("with --cases, each line brings its own camera")
    convention = CONVENTIONS[arguments.convention]
    text = (
        text_of("-")
        if arguments.cases == "-"
        else read_plain_text(Path(arguments.cases), 1_000_000_000, pipes=True)
    )
    return answer_each_line(
        text, lambda line: to_json(projection_json(project(*read_case(line, convention)))), as_json=True
    )


def _cause_rows(explanation: PixelExplanation) -> list[tuple[str, str]]:
    rows = []
    for number, cause in enumerate(explanation.causes, 1):
        rows.append((f"Cause {number}", f"{cause.message} [{', '.join(cause.kinds)}]"))
        if cause.fix:
            rows.append(("  Stage", f"{', '.join(cause.stages)}; fits to {residual_text(cause.residual_px)}"))
            rows += [("" if index else "  Fix", line) for index, line in enumerate(cause.fix.splitlines())]
    return rows + ([("Doubt", explanation.verdict)] if explanation.verdict else [])


def _causes_json(explanation: PixelExplanation) -> dict[str, Any]:
    keys = ("kinds", "stages", "message", "residual_px", "fix")
    return {
        "causes": [{key: getattr(cause, key) for key in keys} for cause in explanation.causes],
        "ambiguous": explanation.ambiguous,
        "next_point": explanation.next_point,
    }


def run(arguments: Namespace) -> int:
    if arguments.cases is not None:
        return _run_cases(arguments)
    _check_usage(arguments)
    camera, given_lens, findings = _camera(arguments)
    model = None
    if arguments.model is not None:
        printed = read_matrix(_text(arguments.model))
        reading = read_model_matrix(printed, camera.convention, _VECTORS.get(arguments.vectors))
        model, findings = reading.world_from_model, [_how_read(reading), *findings]

    def in_world(text: str) -> Vec3:
        given = vec3(read_numbers(text_of(text), (3,), "point"))
        return given if model is None else vec3(transform_points(model, given)[:3])

    point, explanation = in_world(arguments.point), None
    result = project(point, camera)
    findings += result.findings
    if arguments.got is not None:
        sightings = []
        for place, text in ((point, arguments.got), *((in_world(a), b) for a, b in arguments.also or ())):
            pixel, rounding, notes = read_pixel(text)
            sightings.append(Sighting(place, pixel, rounding))
            findings += notes
        explanation = explain_got(camera, sightings, model, given_lens=given_lens)
    pose = pose_json(Pose(camera.rotation, camera.position), camera.convention, camera.convention.euler)
    if arguments.json:
        extras = {"findings": findings_json(findings), "camera": {key: pose[key] for key in _POSE_KEYS}}
        print(to_json(projection_json(result) | extras | (_causes_json(explanation) if explanation else {})))
        return 0
    spaces = {"View": result.view, "Clip": result.clip, "NDC": result.ndc, "Viewport": result.viewport}
    rows = [("World", bracketed(point))]
    if arguments.view is not None or arguments.view_projection is not None:
        angles = f"({', '.join(pose['euler_fields'])}) = {bracketed(pose['euler_deg'], 2)}°"
        rows.insert(0, ("Camera", f"at {bracketed(camera.position, 3)}, turned {angles}"))
    rows += [(name, bracketed(values) if values else "none") for name, values in spaces.items()]
    origin = "top" if camera.rules.screen_y_down else "bottom"
    rows.append(
        ("Screen", f"{bracketed(result.screen, 3)} from the {origin} left" if result.screen else "none")
    )
    if result.ray:
        rows.append(("Ray", f"from {bracketed(result.ray.origin)} along {bracketed(result.ray.direction)}"))
    rows += [("Visible", "yes" if result.visible else "no"), ("Engine", engine_outcome(camera, result))]
    if borrowed := camera.convention.borrowed_projection:
        rows.append(("Note", f"{camera.convention.name} borrows {borrowed}'s projection and camera axes."))
    rows += [("Finding", finding.message) for finding in findings]
    print(table(rows + (_cause_rows(explanation) if explanation else [])))
    return 0
