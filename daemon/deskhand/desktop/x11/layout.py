"""What a key press writes on X11. libxkbcommon knows the layouts, AltGr, Caps Lock and dead keys."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import c_char_p, c_int, c_void_p
from typing import Any

from deskhand.core.errors import NoDesktopError
from deskhand.core.keys import KEYSYMS

SHIFT_MASK, MODIFIER_BITS, GROUP_SHIFT, GROUPS = 1, 0xFF, 13, 4
COMPOSING, COMPOSED, CANCELLED = 1, 2, 3
KEYPAD = ("home", "left", "up", "right", "down", "pageup", "pagedown", "end", "", "insert", "delete")
NAMES = {
    **{keysym: name for name, keysym in KEYSYMS.items()},
    **dict(enumerate(KEYPAD, 0xFF95)),
    0xFF8D: "enter",
    0xFE20: "tab",
}
MODIFIERS = {*range(0xFFE1, 0xFFEF), *range(0xFE01, 0xFE14), 0xFF14, 0xFF7E, 0xFF7F}
MAKERS = (
    "xcb_connect",
    "xkb_context_new",
    "xkb_x11_keymap_new_from_device",
    "xkb_state_new",
    "xkb_compose_table_new_from_locale",
    "xkb_compose_state_new",
)


class Layout:
    def __init__(self) -> None:
        try:
            self._library = library = ctypes.CDLL("libxkbcommon-x11.so.0")  # it brings xcb and xkbcommon
        except OSError as error:
            raise NoDesktopError(
                "Recording needs libxkbcommon. Install it: sudo apt-get install libxkbcommon-x11-0"
            ) from error
        for name in MAKERS:
            getattr(library, name).restype = c_void_p
        self._server = c_void_p(library.xcb_connect(None, None))
        library.xkb_x11_setup_xkb_extension(self._server, 1, 0, 0, None, None, None, None)
        self._context = c_void_p(library.xkb_context_new(0))
        table = c_void_p(
            library.xkb_compose_table_new_from_locale(self._context, c_char_p(b"en_US.UTF-8"), 0)
        )
        self._composer = c_void_p(library.xkb_compose_state_new(table, 0) if table else None)
        library.xkb_compose_table_unref(table)
        self._state = c_void_p()
        self._rebound: dict[int, tuple[int, int]] = {}
        self.reload()
        if not self._state:
            self.close()
            raise NoDesktopError("The display doesn't tell its keyboard layout. Turn on its XKB extension.")

    def close(self) -> None:
        self._library.xkb_state_unref(self._state)
        self._library.xkb_compose_state_unref(self._composer)
        self._library.xkb_context_unref(self._context)
        self._library.xcb_disconnect(self._server)

    def reload(self) -> None:
        library = self._library
        device = library.xkb_x11_get_core_keyboard_device_id(self._server)
        if keymap := c_void_p(library.xkb_x11_keymap_new_from_device(self._context, self._server, device, 0)):
            library.xkb_state_unref(self._state)
            self._state = c_void_p(library.xkb_state_new(keymap))
            library.xkb_keymap_unref(keymap)

    def rebind(self, keycode: int, keysyms: Sequence[int]) -> None:
        """On-screen keyboards and VNC servers lend a spare key to a symbol, too briefly to be looked up."""
        plain, shifted, *_ = *keysyms, 0, 0
        if not plain:
            self._rebound.pop(keycode, None)
        elif shifted:
            self._rebound[keycode] = plain, shifted
        else:
            library = self._library
            self._rebound[keycode] = library.xkb_keysym_to_lower(plain), library.xkb_keysym_to_upper(plain)

    def read(self, keycode: int, state: int) -> tuple[str, str] | None:
        """The key's name in a chord, and its text. None for a modifier, or a dead key that still waits."""
        group = state >> GROUP_SHIFT & GROUPS - 1
        keysym = self._keysym(keycode, state & MODIFIER_BITS, group)
        if keysym in MODIFIERS or not keysym:
            return None
        text = self._character(keysym)
        if self._composer:
            self._library.xkb_compose_state_feed(self._composer, keysym)
            status = self._library.xkb_compose_state_get_status(self._composer)
            if status in (COMPOSING, CANCELLED):
                return None
            if status == COMPOSED:
                written: Any = ctypes.create_string_buffer(64)
                self._library.xkb_compose_state_get_utf8(self._composer, written, c_int(len(written)))
                return "", written.value.decode(errors="replace")
        # Shortcuts go by the Latin layout, even while a Cyrillic one is active.
        plain = [self._keysym(keycode, 0, each) for each in (group, *range(GROUPS))]
        letters = [self._character(each) for each in plain]
        latin = next((letter for letter in letters if letter and letter.isascii()), letters[0] or text)
        return NAMES.get(keysym) or ("" if text else NAMES.get(plain[0])) or latin, text

    def _keysym(self, keycode: int, modifiers: int, group: int) -> int:
        if keycode in self._rebound:
            return self._rebound[keycode][modifiers & SHIFT_MASK]
        self._library.xkb_state_update_mask(self._state, modifiers, 0, 0, 0, 0, group)
        return int(self._library.xkb_state_key_get_one_sym(self._state, keycode))

    def _character(self, keysym: int) -> str:
        character = chr(self._library.xkb_keysym_to_utf32(keysym))
        return character if character.isprintable() or character in "\xa0\u202f" else ""
