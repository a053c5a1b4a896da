"""What each tool's text looks like: how to recognise the tool, and what its calls' arguments mean."""

import re
from typing import Literal, NamedTuple


class Dialect(NamedTuple):
    tool: str
    convention: str
    marker: str
    # engine: the text is in this convention. likely: unless the user names another.
    # library: the tool has no axes of its own, so any convention in force holds.
    binds: Literal["engine", "likely", "library"] = "engine"
    radians: bool | None = None  # for angles that state no unit; None leaves it to the user
    # What an order such as 'XYZ' means beside three angles. The first two take them as x, y, z.
    order_word: Literal["intrinsic", "extrinsic", "sequence", "scipy"] = "scipy"
    inner_lists: Literal["rows", "columns"] = "rows"


DIALECTS = (
    Dialect(
        "Unity",
        "unity",
        r"UnityE(?:ngine|ditor)|m_Local(?:Rotation|Euler)|Quaternion\.(?:Euler|AngleAxis)\b"
        r"|[eE]ulerAngles\s?=[^=]"
        r"|transform\.(?:rotation|localRotation)\s?=\s?new|SetPositionAndRotation",
        radians=False,
    ),
    Dialect(
        "Unreal",
        "unreal",
        r"\bF(?:Rotator|Quat|Transform)(?:3[fd]|4[fd])?\b|Struct '(?:Rotator|Quat|Transform)'|\bunreal\."
        r"|Scale3D"
        r"|\bP=\S{1,40} Y=\S{1,40} R=|\bPitch=\S{1,40}\s?Yaw=\S{1,40}\s?Roll=|Rotation: Pitch "
        r"|\bLog[A-Z]\w{1,40}: "
        r"|\d\|[-\d.e]{1,40},[-\d.e]{1,40},[-\d.e]{1,40}\|-?\d",
        radians=False,
    ),
    Dialect(
        "Bevy",
        "bevy",
        r"\bD?Quat::|\bD?Mat[34]A?(?:::| \{)|GlobalTransform|Affine3A? \{|Transform::from_|rotation: Quat\(",
        radians=True,
        order_word="sequence",
        inner_lists="columns",
    ),
    Dialect(
        "Godot",
        "godot",
        r"Transform3D\b|\bBasis\s?[(.]|\bTransform\(\s?-?\d|\[X: \(|rotation_degrees|Vector3\.[A-Z]{2}"
        r"|deg_to_rad",
        radians=True,
        order_word="intrinsic",
        inner_lists="columns",
    ),
    Dialect(
        "Babylon.js",
        "babylon",
        r"BABYLON\.|rotationQuaternion|_isDirty|RotationYawPitchRoll|FromEulerAngles",
        radians=True,
    ),
    Dialect(
        "three.js",
        "threejs",
        r"THREE\.|\bis(?:Quaternion|Euler|Matrix[34])\b|\b_order\b|\belements\"?:|\.(?:quaternion"
        r"|rotation)\.set\("
        r"|setFromAxisAngle|\d,\s?[\"'][XYZ]{3}[\"']\s?\]",
        radians=True,
        order_word="intrinsic",
    ),
    Dialect(
        "Blender",
        "blender",
        r"<(?:Quaternion|Euler|Matrix \dx\d) \(|\b(?:Quaternion|Euler)\(\(|\bMatrix\(\(\(|mathutils|\bbpy\."
        r"|rotation_(?:euler|quaternion)\b",
        radians=True,
        order_word="extrinsic",
    ),
    Dialect(
        "ROS",
        "ros",
        r"geometry_msgs|\btf2?::|\bin RPY\b|\bin Quaternion\b|\brpy=\s?[\"']|setRPY"
        r"|quaternion_from_euler|frame_id",
        radians=True,
    ),
    Dialect("PX4", "ned", r"\bmatrix::(?:Quat|Euler)", radians=True),
    Dialect("ROS", "ros", r"(?m)^ *+(?:rotation|orientation): *+\n++ ++x: ", "likely", radians=True),
    Dialect("Unreal", "unreal", r"\bX=\S{1,40}[ ,]Y=\S{1,40}[ ,]Z=\S{1,40}[ ,]W=", "likely"),
    Dialect("three.js", "threejs", r"\b_w\"?: ?-?\d", "likely", radians=True),
    Dialect("glTF", "gltf", r"\"rotation\" ?: ?\[(?:\s*+[-+\d.eE]++\s*+,){3}\s*+[-+\d.eE]++\s*+\]", "likely"),
    Dialect(
        "SciPy",
        "scipy",
        r"\b(?:Rotation|R|Rot)\.from_(?:quat|matrix|euler|rotvec)\b",
        "library",
        radians=True,
    ),
    Dialect(
        "Eigen",
        "math",
        r"Eigen::|\bQuaternion[df]\b|\bAngleAxis[df]\b|\d[ij] ?[-+] ?-?\d",
        "library",
        radians=True,
    ),
    Dialect(
        "glm",
        "opengl",
        r"glm(?:::|\.)|\b[df]?quat\(\s?[-\d.e]{1,40}, \{|\b[df]?mat[34]x[34]\(",
        "library",
        radians=True,
        inner_lists="columns",
    ),
    Dialect("DirectXMath", "direct3d", r"\bXM(?:VECTOR|VectorSet|Quaternion|FLOAT)", "library", radians=True),
    Dialect("OpenCV", "opencv", r"\bcv::|\bcv2\.|\brvecs?\b", "library", radians=True),
    Dialect("numpy-quaternion", "math", r"\b(?:np|numpy)\.quaternion\(|^\s?quaternion\(", "library"),
)


