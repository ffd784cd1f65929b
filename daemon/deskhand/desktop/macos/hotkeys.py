"""Hotkeys on macOS, through an event tap.

pynput's listener won't do here: it reads the layout off the main thread, which crashes, and it stays deaf
once macOS has paused its tap.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Mapping
from typing import Any

import objc  # type: ignore[import-not-found, import-untyped, unused-ignore]
import Quartz

from deskhand.core.errors import NoDesktopError
from deskhand.core.keys import Chord
from deskhand.desktop.backend import HotkeyBackend
from deskhand.desktop.macos import keys
from deskhand.desktop.macos.layout import CARBON
from deskhand.desktop.macos.permissions import require_permissions

KEYPAD_ENTER = 0x4C
CARBON_MODIFIERS = {"super": 0x100, "shift": 0x200, "alt": 0x800, "ctrl": 0x1000}
TURN = 0.5


class MacHotkeys(HotkeyBackend):
    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        """Logging out ends the process itself, so `on_lost` is for a tap that macOS has taken away."""
        require_permissions()
        super().__init__(on_hotkey, on_lost)
        self._bindings: Mapping[str, Chord] = {}
        self._names: dict[tuple[frozenset[str], int], str] = {}
        self._closing = threading.Event()
        self._tap = Quartz.CGEventTapCreate(
            Quartz.kCGSessionEventTap,
            Quartz.kCGHeadInsertEventTap,
            Quartz.kCGEventTapOptionDefault,
            1 << Quartz.kCGEventKeyDown | 1 << Quartz.kCGEventKeyUp,
            self._filter,
            None,
        )
        if self._tap is None:
            raise NoDesktopError(
                "macOS refused to pass on the hotkeys. In System Settings > Privacy & Security > "
                "Accessibility, remove Deskhand's entry and add it again."
            )
        self._thread = threading.Thread(target=self._listen, name="hotkeys", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        if bindings != self._bindings:
            layout = keys.read_layout()
            self._names = {
                found: name for name, chord in bindings.items() if (found := layout.resolve(chord))
            }
            self._bindings = dict(bindings)

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2 * TURN)

    def _listen(self) -> None:
        source = Quartz.CFMachPortCreateRunLoopSource(None, self._tap, 0)
        Quartz.CFRunLoopAddSource(Quartz.CFRunLoopGetCurrent(), source, Quartz.kCFRunLoopDefaultMode)
        try:
            while not self._closing.is_set():
                if not self._revive():
                    self._on_lost()
                    return
                with objc.autorelease_pool():
                    Quartz.CFRunLoopRunInMode(Quartz.kCFRunLoopDefaultMode, TURN, False)
        finally:  # a tap that nobody serves holds up every key
            Quartz.CGEventTapEnable(self._tap, False)
            Quartz.CFMachPortInvalidate(self._tap)

    def _revive(self) -> bool:
        """macOS pauses a tap that once answered late."""
        if not Quartz.CGEventTapIsEnabled(self._tap):
            Quartz.CGEventTapEnable(self._tap, True)
        return bool(Quartz.CGEventTapIsEnabled(self._tap))

    def _filter(self, _proxy: Any, kind: int, event: Any, _context: Any) -> Any:
        """Returning None keeps the event from the app."""
        if kind not in (Quartz.kCGEventKeyDown, Quartz.kCGEventKeyUp):
            self._revive()
            return event
        if Quartz.CGEventGetIntegerValueField(event, Quartz.kCGEventSourceUnixProcessID):  # injected
            return event
        code = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventKeycode)
        modifiers = _named(Quartz.CGEventGetFlags(event), keys.FLAGS)
        name = self._names.get((modifiers, keys.NAMED["enter"] if code == KEYPAD_ENTER else code))
        repeat = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventAutorepeat)
        withheld = self._report(code, None if repeat else name, kind == Quartz.kCGEventKeyDown, not repeat)
        return None if withheld else event


def taken(chords: Mapping[str, Chord]) -> list[str]:
    """Sees the system's own shortcuts. Those of other programs can't be listed."""
    held = {
        (_named(key["kHISymbolicHotKeyModifiers"], CARBON_MODIFIERS), key["kHISymbolicHotKeyCode"])
        for key in _system_shortcuts()
        if key["kHISymbolicHotKeyEnabled"]
    }
    layout = keys.read_layout()
    return [name for name, chord in chords.items() if layout.resolve(chord) in held]


def _system_shortcuts() -> list[Any]:
    listed = ctypes.c_void_p()
    if ctypes.CDLL(CARBON).CopySymbolicHotKeys(ctypes.byref(listed)) or not listed:
        return []
    return list(objc.objc_object(c_void_p=listed))


def _named(flags: int, masks: Mapping[str, int]) -> frozenset[str]:
    return frozenset(name for name, mask in masks.items() if flags & mask)
