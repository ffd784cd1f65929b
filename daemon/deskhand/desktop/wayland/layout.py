"""The person's keyboard layouts, read with libxkbcommon. The portal silently drops a key that they lack."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_uint32, c_void_p
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from deskhand.core.keys import KEY_OF_CHARACTER, KEYSYMS, MODIFIER_KEYSYMS, Chord, keysym_of_key, no_such_key

TEXT_FORMAT = 1
EVDEV_OFFSET = 8
KEYCODES = range(EVDEV_OFFSET + 1, 256)
KEYPAD = range(0xFF80, 0xFFBE)
# Plain, Shift and AltGr. Compositors know the modifiers of no further level.
LEVELS = 3
NAMES = {keysym: name for name, keysym in (KEYSYMS | MODIFIER_KEYSYMS).items() if name != "space"}


class PortalKey(NamedTuple):
    kind: Literal["Keysym", "Keycode"]
    number: int


class Place(NamedTuple):
    keysym: int
    keycode: int
    level: int


class Layouts:
    """Wayland tells only the focused app which layout is on, so a key must be right in all of them."""

    def __init__(self, keymap: bytes) -> None:
        self._groups = _read(keymap) if keymap else []

    def key_of_character(self, character: str) -> PortalKey | None:
        places = [group.get(KEY_OF_CHARACTER.get(character, character)) for group in self._groups]
        keysyms = {place.keysym if place else 0 for place in places}
        return PortalKey("Keysym", *keysyms) if len(keysyms) == 1 and all(places) else None

    def keys_of_chord(self, chord: Chord) -> list[PortalKey]:
        return [self._chord_key(" " if name == "space" else name, chord) for name in chord]

    def _chord_key(self, name: str, chord: Chord) -> PortalKey:
        if key := self.key_of_character(name):
            return key
        # Under a layout of another alphabet, apps take a shortcut's letter from the same key in a Latin one.
        places = {place for group in self._groups if (place := group.get(name))}
        if len(places) == 1 and not (place := places.pop()).level and set(chord) & {"ctrl", "alt", "super"}:
            return PortalKey("Keycode", place.keycode - EVDEV_OFFSET)
        raise no_such_key(chord)


def keysym_name(key: str) -> str:
    """Returns XKB's name for a key, such as "Return" for "enter"."""
    name = ctypes.create_string_buffer(64)
    _xkb().xkb_keysym_get_name(keysym_of_key(key), name, ctypes.c_size_t(len(name)))
    return name.value.decode()


@cache
def _xkb() -> ctypes.CDLL:
    library = ctypes.CDLL("libxkbcommon.so.0")
    library.xkb_context_new.restype = library.xkb_keymap_new_from_string.restype = c_void_p
    library.xkb_keymap_new_from_string.argtypes = c_void_p, c_char_p, c_int, c_int
    return library


@lru_cache(maxsize=2)
def _read(text: bytes) -> list[dict[str, Place]]:
    """Returns, for each layout, where its characters and named keys are."""
    xkb = _xkb()
    context = c_void_p(xkb.xkb_context_new(0))
    keymap = c_void_p(xkb.xkb_keymap_new_from_string(context, text, TEXT_FORMAT, 0))
    count = xkb.xkb_keymap_num_layouts(keymap) if keymap else 0
    groups = [dict(reversed(list(_places(keymap, group)))) for group in range(count)]
    xkb.xkb_keymap_unref(keymap)
    xkb.xkb_context_unref(context)
    return groups


def _places(keymap: c_void_p, group: int) -> Iterator[tuple[str, Place]]:
    xkb, keysyms = _xkb(), POINTER(c_uint32)()
    for level, keycode in product(range(LEVELS), KEYCODES):
        found = xkb.xkb_keymap_key_get_syms_by_level(keymap, keycode, group, level, byref(keysyms))
        if found == 1 and (keysym := keysyms[0]) not in KEYPAD:  # what the keypad types depends on Num Lock
            yield NAMES.get(keysym) or chr(xkb.xkb_keysym_to_utf32(keysym)), Place(keysym, keycode, level)
