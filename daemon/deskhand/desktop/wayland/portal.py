"""The RemoteDesktop portal: the person's consent, and the session that shares the screen and takes input."""

from __future__ import annotations

import secrets
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
from jeepney import DBusAddress

from deskhand.core.errors import NoDesktopError
from deskhand.core.files import replacing
from deskhand.core.paths import Paths
from deskhand.core.polling import tries
from deskhand.desktop.wayland import APP_ID
from deskhand.desktop.wayland.dbus import GRANTED, Bus, BusError, plain
from deskhand_parsers.geometry import Box

KEYBOARD_AND_POINTER = 3
MONITORS = 1
UNTIL_REVOKED = 2
# Sharing ends this long after the last look or input. The steps of one task are closer together.
IDLE_SECONDS = 8.0
REGISTER_TIMEOUT = 10.0
DIALOG_FADE_SECONDS = 0.6
SESSION = "org.freedesktop.portal.Session"
NOTIFICATIONS = DBusAddress(
    "/org/freedesktop/Notifications", "org.freedesktop.Notifications", "org.freedesktop.Notifications"
)
DIALOG_STEPS = (
    "In the desktop's dialog, turn on “Allow Remote Interaction”, choose every monitor, and press Share."
)
EXPLANATION = (
    f"Deskhand needs to see the screen and to use the mouse and keyboard. {DIALOG_STEPS} "
    "Nothing leaves this computer, and the screen is shared only while a task runs."
)
CONSENT_FIX = f"Try again. {DIALOG_STEPS}"
DESKTOP_ENTRY = """[Desktop Entry]
Type=Application
Name=Deskhand
Exec=/usr/bin/env deskhand start
Icon=input-mouse
NoDisplay=true
"""


def portal(name: str, prefix: str = "org.freedesktop.portal") -> DBusAddress:
    return DBusAddress(
        "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Desktop", f"{prefix}.{name}"
    )


@cache
def portal_bus() -> Bus:
    """Returns a connection that the portals know as Deskhand's, so that consent goes to no other program."""
    entry = platformdirs.user_data_path("applications", ensure_exists=True) / f"{APP_ID}.desktop"
    if not entry.exists():
        entry.write_text(DESKTOP_ENTRY)
    bus = Bus()
    for _ in tries(REGISTER_TIMEOUT, 0.3):  # the portal takes seconds to notice a new entry
        try:
            bus.call(portal("Registry", "org.freedesktop.host.portal"), "Register", "sa{sv}", APP_ID, {})
        except BusError as error:
            if error.name == "org.freedesktop.portal.Error.Failed":
                continue
        break  # any other error is from a portal before 1.20, which has no registry
    return bus


def signals(name: str, member: str, handler: Callable[[Any], object]) -> AbstractContextManager[None]:
    return portal_bus().receiving(handler, interface=portal(name).interface, member=member)


def create_session(name: str, cleanup: ExitStack) -> str:
    """Returns the handle of a new session with that portal. `cleanup` closes it."""
    bus, token = portal_bus(), ("s", f"deskhand{secrets.token_hex(8)}")
    _, results = bus.request(portal(name), "CreateSession", "", session_handle_token=token)
    if not (handle := str(results.get("session_handle", ""))):
        raise BusError(
            f"The desktop's {name} portal refused a session.", fix="Unlock the screen and try again."
        )

    @cleanup.callback
    def close() -> None:
        with suppress(BusError):  # the desktop has closed it already
            bus.call(DBusAddress(handle, portal(name).bus_name, SESSION), "Close")

    return handle


def token_file() -> Path:
    return Paths.current().journal.with_name("portal-token")


def saved_token() -> str:
    """Returns the token that restores consent. A damaged one counts as none, as the portal refuses it."""
    with suppress(OSError, ValueError):
        return str(uuid.UUID(token_file().read_text().strip()))
    return ""


def save_token(token: str) -> None:
    token_file().touch(0o600)
    token_file().chmod(0o600)
    with replacing(token_file()) as file:
        file.write(token)


class Stream(NamedTuple):
    node: int
    box: Box


