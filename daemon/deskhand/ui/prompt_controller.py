"""Runs the prompt with its outline and labels, and times how long the person has seen the outline."""

from __future__ import annotations

import base64
import math
import time
from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from deskhand.ipc.messages import NUMBERS, Outline, Picture, PreviewEvent, is_command
from deskhand.ui import theme
from deskhand.ui.marks import Labels, Marks, Still
from deskhand.ui.placement import CARD_GAP, Monitor, centred, emptiest_spot, monitor_of, move_clear
from deskhand.ui.prompt import Prompt
from deskhand.ui.surface import Surface, monitors, on_monitor
from deskhand_parsers.geometry import Box

COLOURS = {"sure": theme.BLUE, "unsure": theme.VIOLET, "risky": theme.RED}
# The height that a full list of suggestions takes, so that the field stays put as the list grows.
MAX_HEIGHT = 350
NOTE_ROOM = 45


class PromptController(QObject):
    reply = Signal(object)
    finished = Signal(object)
    """The message that is to follow once all this has left the screen."""

    def __init__(self, monitor: Monitor, numbered: bool, menus: Sequence[Picture] = ()) -> None:
        super().__init__()
        self._menus = [_still(menu) for menu in menus]
        self._monitor = monitor
        self._answered = False
        self._preview: PreviewEvent | None = None
        """Only while it is for the words in the field."""
        self._ring: Marks | None = None
        self._outlined: Outline | None = None
        self._labels: list[Labels] = []
        self._controls: list[Box] = []
        self._seen_from = math.inf
        self._seen: dict[str, float] = {}
        self._arming = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._arming.timeout.connect(self._arm)
        self.prompt = prompt = Prompt()
        if numbered:
            prompt.begin_numbers()
        prompt.changed.connect(self._words_changed)
        prompt.enter_pressed.connect(self._record_seen_time)
        prompt.submitted.connect(self._submit)
        prompt.nudged.connect(lambda: self._place_among_labels(avoid=self._spot))
        prompt.forgotten.connect(lambda words: self.reply.emit({"op": "forget", "words": words}))
        for signal in (prompt.dismissed, prompt.keyboard.lost):
            signal.connect(lambda: self.finished.emit({"op": "dismiss"}))
        self._home = centred(prompt.lay_out(self._room), monitor.usable, 0.25)
        self._spot: Box = self._home
        prompt.put(monitor, self._spot)

    @property
    def surfaces(self) -> list[Surface]:
        """Its windows, lowest first."""
        return [*self._menus, *filter(None, [self._ring]), *self._labels, self.prompt]

    def remove(self) -> None:
        self._arming.stop()
        for surface in reversed(self.surfaces):
            surface.remove()
        self.deleteLater()

    def preview(self, event: PreviewEvent) -> None:
        prompt, first, self._answered = self.prompt, not self._answered, True
        if (event["words"], event["control"]) != (prompt.words, prompt.control):
            if first:
                self._send_words()
            return
        self._disarm()
        self._preview, prompt.note = event, event["note"]
        self._outline(event["outline"])
        prompt.offer(event["suggestions"])
        self._arrange()
        self._start_arming()

    def label(self, boxes: list[Box]) -> None:
        self._labels += [Labels(here, each) for each in monitors() if (here := on_monitor(boxes, each))]
        self._controls = list(on_monitor(boxes, self._monitor).values())
        self._place_among_labels()

    @property
    def _room(self) -> int:
        return self._monitor.usable.width - 2 * CARD_GAP

    def _place_among_labels(self, avoid: Box | None = None) -> None:
        width, height = self.prompt.lay_out(self._room)
        self._home = emptiest_spot((width, height + NOTE_ROOM), self._controls, avoid, self._monitor.usable)
        self._arrange()

    def _outline(self, outline: Outline | None) -> None:
        old, self._outlined = self._outlined, outline
        if self._ring and outline and old and old["box"] == outline["box"]:
            self._ring.recolour(COLOURS[outline["tone"]])
            return
        if self._ring:
            self._ring.remove()
        self._ring = None
        if outline:
            box = Box(*outline["box"])
            monitor = monitor_of(box, monitors())
            if here := on_monitor([box], monitor):
                self._ring = Marks(here, monitor, COLOURS[outline["tone"]], numbered=False)
                self._ring.first_painted.connect(self._start_arming)

    def _arrange(self) -> None:
        prompt, area = self.prompt, self._monitor.usable
        width, height = prompt.lay_out(self._room)
        x, y, _, _ = self._home if prompt.numbered else self._spot
        y = max(area.y1, min(y, area.y2 - height))
        max_height = height if prompt.numbered else max(height, MAX_HEIGHT)
        marks = self._ring.boxes if self._ring else []
        self._spot = move_clear(Box(x, y, x + width, y + height), max_height, marks, area)
        prompt.put(self._monitor, self._spot)

    def _start_arming(self) -> None:
        preview, ring = self._preview, self._ring
        if not (preview and preview["outline"] and preview["outline"]["enter"] and ring and ring.painted):
            return
        if not any(self._spot.holds(box.centre) for box in ring.boxes):  # it found no room to move to
            self._seen_from = time.monotonic()
            self._arming.start(math.ceil(1000 * preview["seen_after"]) + 1)

    def _arm(self) -> None:
        if self._ring and self._outlined:
            self.prompt.enter = self._outlined["enter"]
            self._ring.recolour(theme.GREEN)
            self._arrange()

    def _disarm(self) -> None:
        self._arming.stop()
        self._preview, self._seen, self._seen_from, self.prompt.enter = None, {}, math.inf, ""
        if self._ring and self._outlined:
            self._ring.recolour(COLOURS[self._outlined["tone"]])

    def _words_changed(self) -> None:
        self._disarm()
        self._arrange()
        self._send_words()

    def _send_words(self) -> None:
        if self._answered:
            self.reply.emit(self._message("typed"))

    def _record_seen_time(self, since_last_change: float) -> None:
        """Notes how long the outline showed before Enter, by the keyboard's clock too in case we stalled."""
        self._seen = {}
        if self._preview and self.prompt.enter:
            seconds = min(since_last_change, time.monotonic() - self._seen_from)
            self._seen = {"outline": self._preview["token"], "seen_for": seconds}

    def _submit(self) -> None:
        if not is_command(self.prompt.words, NUMBERS):
            self.finished.emit(self._message("submit") | self._seen)
            return
        # The prompt stays open, or the keys that follow would go to the app underneath.
        self._disarm()
        self._outline(None)
        self.prompt.begin_numbers()
        self._arrange()
        self.reply.emit({"op": "numbers"})

    def _message(self, op: str) -> dict[str, object]:
        control = self.prompt.control
        return {"op": op, "words": self.prompt.words} | ({} if control is None else {"control": control})


def _still(picture: Picture) -> Still:
    monitor = monitor_of(box := Box(*picture["box"]), monitors())
    return Still(base64.b64decode(picture["png"]), monitor, monitor.to_qt(box))
