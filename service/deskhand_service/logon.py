"""Windows: a value under the user's Run key. A Windows service would run apart from the user's desktop."""

from __future__ import annotations

import importlib
import re
import subprocess
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Any

from deskhand_service.errors import ServiceError
from deskhand_service.launcher import HOME_VARIABLE, Launcher, variables_in
from deskhand_service.manager import Manager

NAME = "Deskhand"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Where Task Manager's "Startup apps" keeps its switches. An odd first byte means off.
APPROVED_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
PLACE = rf"HKEY_CURRENT_USER\{RUN_KEY}\{NAME}"
MAX_COMMAND_LENGTH = 260
REGISTRY_FILE = 'Windows Registry Editor Version 5.00\n\n[HKEY_CURRENT_USER\\{key}]\n"{name}"="{value}"\n'


class Logon(Manager):
    def render(self, launcher: Launcher) -> dict[str, str]:
        # Logon brings the user's other variables by itself, and room is short.
        home = {HOME_VARIABLE: launcher.home} if launcher.home else {}
        python, *arguments = Launcher(launcher.python, home).login_command
        if PureWindowsPath(python).name.lower() == "python.exe":  # which would open a console
            python = python[: -len("python.exe")] + "pythonw.exe"
        return {PLACE: f'"{python}" {subprocess.list2cmdline(arguments)}'}

    def printed(self, launcher: Launcher) -> dict[str, str]:
        value = re.sub(r'(["\\])', r"\\\1", self.render(launcher)[PLACE])
        return {PLACE: REGISTRY_FILE.format(key=RUN_KEY, name=NAME, value=value)}

    def _parse(self, text: str) -> Launcher:
        if not (command := re.fullmatch(r'"([^"]+)" .*? service login ?(.*)', text)):
            raise ValueError(text)
        python, assignment = command.groups()
        if quoted := re.fullmatch(r'"(.*?)(\\*)\2"', assignment):  # backslashes before a quote are doubled
            assignment = "".join(quoted.groups())
        return Launcher(python, variables_in([assignment]))

    def _is_enabled(self) -> bool:
        switch = _value(APPROVED_KEY)
        return not (isinstance(switch, bytes) and switch and switch[0] % 2)

    def _enable(self, changed: bool) -> None:
        _set(APPROVED_KEY, None)

    def _disable(self) -> None:
        _set(APPROVED_KEY, None)

    def _keep_copy(self, place: str, text: str) -> list[str]:
        """A copy under that key would be run too."""
        return []

    def _read(self, place: str) -> str | None:
        return None if (value := _value(RUN_KEY)) is None else str(value)

    def _write(self, place: str, text: str | None) -> None:
        if text and len(text) > MAX_COMMAND_LENGTH:
            raise ServiceError(
                f"Windows ignores a logon command of over {MAX_COMMAND_LENGTH} characters, and this one has "
                f"{len(text)}. Give Deskhand or {HOME_VARIABLE} a shorter path."
            )
        _set(RUN_KEY, text)


def _registry() -> Any:
    return importlib.import_module("winreg")


def _value(key: str) -> object:
    registry = _registry()
    try:
        with registry.OpenKey(registry.HKEY_CURRENT_USER, key) as opened:
            return registry.QueryValueEx(opened, NAME)[0]
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ServiceError(f"Can't read the registry key {key}: {error}. Check its permissions.") from error


def _set(key: str, text: str | None) -> None:
    registry = _registry()
    try:
        with registry.CreateKey(registry.HKEY_CURRENT_USER, key) as opened:
            if text is not None:  # REG_SZ, so that a % in a path stays one
                registry.SetValueEx(opened, NAME, 0, registry.REG_SZ, text)
                return
            with suppress(FileNotFoundError):
                registry.DeleteValue(opened, NAME)
    except OSError as error:
        raise ServiceError(f"Can't change the registry key {key}: {error}. Check its permissions.") from error
