"""The clipboard on X11, through xclip."""

from __future__ import annotations

import shutil
import subprocess

from deskhand.core.errors import DeskhandError

XCLIP = ("xclip", "-selection", "clipboard")
TIMEOUT = 3.0
ENCODING = "utf-8", "surrogateescape"


def read() -> str:
    if not shutil.which(XCLIP[0]):
        raise DeskhandError(
            "Pasting needs xclip. Install it (sudo apt-get install xclip), or use input: keys."
        )
    try:
        return subprocess.run([*XCLIP, "-out"], capture_output=True, timeout=TIMEOUT).stdout.decode(*ENCODING)
    except subprocess.TimeoutExpired:
        return ""


def write(text: str) -> None:
    subprocess.run(XCLIP, input=text.encode(*ENCODING), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
