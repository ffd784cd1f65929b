"""What the Windows back end decides where a live test can't go: real keys, elevation and several scales."""

import ctypes
import importlib
import os
import queue
from contextlib import closing
from types import SimpleNamespace as Bag
from unittest import mock

import pytest

from deskhand.core.errors import DeskhandError, NoDesktopError, StoppedError
from deskhand.desktop import system
from deskhand.desktop.input import InputDevices
from deskhand_parsers.geometry import Box
from tests.support.person import until

CTRL, ALT, RIGHT_ALT, SHIFT, ENTER, A = 0xA2, 0xA4, 0xA5, 0xA0, 0x0D, 0x41
EXTENDED, UP, UNICODE = 1, 2, 4
MONITORS = {96: (0, 0, 1920, 1080), 192: (-2560, 0, 0, 1440)}


class Win:
    def __init__(self):
        self.sent, self.down, self.pointer, self.messages = [], set(), (5, 5), queue.SimpleQueue()
        self.dll = dll = mock.Mock()
        dll.GetAwarenessFromDpiAwarenessContext.return_value = 2
        for name in (
            "GetThreadDpiAwarenessContext",
            "GetForegroundWindow",
            "GetKeyboardLayout",
            "SetWindowsHookExW",
        ):
            getattr(dll, name).return_value = 1
        dll.CallNextHookEx.return_value = 0
        dll.MapVirtualKeyExW = lambda code, kind, layout: code + 1
        dll.VkKeyScanExW = lambda character, layout: {"/": 0x137, "@": 0x651}.get(chr(character.value), -1)
        dll.GetAsyncKeyState = lambda code: -0x8000 if code in self.down else 1
        dll.SetCursorPos = lambda *point: setattr(self, "pointer", point)
        dll.GetDpiForMonitor = lambda monitor, kind, across, _: setattr(across._obj, "value", monitor.value)
        dll.GetMessageW = lambda *_: self.messages.get()
        dll.PostThreadMessageW = lambda *_: self.messages.put(0)
        dll.SendInput = self._send
        self.api = Bag(
            GetCursorPos=lambda: self.pointer,
            GetSystemMetrics=lambda index: 0,
            EnumDisplayMonitors=lambda: [(dpi, None, rect) for dpi, rect in MONITORS.items()],
        )

    def _send(self, count, pointer, size):
        assert size == 40  # Windows refuses any other
        mouse, key = pointer._obj.event.mouse, pointer._obj.event.keyboard
        self.sent.append((key.code, key.scan, key.flags) if pointer._obj.kind else (mouse.flags, mouse.data))
        return 1

    def key(self, code, flags=0, time=10_000):
        """Says whether the app got it."""
        event = (ctypes.c_uint32 * 4)(code, 0, flags, time)
        return not self.dll.SetWindowsHookExW.call_args.args[1](0, 0x100, ctypes.addressof(event))


@pytest.fixture
def win(pretend, monkeypatch):
    fake = Win()
    unused = dict.fromkeys(("win32clipboard", "win32con", "win32gui", "win32process", "win32security"), Bag())
    pretend("windows", win32api=fake.api, pywintypes=Bag(error=OSError), **unused)
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: fake.dll, raising=False)
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
    return fake


def test_text_goes_as_utf16_and_shift_home_is_not_the_number_pads(win):
    hands = InputDevices()
    hands.write("😀\t", 0, lambda: None)
    hands.press(("shift", "home"))
    hands.press(("ctrl", "/"))
    assert [event for event in win.sent if not event[2] & UP] == [
        *[(0, 0xD83D, UNICODE), (0, 0xDE00, UNICODE), (9, 10, 0)],
        *[(SHIFT, SHIFT + 1, 0), (0x24, 0x25, EXTENDED)],
        *[(CTRL, CTRL + 1, 0), (SHIFT, SHIFT + 1, 0), (0x37, 0x38, 0)],
    ]
    assert len(win.sent) == 16
    with pytest.raises(DeskhandError, match="no key for"):
        hands.press(("ctrl", "@"))


def test_a_left_handed_click_and_a_sideways_notch_left_of_the_origin(win):
    win.api.GetSystemMetrics = lambda index: 1
    hands = InputDevices()
    hands.click((-900, 40))
    hands.scroll((-900, 40), "left", 2)
    assert (win.pointer, win.sent) == ((-900, 40), [(0x8, 0), (0x10, 0), (0x1000, -120), (0x1000, -120)])


def test_no_button_is_sent_where_the_pointer_did_not_arrive(win):
    win.dll.SetCursorPos = lambda *point: 0
    with pytest.raises(DeskhandError, match="didn't stay"):
        InputDevices().click((70, 70), "right")
    assert win.sent == []


