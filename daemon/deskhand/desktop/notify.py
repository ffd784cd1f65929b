"""Desktop notifications, for runs that nobody started from a terminal."""

from __future__ import annotations

import html
import logging
import subprocess
import sys

from deskhand_service.background import detach, module_command

log = logging.getLogger(__name__)

TIMEOUT = 10
MAX_BODY_LENGTH = 600


def _command(title: str, body: str) -> list[str]:
    if sys.platform == "darwin":
        script = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
        return ["osascript", "-e", script, "--", title, body]
    # Notification servers read the body as markup, and notify-send reads backslashes in it as escapes.
    body = html.escape(body, quote=False).replace("\\", "\\\\")
    return ["notify-send", "--app-name=Deskhand", "--urgency=critical", "--", title, body]


def notify(title: str, detail: str) -> None:
    """Shows a notification. It goes to the log too, since a desktop may show none."""
    log.warning("%s: %s", title, detail)
    body = detail[:MAX_BODY_LENGTH]
    try:
        if sys.platform == "win32":
            detach(module_command("deskhand.desktop.windows.balloon", title, body), stderr=subprocess.DEVNULL)
        else:
            subprocess.run(_command(title, body), capture_output=True, timeout=TIMEOUT, check=True)
    except (OSError, ValueError, subprocess.SubprocessError):
        log.warning(
            "No notification could be shown. On Linux, check that `notify-send` works (libnotify-bin)."
        )
