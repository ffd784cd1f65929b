"""Pointer and keyboard, through virtual devices on wlroots and the RemoteDesktop portal elsewhere."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pywayland.protocol.wayland import WlSeat

from deskhand.core.errors import DeskhandError, NoDesktopError
from deskhand.core.keys import Chord, Direction
from deskhand.core.polling import poll
from deskhand.desktop.backend import Button, InputBackend
from deskhand.desktop.wayland import connection, protocols
from deskhand.desktop.wayland.compositor import Compositor
from deskhand.desktop.wayland.hotkeys import key_times
from deskhand.desktop.wayland.keys import MASKS, SHIFT, OwnKeymap
from deskhand.desktop.wayland.layout import Layouts, PortalKey
from deskhand.desktop.wayland.portal import Stream, remote
from deskhand_parsers.geometry import Box, Point

Key = TypeVar("Key")

BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}
AXES = {"up": (0, -1), "down": (0, 1), "left": (1, -1), "right": (1, 1)}
WHEEL, NOTCH_DEGREES = 0, 15
XKB_FORMAT = 1
# Where held keys can't be seen, this is how long a person gets to let go of a hotkey.
LET_GO_SECONDS = 0.5
MOVE_TIMEOUT = 1.0
LEDS = Path("/sys/class/leds")


class WaylandInput(InputBackend[Key]):
    def __init__(self, compositor: Callable[[], Compositor]) -> None:
        self._compositor = compositor
        self._last_point: Point | None = None

    def monitors(self) -> list[Box]:
        return connection.monitors()

    def position(self) -> Point:
        """Returns where the pointer is, or, if the compositor won't say, where we last put it."""
        return self._compositor().seat().pointer or self._last_point or self.monitors()[0].centre

    def keyboard_is_grabbed(self) -> bool:
        return self._compositor().seat().grabbed

    def keys_of_chord(self, chord: Chord) -> list[Key]:
        key_times.chord_sent = time.monotonic()
        return self._keys_of_chord(chord)

    def _keys_of_chord(self, chord: Chord) -> list[Key]:
        raise NotImplementedError


class WlrInput(WaylandInput[int]):
    """Each press travels with its own position and modifiers, so the person's hands can't change it."""

    def __init__(self, compositor: Callable[[], Compositor]) -> None:
        super().__init__(compositor)
        self._link = link = connection.Connection()
        self._pointer = link.bind(protocols.POINTER_MANAGER).create_virtual_pointer(link.bind(WlSeat))
        self._keyboard = link.bind(protocols.KEYBOARD_MANAGER).create_virtual_keyboard(link.bind(WlSeat))
        self._keymap = OwnKeymap()
        self._mask = 0
        with self._together():
            pass

    def close(self) -> None:
        self._link.close()

    def anything_held(self) -> bool:
        return False

    def move(self, point: Point) -> None:
        with self._together(point):
            pass

    def button(self, point: Point, button: Button, down: bool, nth: int = 1) -> None:
        with self._together(point) as now:
            self._assert_modifiers()
            self._pointer.button(now, BUTTONS[button], down)
            self._pointer.frame()

    def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        axis, sign = AXES[direction]
        for _ in range(notches):
            with self._together(point) as now:
                self._assert_modifiers()
                self._pointer.axis_source(WHEEL)
                self._pointer.axis_discrete(now, axis, sign * NOTCH_DEGREES, sign)
                self._pointer.frame()

    def _keys_of_chord(self, chord: Chord) -> list[int]:
        return list(dict.fromkeys(key for name in chord for key in self._keymap.keys_of(name)))

    def keys_of_character(self, character: str) -> list[int]:
        return self._keymap.keys_of(character)

    def key(self, key: int, down: bool) -> None:
        with self._together() as now:
            self._keyboard.key(now, key, down)
            if mask := MASKS.get(key):
                self._mask = self._mask | mask if down else self._mask & ~mask
                self._keyboard.modifiers(self._mask, 0, 0, 0)

    def _assert_modifiers(self) -> None:
        """Makes ours the active keyboard, in place of one with modifiers held. Only a change does that."""
        self._keyboard.modifiers(self._mask ^ MASKS[SHIFT], 0, 0, 0)
        self._keyboard.modifiers(self._mask, 0, 0, 0)

    @contextmanager
    def _together(self, point: Point | None = None) -> Iterator[int]:
        """Sends a move and the requests inside as one batch. Yields their time stamp."""
        now = int(1000 * time.monotonic()) & 0xFFFFFFFF
        with self._link.lock:
            if self._keymap.changed:
                self._send_keymap()
            if point:
                area = Box.around(self.monitors())
                # The middle of the unit, in halves: its corner could round down to the one before.
                x, y = 2 * (point[0] - area.x1) + 1, 2 * (point[1] - area.y1) + 1
                self._pointer.motion_absolute(now, x, y, 2 * area.width, 2 * area.height)
                self._pointer.frame()
                self._last_point = point
            yield now
            self._link.sync()

    def _send_keymap(self) -> None:
        with os.fdopen(os.memfd_create("keymap"), "wb", buffering=0) as file:
            self._keyboard.keymap(XKB_FORMAT, file.fileno(), file.write(self._keymap.text()))
        self._keymap.changed = False