class RemoteSession:
    """Starts when it is first used, and ends by itself once it is idle."""

    def __init__(self) -> None:
        self.handle = ""
        self.streams: list[Stream] = []
        self.has_clipboard = False
        self.selection: dict[str, Any] = {}
        """What the portal last said of the clipboard: its `mime_types`, and whether `session_is_owner`."""
        self._lock = threading.RLock()
        self._cleanup = ExitStack()
        self._withdrawn = False
        self._last_use = 0.0

    @contextmanager
    def using(self) -> Iterator[RemoteSession]:
        with self._lock:
            if not self.handle:
                self._start()
            try:
                self._require_consent()
                yield self
            except NoDesktopError:
                self._require_consent()
                self.close()  # the portal may have crashed, and then says nothing of the session's end
                raise
            finally:
                self._last_use = time.monotonic()

    def call(self, name: str, method: str, signature: str, *body: object) -> Any:
        """Calls a method of a portal whose first argument is the session."""
        with self.using():
            return portal_bus().call(portal(name), method, f"o{signature}", self.handle, *body)

    def close(self) -> None:
        with self._lock:
            self._cleanup.close()
            self.handle, self._withdrawn = "", False

    def _require_consent(self) -> None:
        if self._withdrawn:
            raise NoDesktopError("Screen sharing was stopped, so Deskhand can't go on.", fix=CONSENT_FIX)

    def _withdraw(self, _: object) -> None:
        self._withdrawn = True
        token_file().unlink(missing_ok=True)

    def _note_selection(self, message: Any) -> None:
        self.selection = plain(message.body[1])

    def _start(self) -> None:
        token = saved_token()
        with ExitStack() as cleanup:
            handle, self.selection = create_session("RemoteDesktop", cleanup), {}
            cleanup.enter_context(signals("Clipboard", "SelectionOwnerChanged", self._note_selection))
            with ExitStack() if token else _explained():
                code, results = _ask(handle, token)
            if (
                code != GRANTED
                or ~results.get("devices", 0) & KEYBOARD_AND_POINTER
                or not results.get("streams")
            ):
                token_file().unlink(missing_ok=True)
                what = "use the mouse and keyboard" if code == GRANTED else "see the screen"
                raise NoDesktopError(f"Deskhand wasn't allowed to {what}.", fix=CONSENT_FIX)
            save_token(results.get("restore_token", ""))
            cleanup.enter_context(portal_bus().receiving(self._withdraw, member="Closed", path=handle))
            self.streams = [_stream(node, plain(details)) for node, details in results["streams"]]
            self.handle, self.has_clipboard = handle, bool(results.get("clipboard_enabled"))
            self._cleanup = cleanup.pop_all()
        if not token:
            time.sleep(DIALOG_FADE_SECONDS)
        threading.Thread(target=self._close_when_idle, args=(handle,), name="portal", daemon=True).start()

    def _close_when_idle(self, handle: str) -> None:
        while self.handle == handle:
            time.sleep(1)
            with self._lock:
                if self.handle == handle and time.monotonic() - self._last_use > IDLE_SECONDS:
                    self.close()


def _ask(handle: str, token: str) -> tuple[int, dict[str, Any]]:
    bus, remote = portal_bus(), portal("RemoteDesktop")
    devices = {"types": ("u", KEYBOARD_AND_POINTER), "persist_mode": ("u", UNTIL_REVOKED)}
    bus.request(
        remote, "SelectDevices", "o", handle, **devices, **{"restore_token": ("s", token)} if token else {}
    )
    bus.request(
        portal("ScreenCast"), "SelectSources", "o", handle, types=("u", MONITORS), multiple=("b", True)
    )
    with suppress(BusError):  # older desktops have no Clipboard portal
        bus.call(portal("Clipboard"), "RequestClipboard", "oa{sv}", handle, {})
    return bus.request(remote, "Start", "os", handle, "")


def _stream(node: int, details: dict[str, Any]) -> Stream:
    return Stream(node, Box(0, 0, *details["size"]).moved(*details.get("position", (0, 0))))


@contextmanager
def _explained() -> Iterator[None]:
    """Says what the dialog is for, until it is answered: the notice would then cover part of the screen."""
    print(EXPLANATION, file=sys.stderr)
    bus, shown = portal_bus(), None
    with suppress(BusError):
        notice: tuple[object, ...] = (
            "Deskhand",
            0,
            "input-mouse",
            "Deskhand needs your consent",
            EXPLANATION,
            [],
            {},
            0,
        )
        (shown,) = bus.call(NOTIFICATIONS, "Notify", "susssasa{sv}i", *notice)
    try:
        yield
    finally:
        with suppress(BusError):
            if shown:
                bus.call(NOTIFICATIONS, "CloseNotification", "u", shown)


@cache
def remote() -> RemoteSession:
    return RemoteSession()
