"""Where an object would face its target."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation as R

from gimbalscope.figures.code_objects import look_of
from gimbalscope.formats.code.evaluate import Request, evaluate
from gimbalscope.formats.code.repair import find_repairs
from gimbalscope.model.code_target import aiming_in, data_of, facing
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
    turn = facing(trace, aiming, look_of(trace, aiming.body).own_axes).rotation
    assert degrees_apart(as_scipy(turn.to_wxyz()), R.from_euler("YX", [yaw, pitch])) < 1e-4


@pytest.mark.parametrize("code", ["transform.Rotate(0, 5, 0);", "transform.position = target.position / 2;"])
def test_without_a_target_or_a_turn_there_is_nothing_to_face(code):
    assert aiming_in(Trace(evaluate(Request(code)))) is None


UNREAL = """const FVector TurretLoc(120.f, -340.f, 90.f);
const FVector PlayerLoc(900.f, 410.f, 260.f);
FVector Dir = (TurretLoc - PlayerLoc).GetSafeNormal();
SetActorRotation(Dir.Rotation());"""
THREE = """const turret = new THREE.Object3D();
turret.position.set(4, 0, -2);
const enemy = new THREE.Vector3(-3, 2, 5);
const dir = new THREE.Vector3().subVectors(enemy, turret.position).normalize();
"""
BABYLON = """const turret = new BABYLON.TransformNode("t");
turret.position = new BABYLON.Vector3(4, 0, -2);
const enemy = new BABYLON.Vector3(-3, 2, 5);
const dir = enemy.subtract(turret.position).normalize();
"""
UNITY = "transform.position = new Vector3(4f, 0f, -2f);\nVector3 enemy = new Vector3(-3f, 2f, 5f);\n"
GODOT = (
    "extends Node3D\nfunc _ready():\n\tglobal_position = Vector3(4, 0, -2)\n"
    "\tvar enemy = Vector3(-3, 2, 5)\n\t"
)
BEVY = "let mut turret = Transform::from_xyz(4.0, 0.0, -2.0);\nlet enemy = Vec3::new(-3.0, 2.0, 5.0);\n"
BLENDER = (
    "import bpy\nfrom mathutils import Vector\nobj = bpy.context.object\n"
    "obj.location = (4, 0, -2)\nenemy = Vector((-3, 2, 5))\n"
)
ACTOR = "SetActorLocation(FVector(4, 0, -2));\nFVector Enemy(-3, 2, 5);\n"


def repairs_of(code):
    trace = Trace(evaluate(Request(code)))
    aiming = aiming_in(trace)
    wanted = facing(trace, aiming, look_of(trace, aiming.body).own_axes)
    return aiming, wanted, find_repairs(trace.run, wanted, data=data_of(trace, aiming))


def test_it_aims_from_the_position_that_the_code_pairs_with_the_target():
    aiming, wanted, repairs = repairs_of(UNREAL)
    assert (aiming.start, aiming.target) == ("TurretLoc", "PlayerLoc")
    expected = R.from_euler("ZY", [math.atan2(750, 780), -math.atan2(170, math.hypot(780, 750))])
    assert degrees_apart(as_scipy(wanted.rotation.to_wxyz()), expected) < 1e-6
    assert "(PlayerLoc - TurretLoc)" in repairs[0].code


def test_the_positions_themselves_are_never_edited():
    code = UNREAL.replace("120.f, -340.f, 90.f", "-900.f, -410.f, -260.f")
    repairs = repairs_of(code)[2]
    assert repairs
    assert all(each.code.splitlines()[:2] == code.splitlines()[:2] for each in repairs)


@pytest.mark.parametrize(
    ("code", "mended"),
    [
        (
            UNITY + "transform.rotation = Quaternion.LookRotation(enemy, Vector3.up);",
            "enemy - transform.position",
        ),
        (UNITY + "transform.forward = enemy.normalized;", "(enemy - transform.position).normalized"),
        (UNITY + "Vector3 d = enemy - transform.position;\ntransform.LookAt(d);", "LookAt(enemy)"),
        (THREE + "turret.lookAt(dir);", "lookAt(enemy)"),
        (
            THREE
            + "turret.quaternion.setFromUnitVectors(new THREE.Vector3(0, 0, 1), enemy.clone().normalize());",
            ".sub(turret.position)",
        ),
        (BABYLON + "turret.lookAt(dir);", "lookAt(enemy)"),
        (BABYLON + "turret.setDirection(enemy);", "enemy.subtract(turret.position)"),
        (GODOT + "look_at(enemy - global_position)", "look_at(enemy)"),
        (GODOT + "basis = Basis.looking_at(enemy)", "enemy - global_position"),
        (BEVY + "turret.look_to(enemy, Vec3::Y);", "enemy - turret.translation"),
        (BEVY + "let dir = enemy - turret.translation;\nturret.look_at(dir, Vec3::Y);", "look_at(enemy,"),
        (
            BEVY
            + "turret.rotation = Quat::from_rotation_arc(Vec3::Z, (enemy - turret.translation).normalize());",
            "",  # the shortest arc rolls, which facing does not forbid
        ),
        (ACTOR + "SetActorRotation(Enemy.Rotation());", "(Enemy - GetActorLocation()).Rotation()"),
        (
            ACTOR + "FVector Dir = Enemy - GetActorLocation();\n"
            "SetActorRotation(UKismetMathLibrary::FindLookAtRotation(GetActorLocation(), Dir));",
            "GetActorLocation(), Enemy)",
        ),
        (BLENDER + "obj.rotation_euler = enemy.to_track_quat('Y', 'Z').to_euler()", "(enemy - obj.location)"),
    ],
)
def test_a_position_mixed_up_with_a_direction_is_repaired(code, mended):
    _, wanted, (first, *_) = repairs_of(code)
    assert mended in first.code.splitlines()[-1]
    assert (first.is_constant, first.residual_deg < 1e-3) == (False, True)
    nose = as_scipy(first.run.outcome.rotation.to_wxyz()).apply(wanted.aim.nose)
    assert nose == pytest.approx(np.array([-7, 2, 7]) / math.sqrt(102), abs=1e-5)


def test_a_level_result_does_not_hide_that_the_code_heeds_height():
    code = THREE.replace("turret.position.set(4, 0, -2);", "").replace("-3, 2, 5", "-3, 0, 5")
    first = repairs_of(code + "turret.lookAt(enemy);\nturret.position.set(4, 3, -2);")[2][0]
    assert first.message.startswith("Swap lines")


def test_an_object_that_travels_faces_the_target_from_where_the_repair_leads_it():
    first = repairs_of(
        "Vector3 enemy = new Vector3(-3f, 2f, 5f);\ntransform.rotation = Quaternion.Euler(0, -90, 0);\n"
        "transform.position += transform.forward * 4;\n"
        "transform.rotation = Quaternion.LookRotation(transform.position - enemy);"
    )[2][0]
    nose = as_scipy(first.run.outcome.rotation.to_wxyz()).apply((0, 0, 1))
    way = np.subtract((-3, 2, 5), first.run.outcome.position)
    assert nose == pytest.approx(way / np.linalg.norm(way), abs=1e-5)


def test_a_target_that_the_code_does_not_use_is_faced_in_height_too():
    trace = Trace(evaluate(Request(UNITY + "Vector3 boss = new Vector3(7, 1, 2);\ntransform.LookAt(enemy);")))
    aiming = aiming_in(trace, "boss", "transform")
    turn = facing(trace, aiming, look_of(trace, aiming.body).own_axes).rotation
    assert degrees_apart(as_scipy(turn.to_wxyz()), R.from_euler("YX", [HEADING, -RISE])) < 1e-4
