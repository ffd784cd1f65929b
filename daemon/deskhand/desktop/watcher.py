"""The old names of two parts of the back end."""

from collections.abc import Callable

from deskhand.desktop import system
from deskhand.desktop.events import InputEvent, Watcher


def watch(report: Callable[[InputEvent], None]) -> Watcher:
    return system.backend().open_watcher(report)


def clipboard_text() -> str:
    return system.backend().clipboard.read()
