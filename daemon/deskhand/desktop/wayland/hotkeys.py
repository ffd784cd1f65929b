"""Global hotkeys, through sway's IPC or the GlobalShortcuts portal."""

from __future__ import annotations

import json
import math
import os
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from deskhand.core.keys import Chord
from deskhand.desktop.backend import HotkeyBackend
from deskhand.desktop.notify import notify
from deskhand.desktop.wayland import CHOICE_MODIFIERS
from deskhand.desktop.wayland.dbus import BusError
from deskhand.desktop.wayland.layout import keysym_name
from deskhand.desktop.wayland.portal import create_session, portal, portal_bus, signals, token_file
from deskhand.desktop.wayland.sway import Sway

# Our own keys fire shortcuts too, and the person may have moved one to a chord that we don't know.
ECHO_SECONDS = 1.0
# A shortcut's release may never be reported, so a press this long after the last one is a new press.
REPEAT_SECONDS = 1.0
CHOICES = tuple("123456789")
DESCRIPTIONS = {
    "prompt": "Open the prompt",
    "confirm": "Confirm the step",
    "confirm_rest": "Approve the rest of the task",
    "stop": "Decline or stop",
    **{digit: f"Choose number {digit}" for digit in CHOICES},
}
SWAY_MODIFIERS = {"ctrl": "Ctrl", "alt": "Mod1", "shift": "Shift", "super": "Mod4"}
PORTAL_MODIFIERS = {"ctrl": "CTRL", "alt": "ALT", "shift": "SHIFT", "super": "LOGO"}
NO_SHORTCUTS = "Start it again and accept the desktop's dialog, or bind keys to `deskhand hotkey` yourself."
BUS_PATH = "/org/freedesktop/DBus"
SWAY_COMMAND = "nop deskhand "


@dataclass
class KeyTimes:
    """What the input and the hotkeys of one process need to know of each other."""

    chord_sent: float = -math.inf
    hotkey_heard: float = -math.inf


key_times = KeyTimes()


def trigger(chord: Chord, modifiers: Mapping[str, str]) -> str:
    return "+".join([*(modifiers[name] for name in chord[:-1]), keysym_name(chord[-1])])


class WaylandHotkeys(HotkeyBackend):
    """By itself it binds nothing, and only notices the desktop's end: the person binds `deskhand hotkey`."""

    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        super().__init__(on_hotkey, on_lost)
        self._lock = threading.Lock()
        self._bindings: Mapping[str, Chord] = {}
        self._alive = True
        self._socket = socket.socket(socket.AF_UNIX)
        display = os.environ.get("WAYLAND_DISPLAY", "wayland-0")
        self._socket.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), display)))
        self._listen(lambda: self._socket.recv(1))

    @property
    def alive(self) -> bool:
        return self._alive

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        self._bindings = bindings

    def close(self) -> None:
        self._alive = False
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _listen(self, until_lost: Callable[[], object]) -> None:
        def run() -> None:
            with suppress(OSError):
                until_lost()
            self._lose()

        threading.Thread(target=run, name="hotkeys", daemon=True).start()

    def _lose(self, *_: object) -> None:
        if self._alive:
            self._alive = False
            self._on_lost()

    def _hear(self, name: str) -> None:
        own = time.monotonic() - key_times.chord_sent < ECHO_SECONDS
        if name in self._bindings and (name in ("stop", "decline") or not own):
            self._on_hotkey(name)


class SwayHotkeys(WaylandHotkeys):
    """`--inhibited` keeps them working in a remote desktop, and leaves the person's own bindings in place."""

    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        super().__init__(on_hotkey, on_lost)
        self._sway, self._events = Sway(), Sway().ipc
        self._bound = dict.fromkeys(("Escape", *CHOICES), "")  # a process that was killed leaves these behind
        self._events.on("binding", self._on_binding)
        self._events.on("workspace::reload", self._on_reload)
        self._listen(self._events.main)

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        with self._lock:
            wanted = {trigger(chord, SWAY_MODIFIERS): name for name, chord in bindings.items()}
            for keys in self._bound.keys() - wanted.keys():
                self._sway.command(f"unbindsym --inhibited {keys}")
            for keys, name in wanted.items() - self._bound.items():
                # A job's name is the user's text, so it goes as digits, which sway can't read as commands.
                self._sway.command(
                    f"bindsym --inhibited --no-repeat {keys} {SWAY_COMMAND}{name.encode().hex()}"
                )
            self._bindings, self._bound = bindings, wanted

    def close(self) -> None:
        super().close()
        self._events.main_quit()
        self.bind({})

    def _on_binding(self, _: object, event: Any) -> None:
        for name in self._bindings:
            if event.binding.command == SWAY_COMMAND + name.encode().hex():
                self._hear(name)

    def _on_reload(self, *_: object) -> None:
        self._bound = {}
        self.bind(self._bindings)