def identify(text: str) -> Dialect | None:
    return next((dialect for dialect in DIALECTS if re.search(dialect.marker, text)), None)


class Signature(NamedTuple):
    """A call whose arguments come in a fixed order. `name` matches the words before its bracket."""

    name: str
    shape: tuple[int, ...]  # how many numbers each argument run holds
    parts: str
    radians: bool | None = None


SIGNATURES = (
    Signature(r"\bFRotator(?:3[fd])?(?: \w+)?$", (3,), "pitch yaw roll", False),
    Signature(r"unreal\.Rotator$|MakeFromEuler$", (3,), "roll pitch yaw", False),
    Signature(r"setRPY$|quaternion_from_euler$|matrix::Euler[fd](?: \w+)?$", (3,), "roll pitch yaw", True),
    Signature(r"(?:RotationYawPitchRoll|yawPitchRoll)$", (3,), "yaw pitch roll", True),
    Signature(r"XMQuaternionRotationRollPitchYaw$", (3,), "pitch yaw roll", True),
    Signature(r"Quaternion\.Euler$", (3,), "x y z", False),
    Signature(r"Quaternion\.AngleAxis$", (1, 3), "angle x y z", False),
    Signature(r"(?:AngleAxis[df]|angleAxis)(?: \w+)?$", (1, 3), "angle x y z", True),
    Signature(
        r"(?:from_axis_angle|[sS]etFromAxisAngle|RotationAxis|FQuat|Quaternion|Basis)(?: \w+)?$",
        (3, 1),
        "x y z angle",
        True,
    ),
    *(
        Signature(rf"(?:from_rotation_{axis}|makeRotation{axis.upper()})$", (1,), f"about-{axis}", True)
        for axis in "xyz"
    ),
    Signature(r"(?i:quat(?:ernion)?)$", (1, 3), "w x y z"),
    Signature(
        r"(?:Quaternion[df]|glm(?:::|\.)d?quat|cv::Quat[df]|matrix::Quat[df]"
        r"|^(?:np\."
        r"|numpy\.)?quaternion)(?: \w+)?$",
        (4,),
        "w x y z",
    ),
)

_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
NAMED_AXES = {
    **dict.fromkeys(
        ("Vector3.right", "Vector3.RIGHT", "Vec3::X", "FVector::ForwardVector", "UnitX", "Axis.X"), _X
    ),
    **dict.fromkeys(("Vector3.up", "Vector3.UP", "Vec3::Y", "FVector::RightVector", "UnitY", "Axis.Y"), _Y),
    **dict.fromkeys(
        ("Vector3.forward", "Vector3.BACK", "Vec3::Z", "FVector::UpVector", "UnitZ", "Axis.Z"), _Z
    ),
    **dict.fromkeys(("Vector3.left", "Vector3.LEFT", "Vec3::NEG_X"), (-1.0, 0.0, 0.0)),
    **dict.fromkeys(("Vector3.down", "Vector3.DOWN", "Vec3::NEG_Y"), (0.0, -1.0, 0.0)),
    **dict.fromkeys(("Vector3.back", "Vector3.FORWARD", "Vec3::NEG_Z"), (0.0, 0.0, -1.0)),
}

# Calls that compute a rotation from their arguments: reading the numbers alone would be wrong.
COMPUTING_CALL = re.compile(
    r"(?i:inver(?:se|t|ted)$|(?:^|[.:])inv$|conjugated?$|transposed?$|look|lerp|fromto|between"
    r"|towards|rotation_arc"
    r"|unitvectors|align_vectors|makefrom[xyz]|from_(?:mrp|davenport)|setEuler$|(?:^"
    r"|[.:])rotated?(?:_?[xyz]|_local)?$"
    r"|multiply|scaled$)"
)

ORDER_WORD = re.compile(
    r"(?:EulerRot::|EULER_ORDER_|(?P<frame>[sr]))?(?P<axes>[xyzXYZ]{3})(?P<extrinsic>Ex)?"
)


def is_order_word(word: str) -> bool:
    """Such as `XYZ`, glam's `EulerRot::ZYX` or tf's `sxyz`."""
    return bool(ORDER_WORD.fullmatch(word))
