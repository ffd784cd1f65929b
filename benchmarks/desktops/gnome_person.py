"""A person at GNOME: a keyboard of their own, and answers to the portals' real dialogs.

As a program it answers each dialog as the given file says, "allow" or "decline", and prints its title.
"""

from __future__ import annotations

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from jeepney import DBusAddress

from deskhand.core.keys import keysym_of_character, keysym_of_key, parse_chord
from deskhand.core.polling import poll
from deskhand.desktop.wayland.dbus import Bus, BusError

MUTTER = "org.gnome.Mutter.RemoteDesktop"
DIALOG_APPS = ("xdg-desktop-portal-gnome", "gnome-control-center-global-shortcuts-provider")
KEY_PAUSE = 0.03
LEFT_BUTTON = 0x110
MAX_TABS = 30


class Person:
    """Their keys go straight to Mutter, which the product itself may never ask."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        (path,) = bus.call(DBusAddress("/org/gnome/Mutter/RemoteDesktop", MUTTER, MUTTER), "CreateSession")
        self._session = DBusAddress(path, MUTTER, f"{MUTTER}.Session")
        bus.call(self._session, "Start")
        self.strike([keysym_of_key("shift")])

    def press(self, chord: str) -> None:
        self.strike([keysym_of_key(name) for name in parse_chord(chord)])

    def type(self, text: str) -> None:
        for character in text:
            self.strike([keysym_of_character(character)])

    def nudge(self, dx: float, dy: float) -> None:
        self._bus.call(self._session, "NotifyPointerMotionRelative", "dd", dx, dy)

    def click(self) -> None:
        for down in (True, False):
            with suppress(BusError):  # the button that stops all sharing ends this session too
                self._bus.call(self._session, "NotifyPointerButton", "ib", LEFT_BUTTON, down)

    def strike(self, keysyms: list[int], seconds: float = KEY_PAUSE) -> None:
        for keysym, down in [(k, True) for k in keysyms] + [(k, False) for k in reversed(keysyms)]:
            self._bus.call(self._session, "NotifyKeyboardKeysym", "ub", keysym, down)
            time.sleep(seconds if down else KEY_PAUSE)


def _all(node: Any) -> list[Any]:
    return [each for child in node.children() for each in (child, *_all(child))]


def _answer(dialog: Any, person: Person, allow: bool) -> None:
    for node in _all(dialog):
        if (
            allow
            and node.name == "Allow Remote Interaction"
            and "toggle" in node.actions
            and node.checked == "off"
        ):
            node.toggle()
    # The monitors' buttons offer no action, so they are reached with Tab. A single one is chosen already.
    monitors = [node for node in _all(dialog) if node.role == "switch"]
    for index in range(len(monitors) if allow and len(monitors) > 1 else 0):
        for _ in range(MAX_TABS):
            if [node for node in _all(dialog) if node.role == "switch"][index].focused:
                person.press("space")
                break
            person.press("tab")
    wanted = ("Share", "Add") if allow else ("Cancel",)
    next(
        node for node in _all(dialog) if node.role == "button" and node.name in wanted and node.enabled
    ).press()


def main() -> None:
    import xa11y

    person = Person(Bus())

    def dialogs() -> list[Any]:
        return [
            window
            for app in xa11y.App.list()
            if app.name in DIALOG_APPS
            for window in cast(Any, app).children()
        ]

    while True:
        with suppress(xa11y.XA11yError, StopIteration):  # it closed, or is still being built
            for dialog in dialogs():
                title = dialog.name
                _answer(dialog, person, Path(sys.argv[1]).read_text() == "allow")
                print(title, flush=True)
                poll(lambda: not dialogs(), 5, 0.2)
        time.sleep(1)


if __name__ == "__main__":
    main()
