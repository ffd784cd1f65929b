"""Prints what each key gives on the current macOS layout: alone, with Shift, and with Command.

It is a process of its own, because these calls crash off the main thread, and go stale without a run loop.
It imports nothing of Deskhand's, so that it starts at once.
"""

from __future__ import annotations

import ctypes
import json
from ctypes import byref, c_uint32, c_ulong, c_void_p

CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
KEY_DOWN = 0
# Carbon's modifier masks, shifted right by eight bits as UCKeyTranslate wants them.
PLAIN, SHIFT, COMMAND = 0, 2, 1
MAIN_BLOCK = range(0x33)


def main() -> None:
    carbon = ctypes.CDLL(CARBON)
    for name in ("TISCopyCurrentKeyboardLayoutInputSource", "TISGetInputSourceProperty", "CFDataGetBytePtr"):
        getattr(carbon, name).restype = c_void_p
    carbon.LMGetKbdType.restype = ctypes.c_uint8
    source = c_void_p(carbon.TISCopyCurrentKeyboardLayoutInputSource())
    data = carbon.TISGetInputSourceProperty(
        source, c_void_p.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
    )
    if not data:
        raise SystemExit("the layout has no Unicode table")
    table = c_void_p(carbon.CFDataGetBytePtr(c_void_p(data)))

    def character(code: int, modifiers: int) -> str:
        """Nothing for a dead key."""
        dead, length, units = c_uint32(), c_ulong(), ctypes.create_string_buffer(8)
        keyboard = carbon.LMGetKbdType()
        carbon.UCKeyTranslate(
            table, code, KEY_DOWN, modifiers, keyboard, 0, byref(dead), c_ulong(4), byref(length), units
        )
        return units.raw[: 2 * length.value].decode("utf-16-le", "ignore")

    print(json.dumps([[character(code, held) for code in MAIN_BLOCK] for held in (PLAIN, SHIFT, COMMAND)]))


if __name__ == "__main__":
    main()
