"""Code, as a user meets it. Expected values are closed forms."""

import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextCursor, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from code_programs import TWO_PART_TURRET
from driver import handle_pixels, picture
from gimbalscope.core import Rotation, project
from gimbalscope.model import code, code_trace, rotation
from gimbalscope.model.examples import load_example
from gimbalscope.model.sending import DESTINATIONS
from gimbalscope.ui.code.welcome import EXAMPLES

TURRET = """using UnityEngine;

public class Turret : MonoBehaviour
{
    [SerializeField] private Transform target;
    public float turnSpeed = 120f;

    void Update()
    {
        if (target == null) return;
        Vector3 dir = transform.position - target.position;
        dir.y = 0f;
        Quaternion aim = Quaternion.LookRotation(dir);
        transform.rotation = Quaternion.RotateTowards(transform.rotation, aim, turnSpeed * Time.deltaTime);
    }
}
"""
ORBIT = """void AOrbiter::Tick(float DeltaTime)
{
    Super::Tick(DeltaTime);
    Angle -= 45.f * DeltaTime;
    FVector Arm = FVector(300.f, 0.f, 0.f).RotateAngleAxis(Angle, FVector::UpVector);
    SetActorLocation(Arm);
}
"""
PRODUCT = """// 🚀 <b>climb</b>
const yaw = new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(0, 1, 0), Math.PI / 2);
const pitch = new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(1, 0, 0), Math.PI / 6);
ship.quaternion.multiplyQuaternions(pitch, yaw);
"""
TWO_TURNS = """Quaternion a = Quaternion.Euler(0, 90, 0);
Quaternion b = Quaternion.Inverse(a * Quaternion.Euler(30, 0, 0));
"""


def about(axis, degrees):
    return Rotation.about("xyz".index(axis), math.radians(degrees))


@pytest.fixture
def coder(user, qtbot):
    def wait():
        user.settle()
        qtbot.waitUntil(lambda: not user.workspace.busy, timeout=60_000)
        user.settle()

    def bring(text):
        user.paste(text)
        wait()
        user.workspace.stepper.to_end()
        user.workspace.refresh()

    user.wait, user.bring = wait, bring
    return user


def click_line(user, line):
    editor = user.workspace.editor
    box = editor.cursorRect(QTextCursor(editor.document().findBlockByNumber(line - 1)))
    user.click(editor.viewport(), (box.x() + 2, box.center().y()))


def select(user, words):
    editor = user.workspace.editor
    editor.setTextCursor(editor.document().find(words))
    user.wait()


def labels(user):
    return [label.text for label in user.workspace.viewport.figure().labels]


def margin(user):
    return {line: value.text for line, value in user.workspace.editor.values.items()}


def test_a_program_lands_in_code_and_a_value_stays(coder):
    coder.paste("Quaternion.Euler(0, 90, 0)")
    assert coder.workspace.name == "rotation"
    coder.bring(TWO_TURNS)
    assert (coder.workspace.name, coder.store.document.convention) == ("code", "unity")
    assert margin(coder)[1] == "(0, 90, 0)°"
    assert coder.workspace.pose().rotation.angle_to((about("y", 90) * about("x", 30)).inverse()) < 1e-6
    coder.undo()
    assert "Paste the lines that turn the wrong way" in coder.words()


def test_a_turret_plays_steps_and_is_repaired(coder):
    coder.paste(TURRET)
    coder.wait()
    assert coder.workspace.stepper.clock.playing
    coder.key(Qt.Key_F5)
    coder.click("Timeline", (1, 10))
    assert coder.text("Time") == "1 of 120 0.02 s"
    for _ in range(5):
        coder.key(Qt.Key_F10)
    assert coder.workspace.editor.chosen_line == 14
    assert "turns 2° about (0, -1, 0)" in labels(coder)  # 120° a second, for a sixtieth
    coder.key(Qt.Key_F10)
    assert (coder.workspace.stepper.frame, coder.workspace.editor.chosen_line) == (1, 11)
    coder.key(Qt.Key_F10, Qt.ShiftModifier)
    assert (coder.workspace.stepper.frame, coder.workspace.editor.chosen_line) == (0, 14)

    coder.type("target.position x", "4")
    coder.wait()
    coder.type("Wanted value", "(0, 45, 0)")
    coder.wait()
    right = TURRET.replace("transform.position - target.position", "target.position - transform.position")
    coder.click("Copy repair 1")
    assert QGuiApplication.clipboard().text() == right
    coder.click("Apply repair 1")
    coder.wait()
    assert (coder.workspace.editor.toPlainText(), coder.all("Apply repair 1")) == (right, [])
    assert coder.text("Verdict") == "Repaired: the code now gives the value that was wanted."
    QGuiApplication.clipboard().clear()
    coder.click("Copy the repaired code")
    assert QGuiApplication.clipboard().text() == right
    coder.undo()
    coder.wait()
    assert (coder.workspace.editor.toPlainText(), coder.all("Copy the repaired code")) == (TURRET, [])


