"""The clipboard's text on Windows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pywintypes
import win32clipboard  # type: ignore[import-not-found, import-untyped, unused-ignore]
import win32con
import win32gui

from deskhand.core.polling import tries

TIMEOUT = 1.0


def read() -> str:
    # pywin32 raises TypeError where the clipboard holds no text.
    with suppress(pywintypes.error, TypeError), _opened():
        return str(win32clipboard.GetClipboardData(win32con.CF_UNICODETEXT))
    return ""


def write(text: str) -> None:
    """Fails silently, which shows when the text is read back."""
    with suppress(pywintypes.error), _opened():
        win32clipboard.EmptyClipboard()
        if text:
            win32clipboard.SetClipboardData(win32con.CF_UNICODETEXT, text)


def stamp() -> object:
    return win32clipboard.GetClipboardSequenceNumber()


@contextmanager
def _opened() -> Iterator[None]:
    """Only a window may fill the clipboard, and only one program may have it open at a time."""
    window = win32gui.CreateWindow("STATIC", "", 0, 0, 0, 0, 0, win32con.HWND_MESSAGE, 0, 0, None)
    try:
        for last in tries(TIMEOUT):
            try:
                win32clipboard.OpenClipboard(window)
                break
            except pywintypes.error:
                if last:
                    raise
        try:
            yield
        finally:
            win32clipboard.CloseClipboard()
    finally:
        win32gui.DestroyWindow(window)
