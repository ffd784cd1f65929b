"""The clipboard's text on Windows."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pywintypes
import win32clipboard  # type: ignore[import-not-found, import-untyped, unused-ignore]
import win32con
import win32gui

ENCODING = "utf-16-le", "surrogatepass"
TIMEOUT = 1.0


def encode(text: str) -> bytes:
    return text.replace("\n", "\r\n").encode(*ENCODING)


def read() -> bytes:
    # pywin32 raises TypeError where the clipboard holds no text.
    with suppress(pywintypes.error, TypeError), _opened():
        return str(win32clipboard.GetClipboardData(win32con.CF_UNICODETEXT)).encode(*ENCODING)
    return b""


def write(content: bytes) -> None:
    """A failure shows when the content is read back."""
    with suppress(pywintypes.error), _opened():
        win32clipboard.EmptyClipboard()
        if content:
            win32clipboard.SetClipboardData(win32con.CF_UNICODETEXT, content.decode(*ENCODING))


@contextmanager
def _opened() -> Iterator[None]:
    """Only a window may fill the clipboard, and only one program may have it open at a time."""
    window = win32gui.CreateWindow("STATIC", "", 0, 0, 0, 0, 0, win32con.HWND_MESSAGE, 0, 0, None)
    try:
        deadline = time.monotonic() + TIMEOUT
        while True:
            try:
                win32clipboard.OpenClipboard(window)
                break
            except pywintypes.error:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
        try:
            yield
        finally:
            win32clipboard.CloseClipboard()
    finally:
        win32gui.DestroyWindow(window)
