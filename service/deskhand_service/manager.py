"""What the three systems' ways of starting Deskhand at login have in common."""

from __future__ import annotations

import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from deskhand_service.background import detach
from deskhand_service.errors import ServiceError
from deskhand_service.launcher import Launcher

TIMEOUT = 30
REPAIR = "Run `deskhand service install`."

Alive = Callable[[], bool]
"""Whether what was started still runs, or is about to run again."""


@dataclass(frozen=True)
class Status:
    state: Literal["missing", "stale", "disabled", "installed"]
    problem: str = ""


class Manager(ABC):
    @abstractmethod
    def render(self, launcher: Launcher) -> dict[str, str]:
        """The text of each entry by its place, the main one first."""

    @abstractmethod
    def _parse(self, text: str) -> Launcher:
        """Reads the main entry back. Raises ValueError for one that we didn't write."""

    @abstractmethod
    def _is_enabled(self) -> bool: ...

    @abstractmethod
    def _enable(self, changed: bool) -> None: ...

    @abstractmethod
    def _disable(self) -> None:
        """Tidies up after the entries have been removed."""

    def printed(self, launcher: Launcher) -> dict[str, str]:
        """Returns the entries as files that could be put in place by hand."""
        return self.render(launcher)

    def _serves_this_desktop(self) -> bool:
        """Whether a daemon that it starts now would land on our display."""
        return True

    def start(self) -> Alive:
        """Starts the daemon and returns at once. By default our own supervisor restarts it."""
        supervisor = detach(Launcher.current().login_command, stderr=subprocess.DEVNULL)
        return lambda: supervisor.poll() is None

    def start_at_login(self) -> bool:
        """Has the system start the daemon. Returns False where the caller must supervise it instead."""
        return False

    def stop(self) -> None:  # noqa: B027  the supervisor is told through a file
        """Calls off any restart. It may return before the daemon has ended."""

    @property
    def places(self) -> list[str]:
        return list(self.render(Launcher("python")))

    def install(self, launcher: Launcher) -> list[str]:
        """Writes and enables the entries. Returns where it kept copies of those that had been edited."""
        launcher.vet()
        entries, before = self.render(launcher), self._installed()
        as_written = self.render(before) if before else {}
        changed, copies = False, []
        for place, text in entries.items():
            if (found := self._read(place)) != text:
                if found and found != as_written.get(place):
                    copies += self._keep_copy(place, found)
                self._write(place, text)
                changed = True
        self._enable(changed)
        return copies

    def uninstall(self) -> bool:
        if all(self._read(place) is None for place in self.places):
            return False
        self.stop()
        for place in self.places:
            self._write(place, None)
        self._disable()
        return True

    def status(self, wanted: Launcher) -> Status:
        found = {place: self._read(place) for place in self.places}
        if all(text is None for text in found.values()):
            return Status("missing", "nothing starts Deskhand at login")
        if (launcher := self._installed()) is None:
            return Status("stale", f"{self.places[0]} is missing or can't be understood")
        if difference := launcher.differs_from(wanted):
            return Status("stale", difference)
        for place, text in self.render(launcher).items():
            if found[place] != text:
                return Status("stale", f"{place} was edited, removed or written by another version")
        if not self._is_enabled():
            return Status("disabled", "it has been switched off")
        return Status("installed")

    def is_for(self, wanted: Launcher) -> bool:
        """Whether starting and stopping this Deskhand should go through it."""
        launcher = self._installed()
        if launcher is None or launcher.differs_from(wanted):
            return False
        return self._is_enabled() and self._serves_this_desktop()

    def _installed(self) -> Launcher | None:
        try:
            return self._parse(self._read(self.places[0]) or "")
        except ValueError:
            return None

    def _keep_copy(self, place: str, text: str) -> list[str]:
        self._write(f"{place}.bak", text)
        return [f"{place}.bak"]

    def _read(self, place: str) -> str | None:
        try:
            return Path(place).read_bytes().decode(errors="surrogateescape")
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise ServiceError(f"Can't read {place}: {error.strerror}. Mend or remove it.") from error

    def _write(self, place: str, text: str | None) -> None:
        """Writes an entry, or removes it if `text` is None."""
        path = Path(place)
        try:
            if text is None:
                path.unlink(missing_ok=True)
                return
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{path.name}.draft")
            draft.write_bytes(text.encode(errors="surrogateescape"))
            draft.chmod(0o644)  # launchd refuses a file that others may write
            draft.replace(path)
        except OSError as error:
            raise ServiceError(
                f"Can't change {place}: {error.strerror}. Make its folder writable."
            ) from error


def run_tool(*command: str) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ServiceError(
            f"Can't run {command[0]}: {error}. Check that it is installed and works."
        ) from error
    if done.returncode:
        cause = done.stderr.strip().rstrip(".") or f"exit code {done.returncode}"
        raise ServiceError(f"`{' '.join(command)}` failed: {cause}. Mend that, then try again.")
    return done.stdout


def try_tool(*command: str) -> str | None:
    """Returns the tool's output, or None if it fails."""
    try:
        return run_tool(*command)
    except ServiceError:
        return None
