"""GNOME Shell under Wayland, through its real consent dialogs."""

from __future__ import annotations

import subprocess
import sys
import time
from typing import ClassVar

from jeepney import DBusAddress

from benchmarks.desktops import gnome_person
from benchmarks.desktops.desktop import TRIXIE
from benchmarks.desktops.wayland import TWO_MONITORS, WaylandDesktop
from deskhand.core.keys import keysym_of_key
from deskhand.core.settings import HotkeySettings
from deskhand.desktop.wayland.dbus import Bus

KEYFILE = ".config/glib-2.0/settings/keyfile"
SETTINGS = """
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
toolkit-accessibility=true
[org/gnome/desktop/background]
picture-options='none'
[org/gnome/desktop/notifications]
show-banners=false
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/mutter]
experimental-features=['scale-monitor-framebuffer', 'xwayland-native-scaling']
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
"""
EMPTY_BUS = """<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
INSTALL = "from deskhand.desktop.wayland.gnome import install_extension; install_extension()"
DISPLAYS = "org.gnome.Mutter.DisplayConfig"
SHELL = DBusAddress("/org/gnome/Shell", "org.gnome.Shell", "org.freedesktop.DBus.Properties")


class Gnome(WaylandDesktop):
    name = current_desktop = "GNOME"
    extension: ClassVar = True

    def start(self) -> None:
        (keyfile := self.home / KEYFILE).parent.mkdir(parents=True)
        keyfile.write_text(SETTINGS)
        (empty := self.folder / "system-bus.conf").write_text(EMPTY_BUS)
        self.env |= {"WAYLAND_DISPLAY": "wayland-0"}
        self.start_bus("DBUS_SYSTEM_BUS_ADDRESS", f"--config-file={empty}")
        self.start_bus("DBUS_SESSION_BUS_ADDRESS", "--session")
        if self.extension:
            schemas = {"GSETTINGS_SCHEMA_DIR": str(TRIXIE / "usr/share/glib-2.0/schemas")}
            subprocess.run([sys.executable, "-c", INSTALL], env=self.env | schemas, check=True)
        self.serve("pipewire")
        self.await_start((self.runtime / "pipewire-0").exists, "PipeWire")
        self.serve("wireplumber")
        screens = [f"--virtual-monitor={width}x{height}" for width, height, _ in self.monitors]
        self.serve("gnome-shell", "--headless", "--wayland", *screens)
        self.await_start(lambda: b"GNOME Shell started" in self.log.read_bytes(), "GNOME Shell")
        self.env |= {"DISPLAY": ":0", "XAUTHORITY": str(next(self.runtime.glob(".mutter-Xwaylandauth.*")))}
        self.bus = Bus(self.env["DBUS_SESSION_BUS_ADDRESS"])
        self.person = gnome_person.Person(self.bus)
        self._arrange_monitors()
        self.bus.call(SHELL, "Set", "ssv", "org.gnome.Shell", "OverviewActive", ("b", False))
        self._accepted: set[str] = set()
        self.answer_dialogs("allow")

    def press(self, chord: str) -> None:
        # The portal can't lend Escape for a moment, so the card names the stop chord for declining.
        chord = HotkeySettings().stop if chord == "escape" else chord
        if chord not in self._accepted:  # a new hotkey works only after its dialog
            self.await_start(lambda: f" {chord}'" in (self.home / KEYFILE).read_text(), f"The hotkey {chord}")
            self._accepted.add(chord)
            time.sleep(2)
        self.person.press(chord)

    def type(self, text: str) -> None:
        self.person.type(text.replace("\r", "\n"))

    def hold(self, modifier: str, seconds: float) -> None:
        self.person.strike([keysym_of_key(modifier)], seconds)

    def answer_dialogs(self, answer: str) -> None:
        """From now on the person gives this answer. `dialogs` lists what they were asked."""
        (self.folder / "answer").write_text(answer)
        if not (log := self.folder / "dialogs.log").exists():
            with log.open("wb") as file:
                self.launch(
                    [sys.executable, "-P", gnome_person.__file__, str(self.folder / "answer")], stdout=file
                )

    def dialogs(self) -> list[str]:
        return (self.folder / "dialogs.log").read_text().splitlines()

    def _arrange_monitors(self) -> None:
        config = DBusAddress("/org/gnome/Mutter/DisplayConfig", DISPLAYS, DISPLAYS)
        serial, found, *_ = self.bus.call(config, "GetCurrentState")
        layout, left = [], 0
        for ((connector, *_), modes, _), screen in zip(found, self.monitors, strict=True):
            layout.append((left, 0, screen.scale, 0, left == 0, [(connector, modes[0][0], dict[str, str]())]))
            left += round(screen.width / screen.scale)
        self.bus.call(config, "ApplyMonitorsConfig", "uua(iiduba(ssa{sv}))a{sv}", serial, 1, layout, {})
        for _ in self.monitors:  # new windows open where the pointer is
            self.person.nudge(2000, 100)
        self.person.nudge(-100, 0)


class ScaledGnome(Gnome):
    name, monitors = "GNOME scaled", TWO_MONITORS


class BareGnome(Gnome):
    name, extension = "GNOME without extension", False
    not_run: ClassVar = {**Gnome.not_run, "demo": "With no list of windows, the demo uses a private display."}


DESKTOPS = [Gnome, ScaledGnome, BareGnome]
