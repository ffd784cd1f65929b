"""Starts and stops the daemon and the tray."""

from __future__ import annotations

import json
import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from deskhand.core.errors import DeskhandError, StoppedError, error_for, translate_errors
from deskhand.core.paths import Paths
from deskhand.core.polling import poll
from deskhand.ipc.client import HungError, ask_daemon
from deskhand.ipc.wire import Message
from deskhand_service.background import detach, module_command
from deskhand_service.launcher import Launcher
from deskhand_service.manager import Manager
from deskhand_service.platforms import manager_for

log = logging.getLogger(__name__)

END_TIMEOUT = 10.0
SLOW_START = 15


def start_report(paths: Paths) -> Path:
    """Returns the file in which a daemon that the service started says how its start went."""
    return paths.daemon_lock.with_suffix(".report")


def stop_mark(paths: Paths) -> Path:
    return paths.daemon_lock.with_suffix(".stopped")


def display_note(paths: Paths) -> Path:
    """Returns the file that holds a resident daemon's DISPLAY, for programs that were started without one."""
    return paths.daemon_lock.with_suffix(".display")


def daemon_status() -> Message | None:
    with suppress(StoppedError):  # it was just ending
        return ask_daemon("status")
    return None


def start_daemon() -> None:
    """Returns once it is ready. An installed service starts it, so that it is restarted after a crash."""
    with translate_errors():
        service = None if daemon_status() else _own_service()
        report = json.loads(_start_through(service) if service else _start_directly())
    if "error" in report:
        raise error_for(report["status"])(report["error"])


def stop_daemon() -> bool:
    """Returns once the process is gone, and says whether there was one."""
    try:
        answer = ask_daemon("stop")
    except HungError as error:
        answer = {"pid": error.pid, "embedded": False}
    # Even with no daemon: one that has just crashed is about to be restarted.
    stop_mark(Paths.current()).touch()
    with translate_errors():
        if service := _own_service():
            service.stop()
    if answer and not answer["embedded"]:
        _await_end(answer["pid"])
    return answer is not None


def stop_tray() -> bool:
    paths = Paths.current()
    if not is_held(paths.ui_lock):  # otherwise the pid may be another program's by now
        return False
    with suppress(OSError, ValueError, psutil.NoSuchProcess):
        pid = int(paths.ui_pid.read_text())
        psutil.Process(pid).terminate()
        _await_end(pid)
    return True


def _own_service() -> Manager | None:
    manager = manager_for()
    return manager if manager.is_for(Launcher.current()) else None


def _start_directly() -> str:
    """Returns the daemon's report. Until then it shares our stderr, so that downloads show progress."""
    # On Windows it has a console of its own and can't write to ours, so its lines are passed on.
    errors = subprocess.PIPE if sys.platform == "win32" else None
    process = detach(module_command("deskhand.server.background"), stdout=subprocess.PIPE, stderr=errors)
    if process.stderr:
        threading.Thread(target=_pass_on, args=(process.stderr.fileno(),), daemon=True).start()
    assert process.stdout is not None
    try:
        with process.stdout:
            line = process.stdout.readline().decode()
    except (KeyboardInterrupt, StoppedError):
        process.terminate()
        raise
    if not line:
        raise DeskhandError(f"The daemon ended with code {process.wait()}. See {Paths.current().log}.")
    if "error" in json.loads(line):
        process.wait()
    return line


def _pass_on(pipe: int) -> None:
    while chunk := os.read(pipe, 4096):
        print(chunk.decode(errors="replace"), end="", file=sys.stderr, flush=True)


def _start_through(service: Manager) -> str:
    paths = Paths.current()
    report = start_report(paths)
    report.unlink(missing_ok=True)
    alive, seconds = service.start(), 0
    while not poll(report.exists, 1):
        if not alive() and not report.exists():
            raise DeskhandError(f"The service ended before it was ready. See {paths.log}.")
        if (seconds := seconds + 1) == SLOW_START:
            log.info("Still starting. The first time downloads a model: see %s.", paths.log)
    return report.read_text("utf-8")


def is_held(lock: Path) -> bool:
    try:
        with FileLock(lock, blocking=False):
            return False
    except Timeout:
        return True


def _await_end(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while not poll(lambda: process.status() == psutil.STATUS_ZOMBIE, END_TIMEOUT):
            process.kill()
        with suppress(psutil.TimeoutExpired):
            process.wait(0)  # reaps it, where it is our child
