"""What the X11 back end reports of a real app under each window manager."""

import os
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace
from unittest import mock

import pytest
from Xlib import X, Xatom

from benchmarks.desktops.entries.x11 import DESKTOPS
from deskhand.desktop import system, x11
from deskhand.desktop.virtual import VirtualDesktop
from deskhand_parsers.geometry import Box
from tests.support.person import until

APP = """import sys, tkinter as tk
root = tk.Tk(className="Probe"); root.title("Probe ż"); root.geometry("400x300")
menu = tk.Menu(root, tearoff=0); menu.add_command(label="Entry")
def dialog():
    top = tk.Toplevel(root); top.title("Question"); top.transient(root); return top
def inner(w): return w.winfo_rootx(), w.winfo_rooty(), w.winfo_width(), w.winfo_height()
def answer(*_): print(repr(str(eval(sys.stdin.readline()))), flush=True)
root.tk.createfilehandler(sys.stdin, tk.READABLE, answer)
root.mainloop()"""


@pytest.fixture(params=DESKTOPS, ids=lambda kind: kind.name)
def managed(request, tmp_path):
    desktop = request.param(tmp_path)
    with desktop.cleanup:
        desktop.start()
        desktop.cleanup.enter_context(mock.patch.dict(os.environ, desktop.env))
        app = desktop.launch(
            [sys.executable, "-c", APP], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        windows = desktop.cleanup.enter_context(closing(system.backend().open_windows()))

        def ask(code):
            print(code, file=app.stdin, flush=True)
            return eval(app.stdout.readline())

        def titled(title):
            return next((w for w in windows.stack().windows if w.title == title), None)

        yield SimpleNamespace(name=desktop.name, ask=ask, titled=titled, windows=windows)


def test_windows_dialogs_menus_and_the_focus(managed):
    windows, titled = managed.windows, managed.titled

    def menus():
        return [window for window in windows.stack().windows if window.kind == "menu"]

    def fits():
        """The title bar ends where the app's own pixels begin, and no shadow is counted."""
        (x, y, width, height), window = eval(managed.ask("inner(root)")), titled("Probe ż")
        inner = Box(x, y, x + width, y + height)
        tight = window.box.share_inside(inner.grown(8)._replace(y1=y - 50)) == 1
        return tight and inner.share_inside(window.box) == 1 and window.box.y1 + window.title_bar == y

    main = until(lambda: titled("Probe ż"))
    assert managed.name.lower() in system.backend().describe().lower()
    assert (main.kind, main.app, main.owner, menus()) == ("window", "Probe", None, [])
    assert until(fits) and titled("Probe ż").title_bar > 10
    assert until(lambda: windows.at(titled("Probe ż").box.centre) == main.id)

    managed.ask("dialog()")
    dialog = until(lambda: titled("Question"))
    assert (dialog.kind, dialog.owner, dialog.client) == ("dialog", main.id, main.client)
    windows.activate(dialog.id)
    assert until(lambda: windows.focused() == dialog.id)
    managed.ask("root.children['!toplevel'].destroy()")
    until(lambda: not titled("Question"))
    windows.activate(main.id)
    assert until(lambda: windows.focused() == main.id)

    managed.ask("menu.post(300, 300)")
    (menu,) = until(menus)
    assert (menu.client, windows.stack().windows[0], windows.at(menu.box.centre)) == (
        main.client,
        menu,
        menu.id,
    )
    managed.ask("menu.unpost()")
    assert windows.answers([main.id], 10)

    managed.ask("root.withdraw()" if managed.name == "i3" else "root.iconify()")  # i3 minimises nothing
    assert until(lambda: not titled("Probe ż"))
    if managed.name == "i3":
        managed.ask("root.deiconify()")
    else:  # mutter leaves a minimised window mapped, so the app's own request to map it does nothing
        windows.activate(main.id)
    _arrange_and_close(managed, until(lambda: titled("Probe ż")).id)


def _arrange_and_close(managed, window_id):
    windows = managed.windows

    def listed():
        return next((each for each in windows.managed() if each.window.id == window_id), None)

    tiles_by_itself = managed.name == "i3"
    for state in ("full_screen", "normal", *(() if tiles_by_itself else ("maximized", "minimized"))):
        windows.set_state(window_id, state)
        assert until(lambda state=state: listed().state == state, 15)
    windows.activate(window_id)
    assert until(lambda: windows.focused() == window_id and listed().state != "minimized", 15)
    if not tiles_by_itself:
        half = (area := listed().work_area)._replace(x1=area.centre[0])
        windows.set_state(window_id, "normal")
        windows.place(window_id, half)
        assert until(lambda: listed().window.box.iou(half) > 0.97, 15)
    windows.close_window(window_id)
    assert until(lambda: listed() is None, 15)


def test_a_frame_with_a_class_a_shadow_and_two_tabs():
    """As mutter draws frames since version 44, and as Fluxbox groups windows."""
    with (
        VirtualDesktop(window_manager=False) as private,
        mock.patch.dict(os.environ, private.env),
        closing(x11.connect()) as display,
        closing(system.backend().open_windows()) as windows,
    ):
        frame = display.screen().root.create_window(100, 100, 440, 370, 0, X.CopyFromParent)
        frame.set_wm_class("mutter-x11-frames", "mutter-x11-frames")
        frame.map()
        for title in ("First", "Second"):
            client = frame.create_window(20, 50, 400, 300, 0, X.CopyFromParent)
            client.set_wm_name(title)
            client.set_wm_state(state=1, icon=0)
            client.change_property(display.get_atom("_NET_FRAME_EXTENTS"), Xatom.CARDINAL, 32, [0, 0, 30, 0])
            client.map()
            display.sync()
            (window,) = windows.stack().windows
            assert (window.id, window.title) == (client.id, title)
            assert (window.box, window.title_bar) == (Box(120, 120, 520, 450), 30)