def test_dragging_a_target_aims_the_turret_in_one_step_of_undo(coder):
    coder.bring(TURRET)
    view, before = coder.workspace.viewport, coder.store.document
    start = handle_pixels(view, "input:target.position")[0]
    coder.drag(view, start, start - (30, 0), start - (90, 10), each=coder.settle)
    coder.wait()
    x, z = (coder.find(f"target.position {part}").value for part in "xz")
    assert math.dist((x, z), (3, 4)) > 0.5
    assert coder.workspace.pose().rotation.angle_to(Rotation.about(1, math.atan2(-x, -z))) < 1e-5
    coder.undo()
    assert coder.store.document == before


def test_an_orbit_follows_its_clock_and_goes_the_other_way(coder):
    coder.bring(ORBIT)
    assert coder.workspace.pose().position == pytest.approx((0, -300, 0), abs=1e-3)
    coder.type("Frames a second", "30")
    coder.wait()
    assert coder.workspace.pose().position == pytest.approx((-300, 0, 0), abs=1e-3)
    coder.type("Frames", "60")
    coder.wait()
    coder.click(coder.workspace.viewport, (20, 200))
    coder.paste("X=0.000 Y=300.000 Z=0.000")
    coder.wait()
    coder.click("Apply repair 1")
    coder.wait()
    assert coder.workspace.pose().position == pytest.approx((0, 300, 0), abs=1e-3)


def test_a_pasted_wish_swaps_a_product_and_text_is_never_markup(coder):
    coder.bring(PRODUCT.replace("yaw);", "yaw); // <i>a</i> &amp;"))
    x, y, z, w = (about("y", 90) * about("x", 30)).to_xyzw()
    coder.paste(f"new THREE.Quaternion({x:.4f}, {y:.4f}, {z:.4f}, {w:.4f})")
    coder.wait()
    shown = QTextDocumentFragment.fromHtml(coder.find("Changed lines").text()).toPlainText()
    assert "ship.quaternion.multiplyQuaternions(yaw, pitch); // <i>a</i> &amp;" in shown
    select(coder, "Math.PI / 6")  # after a character that Qt counts as two
    assert coder.workspace.chosen().change.after.number == pytest.approx(math.pi / 6)


def test_turning_the_ghost_finds_a_sign(coder):
    coder.bring("transform.Rotate(0, 30, 0);")
    coder.click("Pose a ghost")
    view = coder.workspace.viewport
    path = np.radians(np.linspace(150, 90, 7))
    stops = handle_pixels(view, "turn:1", np.column_stack([np.sin(path), 0 * path, np.cos(path)]))
    coder.drag(view, *stops, each=coder.settle)
    coder.wait()
    assert coder.workspace.repair.wanted.rotation.angle_to(about("y", -30)) < math.radians(3)
    coder.click("Apply repair 1")
    coder.wait()
    assert coder.workspace.pose().rotation.angle_to(about("y", -30)) < 1e-6


def test_an_expression_shows_its_turn_and_goes_on(coder):
    coder.bring(TWO_TURNS)
    click_line(coder, 1)
    assert "turns 90° about (0, 1, 0)" in labels(coder)
    select(coder, "a * Quaternion.Euler(30, 0, 0)")
    assert "turns 30° about (0, 0, -1)" in labels(coder)  # a's own X
    coder.workspace.send(0)
    sent = rotation.shown_pose(coder.store.document).rotation
    assert coder.workspace.name == "rotation"
    assert sent.angle_to(about("y", 90) * about("x", 30)) < 1e-6


def test_a_vector_goes_on_to_rotation(coder):
    coder.bring("Vector3 ahead = Quaternion.Euler(0, 90, 0) * Vector3.forward;")
    coder.click("Send to")
    menu = QApplication.activePopupWidget()
    menu.actions()[0].trigger()
    menu.close()
    assert coder.workspace.name == "rotation"
    assert coder.store.document.rotation.vector.xyz == pytest.approx((1, 0, 0), abs=1e-6)


