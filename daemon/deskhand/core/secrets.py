"""Tells which fields hold secrets, and keeps secrets out of what is shown and stored."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher

from rapidfuzz import fuzz

MASK = "••••"
SECRET_NAME = re.compile(
    r"pass(?:word|wort|phrase|code)|kennwort|mot\s*de\s*passe|contrase[ñn]a|\bsenha|palavra.passe|secret|token"
    r"|\b(?:pin|cv[cv]|pwd?|pass|passwd|otp|credentials?)\b|\bapi[ _-]?key",
    re.I,
)
"""Finds the name of a secret in a label or a sentence."""
CLOSE_ENOUGH = 75
# A shorter secret would resemble half of all words.
MIN_FUZZY_LENGTH = 6
CUT_LENGTHS = range(4, 201)


class Secrets:
    """Masks these values in text."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self.values = sorted(filter(None, values), key=len, reverse=True)
        forms = {form for secret in self.values for form in _forms_of(secret) if form}
        self._exact = re.compile("|".join(map(re.escape, sorted(forms, key=len, reverse=True))) or "(?!)")

    def conceal(self, text: str) -> str:
        """Masks them in a message or in screen text, even where they were misread or only partly seen."""
        # A quotation is searched by itself, since it may hold just a part of a secret.
        pieces = re.split("([“”])", self.conceal_exact(text))
        for secret in self.values:
            pieces = [_without_likeness(piece, secret) for piece in pieces]
        return "".join(pieces)

    def conceal_exact(self, text: str) -> str:
        """Masks them in the user's own data, where a value that only resembles a secret must stay whole."""
        return self._exact.sub(MASK, text)

    def conceal_cells(self, cells: Mapping[str, str]) -> dict[str, str]:
        """Masks them in values that were read from the screen."""
        return {name: self.conceal(text) for name, text in cells.items()}

    def show_in(self, text: str) -> bool:
        return self.conceal(text) != text


def _forms_of(secret: str) -> Iterator[str]:
    """Yields a secret as messages may hold it: whole, escaped, or cut short in a quotation."""
    yield from (secret, secret.strip(), repr(secret)[1:-1])
    yield from (json.dumps(secret, ensure_ascii=escaped)[1:-1] for escaped in (True, False))
    yield from (secret[:length] + "…" for length in CUT_LENGTHS if length < len(secret))


def _without_likeness(text: str, secret: str) -> str:
    for _ in range(len(text) // (MIN_FUZZY_LENGTH - 1) if len(secret) >= MIN_FUZZY_LENGTH else 0):
        place = fuzz.partial_ratio_alignment(secret, text, score_cutoff=CLOSE_ENOUGH)
        if place is None or place.dest_end - place.dest_start < MIN_FUZZY_LENGTH - 1:
            break
        # The match is as long as the secret, and so takes in the words around a part of one.
        start, end = place.dest_start, place.dest_end
        blocks = SequenceMatcher(None, secret, text[start:end], autojunk=False).get_matching_blocks()
        if solid := [block for block in blocks if block.size > 1]:
            start, end = start + solid[0].b, start + solid[-1].b + solid[-1].size
        while start > place.dest_start and not text[start - 1].isspace():
            start -= 1
        while end < place.dest_end and not text[end].isspace():
            end += 1
        text = text[:start] + MASK + text[end:]
    return text
