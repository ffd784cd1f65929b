"""The clipboard, through wl-clipboard on wlroots and the Clipboard portal elsewhere."""

from __future__ import annotations

import os
import select
import subprocess
import threading
from contextlib import ExitStack, suppress
from typing import Any

from deskhand.core.errors import DeskhandError
from deskhand.desktop.wayland import connection, run_tool
from deskhand.desktop.wayland.dbus import BusError
from deskhand.desktop.wayland.portal import portal, portal_bus, remote, signals

TEXT = "text/plain;charset=utf-8"
TIMEOUT = 3.0
COPY_TIMEOUT = 1.0
NO_CLIPBOARD = "This desktop's portal gives Deskhand no clipboard, so it can't paste."


class WaylandClipboard:
    def __init__(self) -> None:
        self._offered = b""
        self._fetched = threading.Event()
        self._listening: ExitStack | None = None

    def read(self) -> str:
        if connection.is_wlroots():
            return run_tool(["wl-paste", "--no-newline", "--type", "text"]).stdout.decode(errors="replace")
        with remote().using() as session:
            if session.selection.get("session_is_owner"):  # the portal won't read our own offer back
                content = self._offered
            else:  # GNOME 48's portal crashes when it is asked for what isn't there
                content = _read_selection() if TEXT in _offered_types(session.selection) else b""
        return content.decode(errors="replace")

    def stamp(self) -> object:
        """Wayland counts no copies, so the same text twice looks like none."""
        return self.read()

    def write(self, text: str) -> None:
        if connection.is_wlroots():
            quiet = subprocess.DEVNULL  # it stays behind to serve the text, and would keep a pipe open
            run_tool(["wl-copy", "--type", TEXT], input=text.encode(), stdout=quiet, stderr=quiet)
            return
        with remote().using() as session:
            if not session.has_clipboard:
                raise DeskhandError(NO_CLIPBOARD, fix="Use input: keys.")
            self._listen()
            self._offered = text.encode()
            self._fetched.clear()
            session.call("Clipboard", "SetSelection", "a{sv}", {"mime_types": ("as", [TEXT, "UTF8_STRING"])})
        # The desktop takes a copy, without which the text would end with the session.
        self._fetched.wait(COPY_TIMEOUT)

    def _listen(self) -> None:
        if self._listening is None:
            self._listening = ExitStack()
            self._listening.enter_context(signals("Clipboard", "SelectionTransfer", self._serve))

    def _serve(self, message: Any) -> None:
        handle, _, serial = message.body
        threading.Thread(
            target=self._transfer, args=(handle, serial, self._offered), name="clipboard"
        ).start()

    def _transfer(self, handle: str, serial: int, content: bytes) -> None:
        bus, clipboard = portal_bus(), portal("Clipboard")
        with suppress(BusError, OSError):  # the reader has gone
            with bus.call(clipboard, "SelectionWrite", "ou", handle, serial)[0].to_file("wb") as pipe:
                os.set_blocking(pipe.fileno(), True)
                pipe.write(content)
            bus.call(clipboard, "SelectionWriteDone", "oub", handle, serial, True)
        self._fetched.set()


def _offered_types(selection: dict[str, Any]) -> list[str]:
    types = selection.get("mime_types", [])
    return list(types[0] if isinstance(types, tuple) else types)  # GNOME wraps the list in a struct


def _read_selection() -> bytes:
    content = b""
    with remote().call("Clipboard", "SelectionRead", "s", TEXT)[0] as pipe:
        while select.select([pipe], [], [], TIMEOUT)[0] and (part := os.read(pipe.fileno(), 1 << 16)):
            content += part
    return content