def test_rings_turn_a_rotation_that_is_an_input(coder):
    coder.bring("Quaternion q = offsetRotation * Quaternion.Euler(30, 0, 0);")
    coder.click("Turn offsetRotation")
    view, path = coder.workspace.viewport, np.radians(np.linspace(150, 90, 7))
    stops = handle_pixels(view, "turn:1", np.column_stack([np.sin(path), 0 * path, np.cos(path)]))
    coder.drag(view, *stops, each=coder.settle)
    coder.wait()
    assert coder.workspace.pose().rotation.angle_to(about("y", -60) * about("x", 30)) < math.radians(3)


def test_a_start_pose_tells_own_axes_from_the_worlds(coder):
    coder.bring("transform.Rotate(30, 0, 0);")
    coder.click("Start pose")
    coder.wait()
    coder.type("transform.rotation y", "90")
    coder.wait()
    assert coder.workspace.pose().rotation.angle_to(about("y", 90) * about("x", 30)) < 1e-6


def test_a_syntax_error_names_its_line_and_dims_the_last_picture(coder):
    coder.bring(TWO_TURNS)
    view, editor = coder.workspace.viewport, coder.workspace.editor
    click_line(coder, 2)
    bright = picture(view)[120:].mean()
    QTest.keyClicks(editor, "= = ")
    coder.wait()
    assert "Line 2 has a syntax error" in coder.words()
    assert (editor.marks[2].tone, margin(coder)) == ("error", {1: "(0, 90, 0)°"})
    assert "This is the last code that ran." in labels(coder)
    assert picture(view)[120:].mean() < bright
    coder.undo()
    coder.wait()
    assert (editor.toPlainText(), editor.marks) == (TWO_TURNS, {})


def test_typing_indents_joins_lines_and_is_followed(coder):
    coder.bring("void Start() {\n    transform.Rotate(0, 10, 0);\n}")
    editor = coder.workspace.editor
    click_line(coder, 3)
    coder.key(Qt.Key_Backspace)
    coder.key(Qt.Key_Return)
    QTest.keyClicks(editor, "transform.Rotate(0, 25, 0);")
    coder.wait()
    assert coder.store.document.code.text.split("\n")[2] == "    transform.Rotate(0, 25, 0);}"
    assert margin(coder) == {2: "(0, 10, 0)°", 3: "(0, 35, 0)°"}
    coder.key(Qt.Key_Escape)
    assert (editor.hasFocus(), editor.chosen_line) == (False, None)


def test_what_rests_on_an_unknown_call_looks_unsure(coder):
    coder.bring(TWO_TURNS + "Quaternion c = Mystery(b) * a;\n")
    editor = coder.workspace.editor
    assert [editor.values[line].unsure for line in (1, 2, 3)] == [False, False, True]
    assert "Mystery" in editor.marks[3].message
    coder.click("Line 3")
    assert editor.chosen_line == 3


def test_a_result_after_a_skipped_statement_is_unsure(coder):
    coder.bring("transform.Rotate(0, 30, 0);\nMystery(transform);\n")
    assert "unsure: it depends on code that could not be evaluated" in labels(coder)
    coder.type("Wanted value", "(0, -30, 0)")
    coder.wait()
    assert "The result is unsure" in coder.text("Verdict")


def is_in_view(user, line):
    return line in [number for number, _, _ in user.workspace.editor.visible_lines()][1:-1]


def test_long_code_gets_the_room_and_cards_lead_to_their_lines(coder):
    coder.bring(TURRET.replace("    void", "    // A remark.\n" * 60 + "    void"))
    editor, cards = coder.workspace.editor, coder.workspace.right
    assert is_in_view(coder, 74)  # it turns the turret
    assert editor.height() > 3 * cards.height()
    assert cards.verticalScrollBar().maximum() == 0
    coder.type("Wanted value", "(0, 36.87, 0)")
    coder.wait()
    editor.verticalScrollBar().setValue(0)
    coder.click("Changed lines")
    assert editor.chosen_line == 71 and is_in_view(coder, 71)
    editor.verticalScrollBar().setValue(0)
    coder.click("Apply repair 1")
    coder.wait()
    assert editor.repaired_lines == {71} and is_in_view(coder, 71)


