import os
import threading
from contextlib import closing
from unittest import mock

import pytest
from Xlib import X, Xatom

from deskhand.desktop import system, x11
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.desktop.x11.windows import X11Windows


@pytest.fixture(scope="module", autouse=True)
def _session():
    with VirtualDesktop(window_manager=False) as private, mock.patch.dict(os.environ, private.env):
        yield


def test_a_chord_that_another_program_holds_is_named():
    chords = {"free": ("ctrl", "alt", "b"), "held": ("ctrl", "alt", "space")}
    with closing(system.backend().open_hotkeys(print, print)) as other:
        other.bind({"theirs": chords["held"]})
        assert system.hotkeys_taken(chords) == ["held"]


@pytest.mark.parametrize(("name", "locked"), [("i3lock", True), ("vncviewer", False)])
def test_a_lockers_window_locks_and_a_full_screen_viewers_does_not(name, locked):
    with closing(x11.connect()) as display:
        window = display.screen().root.create_window(
            0, 0, 1280, 800, 0, X.CopyFromParent, override_redirect=True
        )
        window.set_wm_class(name, name)
        window.map()
        display.sync()
        assert system.screen_is_locked() == locked
        window.destroy()
        display.sync()


@pytest.mark.parametrize(("name", "kind"), [("Dunst", "window"), ("", "menu")])
def test_a_browsers_suggestions_are_a_menu_and_a_notification_is_not(name, kind):
    with closing(x11.connect()) as display, closing(X11Windows()) as windows:
        window = display.screen().root.create_window(
            9, 9, 200, 80, 0, X.CopyFromParent, override_redirect=True
        )
        notice = display.get_atom("_NET_WM_WINDOW_TYPE_NOTIFICATION")
        window.change_property(display.get_atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM, 32, [notice])
        if name:
            window.set_wm_class(name, name)
        window.map()
        display.sync()
        assert [each.kind for each in windows.stack().windows if each.id == window.id] == [kind]


@pytest.mark.parametrize(("display", "locked"), [("$DISPLAY", True), (":4711", False)])
def test_logind_counts_only_for_its_own_display(tmp_path, monkeypatch, display, locked):
    (tmp_path / "loginctl").write_text(f"#!/bin/sh\necho LockedHint=yes; echo Display={display}\n")
    (tmp_path / "loginctl").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert system.screen_is_locked() == locked


def test_the_end_of_listening_holds_up_no_question(monkeypatch):
    def ask():
        with closing(system.backend().open_windows()) as windows:
            for _ in range(150):
                windows.stack()
                for _ in range(10):
                    windows.focused()

    monkeypatch.setattr("deskhand.desktop.x11.changes.LISTENING_SECONDS", 0.001)
    (asking := threading.Thread(target=ask, daemon=True)).start()
    asking.join(30)
    assert not asking.is_alive()
