"""The old place of `windows.processes`."""

from deskhand.desktop.windows.processes import user_of as user_of
