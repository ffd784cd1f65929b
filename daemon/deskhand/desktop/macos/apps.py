"""The installed apps on macOS: the bundles in the folders of applications."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

import AppKit

from deskhand.core.errors import DeskhandError
from deskhand.core.text import quote
from deskhand.desktop.apps import App, AppBackend, program_keys

FOLDERS = ("~/Applications", "/Applications", "/System/Applications")
FINDER = Path("/System/Library/CoreServices/Finder.app")


class Bundles(AppBackend):
    def installed(self) -> list[App]:
        folders = [Path(name).expanduser() for name in FOLDERS]
        bundles = [
            path for folder in folders for depth in ("*.app", "*/*.app") for path in folder.glob(depth)
        ]
        return [_app(path) for path in (*bundles, FINDER) if path.parent.suffix != ".app"]

    def start(self, app: App) -> None:
        if (done := subprocess.run(["/usr/bin/open", app.entry], capture_output=True, text=True)).returncode:
            problem = f"macOS couldn't start {quote(app.name)}: {done.stderr.strip()}"
            raise DeskhandError(problem, fix="Try it from the Finder.")


def _app(bundle: Path) -> App:
    """Its windows go by the name that is shown, which is in the person's language."""
    shown = str(AppKit.NSFileManager.defaultManager().displayNameAtPath_(os.fspath(bundle)))
    name = shown.removesuffix(".app")
    return App(name, os.fspath(bundle), program_keys([name, bundle.stem]), (bundle.stem,))
