"""The back end for Windows."""

from deskhand.desktop import system
from deskhand.desktop.stack import WindowBackend


def Windows() -> WindowBackend:  # noqa: N802
    """The old name of `system.backend().open_windows`."""
    return system.backend().open_windows()