def test_a_stale_matrix_is_a_warning_that_leads_to_its_line(coder):
    lines = [
        "const mesh = new THREE.Mesh();",
        "mesh.position.set(2, 0, 0);",
        *["// A remark."] * 60,
        "const tip = new THREE.Vector3(0, 0, 1).applyMatrix4(mesh.matrixWorld);",
        "// The end.",
    ]
    coder.bring("\n".join(lines) + "\n")
    editor = coder.workspace.editor
    assert (editor.marks[63].tone, margin(coder)[63]) == ("warning", "(0, 0, 1)")
    editor.verticalScrollBar().setValue(0)
    coder.click(coder.find("Line 63").parentWidget(), (30, 12))
    assert editor.chosen_line == 63 and is_in_view(coder, 63)


def test_a_warning_is_repaired_without_a_wanted_value(coder):
    coder.bring("const ship = new THREE.Mesh();\nship.rotateY(30);\n")
    coder.click("Apply repair 1")
    coder.wait()
    assert coder.text("Verdict") == "Repaired: the warning is gone."
    assert coder.workspace.pose().rotation.angle_to(about("y", 30)) < 1e-9


def test_a_value_out_of_reach_names_the_assumed_inputs(coder):
    coder.bring(ORBIT.replace("(Arm)", "(Pivot + Arm)"))
    coder.paste("X=5000 Y=7000 Z=900")
    coder.wait()
    assert coder.text("Verdict").endswith("assumed, under the view: Angle, Pivot.")


def test_an_orbits_ghost_is_dragged_on_its_level(coder):
    coder.bring(ORBIT)
    coder.click("Pose a ghost")
    view = coder.workspace.viewport
    coder.drag(view, *handle_pixels(view, "wanted", np.array([(0, -300, 0), (0, 0, 0), (0, 150, 0)])))
    coder.wait()
    assert coder.workspace.repair.wanted.position == pytest.approx((0, 150, 0), abs=6)
    assert coder.workspace.repair.wanted.position[2] == 0


def test_a_matrix_that_is_an_input_is_turned_and_moved(coder):
    coder.bring("glm::mat4 model = parentMatrix * glm::mat4(1.0f);\nmodel = glm::scale(model, glm::vec3(1));")
    coder.click("Pose parentMatrix")
    view, path = coder.workspace.viewport, np.radians(np.linspace(-30, 30, 7))
    stops = handle_pixels(view, "turn:1", np.column_stack([np.sin(path), 0 * path, np.cos(path)]))
    coder.drag(view, *stops, each=coder.settle)
    coder.wait()
    centre = handle_pixels(view, "input:parentMatrix")[0]
    coder.drag(view, centre, centre - (0, 60))
    coder.wait()
    model = coder.workspace.chosen().change.after  # in GLM's axes, which are not those in view
    assert model.rotation.angle_to(about("y", 60)) < math.radians(3)
    assert model.position[1] > 0.1


def test_a_keystroke_runs_the_code_once(coder, monkeypatch):
    coder.bring("void Update() {\n    transform.rotation = Quaternion.Euler(0, 30, 0);\n}")
    click_line(coder, 3)
    runs, evaluate = [], code_trace.evaluate
    monkeypatch.setattr(code_trace, "evaluate", lambda *given: runs.append(given) or evaluate(*given))
    QTest.keyClicks(coder.workspace.editor, " ")
    coder.wait()
    assert len(runs) == 1


def test_a_long_run_can_be_stopped(coder, qtbot):
    coder.bring("void Update() { for (int i = 0; i < 60; i++) transform.Rotate(0, Time.deltaTime, 0); }")
    coder.store.edit("Set frames", lambda document: code.change(document, frames=8000))
    qtbot.waitUntil(lambda: bool(coder.all("Stop the run")), timeout=10_000)
    coder.click("Stop the run")
    coder.wait()
    assert "The run was stopped." in coder.words()
    assert coder.all("Start again")
    coder.undo()
    coder.wait()
    assert (coder.workspace.runner.refusal, coder.all("Start again")) == (None, [])


def test_the_empty_workspace_leads_to_an_example(coder):
    coder.click("Code")
    coder.click("A quarter turn overshoots")
    coder.wait()
    assert coder.workspace.pose().rotation.angle_to(Rotation.about(1, 90)) < 1e-6


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_has_its_symptom_and_its_cure(coder, name):
    coder.window.files.adopt("Open", load_example(name))
    coder.wait()
    if name == "racing-orbit":
        findings = coder.workspace.runner.trace.findings
        assert [(each.kind, each.line) for each in findings] == [("frame-rate", 6)]
    coder.click("Apply repair 1")
    coder.wait()
    assert coder.workspace.runner.trace.findings == []
    assert "as was wanted" in labels(coder)
    assert name != "racing-orbit" or "DegreesPerSecond * DeltaTime" in coder.store.document.code.text


