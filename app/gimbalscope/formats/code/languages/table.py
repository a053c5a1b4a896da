"""One row for each engine: what must be known of it before its record is loaded, which takes time."""

from typing import Literal, NamedTuple

NUMBER = r"[-+\d.eE]{1,40}"


class Dialect(NamedTuple):
    """How a tool prints its values."""

    tool: str
    convention: str
    markers: tuple[str, ...]  # any one of these patterns identifies it
    # engine: the text is in this convention. likely: unless the user names another.
    # library: the tool has no axes of its own, so any convention in force holds.
    binds: Literal["engine", "likely", "library"] = "engine"
    radians: bool | None = None  # for angles that state no unit; None leaves it to the user
    # What an order such as 'XYZ' means beside three angles. The first two take them as x, y, z.
    order_word: Literal["intrinsic", "extrinsic", "sequence", "scipy"] = "scipy"
    inner_lists: Literal["rows", "columns"] = "rows"


class Row(NamedTuple):
    conventions: str  # those whose usual language it is
    marks: str  # what only its code has
    dialects: tuple[Dialect, ...]
    hints: str = "(?!)"  # what its code has, and others' may
    copy_as: tuple[str, str] | None = None  # its writer's name in commands, and its title


# By the name of the record's module. Where two fit equally well, the first counts.
ENGINES = {
    "unity": Row(
        conventions="unity",
        marks=(
            r"UnityEngine|MonoBehaviour|\bMathf\.(?:Deg2Rad|Rad2Deg|PI|Clamp01)|Time\.(?:deltaTime|time|fixedDeltaTime)\b|[eE]ulerAngles\b(?!\()"
            r"|Quaternion\.(?:Euler|AngleAxis|LookRotation|FromToRotation|identity|RotateTowards)|Vector3\.(?:up|forward|right|zero|one|back|down|left|SignedAngle)\b"
            r"|\btransform\.(?:[A-Z][a-z]+[A-Z(]|local[A-Z]|forward\b(?!\())|Matrix4x4\.(?:TRS|Rotate)|\bquaternion\.(?:Euler|AxisAngle|Rotate)|Input\.GetKey"
            r"|\.fieldOfView\b|(?:near|far)ClipPlane\b|\bWorldTo(?:Screen|Viewport)Point\b"
        ),
        hints=(
            r"\b(?:Quaternion|Vector3|float) \w+ ?[=;]|\dF?f\b.*new |new (?:Vector3|Quaternion)\([^)]*\df|"
            r"transform\.(?:rotation|position)|Mathf\."
        ),
        copy_as=("unity", "Unity C#"),
        dialects=(
            Dialect(
                "Unity.Mathematics",
                "unity",
                (
                    r"\bquaternion\.(?:Euler|AxisAngle|Rotate)",
                    rf"\bquaternion\({NUMBER}f",
                    r"\bfloat[34]x[34]\(",
                ),
                radians=True,
            ),
            Dialect(
                "Unity",
                "unity",
                (
                    r"UnityE(?:ngine|ditor)|m_Local(?:Rotation|Euler)|SetPositionAndRotation|\bMatrix4x4\.TRS",
                    r"Quaternion\.(?:Euler|AngleAxis|identity)\b|[eE]ulerAngles\s?=[^=]",
                    r"transform\.(?:rotation|localRotation)\s?=\s?new",
                ),
                radians=False,
            ),
        ),
    ),
    "unreal": Row(
        conventions="unreal",
        marks=(
            r"\bF(?:Rotator|Quat|Transform|Vector|Matrix|Math|RotationMatrix)\w*|Kismet"
            r"|(?:Set|Get|Add)Actor\w+\(|UPROPERTY|DeltaSeconds|\bBeginPlay\(|::Tick\(float"
        ),
        copy_as=("unreal", "Unreal C++"),
        dialects=(
            Dialect(
                "Unreal",
                "unreal",
                (
                    r"\bF(?:Rotator|Quat|Transform)(?:[34][fd])?\b|Struct '(?:Rotator|Quat|Transform)'",
                    r"\bunreal\.",
                    r"Scale3D|Rotation: Pitch |\bLog[A-Z]\w{1,40}: |BugItGo",
                    r"\bP=\S{1,40} Y=\S{1,40} R=|\(Pitch=\S{1,40},\s?Yaw=\S{1,40},\s?Roll=",
                    rf"\d\|{NUMBER},{NUMBER},{NUMBER}\|-?\d",
                ),
                radians=False,
            ),
            Dialect("Unreal", "unreal", (r"\bX=\S{1,40}[ ,]Y=\S{1,40}[ ,]Z=\S{1,40}[ ,]W=",), "likely"),
            Dialect("Unreal", "unreal", (r"\bPitch=\S{1,40} Yaw=\S{1,40} Roll=",), "likely", radians=False),
        ),
    ),
    "bevy": Row(
        conventions="bevy",
        marks=(
            r"\bD?(?:Quat|Vec[234]A?|Mat[34]|Affine3A|Dir3|EulerRot)::|Transform::|\b(?:bevy|glam)::|"
            r"Query<|\blet mut\b|\bfn \w+\(|\.to_radians\(\)|\.rotate_local"
        ),
        hints=(r"transform\.(?:rotate|translation|look)\w*.*;"),
        copy_as=("bevy", "Bevy"),
        dialects=(
            Dialect(
                "Bevy",
                "bevy",
                (
                    r"\bD?Quat::|\bD?Mat[34]A?(?:::| \{)|GlobalTransform|Affine3A? \{",
                    r"Transform::from_|rotation: Quat\(",
                ),
                radians=True,
                order_word="sequence",
                inner_lists="columns",
            ),
        ),
    ),
    "godot": Row(
        conventions="godot",
        marks=(
            r"(?m)^\s*(?:func|extends|@export|@onready) |:=|\b(?:Transform3D|Basis|Node3D|deg_to_rad|"
            r"(?<!\.)deg2rad|global_\w+|rotation_degrees)\b"
            r"|Vector3\.(?:[A-Z]{2}|Up\b(?!\())|using Godot|Quaternion\.(?:from_euler|FromEuler\(|"
            r"IDENTITY)|^\s*(?:rotate_\w+|look_at)\([^;]*$|\bbasis\b"
        ),
        hints=(r"(?m)^\s*var \w+[^;]*$"),
        copy_as=("godot", "GDScript"),
        dialects=(
            Dialect(
                "Godot",
                "godot",
                (
                    r"Transform3D\b|\bBasis\s?[(.]|\bTransform\(\s?-?\d|\[X: \(|Vector3\.[A-Z]{2}|deg_to_rad",
                    r"rotation_(?:degrees|order)|\brotation = Vector3\(|Quaternion\.(?:from_euler|IDENTITY)",
                ),
                radians=True,
                order_word="intrinsic",
                inner_lists="columns",
            ),
        ),
    ),
    "babylon": Row(
        conventions="babylon",
        marks=(
            r"BABYLON|@babylonjs|rotationQuaternion|RotationYawPitchRoll|FromEulerAngles|ToRef\(|InPlace\("
        ),
        copy_as=("babylon", "Babylon.js"),
        dialects=(
            Dialect(
                "Babylon.js",
                "babylon",
                (
                    r"BABYLON\.|rotationQuaternion|_isDirty|_isIdentity|RotationYawPitchRoll|\bFromEulerAngles",
                ),
                radians=True,
            ),
        ),
    ),
    "threejs": Row(
        conventions="threejs",
        marks=(
            r"THREE\.|['\"]three['\"/]|\.setFrom[A-Z]|\.(?:premultiply|applyQuaternion|applyMatrix4|applyAxisAngle|rotateOn\w+|addScaledVector|multiplyScalar)\(|\.quaternion\.(?:set|copy|multiply|slerp)\(|\.(?:rotate|translate)[XYZ]\("
        ),
        hints=(r"Math\.PI|\.rotation\.[xyz]\b|\.(?:position|rotation)\.set\(|\bconst \w+ = |\.lookAt\("),
        copy_as=("threejs", "three.js"),
        dialects=(
            Dialect(
                "three.js",
                "threejs",
                (
                    r"THREE\.|\bis(?:Quaternion|Euler|Matrix[34])\b|\b_order\b|\belements\"?:|setFromAxisAngle",
                    r"\.(?:quaternion|rotation)\.set\(|\brotation=\{\[|\d,\s?[\"'][XYZ]{3}[\"']\s?\]",
                ),
                radians=True,
                order_word="intrinsic",
            ),
            Dialect("three.js", "threejs", (r"\b_w\"?: ?-?\d",), "likely", radians=True),
        ),
    ),
    "blender": Row(
        conventions="blender",
        marks=(
            r"mathutils|\bbpy\b|rotation_(?:euler|quaternion|difference)|matrix_world|\b(?:Quaternion|Euler|Vector)\(\(|\bMatrix\.(?:Rotation|Translation|LocRotScale)\(|to_track_quat"
        ),
        hints=(r"\.to_(?:quaternion|euler|matrix)\(|\.location\b"),
        copy_as=("blender", "Blender Python"),
        dialects=(
            Dialect(
                "Blender",
                "blender",
                (
                    r"<(?:Quaternion|Euler|Matrix \dx\d) \(|\b(?:Quaternion|Euler)\(\(",
                    r"\bMatrix(?:\(\(\(|\.Rotation\()",
                    r"mathutils|\bbpy\.|rotation_(?:euler|quaternion|axis_angle)\b",
                ),
                radians=True,
                order_word="extrinsic",
            ),
        ),
    ),
    "tf2": Row(
        conventions="ros",
        marks=(r"\btf2?::|geometry_msgs::|\.[sg]etRPY\("),
        dialects=(
            Dialect(
                "ROS",
                "ros",
                (
                    r"geometry_msgs|\btf2?::|\bin RPY\b|\bin Quaternion\b|\brpy=\s?[\"']|<pose[ >]",
                    r"setRPY|quaternion_from_euler|frame_id|static_transform_publisher",
                ),
                radians=True,
            ),
            Dialect(
                "ROS", "ros", (r"(?m)^ *+(?:rotation|orientation): *+\n++ ++x: ",), "likely", radians=True
            ),
        ),
    ),
    "scipy": Row(
        conventions="scipy opencv ros ned math gltf",
        marks=(
            r"scipy|\b(?:Rotation|R|Rot)\.(?:from_(?:quat|matrix|euler|rotvec|mrp)|align_vectors)\b|\.as_(?:quat|euler|matrix|rotvec)\(|cv2\.|tf_transformations|tf\.transformations|quaternion_(?:from_euler|multiply)|euler_from_quaternion"
        ),
        hints=(r"\bnp\.|numpy|\bmath\."),
        copy_as=("scipy", "SciPy"),
        dialects=(
            Dialect(
                "SciPy",
                "scipy",
                (r"\b(?:Rotation|R|Rot)\.from_(?:quat|matrix|euler|rotvec)\b",),
                "library",
                True,
            ),
        ),
    ),
    "eigen": Row(
        conventions="math ros",
        marks=(r"Eigen\b|\b(?:Quaternion|AngleAxis|Vector3|Matrix[34]|Isometry3|Affine3)[df]\b"),
        copy_as=("eigen", "Eigen"),
        dialects=(
            Dialect(
                "Eigen",
                "math",
                (r"Eigen::|\b(?:Quaternion|AngleAxis)[df]\b|\d[ij] ?[-+] ?-?\d",),
                "library",
                True,
            ),
        ),
    ),
    "glm": Row(
        conventions="opengl vulkan",
        marks=(r"\bglm(?:::|/)|namespace glm"),
        copy_as=("glm", "glm"),
        dialects=(
            Dialect(
                "glm",
                "opengl",
                (rf"glm(?:::|\.)|\b[df]?quat\(\s?{NUMBER}, \{{|\b[df]?mat[34]x[34]\(",),
                "library",
                radians=True,
                inner_lists="columns",
            ),
        ),
    ),
    "directx": Row(
        conventions="direct3d",
        marks=(
            r"\bXM(?:[A-Z][a-z]|VECTOR|MATRIX|FLOAT|_PI)|DirectX|SimpleMath|\b(?:Matrix|Quaternion)::Create"
        ),
        copy_as=("directxmath", "DirectXMath"),
        dialects=(
            Dialect(
                "DirectXMath", "direct3d", (r"\bXM(?:VECTOR|VectorSet|Quaternion|FLOAT)",), "library", True
            ),
        ),
    ),
}
