"""The clipboard's text on macOS. pbcopy won't do: it takes text that begins like RTF for rich text."""

from __future__ import annotations

import AppKit


def read() -> str:
    text = AppKit.NSPasteboard.generalPasteboard().stringForType_(AppKit.NSPasteboardTypeString)
    return str(text or "")


def stamp() -> object:
    return AppKit.NSPasteboard.generalPasteboard().changeCount()


def write(text: str) -> None:
    board = AppKit.NSPasteboard.generalPasteboard()
    board.clearContents()
    if text:
        board.setString_forType_(text, AppKit.NSPasteboardTypeString)
