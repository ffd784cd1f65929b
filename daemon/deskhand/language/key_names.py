"""Keys as people say them in the five languages: "control s", "la touche Entrée", "Strg+Umschalt+V"."""

from __future__ import annotations

import re

from deskhand.core.errors import BadInputError
from deskhand.core.keys import parse_chord
from deskhand.core.text import words_of

_NAMES = {
    "ctrl": "strg steuerung controle",
    "shift": "umschalt maj mayus",
    "enter": "eingabe entree intro",
    "escape": "echap",
    "tab": "tabulator tabulador tabulation",
    "space": "spacebar leer espace espacio espaciadora espaco",
    "delete": "entf suppr supr",
    "backspace": "ruck retroceso",
    "up": "oben haut arriba cima",
    "down": "unten bas abajo baixo",
    "left": "links gauche izquierda esquerda",
    "right": "rechts droite derecha direita",
}
_KEYS = {name: key for key, names in _NAMES.items() for name in names.split()}
_AROUND = re.compile(
    "the|key|arrow|bar|die|taste|pfeil|nach|la|le|touche|fleche|barre|du|vers|tecla|flecha|barra|de|seta|para"
)


def chord_in(words: str) -> str:
    """Returns the chord as `parse_chord` takes it, or nothing if the words name none."""
    names = [" ".join(words_of(name)) for name in re.split(r"[\s'’]+|(?<=\w)[-+](?=.)", words.strip('"'))]
    names = [name.removesuffix("taste") or name for name in names if not _AROUND.fullmatch(name)]
    chord = "+".join(_KEYS.get(name, name) for name in names if name)
    for written in (words, chord, chord.replace("page+", "page")):
        try:
            parse_chord(written)
        except BadInputError:
            continue
        return written
    return ""
