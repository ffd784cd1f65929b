"""The macOS back end's logic, over fakes. They can't show that macOS behaves as they do."""

import importlib
from contextlib import closing
from types import SimpleNamespace

import mss.darwin
import numpy as np
import pytest

from deskhand.core.errors import DeskhandError, NoDesktopError, StoppedError
from deskhand.desktop import system
from deskhand.desktop.capture import Camera
from deskhand.desktop.input import InputDevices
from deskhand_parsers.geometry import Box
from tests.desktop.fake_mac import Mac
from tests.support.person import until

RETINA, PLAIN = Box(0, 0, 400, 300), Box(-300, -50, 0, 250)
SHIFT, CONTROL, OPTION, COMMAND, CAPS_LOCK = (1 << bit for bit in (17, 18, 19, 20, 16))
ENTER, X = 0x24, 2
FRENCH = list("qax&"), list("QAX1"), list("qax&")


@pytest.fixture
def mac(pretend, monkeypatch):
    fake = Mac([RETINA, PLAIN])
    pretend(
        "macos", AppKit=fake.library, Quartz=fake.library, ApplicationServices=fake.library, objc=fake.objc
    )
    keys = importlib.import_module("deskhand.desktop.macos.keys")
    fake.layout = FRENCH
    monkeypatch.setattr(keys, "read_layout", lambda: keys.Layout(*fake.layout))
    return fake


def test_a_retina_pixel_and_one_left_of_the_origin_are_clicked_in_points(mac, monkeypatch):
    def grab(monitor):
        retina = monitor["left"] == 0 and not mss.darwin.IMAGE_OPTIONS & 1 << 4
        picture = np.zeros((monitor["height"] * (1 + retina), monitor["width"] * (1 + retina), 4), np.uint8)
        picture[(510, 80) if retina else (20, 10)] = 255
        return picture

    listed = [
        {"left": b.x1, "top": b.y1, "width": b.width, "height": b.height} for b in (RETINA, RETINA, PLAIN)
    ]
    monkeypatch.setattr(mss.darwin, "IMAGE_OPTIONS", mss.darwin.IMAGE_OPTIONS)
    monkeypatch.setattr(mss, "MSS", lambda: SimpleNamespace(monitors=listed, grab=grab, close=lambda: None))
    frame, hands = Camera().capture(), InputDevices()
    for y, x in np.argwhere(frame.image[..., 0]):
        hands.click(frame.to_pointer((x, y)))
    assert [event.point for event in mac.posted if event.kind == 1] == [(-290, -30), (40, 255)]


def test_a_double_click_counts_and_a_drag_drags(mac):
    hands = InputDevices()
    hands.click((5, 5), count=2)
    assert [(event.kind, event.fields[1]) for event in mac.posted] == [(1, 1), (2, 1), (1, 2), (2, 2)]
    mac.posted.clear()
    hands.drag((5, 5), (-80, 9))
    hands.scroll((9, 9), "right", 1)
    assert [event.kind for event in mac.posted[:-1]] == [1, *[6] * 21, 2, 5]
    assert mac.posted[-1].wheels == (0, -3)


@pytest.mark.parametrize(("layout", "code"), [(FRENCH, 1), ((list("фы"), list("ФЫ"), list("as")), 0)])
def test_select_all_is_never_quit(mac, layout, code):
    mac.layout = layout
    InputDevices().press(("super", "a"))
    sent = [(event.code, event.down, event.flags) for event in mac.posted]
    assert sent == [(0x37, True, COMMAND), (code, True, COMMAND), (code, False, COMMAND), (0x37, False, 0)]


def test_a_key_that_the_layout_lacks_presses_nothing(mac):
    with pytest.raises(DeskhandError, match=r"no key for super\+z"):
        InputDevices().press(("super", "z"))
    assert mac.posted == []


def test_text_goes_as_unicode_on_its_own_key_where_there_is_one(mac):
    InputDevices().write("a1😀\n", 0, lambda: None)
    sent = [(event.code, event.text, event.flags) for event in mac.posted if event.down]
    assert sent == [(1, "a", 0), (0x38, "", SHIFT), (3, "1", SHIFT), (0, "😀", 0), (ENTER, "", 0)]


@pytest.mark.parametrize("count", range(1, 6))
def test_a_stop_at_any_point_of_a_chord_leaves_nothing_down(mac, count):
    post = mac.library.CGEventPost

    def interrupted(tap, event):
        post(tap, event)
        if len(mac.posted) == count:
            raise StoppedError

    mac.library.CGEventPost = interrupted
    with pytest.raises(StoppedError):
        InputDevices().press(("shift", "super", "a"))
    assert not any({event.code: event.down for event in mac.posted}.values())
    assert mac.posted[-1].flags == 0


def test_only_a_persons_exact_chord_is_a_hotkey_and_the_app_never_sees_it(mac):
    heard, both = [], CONTROL | OPTION
    with closing(system.backend().open_hotkeys(heard.append, lambda: None)) as hotkeys:
        hotkeys.bind({"confirm": ("ctrl", "alt", "enter"), "stop": ("ctrl", "alt", "x")})
        assert mac.key(ENTER, flags=both, pid=77)
        assert mac.key(ENTER, flags=both | SHIFT)
        assert heard == []
        assert not mac.key(ENTER, flags=both | CAPS_LOCK)
        assert not mac.key(ENTER, repeat=1)  # the modifiers came up first
        assert not mac.key(ENTER, down=False)
        for _ in range(2):  # the release in between is lost
            assert not mac.key(X, flags=both)
    assert heard == ["confirm", "stop", "stop"]


