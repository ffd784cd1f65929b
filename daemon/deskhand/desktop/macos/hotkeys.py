"""Hotkeys on macOS, through an event tap."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping
from typing import Any

import objc  # type: ignore[import-not-found, import-untyped, unused-ignore]
import Quartz

from deskhand.core.keys import Chord
from deskhand.desktop.backend import HotkeyBackend
from deskhand.desktop.macos import keys
from deskhand.desktop.macos.layout import CARBON
from deskhand.desktop.macos.tap import EventTap

CARBON_MODIFIERS = {"super": 0x100, "shift": 0x200, "alt": 0x800, "ctrl": 0x1000}


class MacHotkeys(HotkeyBackend):
    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        """Logging out ends the process itself, so `on_lost` is for a tap that macOS has taken away."""
        super().__init__(on_hotkey, on_lost)
        self._bindings: Mapping[str, Chord] = {}
        self._names: dict[tuple[frozenset[str], int], str] = {}
        self._tap = EventTap((Quartz.kCGEventKeyDown, Quartz.kCGEventKeyUp), self._withholds, on_lost)

    @property
    def alive(self) -> bool:
        return self._tap.alive

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        if bindings != self._bindings:
            layout = keys.read_layout()
            self._names = {
                found: name for name, chord in bindings.items() if (found := layout.resolve(chord))
            }
            self._bindings = dict(bindings)

    def close(self) -> None:
        self._tap.close()

    def _withholds(self, kind: int, event: Any) -> bool:
        if Quartz.CGEventGetIntegerValueField(event, Quartz.kCGEventSourceUnixProcessID):  # injected
            return False
        code = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventKeycode)
        modifiers = _named(Quartz.CGEventGetFlags(event), keys.FLAGS)
        name = self._names.get((modifiers, keys.NAMED["enter"] if code == keys.KEYPAD_ENTER else code))
        repeat = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventAutorepeat)
        return self._report(code, None if repeat else name, kind == Quartz.kCGEventKeyDown, not repeat)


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
