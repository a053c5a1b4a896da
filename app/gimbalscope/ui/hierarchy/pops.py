"""Diagnoses the clips of the scene's file, and takes the workspace to a pop."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gimbalscope.core.scenes.pops.diagnosis import Diagnosis
from gimbalscope.formats.scenes.asset import Animation, Asset
from gimbalscope.formats.scenes.pops import Diagnoses, diagnose_all
from gimbalscope.model.clock import Marks
from gimbalscope.ui.hierarchy.curves import CurvesPane, Subject
from gimbalscope.ui.hierarchy.pop_list import PopList
from gimbalscope.ui.store import Notice, Source, Store
from gimbalscope.ui.widgets.timeline import Timeline

_NONE: Diagnoses = {}


class Pops:
    """Its owner places `list` and `curves`."""

    def __init__(self, store: Store, timeline: Timeline, reveal: Callable[[int], object]) -> None:
        self._store, self._timeline, self._reveal = store, timeline, reveal
        self._asset: Asset | None = None
        self._found = _NONE
        self._source: Source | None = None
        self._marked: tuple[Animation | None, Diagnosis | None, str] | None = None
        self.list, self.curves = PopList(), CurvesPane(store, timeline.clock.scrub)
        self.list.chosen.connect(self.go_to)

    def go_to(self, place: int) -> None:
        assert self._asset is not None
        (clip, pop), store = self.list.pops[place], self._store
        self.list.show_chosen(place)
        self._timeline.go_to(self._asset.animations.index(clip), pop.shows_at)
        if node := next((each for each in store.document.scene.nodes if each.asset_node == pop.node), None):
            self._reveal(node.id)
        else:
            store.notify(Notice("That node has been deleted from the scene, and is still in the file."))
        self.curves.show_pop(pop)
        store.view_changed.emit()

    def _diagnoses(self, asset: Asset | None) -> Diagnoses:
        """The pops found in the asset's clips. Empty until the background job has finished."""
        if not asset or all(clip.first_stamp is not None for clip in asset.animations):
            return _NONE
        work = partial(diagnose_all, asset, asset.animations)
        found = self._store.assets.get((asset, "pops"), "Looking for pops", work)
        return found if isinstance(found, dict) else _NONE

    def _played(self, node: int | None) -> Animation | None:
        """Of several clips that play together, the one that moves the node."""
        clips = head.animations if (head := self._store.playhead) else ()
        moving = (clip for clip in clips if any(each.node == node for each in clip.channels))
        return next(moving, clips[0]) if clips else None

    def refresh(self, asset: Asset | None, node: int | None) -> None:
        """The last step of the owner's refresh, which it may start again. `node` is an index in the asset."""
        store, found = self._store, self._diagnoses(asset)
        if is_new := self._source is not store.source or found is not self._found:
            self._source, self._asset, self._found = store.source, asset, found
            self.list.show_found(asset, self._found)
        clip, clock = self._played(node), self._timeline.clock
        diagnosis = self._found.get(clip) if clip else None
        if self._marked != (marked := (clip, diagnosis, store.palette.error)):
            self._marked, times = marked, [pop.shows_at for pop in diagnosis.pops] if diagnosis else []
            clock.set_marks([Marks("pop", store.palette.error, np.sort(times))])
            self.list.show_notes(clip)
        subject = (
            Subject(asset, clip, node, diagnosis)
            if asset and clip and diagnosis and node is not None
            else None
        )
        self.curves.show_subject(subject, clock.time)
        # A character or a bare clip is taken to its worst pop, unless the user is ahead of us.
        # A level stays at rest.
        is_untouched = not clock.playing and clock.time == clock.start
        if (
            is_new
            and is_untouched
            and asset
            and self.list.pops
            and (asset.nodes[self.list.pops[0][1].node].is_bone or asset.bounds is None)
        ):
            self.go_to(0)