def test_a_turrets_base_is_repaired_from_its_line_and_carries_its_barrel(coder):
    coder.bring(TWO_PART_TURRET)
    click_line(coder, 9)
    assert coder.find("Wanted for").currentText() == "turretBase"
    assert {"turretBase", "barrel", "turns 53.13° about (0, 1, 0)"} <= {*labels(coder)}
    assert any(each.startswith("the same as on the frame before") for each in labels(coder))
    coder.type("Wanted value", "(0, 36.87, 0)")
    coder.wait()
    coder.click("Changed lines")  # that chooses the line of a number, which must not take the wish over
    assert coder.find("Wanted for").currentText() == "turretBase"
    coder.click("Apply repair 1")
    coder.wait()
    assert coder.store.document.code.text == TWO_PART_TURRET.replace("d.z, d.x)", "d.x, d.z)")
    coder.choose("barrel.parent", "turretBase")
    coder.wait()
    coder.choose("Wanted for", "barrel")
    coder.wait()
    assert coder.workspace.pose().rotation.apply((0, 0, math.sqrt(26))) == pytest.approx((3, 1, 4))


def test_a_wish_is_for_the_chosen_vector_unless_it_is_a_rotation(coder):
    coder.bring(TURRET.replace("Update", "Start").replace("turnSpeed * Time.deltaTime", "180"))
    for text, subject in (("(3, 1, 4)", "line 11"), ("Quaternion.Euler(0, 36.87, 0)", "transform")):
        click_line(coder, 11)
        coder.workspace.paste(text)
        coder.wait()
        assert coder.find("Wanted for").currentText() == subject
        assert "target.position - transform.position" in coder.workspace.repair.repairs[0].code
        coder.undo()
        coder.wait()


def test_the_nose_is_named_and_can_be_chosen(coder):
    coder.bring(PRODUCT)
    assert "the nose is its own +Z" in labels(coder)
    coder.choose("Nose", "−X")
    coder.wait()
    assert "the nose is its own −X" in labels(coder)


def test_a_long_repair_breaks_between_calls(coder):
    call = "multiplyQuaternions(pitch, yaw)"
    coder.bring(
        PRODUCT.replace(call, "multiplyQuaternions(pitch.clone().normalize(), yaw.clone().normalize())")
    )
    x, y, z, w = (about("y", 90) * about("x", 30)).to_xyzw()
    coder.paste(f"new THREE.Quaternion({x:.4f}, {y:.4f}, {z:.4f}, {w:.4f})")
    coder.wait()
    shown = QTextDocumentFragment.fromHtml(coder.find("Changed lines").text()).toPlainText()
    assert "  yaw.clone().normalize(), pitch.clone().normalize());" in shown.splitlines()


def test_one_button_wants_the_object_to_face_its_target(user, qtbot):
    user.window.switch_to("code")
    user.paste(
        "void Update() {\n  Vector3 d = target.position - transform.position;\n"
        "  transform.rotation = Quaternion.Euler(-15, Mathf.Atan2(d.z, d.x) * Mathf.Rad2Deg, 0);\n}"
    )
    qtbot.waitUntil(lambda: bool(user.all("Face the target")), timeout=20_000)
    user.click("Face the target")
    qtbot.waitUntil(lambda: bool(user.workspace.repair.repairs), timeout=20_000)
    assert "Atan2(d.x, d.z)" in user.workspace.repair.repairs[0].code


def test_the_wanted_value_follows_the_target_until_another_is_given(user, qtbot):
    user.window.switch_to("code")
    user.paste(
        "extends Node3D\nfunc _ready():\n\tvar dir = target.global_position - global_position\n"
        "\trotation.y = atan2(dir.x, dir.z)"
    )
    qtbot.waitUntil(lambda: bool(user.all("Face the target")), timeout=20_000)
    user.click("Face the target")
    store, repair = user.window.store, user.workspace.repair
    store.edit("Move", lambda document: code.set_input(document, "target.global_position", "(-6, 1, -4)"))
    qtbot.waitUntil(lambda: bool(repair.repairs) and not user.workspace.busy, timeout=20_000)
    assert repair.wanted.rotation.apply((0, 0, -1)) == pytest.approx((-6 / 52**0.5, 0, -4 / 52**0.5))
    user.paste("(0°, 10°, 0°)")
    assert (store.document.code.faces, repair.wanted.aim) == ("", None)


