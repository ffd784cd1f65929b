"""The tray icon: it shows the daemon's state, starts and stops it, and saves its last task as a job."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QCoreApplication, QObject, QRectF, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QColor, QCursor, QDesktopServices, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QFileDialog, QMenu, QSystemTrayIcon

from deskhand.core.diagnostics import counted
from deskhand.core.errors import DeskhandError, translate_errors
from deskhand.core.paths import Paths
from deskhand.core.settings import write_template
from deskhand.desktop import system
from deskhand.ipc.client import Client
from deskhand.ipc.messages import DaemonState, Event, NoticeEvent
from deskhand.ipc.wire import Message
from deskhand.jobs.saved import saved_jobs
from deskhand.server.launch import start_daemon, stop_daemon
from deskhand.ui import theme
from deskhand.ui.blocks import key_names
from deskhand.ui.surface import monitors

IconState = Literal["stopped", "loading", "idle", "working", "waiting", "recording"]
SIZES = (16, 22, 24, 32, 48, 64)
ICON_STATES: dict[DaemonState | None, IconState] = {
    None: "stopped",
    "loading": "loading",
    "idle": "idle",
    "prompting": "waiting",
    "looking": "working",
    "waiting": "waiting",
    "acting": "working",
    "recording": "recording",
}
HOST_POLL_MS = 3000
# The daemon captures the screen on being asked for the prompt, and the menu must be gone by then.
MENU_FADE_MS = 200


def icon_for(shown: IconState) -> QIcon:
    icon = QIcon()
    for size in SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            _draw(painter, theme.inset(QRectF(pixmap.rect()), size // 16), shown)
        icon.addPixmap(pixmap)
    return icon


def _draw(painter: QPainter, rect: QRectF, shown: IconState) -> None:
    side = rect.width()
    if shown == "stopped":
        theme.draw_logo(painter, rect, theme.GREY, hollow=True)
    elif shown == "loading":
        theme.fill(painter, rect, theme.GREY, side * 0.26)
        for across in (0.16, 0.41, 0.66):
            dot = QRectF(rect.x() + side * across, rect.y() + side * 0.41, side * 0.18, side * 0.18)
            theme.fill(painter, dot, theme.INK, side * 0.09)
    elif shown == "idle":
        theme.draw_logo(painter, rect, theme.BLUE)
    elif shown == "working":
        theme.fill(painter, rect, theme.GREEN, side / 2)
        theme.draw_logo(painter, theme.inset(rect, side * 0.1), theme.GREEN)
    elif shown == "recording":
        for margin, colour in ((0, theme.RED), (0.12, theme.INK), (0.24, theme.RED)):
            theme.fill(painter, theme.inset(rect, side * margin), colour, side * (0.5 - margin))
    else:
        theme.draw_disc(painter, rect, theme.AMBER, "?")


class Tray(QObject):
    reply = Signal(object)
    """A message for the daemon."""
    notice = Signal(object)
    _action_ended = Signal(str, str)

    def __init__(self, paths: Paths) -> None:
        super().__init__()
        self._state: DaemonState | None = None
        self._starting = self._stopping = self._quitting = False
        self._icon: QSystemTrayIcon | None = None
        self._menu = QMenu()
        # The state line is a disabled entry, and Qt's own grey for those is too faint to read.
        palette = self._menu.palette()
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text, QColor(theme.GREY))
        self._menu.setPalette(palette)
        self._status = self._menu.addAction("")
        self._status.setEnabled(False)
        self._menu.addSeparator()
        ask = partial(self.reply.emit, {"op": "prompt"})
        self._ask = self._menu.addAction("Do something…", lambda: QTimer.singleShot(MENU_FADE_MS, ask))
        self._jobs = self._menu.addMenu("Run a job")
        self._halt = self._menu.addAction("Stop this task", lambda: self.reply.emit({"op": "halt"}))
        self._dialog: QFileDialog | None = None
        self._save = self._menu.addAction("Save the last task as a job…", self._choose_job_file)
        self._menu.addSeparator()
        self._switch = self._menu.addAction("", self._start_or_stop)
        self._menu.addAction("Open settings", lambda: self._open(paths.settings, write_template))
        self._menu.addAction("Open log", lambda: self._open(paths.log, Path.touch))
        self._menu.addSeparator()
        self._menu.addAction("Quit", self._quit)
        self._menu.aboutToShow.connect(self._list_jobs)
        self._list_jobs()
        self._action_ended.connect(self._finish_action)
        self._host_poll = QTimer(self, interval=HOST_POLL_MS)
        self._host_poll.timeout.connect(self._dock)
        self._host_poll.start()
        self._dock()

    def handle(self, event: Event) -> None:
        if event["event"] == "hide":
            self._close_menu_and_report_icon()
        if event["event"] != "state":
            return
        self._state = event["state"]
        self._ask.setText(f"Do something…\t{'+'.join(key_names(event['hotkeys']['prompt']))}")
        halt = "Stop recording" if self._state == "recording" else "Stop this task"
        self._halt.setText(f"{halt}\t{'+'.join(key_names(event['hotkeys']['stop']))}")
        if self._quitting:
            self._stop()
        self._refresh()

    def reset(self) -> None:
        self._state = None
        self._refresh()

    def _close_menu_and_report_icon(self) -> None:
        """Closes the menu, which would take the keys that may follow, and says where the icon is."""
        self._jobs.close()
        self._menu.close()
        if self._icon is None:
            return
        place, box = self._icon.geometry(), [0, 0, 0, 0]  # some trays don't say
        for monitor in monitors():
            if place.isValid() and monitor.area.holds((place.center().x(), place.center().y())):
                corners = place.x(), place.y(), place.x() + place.width(), place.y() + place.height()
                origin = (monitor.area.x1, monitor.area.y1) * 2
                box = [o + round((c - o) * monitor.scale) for c, o in zip(corners, origin, strict=True)]
        self.reply.emit({"op": "icon", "box": box})

    def _list_jobs(self) -> None:
        try:
            saved = saved_jobs()
        except DeskhandError:  # the daemon reports it
            saved = []
        self._jobs.clear()
        for job in saved:
            keys = f"\t{'+'.join(key_names(job.hotkey))}" if job.hotkey else ""
            run = partial(self.reply.emit, {"op": "job", "name": job.name})
            self._jobs.addAction(job.name.replace("&", "&&") + keys, run)
        self._jobs.menuAction().setVisible(bool(saved))

    def _dock(self) -> None:
        """Makes the icon once the desktop has a tray, since Qt picks the tray protocol only then."""
        if QSystemTrayIcon.isSystemTrayAvailable():
            self._host_poll.stop()
            self._icon = QSystemTrayIcon(self)
            self._icon.setContextMenu(self._menu)
            self._icon.activated.connect(self._clicked)
            self._refresh()
            self._icon.show()

    def _refresh(self) -> None:
        shown = "loading" if self._starting and self._state is None else ICON_STATES[self._state]
        words = "stopping" if self._stopping else "waiting for you" if shown == "waiting" else shown
        self._status.setText(f"Deskhand is {words}")
        self._ask.setEnabled(shown == "idle")
        self._jobs.setEnabled(shown == "idle")
        self._halt.setEnabled(shown in ("working", "waiting", "recording"))
        self._save.setEnabled(shown == "idle")
        self._switch.setText("Start Deskhand" if shown == "stopped" else "Stop Deskhand")
        self._switch.setEnabled(not self._stopping and (shown == "stopped" or self._state is not None))
        if self._icon is not None:
            self._icon.setIcon(icon_for(shown))
            self._icon.setToolTip(self._status.text())

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS Qt opens the menu itself.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and system.name() != "macos":
            self._menu.popup(QCursor.pos())

    def _open(self, path: Path, create: Callable[[Path], None]) -> None:
        try:
            if not path.exists():
                create(path)
        except OSError as error:
            self._notify("Could not make that file", f"{path}: {error.strerror}. Check its folder.")
            return
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self._notify("No program opens that file", f"Open {path} in a text editor.")

    def _choose_job_file(self) -> None:
        if self._ask_about_task("last_task") is None:
            return
        self._dialog = dialog = QFileDialog(None, "Save the last task as a job", str(Path.home()))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilter("Jobs (*.yaml *.yml)")
        dialog.setDefaultSuffix("yaml")
        dialog.fileSelected.connect(self._save_job)
        dialog.show()

    def _save_job(self, path: str) -> None:
        if saved := self._ask_about_task("save_last", job=path, force=True):  # the dialog asked first
            notes = f" It has {counted(len(saved['notes']), 'note')} for you." * bool(saved["notes"])
            detail = f"{counted(saved['steps'], 'step')} in {saved['path']}.{notes}"
            self._notify("The job is saved", detail, "done")

    def _ask_about_task(self, op: str, **arguments: object) -> Message | None:
        try:
            if (client := Client.find()) is None:
                raise DeskhandError("Deskhand has stopped, and the task went with it.")
            with client:
                return client.ask(op, **arguments)
        except DeskhandError as error:
            self._notify("The task can't be saved", str(error))
            return None

    def _notify(self, title: str, detail: str, tone: Literal["done", "error"] = "error") -> None:
        self.notice.emit(NoticeEvent(event="notice", tone=tone, title=title, detail=detail))

    def _start_or_stop(self) -> None:
        if self._state is None:
            self._starting = True
            self._run("start", start_daemon)
        else:
            self._stop()

    def _stop(self) -> None:
        if not self._stopping:
            self._stopping = True
            self._run("stop", stop_daemon)

    def _quit(self) -> None:
        self._quitting = True
        # A daemon that was only just launched cannot be found yet; its first event brings the stop.
        if not self._starting or self._state is not None:
            self._stop()

    def _run(self, action: str, work: Callable[[], object]) -> None:
        def run() -> None:
            try:
                with translate_errors():
                    work()
            except DeskhandError as error:
                self._action_ended.emit(action, str(error))
            else:
                self._action_ended.emit(action, "")

        # Not a Qt thread: those are waited for at exit, and a start can take minutes.
        threading.Thread(target=run, daemon=True).start()
        self._refresh()

    def _finish_action(self, action: str, problem: str) -> None:
        if action == "start":
            # A start that the user cut short has not failed.
            problem = "" if self._stopping or not self._starting else problem
            if self._quitting:
                self._stop()
        else:
            self._stopping = False
            if self._quitting and not problem:
                QCoreApplication.exit(0)
            self._quitting = False
        self._starting = False
        if problem:
            self._notify(f"Deskhand could not {action}", problem)
        self._refresh()
