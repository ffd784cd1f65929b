import subprocess

import pytest
from Xlib import XK, X

from deskhand.desktop.virtual import VirtualDesktop
from deskhand.ipc.messages import WORKING_SIZE
from deskhand_parsers.geometry import Box
from tests.ui.harness import eventually

APP = Box(50, 450, 600, 750)


@pytest.fixture(params=[True, False], ids=["openbox", "no window manager"])
def desktop(request, home):
    with VirtualDesktop(window_manager=request.param) as private:
        yield private


def test_the_prompt_takes_every_key_and_submits_after_it_has_gone(server, daemon, connect_ui):
    # This layout has real keys for the accents, so nothing races with a remapped key.
    subprocess.run(["setxkbmap", "fr"], env=server.env, check=True)
    server.app(APP)
    connect_ui(LC_ALL="C.UTF-8")
    daemon.prompt()
    server.xdotool("key", "space", "Return", *"Zo", "dead_diaeresis", "e", "space", "eacute", "ccedilla")
    server.xdotool("key", "Return")
    assert daemon.read() == {"op": "submit", "words": "Zoë éç"}
    (pill,) = eventually(server.shown)
    assert server.box(pill).height == WORKING_SIZE[1]
    assert not server.received(X.KeyPress)

    daemon.prompt()
    server.xdotool("key", "Up", "ctrl+z", "x", "KP_Enter")
    assert daemon.read() == {"op": "submit", "words": "x"}


def test_escape_lost_focus_and_hide_close_the_prompt(server, daemon, connect_ui):
    app = server.app(APP)
    connect_ui()
    daemon.prompt()
    server.xdotool("key", "a", "Escape")
    assert daemon.read() == {"op": "dismiss"}
    assert not server.shown()
    assert server.focus() == app

    daemon.prompt()
    app.set_input_focus(X.RevertToParent, X.CurrentTime)
    server.x.sync()
    assert daemon.read() == {"op": "dismiss"}

    daemon.prompt()
    app.destroy()  # The prompt now has nothing to give the keyboard back to.
    server.x.sync()
    daemon.acked("hide")
    assert not server.shown()


def test_a_global_shortcut_keeps_the_words_and_an_open_menu_refuses_the_prompt(server, daemon, connect_ui):
    app = server.app(APP)
    connect_ui()
    daemon.prompt()
    shortcut = server.x.keysym_to_keycode(XK.XK_F9)
    server.root.grab_key(shortcut, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeAsync)
    server.x.sync()
    server.xdotool("key", "a", "keydown", "F9", "sleep", 0.5, "keyup", "F9", "key", "b", "Return")
    assert daemon.read() == {"op": "submit", "words": "ab"}

    assert app.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.GrabSuccess
    daemon.send("prompt", token=99, near=APP)
    assert daemon.read() == {"op": "dismiss"}
    assert daemon.read() == {"op": "ack", "token": 99}
    (toast,) = eventually(server.shown)
    assert server.focus() != toast