def test_a_drag_that_ends_in_a_corner_lets_go(win):
    win.down = {1}
    with pytest.raises(StoppedError):
        InputDevices().drag((-2560, 0), (50, 50))
    assert win.sent == [(0x2, 0), (0x4, 0)]


def test_a_killed_processs_modifier_is_released_at_the_start(win):
    win.down = {CTRL}
    InputDevices()
    assert win.sent == [(CTRL, CTRL + 1, UP)]


def test_an_elevated_or_unknown_process_is_refused(win, monkeypatch):
    levels = {os.getpid(): 0x2000, -1: 0x1000, -2: 0x3000, -3: None}
    monkeypatch.setattr(
        importlib.import_module("deskhand.desktop.windows.processes"), "integrity_of", levels.get
    )
    InputDevices().check_reach(-1)
    for pid in (-2, -3):
        with pytest.raises(DeskhandError, match="as administrator"):
            InputDevices().check_reach(pid)


def test_a_process_with_scaled_coordinates_is_refused(win):
    win.dll.GetAwarenessFromDpiAwarenessContext.return_value = 1
    for part in (InputDevices, system.backend().open_windows):
        with pytest.raises(NoDesktopError, match="display scaling"):
            part()


def test_a_desktop_that_cannot_be_opened_counts_as_locked(win):
    win.dll.OpenInputDesktop.return_value = None
    assert system.screen_is_locked()


def test_tree_boxes_grow_from_their_own_monitors_origin(win):
    assert system.backend().open_windows().from_tree(Box(10, 10, 30, 30)) == Box(10, 10, 30, 30)
    assert system.backend().open_windows().from_tree(Box(-2460, 10, -2440, 30)) == Box(-2360, 20, -2320, 60)


def test_only_a_persons_exact_chord_is_a_hotkey_and_the_app_never_sees_it(win):
    heard = []
    with closing(system.backend().open_hotkeys(heard.append, lambda: None)) as hotkeys:
        hotkeys.bind({"confirm": ("ctrl", "alt", "enter"), "rest": ("ctrl", "alt", "a")})
        win.down = {CTRL, RIGHT_ALT}  # AltGr
        assert win.key(A) and win.key(A, 0x80)
        win.down = {CTRL, ALT}
        assert win.key(ENTER, 0x10)  # injected
        assert heard == []
        assert not win.key(ENTER) and not win.key(ENTER, time=10_500)  # a repeat
        assert not win.key(ENTER, time=20_000)  # a new press, after a release that was lost
        win.down = set()
        assert not win.key(ENTER, 0x80, time=20_100)
        assert win.key(ENTER, time=20_200)
    assert heard == ["confirm", "confirm"]


def test_the_recorder_hears_capitals_altgr_accents_shortcuts_and_the_wheel(win):
    def to_unicode(code, scan, state, units, *_):
        units.raw = ("´" if code == 0xDD else "ą" if state[0x12] else "A" if state[0x10] else "a").encode(
            "utf-16-le"
        )
        return -1 if code == 0xDD else 1

    heard = []
    win.dll.ToUnicodeEx, win.dll.GetKeyState = to_unicode, lambda code: 0
    with closing(system.backend().open_watcher(heard.append)):
        hooks = {call.args[0]: call.args[1] for call in win.dll.SetWindowsHookExW.call_args_list}
        strokes = [
            ({SHIFT}, SHIFT),
            ({SHIFT}, A),
            ({CTRL, RIGHT_ALT}, A),
            (set(), 0xDD),
            (set(), A),
            ({CTRL}, A),
        ]
        for win.down, code in strokes:
            event = (ctypes.c_uint32 * 4)(code, 0, 0, 0)
            assert not hooks[13](0, 0x100, ctypes.addressof(event))
        for message, turn in ((0x201, 0), (0x20A, -240)):
            event = (ctypes.c_int32 * 3)(-9, 7, turn << 16)
            assert not hooks[14](0, message, ctypes.addressof(event))
    *keys, click, first, second = heard
    assert [(key.chord, key.text) for key in keys] == [
        (("shift", "a"), "A"),
        ((), "ą"),
        (("a",), "á"),
        (("ctrl", "a"), ""),
    ]
    assert (click.point, click.button, click.down, click.held) == ((-9, 7), "left", True, ("ctrl",))
    assert first.direction == second.direction == "down"


def test_a_hook_that_is_refused_or_cannot_be_renewed_is_reported(win):
    lost = []
    hotkeys = system.backend().open_hotkeys(print, lambda: lost.append(True))
    win.dll.SetWindowsHookExW.return_value = None
    win.messages.put(1)
    assert until(lambda: lost and not hotkeys.alive)
    with pytest.raises(NoDesktopError, match="refused the keyboard hook"):
        system.backend().open_hotkeys(print, print)
