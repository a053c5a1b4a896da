"""Where an object would face its target."""

import math

import pytest
from scipy.spatial.transform import Rotation as R

from gimbalscope.figures.code_objects import look_of
from gimbalscope.formats.code.evaluate import Request, evaluate
from gimbalscope.model.code_target import aiming_in, facing
from gimbalscope.model.code_trace import Trace
from support import as_scipy, degrees_apart

HEADING, RISE = math.atan2(3, 4), math.atan2(1, 5)  # of (3, 1, 4)
TO_TARGET = "Vector3 d = target.position - transform.position;\n"


@pytest.mark.parametrize(
    ("code", "yaw", "pitch"),
    [
        (TO_TARGET + "transform.rotation = Quaternion.LookRotation(-d);", HEADING, -RISE),
        (
            TO_TARGET
            + "transform.rotation = Quaternion.Euler(-15, Mathf.Atan2(d.z, d.x) * Mathf.Rad2Deg, 0);",
            HEADING,
            math.radians(-15),
        ),
        (
            "extends Node3D\nfunc _process(delta):\n\tvar d = target.global_position - global_position\n"
            "\trotation.y = atan2(d.x, d.z)",
            -HEADING,
            0,
        ),
    ],
)
def test_it_tilts_only_if_the_code_heeds_the_height(code, yaw, pitch):
    trace = Trace(evaluate(Request(code, frames=3)))
    aiming = aiming_in(trace)
    turn = facing(trace, aiming, look_of(trace, aiming.body).own_axes)
    assert degrees_apart(as_scipy(turn.to_wxyz()), R.from_euler("YX", [yaw, pitch])) < 1e-4


@pytest.mark.parametrize("code", ["transform.Rotate(0, 5, 0);", "transform.position = target.position / 2;"])
def test_without_a_target_or_a_turn_there_is_nothing_to_face(code):
    assert aiming_in(Trace(evaluate(Request(code)))) is None
