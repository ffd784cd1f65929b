"""The tray icon: it shows the daemon's state, starts and stops it, and saves its last task as a job."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QCoreApplication, QObject, QRectF, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QAction, QColor, QCursor, QDesktopServices, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QFileDialog, QMenu, QSystemTrayIcon

from deskhand.core.diagnostics import counted
from deskhand.core.errors import DeskhandError
from deskhand.core.paths import Paths
from deskhand.core.settings import write_template
from deskhand.ipc.client import Client
from deskhand.ipc.messages import DaemonState, Event, NoticeEvent
from deskhand.ipc.wire import Message
from deskhand.jobs.saved import saved_jobs
from deskhand.server.launch import start_daemon, stop_daemon
from deskhand.ui import theme
from deskhand.ui.blocks import key_names
from deskhand.ui.surface import monitors

Look = Literal["stopped", "loading", "idle", "working", "waiting", "recording"]
SIZES = (16, 22, 24, 32, 48, 64)
FAILED = "The task can't be saved"
log = logging.getLogger(__name__)


def icon_for(look: Look) -> QIcon:
    icon = QIcon()
    for size in SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            _draw(painter, theme.inset(QRectF(pixmap.rect()), size // 16), look)
        icon.addPixmap(pixmap)
    return icon


def _draw(painter: QPainter, rect: QRectF, look: Look) -> None:
    side = rect.width()
    if look == "stopped":
        theme.draw_logo(painter, rect, theme.GREY, hollow=True)
    elif look == "loading":
        theme.fill(painter, rect, theme.GREY, side * 0.26)
        for across in (0.16, 0.41, 0.66):
            dot = QRectF(rect.x() + side * across, rect.y() + side * 0.41, side * 0.18, side * 0.18)
            theme.fill(painter, dot, theme.INK, side * 0.09)
    elif look == "idle":
        theme.draw_logo(painter, rect, theme.BLUE)
    elif look == "working":
        theme.fill(painter, rect, theme.GREEN, side / 2)
        theme.draw_logo(painter, theme.inset(rect, side * 0.1), theme.GREEN)
    elif look == "recording":
        for margin, colour in ((0, theme.RED), (0.12, theme.INK), (0.24, theme.RED)):
            theme.fill(painter, theme.inset(rect, side * margin), colour, side * (0.5 - margin))
    else:
        theme.draw_disc(painter, rect, theme.AMBER, "?")


class JobSaver:
    def __init__(self, notify: Callable[[NoticeEvent], None]) -> None:
        self._notify = notify
        self._dialog: QFileDialog | None = None

    def begin(self) -> None:
        if self._ask("last_task") is None:
            return
        self._dialog = dialog = QFileDialog(None, "Save the last task as a job", str(Path.home()))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilter("Jobs (*.yaml *.yml)")
        dialog.setDefaultSuffix("yaml")
        dialog.fileSelected.connect(self._save)
        dialog.show()

    def _save(self, path: str) -> None:
        if saved := self._ask("save_last", job=path, force=True):  # the dialog has asked about replacing
            notes = f" It has {counted(len(saved['notes']), 'note')} for you." * bool(saved["notes"])
            detail = f"{counted(saved['steps'], 'step')} in {saved['path']}.{notes}"
            self._notify(NoticeEvent(event="notice", tone="done", title="The job is saved", detail=detail))

    def _ask(self, op: str, **arguments: object) -> Message | None:
        try:
            if (client := Client.find()) is None:
                raise DeskhandError("Deskhand has stopped, and the task went with it.")
            with client:
                return client.ask(op, **arguments)
        except DeskhandError as error:
            self._notify(NoticeEvent(event="notice", tone="error", title=FAILED, detail=str(error)))
        return None


LOOKS: dict[DaemonState | None, Look] = {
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


class Tray(QObject):
    reply = Signal(object)
    """A message for the daemon."""
    notice = Signal(object)
    _job_ended = Signal(str, str)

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
        self._ask = self._add("Do something…", self._ask_for_prompt)
        self._jobs = self._menu.addMenu("Run a job")
        self._halt = self._add("Stop this task", lambda: self.reply.emit({"op": "halt"}))
        self._job_saver = JobSaver(self.notice.emit)
        self._save = self._add("Save the last task as a job…", self._job_saver.begin)
        self._menu.addSeparator()
        self._switch = self._add("", self._start_or_stop)
        self._add("Open settings", lambda: self._open(paths.settings, write_template))
        self._add("Open log", lambda: self._open(paths.log, Path.touch))
        self._menu.addSeparator()
        self._add("Quit", self._quit)
        self._menu.aboutToShow.connect(self._list_jobs)
        self._list_jobs()
        self._job_ended.connect(self._finish_job)
        self._host_poll = QTimer(self, interval=HOST_POLL_MS)
        self._host_poll.timeout.connect(self._dock)
        self._host_poll.start()
        self._dock()

    def handle(self, event: Event) -> None:
        if event["event"] == "hide":
            self._get_out_of_the_way()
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

    def _get_out_of_the_way(self) -> None:
        """Input may follow, and an open menu would take its keys."""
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

    def _add(self, text: str, chosen: Callable[[], object]) -> QAction:
        action = self._menu.addAction(text)
        action.triggered.connect(lambda: chosen())
        return action

    def _list_jobs(self) -> None:
        try:
            saved = saved_jobs()
        except DeskhandError:  # the daemon reports it
            saved = []
        self._jobs.clear()
        for job in saved:
            keys = f"\t{'+'.join(key_names(job.hotkey))}" if job.hotkey else ""
            action = self._jobs.addAction(job.name.replace("&", "&&") + keys)
            action.triggered.connect(
                lambda _=False, name=job.name: self.reply.emit({"op": "job", "name": name})
            )
        self._jobs.menuAction().setVisible(bool(saved))

    def _dock(self) -> None:
        """Qt picks a tray protocol when the icon is made, so that waits until the desktop has a tray."""
        if QSystemTrayIcon.isSystemTrayAvailable():
            self._host_poll.stop()
            self._icon = QSystemTrayIcon(self)
            self._icon.setContextMenu(self._menu)
            self._icon.activated.connect(self._clicked)
            self._refresh()
            self._icon.show()

    def _refresh(self) -> None:
        look = "loading" if self._starting and self._state is None else LOOKS[self._state]
        words = "stopping" if self._stopping else "waiting for you" if look == "waiting" else look
        self._status.setText(f"Deskhand is {words}")
        self._ask.setEnabled(look == "idle")
        self._jobs.setEnabled(look == "idle")
        self._halt.setEnabled(look in ("working", "waiting", "recording"))
        self._save.setEnabled(look == "idle")
        self._switch.setText("Start Deskhand" if look == "stopped" else "Stop Deskhand")
        self._switch.setEnabled(not self._stopping and (look == "stopped" or self._state is not None))
        if self._icon is not None:
            self._icon.setIcon(icon_for(look))
            self._icon.setToolTip(self._status.text())

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._menu.popup(QCursor.pos())

    def _ask_for_prompt(self) -> None:
        QTimer.singleShot(MENU_FADE_MS, lambda: self.reply.emit({"op": "prompt"}))

    def _open(self, path: Path, create: Callable[[Path], None]) -> None:
        try:
            if not path.exists():
                create(path)
        except OSError as error:
            self._complain("Could not make that file", f"{path}: {error.strerror}. Check its folder.")
            return
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self._complain("No program opens that file", f"Open {path} in a text editor.")

    def _complain(self, title: str, detail: str) -> None:
        self.notice.emit(NoticeEvent(event="notice", tone="error", title=title, detail=detail))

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

    def _run(self, job: str, work: Callable[[], object]) -> None:
        def run() -> None:
            problem = ""
            try:
                work()
            except DeskhandError as error:
                problem = str(error)
            except Exception as error:
                log.exception("Could not %s the daemon.", job)
                problem = f"{type(error).__name__}: {error}"
            self._job_ended.emit(job, problem)

        # Not a Qt thread: those are waited for at exit, and a start can take minutes.
        threading.Thread(target=run, daemon=True).start()
        self._refresh()

    def _finish_job(self, job: str, problem: str) -> None:
        if job == "start":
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
            self._complain(f"Deskhand could not {job}", problem)
        self._refresh()
