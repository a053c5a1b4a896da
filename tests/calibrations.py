"""Small calibration files of each kind, shared by the tests."""

from gimbalscope.resources import resource
from support import DATA, FAULTS

FOLDER = DATA / "calibration"
RIG_FILE, FISHEYE_FILE = resource("examples") / "fisheye-rig.yaml", FAULTS / "fisheye_camera_info.yaml"
KALIBR, ROS = RIG_FILE.read_text(encoding="utf-8"), FISHEYE_FILE.read_text(encoding="utf-8")
OPENCV = {suffix: (FOLDER / f"opencv.{suffix}").read_text() for suffix in ("yml", "xml", "json")}
STEREO = (FOLDER / "stereo.yml").read_text()
EUROC = """%YAML:1.0
sensor_type: camera
comment: front cam1
T_BS:
  cols: 4
  rows: 4
  data: [0, 0, 1, 0.12,
         -1, 0, 0, 0.07,
         0, -1, 0, 0.03,
         0, 0, 0, 1]
rate_hz: 20
resolution: [752, 480]
camera_model: pinhole
intrinsics: [450, 451, 370, 245] #fu, fv, cu, cv
distortion_model: radial-tangential
distortion_coefficients: [-0.28, 0.07, 2e-04, 1e-05]
"""
ECHO = """header:
  stamp: {sec: 5, nanosec: 0}
  frame_id: right_optical
height: 480
width: 640
distortion_model: plumb_bob
d:
- -0.1
- 0.01
- 0.0
- 0.0
- 0.0
k: [500.0, 0.0, 320.0, 0.0, 501.0, 240.0, 0.0, 0.0, 1.0]
r: [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]
p: [480.0, 0.0, 321.0, -48.0, 0.0, 480.0, 239.0, 0.0, 0.0, 0.0, 1.0, 0.0]
binning_x: 0
binning_y: 0
roi: {x_offset: 0, y_offset: 0, height: 0, width: 0, do_rectify: false}
---
"""


def _kitti(**lines):
    return "".join(f"{key}: {' '.join(f'{n:.6e}' for n in numbers)}\n" for key, numbers in lines.items())


_K, _LEVEL = (700, 0, 600, 0, 700, 180, 0, 0, 1), (1, 0, 0, 0, 1, 0, 0, 0, 1)
_P0, _P1 = ((700, 0, 600, shift, 0, 700, 180, 0, 0, 0, 1, 0) for shift in (0, -350))
KITTI = _kitti(
    P0=_P0,
    P1=_P1,
    R0_rect=(0.96, 0, 0.28, 0, 1, 0, -0.28, 0, 0.96),
    Tr_velo_to_cam=(0, -1, 0, 0, 0, 0, -1, -0.1, 1, 0, 0, -0.3),
    Tr_imu_to_velo=(1, 0, 0, -0.8, 0, 1, 0, 0.3, 0, 0, 1, -0.75),
)
KITTI_RAW = "calib_time: 09-Jan-2012 13:57:47\n" + _kitti(
    corner_dist=(0.1,),
    **{
        f"{key}_0{n}": numbers
        for n, p in enumerate((_P0, _P1))
        for key, numbers in {
            "S": (1300, 400),
            "K": _K,
            "D": (-0.1, 0.02, 0, 0, 0),
            "R": _LEVEL,
            "T": (-0.5 * n, 0, 0),
            "S_rect": (1200, 360),
            "R_rect": _LEVEL,
            "P_rect": p,
        }.items()
    },
)
ALL = [KALIBR, ROS, *OPENCV.values(), STEREO, EUROC, ECHO, KITTI, KITTI_RAW]


def printed(name):
    return (FOLDER / "prints" / f"{name}.txt").read_text(encoding="utf-8")


_WIDE = (
    (912.43718, 910.88213, 641.2291, 395.71344),
    (-0.28134, 0.09112, 0.00121, -0.00043, -0.01322),
    (1280, 800),
)
# fx, fy, cx, cy as OpenCV counts them; the distortion; the size; and words of a finding.
PRINTED = {
    "size-and-error": (*_WIDE, "Not used: RMS re-projection error: 0.3124."),
    "sixteen-numbers": (*_WIDE, ""),
    "fisheye-column": (
        (781.35, 779.5, 794.71, 561.33),
        (-0.0425, 0.0313, -0.041, 0.0153),
        (1600, 1200),
        "read as cv2.fisheye's",
    ),
    "shape": ((712.4, 710.8, 401.2, 295.7), (-0.21, 0.09, 0.001, -0.0004, -0.013), (800, 600), ""),
    "realsense": ((615.52, 615.83, 321.37, 238.91), (0.12, -0.25, 0.001, -0.002, 0.09), (640, 480), ""),
    "colmap": ((2559.81, 2559.81, 1535.5, 1151.5), (-0.0204997, 0, 0, 0), (3072, 2304), "0.5 less"),
    "opencv-python": (
        (503.6848, 503.3799, 313.6756, 243.2558),
        (0.208346, -0.46865, 0.000451, -0.001934, 0.237592),
        None,
        "Not used: rvecs",
    ),
    "opencv-cpp": (
        (535.9157, 535.9157, 342.2831, 235.5708),
        (-0.26637, -0.03858, 0.00178, -0.00028, 0.23839),
        None,
        "0.392",
    ),
    "matlab": ((714.1886, 710.3786, 562.6481, 354.7252), (-0.3536, 0.173, 0, 0), (1072, 712), "1 less"),
    "matlab-matrix": ((1410.2, 1408.7, 960.2, 542.3), (), None, "1 less"),
    "bouguet": (
        (657.30254, 657.74391, 302.71656, 242.33386),
        (-0.25349, 0.11868, -0.00028, 0.00005, 0),
        None,
        "uncertainties",
    ),
    "kalibr": (
        (190.9785, 190.9733, 254.9317, 256.8974),
        (0.003482, 0.000715, -0.002053, 0.000203),
        None,
        "Not used: reprojection error",
    ),
    "realsense-devices": ((616.3687, 616.7454, 324.2768, 239.1308), (), (640, 480), "FOV"),
    "realsense-inverse": (
        (637.15, 636.41, 646.83, 364.92),
        (-0.0552, 0.0651, -0.0007, 0.0005, -0.0207),
        (1280, 720),
        "cannot be applied exactly",
    ),
    "azure-kinect": (
        (607.192, 607.004, 638.031, 366.871),
        (0.5123, -2.6931, 0.00071, -0.00032, 1.5711, 0.3912, -2.5144, 1.4968),
        (1280, 720),
        "metric radius: 1.7",
    ),
    "zed": (
        (699.772, 699.772, 637.704, 360.875),
        (-0.171, 0.0246, 0.0003, -0.0001, 0.0001),
        None,
        "Baseline=119.98",
    ),
    "open3d": ((525, 525, 319.5, 239.5), (), (640, 480), ""),
    "arkit": ((1598.34, 1598.34, 935.71, 713.62), (), (1920, 1440), ""),
    "ros-ost": (
        (430.21555, 430.531693, 306.691343, 227.2248),
        (-0.337586, 0.111612, -0.000218, -0.00003, 0),
        (640, 480),
        "351.2",
    ),
    "pycolmap": ((1450.2, 1449.1, 959.5, 539.5), (-0.11, 0.04, 0.0005, -0.0003), (1920, 1080), "0.5 less"),
}
