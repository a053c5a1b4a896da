"""Plays and scrubs the animation of the scene's file."""

import math
from functools import lru_cache

from gimbalscope.core.scenes.pops.playing import rate_of_keys
from gimbalscope.formats.display.numbers import some_of
from gimbalscope.formats.scenes.asset import Animation
from gimbalscope.formats.scenes.posing import frames_without_data
from gimbalscope.model.clock import Clock
from gimbalscope.model.importing import is_motion_capture
from gimbalscope.ui.linked_models import linked_asset
from gimbalscope.ui.store import Playhead, Store
from gimbalscope.ui.widgets.basics import Text
from gimbalscope.ui.widgets.controls import Chooser
from gimbalscope.ui.widgets.transport import Transport

_REST, _ALL = "rest", "all"


@lru_cache(maxsize=2)
def _can_play_together(animations: tuple[Animation, ...]) -> bool:
    """Whether the clips animate different things, as a door's and a wheel's do. FBX takes never qualify."""
    targets = [(each.node, each.path) for clip in animations for each in clip.channels]
    return len(set(targets)) == len(targets) and not any(clip.span or clip.frame_rate for clip in animations)


@lru_cache(maxsize=2)
def _targets(animations: tuple[Animation, ...]) -> set[int]:
    return {channel.node for animation in animations for channel in animation.channels}


@lru_cache(maxsize=2)
def _frame_rate(played: tuple[Animation, ...]) -> float | None:
    """The file's; or else that of a single clip's keys, if there is one at most frames."""
    if len(played) != 1 or played[0].frame_rate or played[0].first_stamp is not None:
        return played[0].frame_rate if played else None
    (clip,), rate = played, rate_of_keys(played[0].channels)
    is_baked = rate and any(2 * len(each.keys.times) > rate * clip.duration for each in clip.channels)
    return rate if is_baked else None


def _moment(clock: Clock, frame_rate: float | None) -> str:
    if not frame_rate:
        return f"{clock.time:6.2f} s"
    frame, width = math.floor(clock.time * frame_rate + 1e-3), len(f"{clock.end * frame_rate:.0f}")
    return f"{clock.time:5.2f} s · frame {frame:>{width}}"


class Timeline(Transport):
    """Each move of its clock becomes the store's playhead, which Hierarchy and Camera share."""

    def __init__(self, store: Store) -> None:
        clip, no_data = Chooser(store, "Animation"), Text("", "warning", size=11)
        super().__init__(
            store, Clock(self._moved, stride=1 / 30, ending="loop"), "the animation", no_data, clip
        )
        self._no_data = no_data
        self._animations: tuple[Animation, ...] = ()
        self.clip = clip
        clip.setMinimumWidth(130)
        clip.setMaximumWidth(210)
        clip.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        clip.chosen.connect(self._choose)

    def _start_of(self, clip: int | None) -> Playhead:
        played = self._animations if clip is None else self._animations[clip : clip + 1]
        return Playhead(clip, min((each.start for each in played), default=0.0), played)

    @property
    def _usual(self) -> Playhead:
        """What plays if none is chosen."""
        return self._start_of(None if _can_play_together(self._animations) else 0)

    def go_to(self, clip: int, time: float) -> None:
        self.clock.pause()
        self._store.set_playhead(self._start_of(clip)._replace(time=time))

    def _choose(self, key: str) -> None:
        self.clock.pause()
        self._store.set_playhead(None if key == _REST else self._start_of(None if key == _ALL else int(key)))

    def _moved(self) -> None:
        head = self._store.playhead or self._usual
        self._store.set_playhead(head._replace(time=self.clock.time))

    def refresh(self) -> None:
        """Call it before showing the scene: a change to an animated node ends the playback."""
        store, scene = self._store, self._store.document.scene
        asset = linked_asset(store, scene.asset)
        earlier, animations = self._animations, asset.animations if asset else ()
        self._animations = animations
        self.setVisible(bool(animations))
        targets = _targets(animations)
        animated = [node for node in scene.nodes if node.asset_node in targets]
        if store.playhead and animated != store.animated_nodes:
            store.playhead = None
        store.animated_nodes = animated
        if asset and animations is not earlier and is_motion_capture(asset):
            store.playhead = store.playhead or self._usual
        head = store.playhead
        if head is None:
            self.clock.pause()
        played = (head or self._usual).animations
        start, frame_rate = min((each.start for each in played), default=0), _frame_rate(played)
        self.clock.stride = 1 / (frame_rate or 30)
        self.clock.set_span(start, max((each.end for each in played), default=0))
        self.clock.set_time(head.time if head else start)
        if asset and animations:
            names = {str(index): " ".join(each.name[:200].split()) for index, each in enumerate(animations)}
            together = {_ALL: "All animations"} if _can_play_together(animations) else {}
            if together and len(animations) == 1 and animations[0].first_stamp is not None:
                together, names = {_ALL: "The recording"}, names if head and head.clip is not None else {}
            self.clip.set_options({_REST: "Rest pose"} | together | names)
            self.clip.show_key(_REST if head is None else _ALL if head.clip is None else str(head.clip))
            self.readout.setText(_moment(self.clock, frame_rate))
            recordings = (each for each in played if each.first_stamp is not None)
            missing = [
                name for each in recordings for name in frames_without_data(asset, each, self.clock.time)
            ]
            self._no_data.setText(f"No data here for {some_of(missing, 1, 16)}" if missing else "")
            self._no_data.setToolTip("Its nearest transform is shown; tf2 would refuse." if missing else "")
