"""The installed apps on Windows, from the Start menu's own list, which has the Store's apps too."""

from __future__ import annotations

import re
import time
from functools import lru_cache
from pathlib import PureWindowsPath

import pythoncom
import pywintypes
import win32api
import win32con
from win32com.client import Dispatch

from deskhand.core.errors import DeskhandError
from deskhand.core.text import quote
from deskhand.desktop.apps import App, AppBackend, program_keys

FOLDER = "shell:AppsFolder"
KEPT_FOR = 60
# As in Microsoft.WindowsCalculator_8wekyb3d8bbwe!App and Microsoft.Office.EXCEL.EXE.15.
_DECORATION = re.compile(r"_\w+!.*|\.exe\b.*", re.I)


class StartMenu(AppBackend):
    def installed(self) -> list[App]:
        return _listed(time.monotonic() // KEPT_FOR)

    def start(self, app: App) -> None:
        try:
            win32api.ShellExecute(0, "open", f"{FOLDER}\\{app.entry}", None, None, win32con.SW_SHOWNORMAL)
        except pywintypes.error as error:
            problem = f"Windows couldn't start {quote(app.name)}: {error.strerror}"
            raise DeskhandError(problem, fix="Try it from the Start menu.") from error


@lru_cache(maxsize=1)
def _listed(_period: float) -> list[App]:
    """Is kept for a while, since the shell is slow and each window's kind needs the list."""
    pythoncom.CoInitialize()  # each thread needs its own
    folder = Dispatch("Shell.Application").NameSpace(FOLDER)
    return [_app(str(item.Name), str(item.Path)) for item in (folder.Items() if folder else ())]


def _app(name: str, entry: str) -> App:
    program = _DECORATION.sub("", PureWindowsPath(entry).name).rpartition(".")[2]
    return App(name, entry, program_keys([program, name]))
