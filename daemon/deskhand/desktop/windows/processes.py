"""What a Windows process is and whom it runs as. Windows won't tell us that of every one."""

from __future__ import annotations

import ctypes
from contextlib import closing, suppress
from pathlib import PureWindowsPath
from typing import Any

import pywintypes
import win32api
import win32security

from deskhand.desktop.windows.api import dll

QUERY_LIMITED_INFORMATION = 0x1000
MAX_PATH_LENGTH = 1024


def name_of(pid: int) -> str:
    path, room = ctypes.create_unicode_buffer(MAX_PATH_LENGTH), ctypes.c_uint32(MAX_PATH_LENGTH)
    with suppress(pywintypes.error), _opened(pid) as process:
        dll("kernel32").QueryFullProcessImageNameW(ctypes.c_void_p(int(process)), 0, path, ctypes.byref(room))
    return PureWindowsPath(path.value).stem.lower()


def user_of(pid: int) -> str | None:
    sid = _sid_of(pid, win32security.TokenUser)
    return None if sid is None else str(win32security.ConvertSidToStringSid(sid))


def integrity_of(pid: int) -> int | None:
    sid = _sid_of(pid, win32security.TokenIntegrityLevel)
    return None if sid is None else int(sid.GetSubAuthority(sid.GetSubAuthorityCount() - 1))


def _opened(pid: int) -> closing[Any]:
    return closing(win32api.OpenProcess(QUERY_LIMITED_INFORMATION, False, pid))


def _sid_of(pid: int, kind: int) -> Any:
    try:
        with (
            _opened(pid) as process,
            closing(win32security.OpenProcessToken(process, win32security.TOKEN_QUERY)) as token,
        ):
            return win32security.GetTokenInformation(token, kind)[0]
    except pywintypes.error:
        return None
