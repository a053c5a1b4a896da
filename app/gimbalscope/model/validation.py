"""What every document must satisfy, whether edited or opened."""

from functools import lru_cache

from gimbalscope.core import CONVENTIONS, EulerOrder, Refused
from gimbalscope.formats.scenes.asset import MOST_NODES
from gimbalscope.formats.text.lexer import require_short
from gimbalscope.formats.text.values import MatrixRows, rotation_of
from gimbalscope.model import camera, code, labs, motion
from gimbalscope.model.document import Document
from gimbalscope.model.given_values import map_given
from gimbalscope.model.scene import place
from gimbalscope.model.sections.given import GivenRotation, GivenVector
from gimbalscope.model.sections.scene import Node

LARGEST_COORDINATE = 1e15
MOST_TRACKS = 6


def validate(document: Document) -> None:
    """Raises `Refused` with the cause."""
    if len(document.known) != len(CONVENTIONS) + len(document.conventions):
        raise Refused("convention", "Two conventions have the same id.")
    document.find(document.convention)
    for side in (document.explain.a, document.explain.b):
        document.find(side.convention)
        require_short(side.text)
    code.validate(document)
    camera.validate(document)
    section = document.rotation
    if section.order:
        EulerOrder.parse(section.order.sequence)
    _validate_rotation(document, section.rotation)
    for vector in (
        section.vector,
        section.position,
        section.scale,
        document.camera.probe,
        document.hierarchy.vector,
    ):
        _validate_vector(document, vector)
    _validate_scene(document)
    _validate_sections(Document(conventions=document.conventions, motion=document.motion, labs=document.labs))
    if len(document.tracks) > MOST_TRACKS:
        raise Refused("count", f"At most {MOST_TRACKS} tracks can be shown together. Remove one first.")
    for link in (*document.tracks, *(document.explain.tracks or ())):
        document.find(link.options.convention or document.convention)


@lru_cache(maxsize=1)
def _validate_sections(document: Document) -> None:
    """Validates the Motion and Labs sections. Cached, since most edits leave them unchanged."""
    motion.validate(document)
    labs.validate(document.labs)
    map_given(
        (document.motion, document.labs.pose),
        lambda given: (
            _validate_rotation(document, given)
            if isinstance(given, GivenRotation)
            else _validate_vector(document, given)
        ),
    )


def _validate_scene(document: Document) -> None:
    scene, section = document.scene, document.camera
    if len(scene.nodes) > 2 * MOST_NODES + 1:
        raise Refused("too-large", f"A scene holds at most {2 * MOST_NODES:,} nodes.")
    _validate_nodes(Document(conventions=document.conventions), scene.nodes)
    document.find(scene.asset_convention)
    placed, window = place(document), scene.window
    if {section.camera, section.local_to, document.hierarchy.target} - placed.index_of.keys() - {None}:
        raise Refused("scene", "The document names a node that is not in the scene.")
    if placed.node(section.camera).lens is None:
        raise Refused("scene", "The node named as the camera has no lens.")
    if not all(1e-6 <= part <= 1e15 for part in (*window.size, window.scale_factor, window.ui_scale)):
        raise Refused("lens", "The window's size, scale factor and UI scale must lie between 1e-6 and 1e15.")
    if not all(abs(part) <= 1e9 for part in (*(section.pixel or ()), scene.ground or 0)):
        raise Refused("range", "The pixel or the ground lies too far out.")
    for node in scene.nodes:
        if node.lens:
            camera.shown_camera(document, node)
            if not node.lens.sensor_mm > 0:
                raise Refused("lens", "The sensor's width must be greater than 0.")


@lru_cache(maxsize=2)
def _checked(_: Document) -> set[Node]:
    """The nodes that passed last time, under these conventions."""
    return set()


def _validate_nodes(setting: Document, nodes: tuple[Node, ...]) -> None:
    passed = _checked(setting)
    for node in nodes:
        if node not in passed:
            _validate_rotation(setting, node.rotation)
            _validate_vector(setting, node.position)
            _validate_vector(setting, node.scale)
    passed.clear()
    passed.update(nodes)


def _validate_rotation(document: Document, given: GivenRotation) -> None:
    rotation_of(given.value, document.find(given.convention))
    if isinstance(given.value, MatrixRows) and (scale := given.value.decomposed().scale):
        lengths = ", ".join(f"{length:.4g}" for length in scale)
        raise Refused("scale", f"The matrix has scale: its columns are {lengths} long, not 1.")


def _validate_vector(document: Document, given: GivenVector | None) -> None:
    if given is not None:
        document.find(given.convention)
        if not all(abs(part) <= LARGEST_COORDINATE for part in given.xyz):
            raise Refused("range", f"A coordinate must lie within ±{LARGEST_COORDINATE:g}.")
