"""The clipboard on X11, through xclip."""

from __future__ import annotations

import shutil
import subprocess

from deskhand.core.errors import DeskhandError

XCLIP = ("xclip", "-selection", "clipboard")
TIMEOUT = 3.0
ENCODING = "utf-8", "surrogateescape"


def read() -> str:
    return _ask().decode(*ENCODING)


def stamp() -> object:
    """An owner says when it took the clipboard. Not all do, so the text counts too."""
    return _ask("-target", "TIMESTAMP"), _ask()


def _ask(*options: str) -> bytes:
    if not shutil.which(XCLIP[0]):
        raise DeskhandError(
            "The clipboard needs xclip. Install it (sudo apt-get install xclip), or use input: keys."
        )
    try:
        return subprocess.run([*XCLIP, "-out", *options], capture_output=True, timeout=TIMEOUT).stdout
    except subprocess.TimeoutExpired:
        return b""


def write(text: str) -> None:
    subprocess.run(XCLIP, input=text.encode(*ENCODING), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
