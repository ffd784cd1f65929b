"""Lists the checks, and runs one: python -m deskhand.doctor.checks NAME

Each imports what it tries, so that one broken library fails one check.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Literal

from deskhand.core.errors import DeskhandError
from deskhand.doctor import Finding, desktop, installation
from deskhand_parsers.errors import ModelError
from deskhand_service.errors import ServiceError

QT_FIX = "Install the system packages that the README lists, libxcb-cursor0 above all."


@dataclass(frozen=True)
class Check:
    run: Callable[[], Finding]
    fix: str
    """For a fault that brings none of its own."""
    needs: str | None = None
    """An earlier check."""
    if_broken: Literal["warning", "failed"] = "failed"


CHECKS = {
    "settings": Check(installation.settings, "Mend or remove settings.toml."),
    "files": Check(installation.files, "Free some space, or set DESKHAND_HOME to a folder you can write to."),
    "display": Check(desktop.display, "Run this inside your desktop session."),
    "permissions": Check(desktop.permissions, "Stop and start Deskhand.", "display"),
    "capture": Check(desktop.capture, "Install the packages that the README lists.", "display"),
    "input": Check(desktop.sending_input, "Install Deskhand again with pip.", "display"),
    "hotkeys": Check(desktop.hotkeys, "Install Deskhand again with pip.", "display"),
    "accessibility": Check(desktop.accessibility, desktop.TREE_FIX, "display", "warning"),
    "browsers": Check(desktop.browsers, desktop.TREE_FIX, "display", "warning"),
    "overlay": Check(desktop.overlay, QT_FIX, "display"),
    "tray": Check(desktop.tray, QT_FIX, "overlay", "warning"),
    "models": Check(installation.models, "Run `deskhand models check`."),
    "gpu": Check(installation.gpu, 'Reinstall torch, or set models.device to "cpu".'),
    "service": Check(installation.service, "Run `deskhand service install`.", None, "warning"),
    "daemon": Check(installation.daemon, "End its process, then run `deskhand start`."),
}


def _finding(check: Check) -> Finding:
    try:
        return check.run()
    except (DeskhandError, ModelError, ServiceError) as error:  # these end with their fix
        cause, *rest = re.split(r"(?<=\.)\s(?=[A-Z])", str(error), maxsplit=1)
        return Finding(check.if_broken, cause, rest[0] if rest else check.fix)
    except ImportError as error:
        fix = "Install Deskhand again with pip. If a system library is named, install its package."
        return Finding(check.if_broken, f"A library can't be loaded: {error}.", fix)


if __name__ == "__main__":
    print(f"\n{json.dumps(asdict(_finding(CHECKS[sys.argv[1]])))}", flush=True)
    os._exit(0)  # a library that hangs at exit must not cost the finding
