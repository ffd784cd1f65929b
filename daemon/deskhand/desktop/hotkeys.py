"""The old name of `system.backend().open_hotkeys`."""

from collections.abc import Callable

from deskhand.desktop import system
from deskhand.desktop.backend import HotkeyBackend


def Hotkeys(on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> HotkeyBackend:  # noqa: N802
    return system.backend().open_hotkeys(on_hotkey, on_lost)
