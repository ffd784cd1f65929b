"""Linux: a systemd user unit, and an autostart entry for desktops that never start its target."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from deskhand_service.errors import ServiceError
from deskhand_service.launcher import SERVICE_COMMAND, Launcher, variables_in
from deskhand_service.manager import Alive, Manager, run_tool, try_tool
from deskhand_service.supervisor import MAX_STARTS, PAUSE, WITHIN

NAME = "deskhand.service"
SYSTEMCTL = ("systemctl", "--user")
SESSION_VARIABLES = (
    "DISPLAY",
    "XAUTHORITY",
    "XDG_SESSION_TYPE",
    "XDG_CURRENT_DESKTOP",
    "WAYLAND_DISPLAY",
    "SWAYSOCK",
)
# For a program whose own path the entry's format can't carry: as an argument, any path will do.
THROUGH_SHELL = ("/bin/sh", "-c", 'exec "$0" "$@"')

UNIT = """\
# Written by `deskhand service install`, format 1. Change it with `systemctl --user edit deskhand`.
[Unit]
Description=Deskhand desktop automation
After=graphical-session.target
PartOf=graphical-session.target
StartLimitIntervalSec={within}
StartLimitBurst={most_starts}

[Service]
Type=exec
ExecStart={command}
{environment}Restart=on-failure
RestartSec={pause}
RestartPreventExitStatus=78
TimeoutStopSec=15
# The tray, and the apps that jobs launched, outlive the daemon.
KillMode=process

[Install]
WantedBy=graphical-session.target
"""
AUTOSTART = """\
[Desktop Entry]
# Written by `deskhand service install`, format 1.
Type=Application
Name=Deskhand
Comment=Work the desktop from plain words
Exec={command}
Terminal=false
"""


class Systemd(Manager):
    def __init__(self) -> None:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config").absolute()
        self._unit = config / "systemd" / "user" / NAME
        self._link = self._unit.parent / "graphical-session.target.wants" / NAME
        self._autostart = config / "autostart" / "deskhand.desktop"

    def render(self, launcher: Launcher) -> dict[str, str]:
        # systemd refuses quotes and backslashes in a program's path, and GLib looks for it with % doubled.
        run = [*THROUGH_SHELL * bool(re.search(r"""["'\\$]""", launcher.python)), *launcher.run_command]
        login = [*THROUGH_SHELL * bool(re.search("[%=]", launcher.python)), *launcher.login_command]
        variables = (_unit_word(f"{name}={path}") for name, path in launcher.environment.items())
        unit = UNIT.format(
            command=" ".join(_unit_word(word.replace("$", "$$")) for word in run),
            environment="".join(f"Environment={variable}\n" for variable in variables),
            within=WITHIN,
            most_starts=MAX_STARTS,
            pause=PAUSE,
        )
        autostart = AUTOSTART.format(command=" ".join(map(_desktop_word, login)))
        return {str(self._unit): unit, str(self._autostart): autostart}

    def _serves_this_desktop(self) -> bool:
        theirs = _managers_variables()
        return theirs is None or _screen_less(theirs.get("DISPLAY")) == _screen_less(os.getenv("DISPLAY"))

    def start(self) -> Alive:
        if not _knows_the_unit():
            return super().start()
        _start_unit()
        return lambda: _property("ActiveState") in ("active", "activating")

    def start_at_login(self) -> bool:
        if not self._link.is_symlink():  # `systemctl --user disable` means this entry too
            return True
        if not _knows_the_unit():
            return False
        _hand_over_session()
        _start_unit()
        return True

    def stop(self) -> None:
        try_tool(*SYSTEMCTL, "stop", "--no-block", NAME)

    def _parse(self, text: str) -> Launcher:
        def words(key: str) -> list[str]:
            return shlex.split(" ".join(re.findall(rf"(?m)^{key}=(.*)", text)).replace("%%", "%"))

        command = words("ExecStart")
        python = command[command.index(SERVICE_COMMAND[0]) - 1].replace("$$", "$")
        return Launcher(python, variables_in(words("Environment")))

    def _is_enabled(self) -> bool:
        return self._link.is_symlink()

    def _enable(self, changed: bool) -> None:
        """Makes the link itself. `systemctl enable` needs a running manager, which ssh may lack."""
        try:
            self._link.parent.mkdir(exist_ok=True)
            self._link.unlink(missing_ok=True)
            self._link.symlink_to(self._unit)
        except OSError as error:
            raise ServiceError(f"Can't make {self._link}: {error.strerror}. Check its folder.") from error
        if (variables := _managers_variables()) is not None:
            run_tool(*SYSTEMCTL, "daemon-reload")
            if "DISPLAY" not in variables and os.getenv("DISPLAY") and not os.getenv("SSH_CONNECTION"):
                _hand_over_session()

    def _disable(self) -> None:
        self._write(str(self._link), None)
        try_tool(*SYSTEMCTL, "daemon-reload")


def _managers_variables() -> dict[str, str] | None:
    """Returns systemd's environment, or None where this user has no systemd."""
    if (listing := try_tool(*SYSTEMCTL, "show-environment")) is None:
        return None
    return {name: value for name, _, value in (line.partition("=") for line in listing.splitlines())}


def _hand_over_session() -> None:
    """Gives systemd this session's variables. It may still hold those of the last login."""
    if absent := [name for name in SESSION_VARIABLES if name not in os.environ]:
        run_tool(*SYSTEMCTL, "unset-environment", *absent)
    if present := [name for name in SESSION_VARIABLES if name in os.environ]:
        run_tool(*SYSTEMCTL, "import-environment", *present)


def _knows_the_unit() -> bool:
    return _property("LoadState") == "loaded"


def _property(name: str) -> str:
    return (try_tool(*SYSTEMCTL, "show", f"--property={name}", "--value", NAME) or "").strip()


def _start_unit() -> None:
    try_tool(*SYSTEMCTL, "reset-failed", NAME)  # starts by hand count towards the limit on restarts
    run_tool(*SYSTEMCTL, "start", NAME)


def _screen_less(display: str | None) -> str:
    return re.sub(r"\.\d+$", "", display or "")


def _is_plain(word: str) -> bool:
    return bool(re.fullmatch(r"[\w/.=-]+", word, re.ASCII))


def _unit_word(word: str) -> str:
    return word if _is_plain(word) else '"' + re.sub(r'(["\\])', r"\\\1", word).replace("%", "%%") + '"'


def _desktop_word(word: str) -> str:
    """Escaped twice: as an argument, and then as a value of the file."""
    if _is_plain(word):
        return word
    return '"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("\\", "\\\\").replace("%", "%%") + '"'
