"""What X11 adds to the last look, against a bare window that the test itself answers for."""

import os
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from unittest import mock

import pytest
from Xlib import X

from deskhand.desktop import system, x11
from deskhand.desktop.input import InputDevices
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.desktop.x11.ping import Pinger
from deskhand.engine import last_look
from deskhand_parsers.screen import Window
from tests.support.painted import WINDOW, painted


@pytest.fixture(scope="module")
def _server():
    with VirtualDesktop(window_manager=False) as desktop, mock.patch.dict(os.environ, desktop.env):
        yield


@pytest.fixture
def app(_server):
    with closing(x11.connect()) as display:
        yield display


def open_window(app, x):
    window = app.screen().root.create_window(x, 0, 99, 99, 0, X.CopyFromParent, event_mask=X.KeyPressMask)
    window.set_wm_protocols([app.get_atom("_NET_WM_PING")])
    window.map()
    window.set_input_focus(X.RevertToParent, X.CurrentTime)
    app.sync()
    return window


def test_no_window_takes_the_keyboard_between_the_check_and_the_key(app):
    thief, own = open_window(app, 200), open_window(app, 0)

    def check():
        thief.set_input_focus(X.RevertToParent, X.CurrentTime)
        app.flush()
        if windows.focused() != own.id:
            raise LookupError

    with ExitStack() as cleanup:
        hands, windows = (
            cleanup.enter_context(closing(part())) for part in (InputDevices, system.backend().open_windows)
        )
        with hands.before_each_press(check), pytest.raises(LookupError):
            hands.write("ab", 0, app.sync)
    app.sync()
    events = [app.next_event() for _ in range(app.pending_events())]
    presses = [(chr(app.keycode_to_keysym(e.detail, 0)), e.window) for e in events if e.type == X.KeyPress]
    assert [press for press in presses if press[0] in "ab"] == [("a", own)]


def test_the_check_under_the_grab_uses_no_second_connection(app):
    """The server may leave one unanswered, even if it is exempt from grabs, and so freeze for good."""
    own, seen = open_window(app, 0), []
    own.set_wm_state(state=1, icon=0)
    app.sync()
    with closing(InputDevices()) as hands, closing(system.backend().open_windows()) as windows:
        assert windows.focused() == own.id  # so that it remembers the window
        with (
            mock.patch.object(windows._connection.display, "send_request", side_effect=AssertionError),
            hands.before_each_press(lambda: seen.append((windows.focused(), windows.at((5, 5))))),
        ):
            hands.press(("a",))
    assert seen == [(own.id, own.id)]


@pytest.mark.parametrize("mask", [X.SubstructureNotifyMask, X.StructureNotifyMask], ids=["GTK", "Qt"])
def test_silence_means_busy_once_an_app_has_answered(app, monkeypatch, mask):
    def answer():
        while (event := app.next_event()).type != X.ClientMessage:
            pass
        app.screen().root.send_event(event, mask)
        app.flush()

    window, snapshot = Window(open_window(app, 0).id, WINDOW.box, client=1), painted().snapshot
    monkeypatch.setattr(last_look, "TRIES_FOR_FIRST_ANSWER", 0)
    monkeypatch.setattr(last_look, "ANSWER_TIMEOUT", 10)
    with closing(system.backend().open_windows()) as windows:
        apps = last_look.Apps(windows)
        (answering := threading.Thread(target=answer)).start()
        assert apps.is_idle(window, snapshot)
        answering.join()
        monkeypatch.setattr(last_look, "ANSWER_TIMEOUT", 0.01)
        assert not apps.is_idle(window, snapshot)
        apps.forget()
        assert apps.is_idle(window, snapshot), "one that never answers must not hold up every click"


def test_tk_is_asked_though_it_does_not_offer_and_no_other_is(app):
    script = "import tkinter; r = tkinter.Tk(); r.update(); print(flush=True); input(); r.mainloop()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as cleanup:
        busy = cleanup.enter_context(subprocess.Popen([sys.executable, "-c", script], **pipes))
        cleanup.callback(busy.terminate)
        pinger, windows = (
            cleanup.enter_context(closing(part())) for part in (Pinger, system.backend().open_windows)
        )
        busy.stdout.readline()
        tk = [window.id for window in windows.stack().windows if window.app == "Tk"]
        assert not pinger.answers(tk, 0.01)
        busy.stdin.write(b"\n")
        busy.stdin.flush()
        assert pinger.answers(tk, 10)
        other = open_window(app, 0)
        other.set_wm_protocols([])
        app.sync()
        assert pinger.answers([other.id], 0.01)


def test_the_kept_stack_follows_every_change_at_once(app):
    lower, upper = open_window(app, 300), open_window(app, 500)
    changes = [
        lambda: lower.set_wm_name("Renamed"),
        lambda: lower.configure(x=320),
        lambda: lower.configure(stack_mode=X.Above),
        lambda: lower.set_wm_transient_for(upper),
        lambda: lower.set_input_focus(X.RevertToParent, X.CurrentTime),
        upper.unmap,
        lambda: (upper.configure(x=520), upper.map()),
        lambda: (kept._stack.stop_listening(), upper.configure(width=50)),
        lambda: open_window(app, 700),
        lower.destroy,
    ]
    with closing(system.backend().open_windows()) as kept:
        for change in changes:
            before = kept.stack()
            change()
            app.sync()
            with closing(system.backend().open_windows()) as fresh:
                assert before != kept.stack() == fresh.stack()
        with mock.patch.object(kept, "_describe", side_effect=AssertionError):
            assert kept.stack().windows
