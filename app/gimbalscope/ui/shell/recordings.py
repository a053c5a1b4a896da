"""Opens a ROS bag: its poses go to Tracks, and its tf tree or its joint states to Hierarchy."""

from functools import partial
from pathlib import Path

from gimbalscope.core import Refused
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.importers import main_file
from gimbalscope.formats.scenes.asset import Asset
from gimbalscope.model import robots
from gimbalscope.model.links import load_model
from gimbalscope.model.sections.given import Link
from gimbalscope.model.sections.scene import Scene
from gimbalscope.ui.assets import Purpose
from gimbalscope.ui.linked_models import linked_asset
from gimbalscope.ui.linked_tracks import open_track
from gimbalscope.ui.store import Choice, Notice, Store, not_opened

Outcome = tuple[Link, Asset] | Refused


def open_recording(store: Store, path: Path) -> None:
    def start(outcome: object) -> None:
        if isinstance(outcome, Refused):
            return
        robot = linked_asset(store, store.document.scene.asset)
        if robot and robot.joints:
            _drive(store, robot, path)
        else:
            _open_tracks_and_frames(store, path)

    # It waits its turn, since a robot that was dropped with it may still be on its way.
    store.assets.start(f"Opening {shown_name(path)}", lambda _: None, start, Purpose.OPENING)


def _drive(store: Store, robot: Asset, path: Path) -> None:
    name = shown_name(path)
    others = Choice("Open its poses and tf", partial(_open_tracks_and_frames, store, path))

    def done(outcome: Outcome) -> None:
        if isinstance(outcome, Refused) and outcome.kind == "no-joint-states":
            store.notify(Notice(f"The robot stays as it is. {outcome}", "warning", choices=(others,)))
        elif isinstance(outcome, Refused):
            store.notify(not_opened(outcome, partial(open_recording, store, path)))
        else:
            link, driven = outcome
            store.assets.keep((store.document.scene.asset, link), outcome)
            if store.edit_or_tell("Drive the robot", lambda document: robots.drive(document, link)):
                store.workspace_requested.emit("hierarchy", "")
                text = f"The joint states of {name} move the robot. Press play."
                store.notify(Notice(text, findings=driven.findings[len(robot.findings) :], choices=(others,)))

    store.assets.start(f"Reading {name}", partial(robots.load_driven, robot, path), done, Purpose.OPENING)


def _open_tracks_and_frames(store: Store, path: Path) -> None:
    open_track(store, path)
    open_tf_tree(store, path, was_asked_for=False)


def open_tf_tree(store: Store, path: Path, *, was_asked_for: bool = True) -> None:
    """Only a tree that was asked for takes the place of a scene of the user's own."""
    name = shown_name(path)

    def show(link: Link, frames: Asset) -> None:
        store.assets.keep(link, (link, frames))
        if store.edit_or_tell("Open a tf tree", lambda document: robots.with_frames(document, frames, link)):
            store.workspace_requested.emit("hierarchy", "")
            text = f"Opened {name}. Its tf tree is shown, with the path of each frame and topic that travels."
            plots = Choice(
                "See the plots in Tracks", partial(store.workspace_requested.emit, "tracks", "track")
            )
            store.notify(Notice(text, findings=frames.findings, choices=(plots,)))

    def done(outcome: Outcome) -> None:
        if isinstance(outcome, Refused):
            # Stay silent unless asked: the bag has no tf, or reading its track has already shown the error.
            if was_asked_for:
                store.notify(not_opened(outcome, partial(open_tf_tree, store, path)))
        elif was_asked_for or store.document.scene == Scene():
            show(*outcome)
        else:
            choice = Choice("Show it in place of the scene", partial(show, *outcome))
            store.notify(Notice(f"{name} has a tf tree too.", choices=(choice,)))

    store.assets.start(
        f"Reading the tf of {name}",
        lambda progress: load_model(main_file(path), progress),
        done,
        Purpose.OPENING,
    )
