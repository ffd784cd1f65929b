"""X11 under each window manager, on Xvfb."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import closing
from typing import ClassVar
from unittest import mock

from benchmarks.desktops.desktop import XdotoolDesktop
from deskhand.core.polling import poll
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.desktop.x11.windows import X11Windows


class WindowManager(XdotoolDesktop):
    command: ClassVar[Sequence[str]]
    size = (1280, 800)
    files: ClassVar[dict[str, str]] = {}
    """Its configuration, by the path under its home folder."""

    def start(self) -> None:
        private = self.cleanup.enter_context(VirtualDesktop(self.size, window_manager=False))
        self.env = private.env | {"DESKHAND_HOME": self.env["DESKHAND_HOME"]}
        # Neither the manager nor the editor may read or change the developer's own settings.
        self.env |= {"XDG_CONFIG_HOME": str(self.folder / ".config"), "GSETTINGS_BACKEND": "memory"}
        for name, text in self.files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.launch(self.command, env=self.env | {"HOME": str(self.folder), "LIBGL_ALWAYS_SOFTWARE": "1"})
        with mock.patch.dict(os.environ, self.env), closing(X11Windows()) as windows:
            if not poll(windows.manager_name, 60):
                raise RuntimeError(f"{self.name} didn't start")


class Openbox(WindowManager):
    name, command = "openbox", ("openbox", "--sm-disable")


class Xfwm(WindowManager):
    name, command = "xfwm4", ("xfwm4", "--sm-client-disable", "--vblank=off")


class IceWM(WindowManager):
    name, command = "IceWM", ("icewm",)
    settings = '[hotkeys]\nprompt = "ctrl+alt+p"\n'  # IceWM has ctrl+alt+space for its own command line


class Fluxbox(WindowManager):
    name, command = "Fluxbox", ("fluxbox",)
    size = (1280, 960)  # on a lower screen, it puts the top of GTK's file dialog out of sight
    files: ClassVar = {".fluxbox/overlay": "background: unset\n"}  # or it warns that it has no wallpaper tool


class I3(WindowManager):
    name, command = "i3", ("i3", "-c", "i3.conf")
    files: ClassVar = {"i3.conf": "# i3 config file (v4)\nfont pango:DejaVu Sans 9\nbar {\n}\n"}


class Mutter(WindowManager):
    name, command = "mutter", ("mutter", "--x11", "--sm-disable")


DESKTOPS = [Openbox, Xfwm, IceWM, Fluxbox, I3, Mutter]
