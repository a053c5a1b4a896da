"""All the mathematics: float64, radians, column vectors. The names in `__all__` are the public API."""

from gimbalscope.core import batch
from gimbalscope.core.aiming import (
    between_normals,
    chase,
    from_to,
    from_to_in,
    look_at,
    look_rotation,
    make_from_x,
    orbit,
    rotate_towards,
    safe_normal,
)
from gimbalscope.core.axes import AxisMap
from gimbalscope.core.axis_change import AxisChange
from gimbalscope.core.camera import Camera, Orthographic, Perspective, Pinhole, Viewport
from gimbalscope.core.composing import angle_in, compose, difference, equal_in
from gimbalscope.core.convention import Convention
from gimbalscope.core.depth import DepthBuffer
from gimbalscope.core.engines import CONVENTIONS, get_convention
from gimbalscope.core.euler import EULER_ORDERS, EulerOrder
from gimbalscope.core.euler_layout import EulerLayout
from gimbalscope.core.findings import Finding, Refused
from gimbalscope.core.hierarchy import Tree
from gimbalscope.core.interpolation import KeyPath, bezier, nlerp, slerp
from gimbalscope.core.matrices import inspect_matrix
from gimbalscope.core.pose import Pose
from gimbalscope.core.projection import Projection, project
from gimbalscope.core.quaternion import Quaternion
from gimbalscope.core.rotation import Rotation
from gimbalscope.core.steering import Joystick
from gimbalscope.core.unprojection import (
    ndc_to_world,
    viewport_to_world,
    viewport_to_world_2d,
    world_to_ndc,
    world_to_viewport,
)

__all__ = [
    "CONVENTIONS",
    "EULER_ORDERS",
    "AxisChange",
    "AxisMap",
    "Camera",
    "Convention",
    "DepthBuffer",
    "EulerLayout",
    "EulerOrder",
    "Finding",
    "Joystick",
    "KeyPath",
    "Orthographic",
    "Perspective",
    "Pinhole",
    "Pose",
    "Projection",
    "Quaternion",
    "Refused",
    "Rotation",
    "Tree",
    "Viewport",
    "angle_in",
    "batch",
    "between_normals",
    "bezier",
    "chase",
    "compose",
    "difference",
    "equal_in",
    "from_to",
    "from_to_in",
    "get_convention",
    "inspect_matrix",
    "look_at",
    "look_rotation",
    "make_from_x",
    "ndc_to_world",
    "nlerp",
    "orbit",
    "project",
    "rotate_towards",
    "safe_normal",
    "slerp",
    "viewport_to_world",
    "viewport_to_world_2d",
    "world_to_ndc",
    "world_to_viewport",
]