class PortalInput(WaylandInput[PortalKey]):
    def __init__(self, compositor: Callable[[], Compositor]) -> None:
        super().__init__(compositor)
        self._layouts = Layouts(b"")
        self._dragging = False

    def close(self) -> None:
        remote().close()

    def anything_held(self) -> bool:
        held = self._compositor().seat().held
        return time.monotonic() - key_times.hotkey_heard < LET_GO_SECONDS if held is None else held

    def move(self, point: Point) -> None:
        with remote().using() as session:
            stream = next((each for each in session.streams if each.box.holds(point)), None)
            if stream is None:
                raise NoDesktopError(
                    "That place is on a monitor that isn't shared with Deskhand.",
                    fix="Stop the sharing from the desktop's top bar, try again, and choose every monitor.",
                )
            self._move_in(stream, point)
        self._last_point = point
        poll(lambda: self.position() == point, MOVE_TIMEOUT, 0.005)

    def button(self, point: Point, button: Button, down: bool, nth: int = 1) -> None:
        if down and nth == 1:
            self.move(point)
        self._dragging = down
        _notify("PointerButton", "iu", BUTTONS[button], down)

    def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        axis, sign = AXES[direction]
        self.move(point)
        _notify("PointerAxisDiscrete", "ui", axis, sign * notches)

    @contextmanager
    def keyboard(self) -> Iterator[None]:
        self._layouts = Layouts(connection.shared().keymap())
        yield

    def can_type(self, text: str) -> bool:
        with self.keyboard():
            if not all(map(self._layouts.key_of_character, set(text))):
                return False
        return text.lower() == text.upper() or self._caps_lock() is False

    def _keys_of_chord(self, chord: Chord) -> list[PortalKey]:
        return self._layouts.keys_of_chord(chord)

    def keys_of_character(self, character: str) -> list[PortalKey]:
        if key := self._layouts.key_of_character(character):
            return [key]
        raise DeskhandError("The keyboard layout changed, so typing stopped.", fix="Check what arrived.")

    def key(self, key: PortalKey, down: bool) -> None:
        _notify(f"Keyboard{key.kind}", "iu", key.number, down)

    def _move_in(self, stream: Stream, point: Point) -> None:
        """On a scaled monitor it goes by a distance: GNOME reads a place as pixels, the portal as units."""
        if not any(each.scaled for each in connection.shared().outputs() if each.box == stream.box):
            _notify(
                "PointerMotionAbsolute",
                "udd",
                stream.node,
                point[0] - stream.box.x1,
                point[1] - stream.box.y1,
            )
            return
        start = self._last_point if self._dragging else self._compositor().seat().pointer
        if not (start and stream.box.holds(start)):
            start = stream.box.x1, stream.box.y1
            _notify("PointerMotionAbsolute", "udd", stream.node, 0, 0)
        _notify("PointerMotion", "dd", point[0] - start[0], point[1] - start[1])

    def _caps_lock(self) -> bool | None:
        """Asks the compositor, or else looks at the keyboards' lights. None if neither tells."""
        if (known := self._compositor().seat().caps_lock) is not None:
            return known
        lights = [light.read_text().strip() != "0" for light in LEDS.glob("*::capslock/brightness")]
        return any(lights) if lights else None


def _notify(event: str, signature: str, *body: object) -> None:
    remote().call("RemoteDesktop", f"Notify{event}", f"a{{sv}}{signature}", {}, *body)
