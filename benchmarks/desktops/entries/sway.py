"""sway, with wtype as the person's keyboard."""

from __future__ import annotations

import struct
import subprocess

from benchmarks.desktops.desktop import TRIXIE
from benchmarks.desktops.wayland import TWO_MONITORS, WaylandDesktop, in_root
from deskhand.core.keys import parse_chord
from deskhand.desktop.wayland.layout import keysym_name

# An Xcursor file of one transparent pixel: its header, its table of contents and the image.
IMAGE = 0xFFFD0002
BLANK_CURSOR = b"Xcur" + struct.pack(
    "<16I", 16, 0x10000, 1, IMAGE, 24, 28, 36, IMAGE, 24, 1, 1, 1, 0, 0, 0, 0
)


class Sway(WaylandDesktop):
    name = current_desktop = "sway"

    def start(self) -> None:
        self._hide_cursor()
        started, config = self.folder / "sway.env", self.folder / "sway.conf"
        lines, left = ["font DejaVu Sans 10", "output * bg #336699 solid_color", "bar {\nposition top\n}"], 0
        for number, (width, height, scale) in enumerate(self.monitors, 1):
            lines.append(f"output HEADLESS-{number} mode {width}x{height} scale {scale} position {left} 0")
            left += round(width / scale)
        last = f"HEADLESS-{len(self.monitors)}"
        lines.append(f"exec 'swaymsg focus output {last}; env > {started}.new; mv {started}.new {started}'")
        config.write_text("\n".join(lines))
        self.start_bus("DBUS_SESSION_BUS_ADDRESS", "--session")
        headless = "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1"
        self.serve(*headless, f"WLR_HEADLESS_OUTPUTS={len(self.monitors)}", "sway", "-c", str(config))
        self.await_start(started.exists, "sway")
        given = dict(line.partition("=")[::2] for line in started.read_text().splitlines())
        self.env |= {name: given[name] for name in ("WAYLAND_DISPLAY", "DISPLAY", "SWAYSOCK")}

    def press(self, chord: str) -> None:
        *modifiers, key = parse_chord(chord)
        held = [word for name in modifiers for word in ("-M", name.replace("super", "logo"))]
        self._wtype(*held, "-k", keysym_name(key), "-s", "100")

    def type(self, text: str) -> None:
        self._wtype("-d", "40", "--", text.replace("\r", "\n"))

    def hold(self, modifier: str, seconds: float) -> None:
        self._wtype("-M", modifier, "-s", str(round(1000 * seconds)))

    def _wtype(self, *arguments: str) -> None:
        # Apps need a moment to take up a new keyboard's layout.
        subprocess.run(
            in_root("wtype", "-s", "300", *arguments), env=self.env, cwd=self.folder, check=True, timeout=60
        )

    def _hide_cursor(self) -> None:
        """A graphics card keeps the cursor out of captures. Headless sway has none, and would draw it in."""
        for theme in ("default", "Adwaita"):
            (folder := self.home / ".icons" / theme / "cursors").mkdir(parents=True)
            for cursor in (TRIXIE / "usr/share/icons/Adwaita/cursors").iterdir():
                (folder / cursor.name).write_bytes(BLANK_CURSOR)


class ScaledSway(Sway):
    name, monitors = "sway scaled", TWO_MONITORS


DESKTOPS = [Sway, ScaledSway]
