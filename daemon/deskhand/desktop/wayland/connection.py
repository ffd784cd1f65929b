"""A connection to the compositor, which lists the monitors and gives the keyboard layout."""

from __future__ import annotations

import atexit
import os
import threading
from contextlib import closing
from functools import cache
from typing import Any, NamedTuple

from pywayland.client import Display
from pywayland.protocol.wayland import WlOutput, WlSeat
from pywayland.protocol.xdg_output_unstable_v1 import ZxdgOutputManagerV1

from deskhand.core.errors import NoDesktopError
from deskhand.desktop import x11
from deskhand_parsers.geometry import Box, Point

CURRENT_MODE = 1


class Output(NamedTuple):
    name: str
    box: Box
    scaled: bool


class Connection:
    """Hold `lock` while using what `bind` returned."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._display = Display()
        try:
            self._display.connect()
        except ValueError as error:
            raise NoDesktopError(
                f"Can't open the Wayland display {os.environ.get('WAYLAND_DISPLAY', 'wayland-0')}.",
                fix="Check that WAYLAND_DISPLAY and XDG_RUNTIME_DIR belong to your desktop.",
            ) from error
        atexit.register(self.close)  # Python would free the display before its objects, and crash
        self._globals: dict[int, str] = {}
        self._bound: dict[int, Any] = {}
        self._names: dict[int, str] = {}
        self._corners: dict[int, Point] = {}
        self._sizes: dict[int, Point] = {}
        self._modes: dict[int, Point] = {}
        self._xdg_outputs: dict[int, Any] = {}
        self._registry = self._display.get_registry()
        self._registry.dispatcher["global"] = lambda _, key, name, __: self._globals.update({key: name})
        self._registry.dispatcher["global_remove"] = self._forget
        self.sync()

    def close(self) -> None:
        with self.lock:
            self._display.disconnect()

    def sync(self) -> None:
        """Sends the waiting requests together, and returns once the compositor has carried them out."""
        with self.lock:
            if self._display.roundtrip() < 0:
                raise NoDesktopError("The desktop went away.", fix="Log in and start Deskhand again.")

    def offers(self, interface_name: str) -> bool:
        return interface_name in self._globals.values()

    def bind(self, interface: Any, version: int = 1) -> Any:
        key = next((key for key, name in self._globals.items() if name == interface.name), None)
        if key is None:
            raise NoDesktopError(f"This compositor lacks {interface.name}.", fix="See docs/wayland.md.")
        if key not in self._bound:
            self._bound[key] = self._registry.bind(key, interface, version)
        return self._bound[key]

    def outputs(self) -> list[Output]:
        with self.lock:
            self.sync()
            keys = [key for key, name in self._globals.items() if name == WlOutput.name]
            for key in set(keys) - self._xdg_outputs.keys():
                self._follow_output(key)
            if not keys:
                raise NoDesktopError("The desktop has no monitor.", fix="Connect one, or turn it on.")
            return [self._describe(key) for key in keys]

    def keymap(self) -> bytes:
        """Returns the person's keyboard layouts in XKB's text format, or nothing if there is no keyboard."""
        found = [b""]

        def take(_: object, __: int, descriptor: int, size: int) -> None:
            found.append(os.pread(descriptor, size, 0))
            os.close(descriptor)

        with self.lock:
            keyboard = self.bind(WlSeat, 3).get_keyboard()
            keyboard.dispatcher["keymap"] = take
            self.sync()
            keyboard.release()
        return found[-1]

    def _describe(self, key: int) -> Output:
        box = Box(0, 0, *self._sizes[key]).moved(*self._corners[key])
        return Output(self._names[key], box, sorted(self._modes[key]) != sorted(self._sizes[key]))

    def _forget(self, _: object, key: int) -> None:
        del self._globals[key]

    def _follow_output(self, key: int) -> None:
        self._bound[key] = self._registry.bind(key, WlOutput, 2)
        self._bound[key].dispatcher["mode"] = lambda _, flags, width, height, __: (
            self._modes.update({key: (width, height)}) if flags & CURRENT_MODE else None
        )
        self._xdg_outputs[key] = output = self.bind(ZxdgOutputManagerV1, 2).get_xdg_output(self._bound[key])
        output.dispatcher["name"] = lambda _, name: self._names.update({key: name})
        output.dispatcher["logical_position"] = lambda _, x, y: self._corners.update({key: (x, y)})
        output.dispatcher["logical_size"] = lambda _, width, height: self._sizes.update(
            {key: (width, height)}
        )
        self.sync()


@cache
def shared() -> Connection:
    """Returns the process's connection for questions. Input has its own, whose end releases every key."""
    return Connection()


def monitors() -> list[Box]:
    return [output.box for output in shared().outputs()]


def is_wlroots() -> bool:
    """Whether the compositor lets a program send input without a portal."""
    return shared().offers("zwlr_virtual_pointer_manager_v1")


def xwayland_zoom() -> float:
    """Returns XWayland's pixels to a logical unit. GNOME and KDE enlarge it for scaled monitors."""
    with closing(x11.connect()) as display:
        return int(display.screen().width_in_pixels) / max(box.x2 for box in monitors())
