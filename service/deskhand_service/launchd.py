"""macOS: a LaunchAgent. It has no shell around it, since permissions follow the program that is started."""

from __future__ import annotations

import os
import plistlib
import re
import sys
import time
from pathlib import Path
from xml.parsers.expat import ExpatError

from deskhand_service.launcher import Launcher
from deskhand_service.manager import Alive, Manager, run_tool, try_tool

LABEL = "org.deskhand.daemon"
UNLOAD_TIMEOUT = 20.0


class Launchd(Manager):
    def __init__(self) -> None:
        self._file = Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"
        self._domain = "gui"
        if sys.platform != "win32":  # where the agent can only be printed
            self._domain += f"/{os.getuid()}"
        self._target = f"{self._domain}/{LABEL}"

    def render(self, launcher: Launcher) -> dict[str, str]:
        agent = {
            "Label": LABEL,
            "ProgramArguments": launcher.run_command,
            "EnvironmentVariables": dict(launcher.environment),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "LimitLoadToSessionType": "Aqua",
            "ProcessType": "Interactive",
            "AbandonProcessGroup": True,
            "ExitTimeOut": 15,
        }
        head, start, rest = plistlib.dumps(agent, sort_keys=False).decode().partition("<plist")
        return {
            str(self._file): f"{head}<!-- Written by `deskhand service install`, format 1. -->\n{start}{rest}"
        }

    def _serves_this_desktop(self) -> bool:
        """The domain exists only while the user is logged in at the screen."""
        return try_tool("launchctl", "print-disabled", self._domain) is not None

    def start(self) -> Alive:
        if self._describe() is None:
            run_tool("launchctl", "bootstrap", self._domain, str(self._file))
        run_tool("launchctl", "kickstart", self._target)
        return lambda: (
            not re.search(r"(?m)^\s*state = not running", self._describe() or "state = not running")
        )

    def stop(self) -> None:
        """Unloads the agent until the next login. A mere signal would leave a pending restart in place."""
        try_tool("launchctl", "bootout", self._target)
        deadline = time.monotonic() + UNLOAD_TIMEOUT
        while self._describe() is not None and time.monotonic() < deadline:
            time.sleep(0.2)

    def _parse(self, text: str) -> Launcher:
        try:
            agent = plistlib.loads(text.encode())
            variables = agent.get("EnvironmentVariables", {})
            return Launcher(str(agent["ProgramArguments"][0]), {k: str(v) for k, v in variables.items()})
        except (ExpatError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(error) from error

    def _is_enabled(self) -> bool:
        switches = try_tool("launchctl", "print-disabled", self._domain) or ""
        return not re.search(rf'"{re.escape(LABEL)}" => (true|disabled)', switches)

    def _enable(self, changed: bool) -> None:
        if changed and self._describe() is not None:  # launchd reads the file only when it loads it
            self.stop()
        if not self._is_enabled():
            run_tool("launchctl", "enable", self._target)

    def _disable(self) -> None:
        """`launchctl disable` would outlast the file."""

    def _describe(self) -> str | None:
        return try_tool("launchctl", "print", self._target)