def test_a_paused_tap_comes_back_and_a_lost_one_is_reported(mac):
    lost = []
    hotkeys = system.backend().open_hotkeys(print, lambda: lost.append(True))
    mac.tap_on = False
    assert until(lambda: mac.tap_on) and hotkeys.alive
    mac.tap_allowed = mac.tap_on = False
    assert until(lambda: lost and not hotkeys.alive)


@pytest.mark.parametrize(("grant", "name"), [("trusted", "Accessibility"), ("recording", "Screen Recording")])
def test_nothing_works_blind_without_a_permission(mac, grant, name):
    hands = InputDevices()
    setattr(mac, grant, False)
    assert [what for what, _ in system.missing_permissions()] == [name]
    for attempt in (
        InputDevices,
        system.backend().open_windows,
        Camera().capture,
        lambda: hands.check_reach(1),
    ):
        with pytest.raises(NoDesktopError, match=f"Privacy & Security > {name}"):
            attempt()


def test_a_locked_switched_or_unknown_session_counts_as_locked(mac):
    assert not system.screen_is_locked()
    for session in (mac.session | {"CGSSessionScreenIsLocked": 1}, {"kCGSSessionOnConsoleKey": 0}, None):
        mac.session = session
        assert system.screen_is_locked()


def test_windows_their_kinds_the_focus_and_what_a_click_would_reach(mac):
    mac.window(1, 10, Box(0, 0, 90, 20), layer=103)
    mac.window(2, 10, Box(300, 30, 380, 130), layer=101)
    dock = mac.window(3, 20, RETINA, layer=20)
    alert = mac.window(4, 10, Box(50, 50, 150, 100), AXSubrole="AXDialog")
    main = mac.window(5, 10, Box(10, 30, 390, 290), title="Notes", AXSubrole="AXStandardWindow")
    windows = system.backend().open_windows()
    assert windows.focused() is None
    windows.activate(5)
    assert (main["performed"], mac.apps[10]["AXFrontmost"]) == ("AXRaise", True)
    mac.apps[10]["AXFocusedWindow"] = alert
    stack = windows.stack()
    assert [(window.id, window.kind) for window in stack.windows] == [
        (2, "menu"),
        (4, "dialog"),
        (5, "window"),
    ]
    assert (stack.ignored, stack.focus) == ((Box(0, 0, 90, 20),), 4)
    for mac.hit, point, reached in ((main, (200, 280), 5), (dock, (200, 280), 3), (None, (60, 60), 4)):
        assert windows.at(point) == reached


def test_the_menu_bar_and_each_dialog_have_their_window(mac):
    bar = Box(0, 0, 400, 24)
    mac.window(1, 2, Box(-300, -50, 0, -26), layer=24)
    mac.window(2, 2, bar, layer=24, title="Menubar")
    sheet = mac.window(3, 10, Box(50, 60, 150, 100), AXSubrole="AXDialog")
    mac.window(4, 20, Box(0, 30, 99, 99), title="Mail", AXSubrole="AXStandardWindow")
    main = mac.window(5, 10, Box(10, 30, 390, 290), title="Notes", AXSubrole="AXStandardWindow")
    mac.window(6, 10, Box(20, 40, 380, 280), title="Older", AXSubrole="AXStandardWindow")
    mac.system["AXFocusedApplication"] = mac.apps[10]
    windows = system.backend().open_windows()
    for mac.apps[10]["AXFocusedWindow"], front in ((main, 5), (sheet, 3)):
        found = {window.id: window for window in windows.stack().windows}
        assert {window.id: window.menu_bar for window in found.values() if window.menu_bar} == {front: bar}
        assert {window.id: window.owner for window in found.values() if window.owner} == {2: front, 3: 5}
        assert found[2].client == found[front].client


def test_a_rotated_monitor_keeps_its_sides(mac, monkeypatch):
    def grab(place):
        return np.zeros((place["height"], place["width"], 4), np.uint8)

    mac.screens = [Box(0, 0, 300, 400)]
    swapped = [{"left": 0, "top": 0, "width": 400, "height": 300}] * 2
    monkeypatch.setattr(mss.darwin, "IMAGE_OPTIONS", mss.darwin.IMAGE_OPTIONS)
    monkeypatch.setattr(mss, "MSS", lambda: SimpleNamespace(monitors=swapped, grab=grab, close=lambda: None))
    assert Camera().capture().box == Box(0, 0, 300, 400)


def test_the_recorder_hears_clicks_text_shortcuts_and_scrolling(mac):
    heard = []
    with closing(system.backend().open_watcher(heard.append)):
        assert mac.event(1, point=(-20.5, 7.2), flags=SHIFT) and mac.event(2)
        for code, text, flags in ((1, "a", 0), (1, "A", SHIFT), (0, "œ", OPTION), (0, "q", COMMAND)):
            assert mac.key(code, flags=flags, text=text)
        assert mac.key(0x7B, text="\uf702") and mac.key(ENTER, text="\r") and mac.key(2, flags=OPTION)
        for lines in (-1, -1, -1, -1, 0):
            assert mac.event(22, fields={11: lines, 12: 0})
    down, up, *rest = heard
    assert (down.point, down.button, down.down, down.held, up.down) == (
        (-21, 7),
        "left",
        True,
        ("shift",),
        False,
    )
    assert [(key.chord, key.text) for key in rest[:7]] == [
        *[(("a",), "a"), (("shift", "a"), "A"), ((), "œ"), (("super", "q"), "")],
        *[(("left",), ""), (("enter",), ""), ((), "")],
    ]
    assert [wheel.direction for wheel in rest[7:]] == ["down", "down"]
