"""The contract of every back end, against a real window.

macOS and Windows have no private desktop. There these run only under DESKHAND_TEST_ON_THIS_DESKTOP=1.
"""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from unittest import mock

import pytest

from deskhand.core.keys import EDITING
from deskhand.desktop import system
from deskhand.desktop.capture import Camera
from deskhand.desktop.clipboard import Clipboard
from deskhand.desktop.input import InputDevices
from deskhand.desktop.virtual import VirtualDesktop
from deskhand_parsers.geometry import Box
from tests.support.person import until


class Probe:
    def __init__(self, cleanup):
        command = [sys.executable, Path(__file__).with_name("probe_app.py")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = cleanup.enter_context(subprocess.Popen(command, **pipes))
        cleanup.callback(self._process.terminate)
        self.hands = cleanup.enter_context(closing(InputDevices()))
        self.windows = cleanup.enter_context(closing(system.backend().open_windows()))
        self.ask("text")
        self.window = until(
            lambda: next((w for w in self.windows.stack().windows if w.title == "Probe ż"), None)
        )
        self.windows.activate(self.window.id)
        until(lambda: self.windows.focused() == self.window.id)
        self.pad, self.field = tuple(self.ask("pad")), tuple(self.ask("field"))

    def ask(self, what):
        print(file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())[what]

    def settles(self, what, expected):
        try:
            until(lambda: self.ask(what) == expected, seconds=10)
        finally:
            assert self.ask(what) == expected


@pytest.fixture(scope="module")
def _session():
    if sys.platform == "linux":
        with VirtualDesktop() as private, mock.patch.dict(os.environ, private.env):
            yield
    elif not os.environ.get("DESKHAND_TEST_ON_THIS_DESKTOP"):
        pytest.skip("it would work your own desktop")
    elif missing := system.missing_permissions():
        pytest.skip(f"{missing[0][0]} is not granted")
    else:
        yield


@pytest.fixture
def probe(_session):
    system.require_desktop()
    with ExitStack() as cleanup:
        yield Probe(cleanup)


def test_the_picture_the_window_list_and_the_pointer_agree(probe):
    assert not system.screen_is_locked()
    assert (probe.window.kind, probe.windows.at(probe.pad)) == ("window", probe.window.id)
    assert probe.window.box.holds(probe.pad)
    probe.hands.check_reach(probe.window.pid)

    def is_green():
        frame = camera.capture()
        x, y = frame.box_to_pixels(Box(*probe.pad, *probe.pad).grown(1)).centre
        red, green, blue = map(int, frame.image[y, x])
        return green > 1.5 * max(red, blue)

    with closing(Camera()) as camera:
        assert until(is_green, seconds=10)


def test_a_double_click_is_one(probe):
    probe.hands.move(probe.pad)
    probe.hands.click(probe.pad, count=2)
    names = ["Press", "Release", "DblClick", "Release"]
    probe.settles("events", [[name, *probe.pad] for name in names])


def test_a_drag_and_the_wheel(probe):
    end = probe.pad[0] + 90, probe.pad[1] + 20
    probe.hands.move(probe.pad)
    probe.hands.drag(probe.pad, end)
    probe.hands.scroll(probe.pad, "down", 2)
    probe.settles("events", [["Press", *probe.pad], ["Release", *end], ["down"], ["down"]])
    assert until(lambda: not probe.hands.anything_held())


def test_typing_selecting_and_pasting(probe):
    text = 'Zoë <a href="x">\n€1@/żółw 日本'
    probe.hands.move(probe.field)
    probe.hands.click(probe.field)
    probe.hands.write(text, 0.01, lambda: None)
    probe.settles("text", text)
    probe.hands.press((*EDITING.line_start[:-1], "shift", EDITING.line_start[-1]))
    probe.hands.press(("backspace",))
    clipboard = Clipboard()
    clipboard.put("é\nü")
    try:
        probe.hands.press(EDITING.paste)
        probe.settles("text", 'Zoë <a href="x">\né\nü')
    finally:
        clipboard.restore()


def test_injected_keys_are_no_hotkey_where_the_system_can_tell(probe):
    heard = []
    probe.hands.move(probe.field)
    probe.hands.click(probe.field)
    with closing(system.backend().open_hotkeys(heard.append, lambda: heard.append("lost"))) as hotkeys:
        hotkeys.bind({"first": ("q",)})
        probe.hands.press(("q",))
        probe.hands.press(("w",))
        probe.settles("text", "w" if sys.platform == "linux" else "qw")
        assert until(lambda: heard == (["first"] if sys.platform == "linux" else []))
        assert hotkeys.alive
