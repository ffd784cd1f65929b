"""Reads what is selected by copying it. The clipboard's text is put back at once."""

from __future__ import annotations

import secrets

from deskhand.actions.runner import StepRunner
from deskhand.core.keys import EDITING
from deskhand.core.polling import poll
from deskhand.desktop.clipboard import Clipboard
from deskhand_parsers.screen import Window

COPY_TIMEOUT = 1.0


def copy_selection(runner: StepRunner, window: Window) -> str | None:
    """Returns the selected text, or None if the app copied nothing.

    Call it only with the focus in a field or a grid: in a terminal, the same keys end a program.
    """
    clipboard, marker = Clipboard(), secrets.token_hex(8)
    try:
        clipboard.put(marker)
        if not runner.follow_up(window, EDITING.copy):
            return None
        return poll(lambda: (text := clipboard.text()) != marker and text, COPY_TIMEOUT) or None
    finally:
        clipboard.restore()


def copy_line(runner: StepRunner, window: Window) -> str | None:
    """Returns all the text of the one-line field that has the caret, and leaves the caret at its end."""
    *reach, start = EDITING.line_start
    if not runner.follow_up(window, EDITING.line_end, (*reach, "shift", start)):
        return None
    text = copy_selection(runner, window)
    runner.follow_up(window, EDITING.line_end)
    return text
