"""A private X desktop: Xvfb, with a session bus and a window manager where they are installed."""

from __future__ import annotations

import ctypes
import os
import secrets
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from deskhand.core.errors import NoDesktopError
from deskhand.core.polling import poll

PR_SET_PDEATHSIG = 1
FAMILY_LOCAL = 256
# With these, a program would open on the user's desktop or hand its work to a copy that runs there.
OUTER_SESSION = (
    "WAYLAND_DISPLAY",
    "DBUS_SESSION_BUS_ADDRESS",
    "AT_SPI_BUS_ADDRESS",
    "SESSION_MANAGER",
    "SWAYSOCK",
)


class VirtualDesktop:
    def __init__(self, size: tuple[int, int] = (1280, 800), window_manager: bool = True) -> None:
        self._size = size
        self._window_manager = window_manager
        self._cleanup = ExitStack()
        self.display = ""
        self.env = {name: value for name, value in os.environ.items() if name not in OUTER_SESSION}
        self.env |= {"XDG_SESSION_TYPE": "x11", "GDK_BACKEND": "x11", "QT_QPA_PLATFORM": "xcb"}

    def __enter__(self) -> Self:
        if sys.platform != "linux":
            raise NoDesktopError("Private displays exist on Linux only. Run it on your own desktop instead.")
        if not shutil.which("Xvfb"):
            raise NoDesktopError("A private display needs Xvfb. Install it: sudo apt-get install xvfb")
        try:
            folder = Path(
                self._cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            )
            self.env["XDG_RUNTIME_DIR"] = str(folder)
            self._start_server(folder / "Xauthority")
            if shutil.which("dbus-daemon"):
                bus = ["dbus-daemon", "--session", "--nofork", "--print-address"]
                self.env["DBUS_SESSION_BUS_ADDRESS"] = self._first_line(bus)
            if self._window_manager and shutil.which("openbox"):
                self._start_window_manager(folder / "managed")
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def adopt(self) -> None:
        """Makes this the desktop of the whole process. It must come before any connection to a display."""
        os.environ.clear()
        os.environ.update(self.env)

    def launch(self, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        """Starts a program here. It ends with the desktop, or with this process if that is killed."""
        prctl = ctypes.CDLL(None).prctl
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process: subprocess.Popen[bytes] = subprocess.Popen(
            command,
            start_new_session=True,
            preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM),
            **{**quiet, "env": self.env, **options},
        )
        self._cleanup.callback(self.end, process)
        return process

    @staticmethod
    def end(process: subprocess.Popen[bytes]) -> None:
        """Ends a launched program now, with its children."""
        if sys.platform == "linux":
            for ending in (signal.SIGTERM, signal.SIGKILL):
                if process.poll() is None:
                    os.killpg(process.pid, ending)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(5)

    def _start_server(self, authority: Path) -> None:
        cookie = secrets.token_bytes(16)
        authority.write_bytes(_authority_entry("", cookie))
        screen = ["-screen", "0", "{}x{}x24".format(*self._size), "-dpi", "96"]
        number = self._first_line(
            ["Xvfb", "-displayfd", "1", "-auth", str(authority), "-nolisten", "tcp", "-noreset", *screen]
        )
        # The server wants the cookie before it picks a number, and clients look the cookie up by that number.
        authority.write_bytes(_authority_entry(number, cookie))
        self.display = f":{number}"
        self.env |= {"DISPLAY": self.display, "XAUTHORITY": str(authority)}

    def _start_window_manager(self, marker: Path) -> None:
        process = self.launch(["openbox", "--sm-disable", "--startup", f"touch '{marker}'"])
        poll(lambda: marker.exists() or process.poll() is not None, 20)
        if not marker.exists():
            raise NoDesktopError("openbox didn't start on the private display. Reinstall it.")

    def _first_line(self, command: list[str]) -> str:
        output = self.launch(command, stdout=subprocess.PIPE).stdout
        assert output is not None
        self._cleanup.callback(output.close)
        if line := output.readline().decode().strip():
            return line
        raise NoDesktopError(f"{command[0]} didn't start. Run it by hand to see why.")


def _authority_entry(number: str, cookie: bytes) -> bytes:
    fields = (socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    return struct.pack(">H", FAMILY_LOCAL) + b"".join(struct.pack(">H", len(f)) + f for f in fields)