class PortalHotkeys(WaylandHotkeys):
    """A portal session binds once, so keys that count only during a question can't be bare ones here."""

    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        super().__init__(on_hotkey, on_lost)
        self._asked_for: Mapping[str, Chord] = {}
        self._session = ExitStack()
        self._last_press: dict[str, float] = {}
        self._portal_ended = False
        self._complain = cache(lambda: notify("Deskhand has no hotkeys", NO_SHORTCUTS))  # once is enough

    @property
    def alive(self) -> bool:
        return self._alive and not self._portal_ended

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        wanted = {name: chord for name, chord in bindings.items() if name != "decline"}
        wanted |= {digit: (*CHOICE_MODIFIERS, digit) for digit in CHOICES}
        with self._lock:
            # The daemon adds its jobs' chords a moment after its own, and a lone command has no prompt.
            if not (self._bindings and "prompt" in bindings):
                wanted = with_earlier(wanted)
            self._bindings = bindings
            if wanted != self._asked_for:
                self._asked_for = wanted
                _shortcuts_file().write_text(json.dumps(wanted))
                self._session.close()
                self._open(wanted)

    def close(self) -> None:
        super().close()
        self._session.close()

    def _open(self, wanted: Mapping[str, Chord]) -> None:
        bus, shortcuts = portal_bus(), portal("GlobalShortcuts")
        # The desktop keeps the first chord of each id, so a changed setting needs a new id.
        listed = [
            (
                f"{name} {'+'.join(chord)}",
                {
                    "description": ("s", DESCRIPTIONS.get(name) or f"Run {name.replace(':', ' ', 1)}"),
                    "preferred_trigger": ("s", trigger(chord, PORTAL_MODIFIERS)),
                },
            )
            for name, chord in wanted.items()
        ]
        try:
            handle = create_session("GlobalShortcuts", self._session)
            for member, handler in (("Activated", self._on_press), ("Deactivated", self._on_release)):
                self._session.enter_context(signals("GlobalShortcuts", member, handler))
            self._session.enter_context(
                bus.receiving(self._on_owner, member="NameOwnerChanged", path=BUS_PATH)
            )
            # The answer's code says nothing: GNOME 48 gives "failed" even where it has bound them.
            _, bound = bus.request(shortcuts, "BindShortcuts", "oa(sa{sv})s", handle, listed, "")
        except BusError:
            bound = {}
        if not bound.get("shortcuts") and "prompt" in self._bindings:
            self._complain()

    def _on_owner(self, message: Any) -> None:
        """Notices the portal's end, which takes the shortcuts with it."""
        name, old_owner, _ = message.body
        self._portal_ended |= bool(old_owner) and name == portal("GlobalShortcuts").bus_name

    def _on_press(self, message: Any) -> None:
        name, now = _name_in(message), time.monotonic()
        repeat = now - self._last_press.get(name, -math.inf) < REPEAT_SECONDS
        self._last_press[name] = key_times.hotkey_heard = now
        if not repeat:
            self._hear(name)

    def _on_release(self, message: Any) -> None:
        self._last_press.pop(_name_in(message), None)
        key_times.hotkey_heard = time.monotonic()


def with_earlier(wanted: dict[str, Chord]) -> dict[str, Chord]:
    """Adds the shortcuts that were bound last time. GNOME forgets one that is left out, and asks again."""
    try:
        earlier = TypeAdapter(dict[str, Chord]).validate_json(_shortcuts_file().read_bytes())
    except (OSError, ValueError):
        return wanted
    return {name: chord for name, chord in earlier.items() if chord not in wanted.values()} | wanted


def _shortcuts_file() -> Path:
    return token_file().with_name("portal-shortcuts.json")


def _name_in(signal: Any) -> str:
    return str(signal.body[1]).rpartition(" ")[0]
