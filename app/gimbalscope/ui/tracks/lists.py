"""The list of open tracks, and the list of one source's channels."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from gimbalscope.formats.display.numbers import shortened
from gimbalscope.formats.tracks.track_file import ChannelInfo
from gimbalscope.model.tracks import Viewed
from gimbalscope.ui.tracks.entries import Entries, Entry


class _List(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("list")
        self.setAccessibleName(name)
        self.setIconSize(QSize(9, 9))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def _show_texts(self, texts: Sequence[str], most_rows: int) -> None:
        while self.count() > len(texts):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(texts) - self.count()))
        for place, text in enumerate(texts):
            self.item(place).setText(text)
        self.setFixedHeight(min(len(texts), most_rows) * max(self.sizeHintForRow(0), 0) + 7)


def _title(entry: Entry) -> str:
    if isinstance(entry.outcome, Viewed):
        state = f"{len(entry.outcome.track):,}"
    else:
        state = "no poses" if entry.is_live else "reading…" if entry.outcome is None else "not read"
    if len(entry.channels) > 1 and entry.channel:
        return f"{shortened(entry.channel, 24)} · {shortened(entry.name, 26)}"
    return f"{shortened(entry.name, 26)} · {state}"


def _channel_title(channel: ChannelInfo) -> str:
    kind = "" if channel.kind == channel.name.lower() else f" · {channel.kind}"
    fault = f" · {channel.nan_count:,} NaN" if channel.nan_count else ""
    return f"{shortened(channel.name, 60)}{kind} · {channel.count:,}{fault}"


class TrackList(_List):
    def __init__(self) -> None:
        super().__init__("Open tracks")

    def show_entries(self, entries: Entries, colours: Sequence[str]) -> None:
        self.blockSignals(True)
        self._show_texts(list(map(_title, entries.all)), len(entries.all))
        for place in range(self.count()):
            self.item(place).setData(Qt.ItemDataRole.DecorationRole, QColor(colours[place % len(colours)]))
        self.setCurrentRow(entries.chosen)
        self.blockSignals(False)
        self.setVisible(bool(entries.all))


class ChannelList(_List):
    """A click on a name goes to that channel. A tick shows it beside the others."""

    chosen = Signal(str)
    ticked = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__("Channels")
        self._names: list[str] = []
        self._was_ticked = False
        self.itemPressed.connect(self._press)
        self.itemChanged.connect(self._tick)
        self.itemClicked.connect(self._choose)

    def _press(self) -> None:
        self._was_ticked = False

    def _tick(self, item: QListWidgetItem) -> None:
        self._was_ticked = True
        self.ticked.emit(self._names[self.row(item)], item.checkState() == Qt.CheckState.Checked)

    def _choose(self, item: QListWidgetItem) -> None:
        if not self._was_ticked:
            self.chosen.emit(self._names[self.row(item)])
        self._was_ticked = False

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.chosen.emit(self._names[self.currentRow()])
        else:
            super().keyPressEvent(event)
        self._was_ticked = False

    def show_channels(self, entries: Entries, fault_colour: str) -> None:
        entry = entries.current
        channels = entry.channels if entry else ()
        self._names = [each.name for each in channels]
        shown = {each.channel for each in entries.all if entry and each.source == entry.source}
        self.blockSignals(True)
        self._show_texts(list(map(_channel_title, channels)), 6)
        for place, name in enumerate(self._names):
            colour = QColor(fault_colour) if channels[place].nan_count else None
            self.item(place).setData(Qt.ItemDataRole.ForegroundRole, colour)
            self.item(place).setCheckState(
                Qt.CheckState.Checked if name in shown else Qt.CheckState.Unchecked
            )
        if entry and entry.channel in self._names and not self.hasFocus():
            self.setCurrentRow(self._names.index(entry.channel))
        self.blockSignals(False)
