"""Our own keymap and the person's layouts, both as the real libxkbcommon reads them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import KEY_OF_CHARACTER, KEYSYMS
from deskhand.desktop.wayland.hotkeys import PORTAL_MODIFIERS, SWAY_MODIFIERS, trigger
from deskhand.desktop.wayland.keys import ALT_GR, PRINTING, SHIFT, OwnKeymap
from deskhand.desktop.wayland.layout import EVDEV_OFFSET, Layouts, PortalKey, _read


def layouts(symbols):
    parts = {"keycodes": "evdev", "types": "complete", "compat": "complete", "symbols": f"pc+{symbols}"}
    sections = "".join(f'xkb_{part} {{ include "{name}" }};' for part, name in parts.items())
    return Layouts(f"xkb_keymap {{ {sections} }};".encode())


def expect_on_keymap(keymap, name):
    *modifiers, code = keymap.keys_of(name)
    (group,) = _read(keymap.text())
    place = group[" " if name == "space" else KEY_OF_CHARACTER.get(name, name)]
    assert (place.keycode - EVDEV_OFFSET, [[], [SHIFT], [ALT_GR]][place.level]) == (code, modifiers)


@given(st.text(st.characters(categories=("L", "N", "P", "S", "Zs"), include_characters="\n\t"), max_size=4))
def test_each_character_is_on_the_keys_that_we_press(text):
    keymap = OwnKeymap()
    for character in text:
        expect_on_keymap(keymap, character)


def test_every_named_key_is_on_our_keymap():
    for name in KEYSYMS:
        expect_on_keymap(OwnKeymap(), name)


def test_with_more_characters_than_keys_the_longest_unused_gives_way():
    keymap = OwnKeymap()
    first, second, *rest = (chr(0x4E00 + number) for number in range(len(PRINTING)))
    keys = {character: keymap.keys_of(character) for character in (first, second, *rest, first)}
    assert keymap.keys_of("ë") == keys[second]
    keymap.changed = False
    assert keymap.keys_of(first) == keys[first] and not keymap.changed
    expect_on_keymap(keymap, "ë")


@pytest.mark.parametrize(
    ("symbols", "typable", "lacking"),
    [
        ("us", 'aZ1~"<> \n\t', "ëß€東"),
        ("de", "zäÖß@€", "ë^東"),  # ^ is a dead key there
        ("us+fr:2", "aq1", "é"),
        ("us+ru:2", "1 ", "aф"),
    ],
)
def test_only_characters_of_every_layout_are_typed(symbols, typable, lacking):
    found = layouts(symbols)
    assert [c for c in typable + lacking if found.key_of_character(c)] == list(typable)


def test_a_character_goes_by_the_layouts_own_keysym():
    assert layouts("de").key_of_character("€") == PortalKey("Keysym", 0x20AC)


def test_a_shortcut_under_another_alphabet_goes_by_its_key():
    both = layouts("us+ru:2")
    assert both.keys_of_chord(("ctrl", "v")) == [PortalKey("Keysym", 0xFFE3), PortalKey("Keycode", 47)]
    for refused, chord in ((both, ("v",)), (layouts("ru"), ("ctrl", "v")), (Layouts(b""), ("enter",))):
        with pytest.raises(DeskhandError, match="has no key"):
            refused.keys_of_chord(chord)


def test_chords_are_named_as_each_desktop_wants():
    assert trigger(("ctrl", "alt", "enter"), PORTAL_MODIFIERS) == "CTRL+ALT+Return"
    assert trigger(("super", ";"), SWAY_MODIFIERS) == "Mod4+semicolon"