def test_a_camera_is_sent_with_its_lens(user, qtbot):
    made = "const camera = new THREE.PerspectiveCamera(50, 1920 / 1080, 0.1, 100);"
    user.paste(f"{made}\ncamera.position.set(2, 3, 8);\ncamera.lookAt(0, 1, 0);")
    qtbot.waitUntil(lambda: user.workspace.runner.trace is not None, timeout=20_000)
    user.workspace.send([each.title for each in DESTINATIONS].index("Camera"))
    eye, point = np.array([2, 3, 8]), np.array([1.5, 2.2, -3])
    ahead = np.array([-2, -2, -8]) / 72**0.5
    right = np.array([8, 0, -2]) / 68**0.5
    for fov in (50, 30):
        scale = 540 / np.tan(np.radians(fov / 2)) / (ahead @ (point - eye))
        x, y = 960 + scale * right @ (point - eye), 540 - scale * np.cross(right, ahead) @ (point - eye)
        assert project(point, user.workspace.scene.camera).screen == pytest.approx((x, y))
        user.paste(made.replace("50", "30"))  # the constructor alone leaves the pose as it is


def test_code_that_ends_in_a_number_has_plain_repair_cards_and_small_parts_in_its_margin(coder):
    coder.bring(
        "import numpy as np\nfrom scipy.spatial.transform import Rotation as R\n"
        "small = np.array([1.5, 1e-9, -0.0037])\n"
        "a = R.from_euler('ZYX', [0.3, 0.2, 0.1])\nb = R.from_euler('xyz', [0.3, 0.2, 0.1])\n"
        "error = (a.inv() * b).magnitude()\n"
    )
    assert coder.workspace.editor.values[3].text == "(1.5, 0, -0.004)"
    coder.type("Wanted value", "0")
    coder.wait()
    assert "“xyz” becomes “ZYX”" in coder.words()
    assert all(each.pixmap().isNull() for each in coder.find("Apply repair 1").parent().findChildren(QLabel))


@pytest.mark.parametrize("convention", ["math", "ros", "unity", "unreal"])
@pytest.mark.parametrize("workspace", ["camera", "code"])
def test_what_a_glm_camera_looks_at_lands_in_the_middle(user, qtbot, convention, workspace):
    user.window.set_convention(convention)
    user.window.open_workspace(workspace)
    user.paste(
        "glm::mat4 view = glm::lookAt(glm::vec3(4, 3, 6), glm::vec3(0.5f, 1.0f, 0.0f), glm::vec3(0, 1, 0));\n"
        "glm::mat4 proj = glm::perspective(glm::radians(50.0f), 1600.0f / 900.0f, 0.1f, 200.0f);"
    )
    if workspace == "code":
        qtbot.waitUntil(lambda: user.workspace.runner.trace is not None, timeout=20_000)
        user.workspace.send([each.title for each in DESTINATIONS].index("Camera"))
    result = project((0.5, 1, 0), user.workspace.scene.camera)
    assert (result.visible, result.screen) == (True, pytest.approx((800, 450)))


@pytest.mark.parametrize(
    "code",
    [
        "cam.fieldOfView = 45f;\ncam.transform.position = new Vector3(1f, 2f, -8f);\n"
        "Vector3 s = cam.WorldToScreenPoint(new Vector3(2f, 1f, -1f));",
        "const camera = new THREE.PerspectiveCamera(40, 1280 / 720, 0.5, 80);\n"
        "camera.position.set(-3, 2, 7);\n"
        "const p = new THREE.Vector3(2, 1, -1);\np.project(camera);",
    ],
)
def test_the_point_that_code_projects_becomes_the_probe(user, code):
    user.window.open_workspace("camera")
    user.paste(code)
    assert (user.workspace.name, user.store.document.camera.probe.xyz) == ("camera", (2, 1, -1))
    assert "Not visible" not in user.words() and "is not given" not in user.words()


def test_a_stand_in_for_a_calls_result_is_marked(coder):
    coder.bring("Vector3 s = Camera.main.WorldToScreenPoint(transform.position);\nVector3 t = s * 2f;")
    assert ["assumed" in coder.workspace.editor.values[line].text for line in (1, 2)] == [True, False]
