"""Which scripts can be read from pixels, and the spelling of Cyrillic and Greek lines."""

from __future__ import annotations

import string
import unicodedata
from functools import lru_cache

UNREADABLE = "\ufffd"
"""Stands in a reading for a word in a script that can't be read."""
OTHER = "□"
"""The second reader's answer for symbols and East Asian text, which are left to the first."""
_CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґўђјљњћџѓќѕ"
_GREEK = "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊϋ"
_LATIN = string.ascii_lowercase + "àáâäçèéêëíîïñóôöúüýčěřšžąęłńśżığş"
_LETTERS = "".join(dict.fromkeys(_LATIN + _CYRILLIC + _GREEK + (_LATIN + _CYRILLIC + _GREEK).upper()))
ALPHABET = f" {UNREADABLE}{OTHER}{string.digits}{string.punctuation}№«»—€°ßςΐ{_LETTERS}"
"""The second reader's characters, after CTC's blank. A change needs new weights."""

READABLE = ("", "Latin", "East Asian")
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH", "FULLWIDTH", "IDEOGRAPHIC")
_NO_SCRIPT = ("COMBINING", "MODIFIER", "VARIATION", "MICRO", "OHM", "FEMININE", "MASCULINE", "MATHEMATICAL")


@lru_cache(maxsize=4096)
def script_of(character: str) -> str:
    """Names a letter's script, such as "Latin" or "Hebrew". Digits and signs have none."""
    word = unicodedata.name(character, "?").replace("-", " ").split()[0]
    if unicodedata.category(character)[0] not in "LM" or word in _NO_SCRIPT:
        return ""
    return "East Asian" if word in _EAST_ASIAN else word.capitalize()


def unreadable(text: str) -> str:
    """Names the first script in a text that can't be read from pixels, such as "Hebrew", or returns ""."""
    return next((script for script in map(script_of, text) if script not in READABLE), "")
