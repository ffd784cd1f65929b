"""Where messages go: progress to stderr for a command, and to a file for the daemon."""

from __future__ import annotations

import logging
import os
import shutil
import sys
from pathlib import Path

PACKAGES = ("deskhand", "deskhand_parsers")
LARGEST_LOG = 2 * 1024 * 1024


def log_to_stderr(form: str = "%(message)s") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(form))
    for package in PACKAGES:
        logger = logging.getLogger(package)
        logger.handlers = [handler]
        logger.propagate = False
        logger.setLevel(logging.DEBUG if os.environ.get("DESKHAND_DEBUG") else logging.INFO)


def log_to_file(path: Path) -> None:
    """Moves stdout and stderr themselves, so that children follow and the starter's pipes close."""
    with path.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    if sys.platform == "win32":  # where the old objects can write only to a console, or are None
        sys.stdout = sys.stderr = path.open("a", 1, "utf-8", "replace")
    log_to_stderr("%(asctime)s %(levelname)s %(message)s")


def rotate(path: Path) -> None:
    """Copies and empties it: the tray and jobs hold the same file open, and would follow a renamed one."""
    if path.exists() and path.stat().st_size > LARGEST_LOG:
        with path.open("r+b") as file, path.with_suffix(".old.log").open("wb") as old:
            shutil.copyfileobj(file, old)
            file.truncate(0)
