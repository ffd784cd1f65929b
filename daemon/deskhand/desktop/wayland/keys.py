"""The keymap of our own virtual keyboard on wlroots: a US layout, with any other character put on AltGr."""

from __future__ import annotations

from deskhand.core.keys import KEY_OF_CHARACTER, KEYSYMS, MODIFIER_KEYSYMS, keysym_of_character

SHIFT, ALT_GR = 42, 100
# The numbers are the kernel's key codes.
MODIFIERS = {"shift": SHIFT, "ctrl": 29, "alt": 56, "super": 125}
MASKS = {SHIFT: 1, 29: 4, 56: 8, 125: 64, ALT_GR: 128}
REAL_MODIFIERS = {SHIFT: "Shift", 29: "Control", 56: "Mod1", 125: "Mod4", ALT_GR: "Mod5"}
LEVEL3_SHIFT = 0xFE03
NAMED = {
    **{"escape": 1, "backspace": 14, "tab": 15, "enter": 28, "space": 57, "pause": 119, "menu": 127},
    **dict(
        zip(
            ("home", "up", "pageup", "left", "right", "end", "down", "pagedown"), range(102, 110), strict=True
        )
    ),
    **{"insert": 110, "delete": 111},
    **{f"f{number}": code for number, code in enumerate([*range(59, 69), 87, 88, *range(183, 195)], 1)},
}
ROWS = {
    2: ("1234567890-=", "!@#$%^&*()_+"),
    16: ("qwertyuiop[]", "QWERTYUIOP{}"),
    30: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    43: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
}
PRINTING = {
    code: pair for first, row in ROWS.items() for code, pair in enumerate(zip(*row, strict=True), first)
}
STROKES = {
    **{name: [code] for name, code in (NAMED | MODIFIERS).items()},
    **{character: [NAMED[name]] for character, name in (KEY_OF_CHARACTER | {" ": "space"}).items()},
    **{plain: [code] for code, (plain, _) in PRINTING.items()},
    **{shifted: [SHIFT, code] for code, (_, shifted) in PRINTING.items()},
}


class OwnKeymap:
    """Real key codes matter: browsers and remote desktops go by them as well as by the character."""

    def __init__(self) -> None:
        self._extra: dict[str, int] = {}
        self.changed = True
        """Whether the compositor has yet to be given `text`."""

    def keys_of(self, name: str) -> list[int]:
        """Returns the keys for a character or a key's name, in the order in which they go down."""
        if name in STROKES:
            return STROKES[name]
        if name not in self._extra:
            free = [code for code in PRINTING if code not in self._extra.values()]
            # The one unused for longest gives way, since an X app reads a changed keymap late.
            self._extra[name] = free[0] if free else self._extra.pop(next(iter(self._extra)))
            self.changed = True
        self._extra[name] = self._extra.pop(name)
        return [ALT_GR, self._extra[name]]

    def text(self) -> bytes:
        extra = {code: character for character, code in self._extra.items()}
        rows = {code: [(KEYSYMS | MODIFIER_KEYSYMS)[name]] for name, code in (NAMED | MODIFIERS).items()}
        rows[ALT_GR] = [LEVEL3_SHIFT]
        rows |= {
            code: [*map(keysym_of_character, (*pair, *extra.get(code, "")))]
            for code, pair in PRINTING.items()
        }
        codes = "".join(f"<K{code}> = {code + 8};" for code in rows)
        keys = "".join(f"key <K{code}> {{ [{', '.join(map(hex, row))}] }};\n" for code, row in rows.items())
        modifiers = "".join(f"modifier_map {name} {{ <K{code}> }};" for code, name in REAL_MODIFIERS.items())
        return (
            f"xkb_keymap {{ xkb_keycodes {{ minimum = 8; maximum = 255; {codes} }};\n"
            'xkb_types { include "complete" }; xkb_compatibility { include "complete" };\n'
            f"xkb_symbols {{ {keys} {modifiers} }}; }};\0"
        ).encode()
