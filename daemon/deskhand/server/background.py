"""Runs the resident daemon. It tells its starter that it is ready, or why not, and then writes to the log."""

from __future__ import annotations

import json
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from deskhand.core.errors import (
    DeskhandError,
    NoDesktopError,
    StoppedError,
    stop_on_signals,
    translate_errors,
)
from deskhand.core.files import replacing
from deskhand.core.logs import log_to_file, log_to_stderr
from deskhand.core.paths import Paths
from deskhand.core.settings import write_template
from deskhand.desktop import system
from deskhand.desktop.notify import notify
from deskhand.server.launch import daemon_status, display_note, start_report
from deskhand_service.background import detach, module_command
from deskhand_service.launcher import WONT_START

log = logging.getLogger("deskhand")


def main() -> int:
    """Runs the daemon for `deskhand start`, which reads the report from stdout."""
    log_to_stderr()
    with os.fdopen(os.dup(1), "w") as starter:
        os.dup2(2, 1)

        def report(line: str) -> None:
            with suppress(OSError):  # the starter may have been closed in the meantime
                print(line, file=starter)
                starter.close()

        failure = _serve(report)
    return failure.exit_code if failure else 0


def run_as_service() -> int:
    """Runs the daemon for a login entry. The exit code asks for a restart only after a crash."""
    paths = Paths.current()

    def report(line: str) -> None:
        with replacing(start_report(paths)) as file:
            print(line, file=file)

    try:
        log_to_file(paths.log)
        # A command's own engine ends soon. Waiting for a resident daemon would undo its Stop.
        while (other := daemon_status()) and other["embedded"]:
            time.sleep(1)
    except StoppedError:
        return 0
    except DeskhandError as error:
        notify("Deskhand didn't start", str(error))
        return WONT_START
    if other:
        report("{}")
    if other or (failure := _serve(report)) is None or isinstance(failure, StoppedError):
        return 0
    notify("Deskhand didn't start", str(failure))
    if not isinstance(failure, NoDesktopError):  # the tray has the settings, the log and Start
        detach(module_command("deskhand.ui"))
    return WONT_START


def _serve(report: Callable[[str], None]) -> DeskhandError | None:
    """Returns what kept the daemon from starting, or None once it has run and stopped."""
    stop_on_signals()
    with ExitStack() as running:
        try:
            with translate_errors():
                ending = _start(running)
        except DeskhandError as error:
            running.close()  # the starter may try again at once
            report(json.dumps({"error": str(error), "status": error.status}))
            return error
        report("{}")
        log.info("Ready")
        while not ending.wait(1):  # on Windows, no signal breaks into an endless wait
            pass
        log.info("Stopping")
    return None


def _start(running: ExitStack) -> threading.Event:
    system.require_desktop()
    from deskhand.server.access import new_daemon

    paths = Paths.current()
    daemon = running.enter_context(new_daemon(resident=True))
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: daemon.ending.set())
    write_template(paths.settings)
    log_to_file(paths.log)
    display_note(paths).write_text(os.environ.get("DISPLAY", ""))
    running.callback(display_note(paths).unlink, missing_ok=True)
    daemon.runtime.presenter.await_ui()
    daemon.start_maintenance()
    return daemon.ending


if __name__ == "__main__":
    sys.exit(main())
