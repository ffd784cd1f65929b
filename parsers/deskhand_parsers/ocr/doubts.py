"""Says what else a line that was read might be, and whether it can be trusted at all."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from statistics import median
from typing import Literal, NamedTuple

from deskhand_parsers.ocr import glyphs
from deskhand_parsers.ocr.glyphs import CASE_TWINS, FOREIGN, SHORT, Line, class_of
from deskhand_parsers.ocr.recogniser import FIRST_EAST_ASIAN, Reading
from deskhand_parsers.ocr.strokes import Ink

Flaw = Literal["", "unclear", "script", "masked"]
Size = Literal["small", "capital", "between", "unknown"]

LOOK_ALIKES = ("0Oo", "1Il", *(letter + letter.upper() for letter in CASE_TWINS if letter != "o"))
_SHAPES = {"0": "0o", "o": "0o", "1": "1Il", "I": "1Il", "l": "1Il"}
_SURE, _HOPELESS = 0.8, 0.25
_NEGLIGIBLE = 0.02
"""A look-alike with a smaller chance than this is ruled out."""
_MAX_EXCESS = 0.85
_MODESTY = 0.0002
"""Added to each likelihood, since the network is surer than it should be of a font that it never saw."""
_SURE_OF_A_WORD = 0.99
_NARROW_O = 0.05
_CAPITALS = "023456789ABDEFGHKLMNPRTY"
_WORDS = re.compile(r"[^\W_]+|.")
_FIGURE = re.compile(r"\W?\d+(?:[.,:/-]\d+)+\W{0,2}|[-+(]\d+\W?|\d+%")
_CYRILLIC = str.maketrans("ABCEHKMOPTXaceopxy", "АВСЕНКМОРТХасеорху")
# English words of four letters or more that can be spelt in those letters alone.
_LATIN_AFTER_ALL = re.compile(
    "copy|type|tape|cape|pace|peace|hope|expo|apex|home|memo|text|check|cash|batch|match|team|back|book|tech|"
    "meta|beta|theme|attach|cache|macao|pope|cope|accept|except|expect|exact|compact|packet|patch",
    re.I,
)


class Font(NamedTuple):
    """What some text has shown of its font. It settles look-alikes in other text of that font."""

    cap_height: float | None = None
    """The height of capitals and digits, in pixels."""
    marks_zero: bool | None = None
    """Whether its zero has a dot or a slash, so that a hollow ring is a letter. None if unknown."""


@dataclass(frozen=True)
class Examined:
    """A careful reading, with all that is uncertain about it."""

    text: str
    options: tuple[str, ...] = ()
    """For each character of `text`, the characters that it may be, likeliest first."""
    flaw: Flaw = ""
    """What is wrong beyond look-alikes: bad pixels, a script that the recogniser lacks, or a mask."""
    font: Font = field(default_factory=Font)


def examine_line(ink: Ink, reading: Reading, font: Font | None = None) -> Examined:
    """Checks a reading against the shapes of its glyphs. A known `font` tells a lone x from an X."""
    text, characters, known = reading.text, reading.text.replace(" ", ""), font or Font()
    if "\ufffd" in text:
        return Examined(text, tuple(text), "script")
    if not text or max(text) >= FIRST_EAST_ASIAN or (line := glyphs.split(ink, characters)) is None:
        is_too_wide = ink.shape[1] > (len(text) + 1) * max(14, 1.3 * len(ink))
        is_sure = reading.confidence >= _SURE and max(text, default="") >= FIRST_EAST_ASIAN
        return Examined(text, tuple(text), "script" if is_too_wide else "" if is_sure else "unclear")
    odds = glyphs.likelihoods(ink, line)
    heights = [glyphs.height(ink, glyph.box, line.baseline) for glyph in line.glyphs]
    marked = [
        c in "0Oo" and glyphs.has_centre(ink, g.box) for c, g in zip(characters, line.glyphs, strict=True)
    ]
    own = Font(
        _median(heights, characters, _CAPITALS),
        any(m for m, c in zip(marked, characters, strict=True) if c == "0"),
    )
    places = [
        (chunk, word, at)
        for chunk in text.split()
        for word in _WORDS.findall(chunk)
        for at in range(len(word))
    ]
    choices = []
    for (chunk, word, at), chances, height, is_marked in zip(places, odds, heights, marked, strict=True):
        if word[at] == "0" and known.marks_zero is False:  # only fonts that mark their zero have a narrow O
            chances = chances | {"o": chances["o"] * _NARROW_O}
        shapes = _shapes(chunk, word, at, chances)
        if word[at] in "0Oo" and (own.marks_zero or known.marks_zero):
            shapes = "0" if is_marked else "o"
        size = _size(height, heights, characters, own.cap_height or known.cap_height)
        choices.append("".join(_cases(shape, word, at, size) for shape in shapes))
    options = tuple(c if c == " " else choices.pop(0) for c in text)
    # Ian is often read as lan, though less surely than a word that does start with an l.
    name = r"l[aeiou][a-z]" if reading.confidence < _SURE_OF_A_WORD else r"l[aeiou][a-z]* [A-Z][a-z]"
    if re.match(name, "".join(each[0] for each in options)):
        options = ("Il", *options[1:])
    best = "".join(each[0] for each in options)
    is_small = bool(own.cap_height and known.cap_height and own.cap_height < 0.85 * known.cap_height)
    if _may_be_cyrillic(best, is_small):
        options = tuple(each + each[0].translate(_CYRILLIC).strip(each) for each in options)
    return Examined(best, options, _flaw(reading, characters, line, odds), own)


def _shapes(chunk: str, word: str, at: int, odds: dict[str, float]) -> str:
    """The classes that one glyph may have, by its shape and by the kind of word that it stands in."""
    if word[at] not in "0Oo1Il":
        return word[at]
    weights = {c: (odds[c] + _MODESTY) * _prior(c, chunk, word, at) for c in _SHAPES[class_of(word[at])]}
    least = _NEGLIGIBLE * sum(weights.values())
    # A number is never turned into something else without a word of doubt.
    kept = (c for c in weights if weights[c] >= least or (c == word[at] and word.isdigit() and len(word) > 1))
    return "".join(sorted(kept, key=weights.__getitem__, reverse=True))


def _prior(shape: str, chunk: str, word: str, at: int) -> float:
    """How usual a look-alike is at its place: an l is rare among digits, and a 1 in a word."""
    if word.isdigit():
        if shape.isdigit() or _FIGURE.fullmatch(chunk):
            return 1 if shape.isdigit() else 0.0001
        return 0.005 if len(word) < 4 else 0.015 if shape == "o" else 0.06
    if _is_plain_word(word):
        if shape in "Il" and at == 0:
            # No English word starts with an l and a consonant. Before a vowel, the recogniser knows best.
            return float(shape == "I") if word[1] not in "aeiouy" else 1 if shape == word[0] else 0.0002
        return 0.0001 if shape.isdigit() or (shape == "I" and word[at] != "I") else 1
    if word.isalpha() and word.isupper() and word.strip("OI"):
        return 0.01 if shape.isdigit() else 0.0005 if shape == "l" else 1
    return 1


def _is_plain_word(word: str) -> bool:
    """Whether small letters follow its first character, which may be a misread capital."""
    rest = word[1:]
    return (
        rest.isalpha()
        and not rest.isupper()
        and bool(word.strip("0Oo1Il"))
        and (word.isalpha() or len(rest) > 2)
    )


def _size(height: float, heights: list[float], characters: str, cap_height: float | None) -> Size:
    """Whether a glyph is as tall as a capital or as a small letter, where anything shows their heights."""
    if x_height := _median(heights, characters, SHORT):
        share, small, capital = height / x_height, 1.08, 1.16
    elif cap_height:
        share, small, capital = height / cap_height, 0.86, 0.92
    elif ascender := _median(heights, characters, "bdfhkl"):
        share, small, capital = height / ascender, 0.77, 0.81
    else:
        letters = [each for each, c in zip(heights, characters, strict=True) if c.isalnum()] or [height]
        if min(letters) > 0.85 * max(letters):
            return "unknown"
        share, small, capital = height / max(letters), 0.86, 0.92
    return "small" if share <= small else "capital" if share >= capital else "between"


def _cases(letter: str, word: str, at: int, size: Size) -> str:
    """The cases that a letter may have. For some, only the size shows it."""
    small, capital, read = letter.lower(), letter.upper(), word[at]
    if small not in CASE_TWINS:
        return letter
    if at and _is_plain_word(word) and read == small and word[1:].islower():
        return small
    if size in ("small", "capital"):
        return small if size == "small" else capital
    if size == "between" and len(word) > 2 and read in ((small, capital) if at else capital):
        return read
    return small + capital if read == small else capital + small


def _median(heights: list[float], characters: str, among: str) -> float | None:
    chosen = [height for height, c in zip(heights, characters, strict=True) if c in among]
    return median(chosen) if chosen else None


def _may_be_cyrillic(text: str, is_small: bool) -> bool:
    """Whether all its letters are drawn just as Cyrillic ones are: Caxap is also the Russian for sugar.

    Small Cyrillic letters look like little capitals, hence `is_small`.
    """
    words = re.findall(r"\w+", text)
    letters = [word for word in words if not word.isdigit()]
    return (
        all(word.isalpha() and not re.search("[A-Za-z]", word.translate(_CYRILLIC)) for word in letters)
        and any(is_small or len(w) >= 4 + w.isupper() or re.search("[a-z][A-Z]$", w) for w in letters)
        and not any(map(_LATIN_AFTER_ALL.fullmatch, letters))
    )


def _flaw(reading: Reading, characters: str, line: Line, odds: list[dict[str, float]]) -> Flaw:
    agreement = [
        sum(chances[each] for each in _SHAPES.get(own, own))
        for own, chances in zip(map(class_of, characters), odds, strict=True)
        if own
    ]
    foreign = [chances[FOREIGN] > 0.9 for c, chances in zip(characters, odds, strict=True) if c.isascii()]
    if max(glyph.excess for glyph in line.glyphs) > _MAX_EXCESS or 4 * sum(foreign) >= max(
        2, len(characters)
    ):
        return "script"
    # Look-alikes lower the recogniser's confidence too, so a second opinion on each glyph can outweigh it.
    is_known = characters.isascii() and len(agreement) == len(characters)
    is_borne_out = is_known and min(agreement) > 0.5 and reading.confidence > _HOPELESS
    is_gainsaid = min(agreement, default=1) < 0.01 and reading.confidence <= 0.95
    return "unclear" if is_gainsaid or not (reading.confidence >= _SURE or is_borne_out) else ""
