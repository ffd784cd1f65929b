"""What a Windows process is and whom it runs as. Windows won't tell us that of every one."""

from __future__ import annotations

from contextlib import closing, suppress
from pathlib import PureWindowsPath
from typing import Any

import psutil
import pywintypes
import win32api
import win32security

QUERY_LIMITED_INFORMATION = 0x1000


def name_of(pid: int) -> str:
    with suppress(psutil.Error):
        return PureWindowsPath(psutil.Process(pid).name()).stem.lower()
    return ""


def user_of(pid: int) -> str | None:
    sid = _sid_of(pid, win32security.TokenUser)
    return None if sid is None else str(win32security.ConvertSidToStringSid(sid))


def integrity_of(pid: int) -> int | None:
    sid = _sid_of(pid, win32security.TokenIntegrityLevel)
    return None if sid is None else int(sid.GetSubAuthority(sid.GetSubAuthorityCount() - 1))


def _sid_of(pid: int, kind: int) -> Any:
    try:
        with (
            closing(win32api.OpenProcess(QUERY_LIMITED_INFORMATION, False, pid)) as process,
            closing(win32security.OpenProcessToken(process, win32security.TOKEN_QUERY)) as token,
        ):
            return win32security.GetTokenInformation(token, kind)[0]
    except pywintypes.error:
        return None
