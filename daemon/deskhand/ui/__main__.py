"""Runs the UI process: python -m deskhand.ui [--no-tray]"""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import ExitStack

from filelock import FileLock, Timeout

from deskhand.core.errors import DeskhandError, NoDesktopError
from deskhand.core.paths import Paths


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m deskhand.ui", description="Tray, prompt and overlay.")
    parser.add_argument("--no-tray", action="store_true", help="show no tray, and end with the connection")
    with_tray = not parser.parse_args().no_tray
    try:
        return _serve(with_tray=with_tray)
    except DeskhandError as error:
        print(error, file=sys.stderr)
        return error.exit_code


def _serve(*, with_tray: bool) -> int:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise NoDesktopError("There is no display. Run Deskhand in an X11 session, or set DISPLAY.")
    paths = Paths.current()
    with ExitStack() as held:
        if with_tray:
            try:
                held.enter_context(FileLock(paths.ui_lock, timeout=0))
            except Timeout:
                return 0
            paths.ui_pid.write_text(str(os.getpid()))
        # Imported late, so that a second tray leaves without loading Qt.
        from deskhand.ui.app import run

        return run(paths, with_tray=with_tray)


if __name__ == "__main__":
    sys.exit(main())
