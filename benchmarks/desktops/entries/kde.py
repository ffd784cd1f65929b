"""KWin under Wayland. It can't capture without a graphics card, so only its list of windows is tried."""

from __future__ import annotations

from typing import ClassVar

from benchmarks.desktops.wayland import WaylandDesktop

NO_CAPTURE = "KWin's screen capture needs OpenGL on a graphics card."


class Kde(WaylandDesktop):
    name = current_desktop = "KDE"
    not_run: ClassVar = {"*": NO_CAPTURE}

    def start(self) -> None:
        self.env |= {"WAYLAND_DISPLAY": "wayland-0"}
        self.start_bus("DBUS_SESSION_BUS_ADDRESS", "--session")
        self.serve("kwin_wayland", "--virtual", "--no-lockscreen", "--socket", "wayland-0")
        self.await_start((self.runtime / "wayland-0").exists, "KWin")

    def press(self, chord: str) -> None:
        raise NotImplementedError(NO_CAPTURE)

    def type(self, text: str) -> None:
        raise NotImplementedError(NO_CAPTURE)


DESKTOPS = [Kde]
