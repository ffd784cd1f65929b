"""Wires the link, the overlay and the tray into one Qt application."""

from __future__ import annotations

import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication

from deskhand.core.paths import Paths
from deskhand.ui.link import Link
from deskhand.ui.overlay import Overlay


def make_application() -> QApplication:
    if sys.platform == "darwin":  # or showing the overlay would take the focus from the app
        os.environ["QT_MAC_SET_RAISE_PROCESS"] = "0"
        os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
    # Both halves of WM_CLASS come from these names, and the daemon knows its own windows by it.
    QApplication.setApplicationName("deskhand")
    on_x11 = ["-name", "deskhand", "-platform", "xcb"] if sys.platform == "linux" else []
    application = QApplication(["deskhand", *on_x11])
    application.setQuitOnLastWindowClosed(False)
    return application


def run(paths: Paths, *, with_tray: bool) -> int:
    application = make_application()
    link = Link(paths.socket, reconnect=with_tray)
    overlay = Overlay()
    link.received.connect(overlay.handle)
    link.lost.connect(overlay.reset)
    overlay.reply.connect(link.send)
    if with_tray:
        # Imported late: a one-off task should not wait for the settings and launch code.
        from deskhand.ui.tray import Tray

        tray = Tray(paths)
        link.received.connect(tray.handle)
        link.lost.connect(tray.reset)
        tray.reply.connect(link.send)
        tray.notice.connect(overlay.notify)
    else:
        link.lost.connect(lambda: application.exit(0))
    with _exit_on_signals(application):
        status = application.exec()
    link.blockSignals(True)
    overlay.reset()
    return status


@contextmanager
def _exit_on_signals(application: QApplication) -> Iterator[None]:
    """Ends the application on SIGTERM or SIGINT. Python's handlers can't wake Qt, so a socket does."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: application.exit(0))
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: None)
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
