"""Where Deskhand keeps its files."""

from __future__ import annotations

import ctypes
import hashlib
import os
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from deskhand.core.errors import BadInputError

# sockaddr_un holds 104 bytes on macOS and 108 on Linux.
MAX_SOCKET_PATH_LENGTH = 100


@dataclass(frozen=True)
class Paths:
    config: Path
    data: Path
    runtime: Path
    display: str
    """Each display has a daemon of its own, so its name is part of the runtime files' names."""

    @classmethod
    def current(cls) -> Paths:
        display = _display()
        if home := os.environ.get("DESKHAND_HOME"):
            folder = Path(home).expanduser().absolute()
            return cls(folder, folder, folder / "run", display)
        data = platformdirs.user_data_path("deskhand")
        # Not XDG_RUNTIME_DIR: cron and ssh often lack it, and would then miss the running daemon.
        return cls(platformdirs.user_config_path("deskhand"), data, data / "run", display)

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def journal(self) -> Path:
        return _folder(self.data) / "journal.sqlite"

    @property
    def learnt(self) -> Path:
        return _folder(self.data) / "learnt.sqlite"

    @property
    def menus(self) -> Path:
        return _folder(self.data) / "menus.sqlite"

    @property
    def recent(self) -> Path:
        return _folder(self.data) / "recent.sqlite"

    @property
    def ledger(self) -> Path:
        return _folder(self.data) / "ledger.sqlite"

    @property
    def runs(self) -> Path:
        return _folder(_folder(self.data) / "runs")

    @property
    def saved_jobs(self) -> Path:
        return self.config / "saved-jobs.json"

    def job_lock(self, job: str) -> Path:
        """One for all displays, as the ledger is."""
        _folder(self.data)
        return _private(self.runtime) / f"job-{hashlib.sha256(job.encode()).hexdigest()[:16]}.lock"

    @property
    def log(self) -> Path:
        return _folder(self.data) / "deskhand.log"

    @property
    def socket(self) -> Path:
        path = self._runtime_file("daemon", "sock")
        if sys.platform != "win32" and len(os.fsencode(path)) > MAX_SOCKET_PATH_LENGTH:
            short = _private(Path(tempfile.gettempdir()) / f"deskhand-{os.getuid()}")
            return short / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.sock"
        return path

    @property
    def daemon_lock(self) -> Path:
        return self._runtime_file("daemon", "lock")

    @property
    def ui_lock(self) -> Path:
        return self._runtime_file("tray", "lock")

    @property
    def ui_pid(self) -> Path:
        return self._runtime_file("tray", "pid")

    @property
    def secret_fields(self) -> Path:
        """Where on the screen secrets were typed, and never their values."""
        return self._runtime_file("secret-fields", "json")

    def _runtime_file(self, owner: str, suffix: str) -> Path:
        _folder(self.data)
        return _private(self.runtime) / f"{owner}{self.display}.{suffix}"


def _display() -> str:
    if sys.platform == "win32":
        session = ctypes.c_uint32()
        ctypes.WinDLL("kernel32").ProcessIdToSessionId(os.getpid(), ctypes.byref(session))
        return f"_{session.value}"
    if sys.platform == "darwin":  # a user has one desktop, and DISPLAY is XQuartz's
        return ""
    return re.sub(r"\W", "_", re.sub(r"\.\d+$", "", os.environ.get("DISPLAY", "")))  # ":1" is ":1.0"


def _folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(
            f"Can't use the folder {path}: {error.strerror}. Set DESKHAND_HOME to a folder you can write to."
        ) from error
    return path


def _private(path: Path) -> Path:
    found = _folder(path).lstat()
    if sys.platform != "win32":  # there the profile's folders are private, and the pipe guards itself
        if found.st_uid != os.getuid() or path.is_symlink():
            raise BadInputError(f"{path} is a link or belongs to another user. Remove it and try again.")
        if found.st_mode & 0o077:
            path.chmod(0o700)
    return path
