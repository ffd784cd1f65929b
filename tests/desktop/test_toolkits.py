"""What real toolkits make of a drag, the middle button and a held key, and an app that really starts."""

import os
import sys
from contextlib import closing
from unittest import mock

import pytest

from deskhand.desktop import system
from deskhand.desktop.input import InputDevices
from tests.support.installed import install
from tests.support.person import until

# Each has a source on its left and a target on its right, and prints what reaches them.
QT = """
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QWidget
class Source(QLabel):
    def mousePressEvent(self, event):
        if event.button() == Qt.MiddleButton:
            print("middle", event.modifiers() == Qt.ControlModifier, flush=True)
    def mouseMoveEvent(self, event):
        drag, data = QDrag(self), QMimeData()
        data.setText("cargo"); drag.setMimeData(data); drag.exec()
class Target(QLabel):
    def dragEnterEvent(self, event): event.acceptProposedAction()
    def dropEvent(self, event): print(event.mimeData().text(), flush=True)
app, window = QApplication([]), QWidget(windowTitle="Dock")
row = QHBoxLayout(window); row.addWidget(Source()); row.addWidget(Target(acceptDrops=True))
window.resize(400, 200); window.show(); app.exec()
"""
GTK = """
import gi; gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, Gtk
window, row = Gtk.Window(title="Dock"), Gtk.Box(homogeneous=True)
source, target = Gtk.EventBox(), Gtk.EventBox()
source.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
source.drag_source_add_text_targets()
source.connect("drag-data-get", lambda _, context, data, *rest: data.set_text("cargo", -1))
held = lambda event: bool(event.state & Gdk.ModifierType.CONTROL_MASK)
source.connect("button-press-event", lambda _, e: e.button == 2 and print("middle", held(e), flush=True))
target.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY); target.drag_dest_add_text_targets()
target.connect("drag-data-received", lambda _, context, x, y, data, *rest: print(data.get_text(), flush=True))
row.pack_start(source, True, True, 0); row.pack_start(target, True, True, 0); window.add(row)
window.resize(400, 200); window.show_all(); Gtk.main()
"""


@pytest.fixture
def windows(desktop):
    with mock.patch.dict(os.environ, desktop.env), closing(system.backend().open_windows()) as opened:
        yield opened


def titled(windows, title):
    return until(lambda: next((m.window for m in windows.managed() if m.window.title == title), None))


@pytest.mark.parametrize(
    "command", [[sys.executable, "-c", QT], ["/usr/bin/python3", "-c", GTK]], ids=["Qt", "GTK"]
)
def test_a_drop_and_a_middle_click_with_a_key_held_arrive(desktop, windows, tmp_path, command):
    with (log := tmp_path / "log").open("w") as file:
        desktop.launch(command, stdout=file)
    window = titled(windows, "Dock")
    until(lambda: windows.focused() == window.id and windows.answers([window.id], 1))
    x, y = titled(windows, "Dock").box.centre
    with closing(InputDevices()) as hands:
        hands.move((x - 100, y))
        with hands.modified_by(("ctrl",)):
            hands.click((x - 100, y), "middle")
        hands.drag((x - 100, y), (x + 100, y), lambda: windows.answers([window.id], 2))
        assert until(lambda: log.read_text().splitlines() == ["middle True", "cargo"], 15)
        assert not hands.anything_held()


def test_an_app_is_started_from_its_entry_and_no_shell_reads_its_name(windows, tmp_path, monkeypatch):
    (script := tmp_path / "app.py").write_text("import tkinter; tkinter.Tk(className='Oddity').mainloop()")
    entry = f"Name=Odd $(touch x); app\nExec={sys.executable} {script}\nStartupWMClass=Oddity"
    install(tmp_path, monkeypatch, **{"odd; touch x": entry})
    monkeypatch.setenv("HOME", str(tmp_path))
    apps = system.backend().open_apps()
    apps.start(app := next(each for each in apps.installed() if each.name.startswith("Odd")))
    window = titled(windows, "oddity")
    assert app.owns(window) and not (tmp_path / "x").exists()
    windows.close_window(window.id)
    assert until(lambda: not windows.managed())
