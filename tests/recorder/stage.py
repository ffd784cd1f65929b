"""A person at an in-memory screen, whose pictures come with their exact parse."""

import time
from concurrent.futures import Future
from dataclasses import replace

from ruamel.yaml import YAML

from deskhand.core.keys import parse_chord
from deskhand.desktop.events import ButtonEvent, KeyEvent, MoveEvent, WheelEvent
from deskhand.engine.view import View
from deskhand.recorder.composer import Composer
from deskhand.recorder.frame_buffer import FrameBuffer
from deskhand.recorder.gestures import GestureBuilder
from deskhand.recorder.interpreter import Interpreter
from deskhand.recorder.saving import job_text
from tests.support.painted import painted

STOP = ("ctrl", "alt", "x")


def steps_of(text):
    """Without the `focus` that begins every job."""
    return YAML(typ="base").load(text)["steps"][1:]


class Stage:
    def __init__(self, *elements, terminal=None, cells=(), **options):
        self._screens, self._gestures, self.clipboard = {}, [], ""
        self._now = self._paint(elements, **options)
        self._frames = FrameBuffer(lambda: self._now)
        self._builder = GestureBuilder(self._frames, [STOP], self._fetch, self._gestures.append)
        self.composer = Composer(None, frozenset(cells))
        self._interpreter = Interpreter(self, self.composer, terminal)

    def show(self, *elements, **options):
        self._now = self._paint(elements, **options)
        self._frames.capture()

    def point(self, element):
        self._builder.hear(MoveEvent(time.monotonic(), element.box.centre))

    def click(self, element, button="left", held=(), to=None):
        self._frames.capture()
        self._builder.hear(ButtonEvent(time.monotonic(), element.box.centre, button, True, held))
        self._builder.hear(ButtonEvent(time.monotonic(), (to or element).box.centre, button, False, held))

    def scroll(self, element, notches):
        for _ in range(notches):
            self._builder.hear(WheelEvent(time.monotonic(), element.box.centre, "down"))

    def type(self, text):
        for character in text:
            self._builder.hear(KeyEvent(time.monotonic(), (character,), character))

    def press(self, *chords):
        for chord in chords:
            self._builder.hear(KeyEvent(time.monotonic(), parse_chord(chord)))

    def finish(self, interrupted=False):
        self._builder.close(self._frames.latest)
        self._frames.deliver()
        for gesture in self._gestures:
            self._interpreter.take(gesture, interrupted and gesture is self._gestures[-1])
        self._interpreter.finish()
        self.text = job_text(self.composer.draft, "job", [], "pictures")
        return steps_of(self.text)

    def view(self, snapshot, window):
        return View(snapshot, self._screens[snapshot])

    def read(self, snapshot, box):
        return next((e.text for e in self._screens[snapshot].elements if e.box == box), "").strip("*")

    def is_masked(self, snapshot, box):
        return any(e.box == box and set(e.text) == {"*"} for e in self._screens[snapshot].elements)

    def with_icons_named(self, view, *_):
        return view

    def _paint(self, elements, ignored=(), **options):
        view = painted(*elements, **options)
        snapshot = replace(view.snapshot, ignored=ignored)
        self._screens[snapshot] = view.screen
        return snapshot

    def _fetch(self):
        (text := Future()).set_result(self.clipboard)
        return text
