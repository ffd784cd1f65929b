"""Draws lines of Debian's translated interface texts, in many scripts and fonts."""

from __future__ import annotations

import gettext
import re
import subprocess
import unicodedata
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.scripts import ALPHABET, OTHER, UNREADABLE, script_of
from deskhand_parsers.ocr.strokes import Ink, lift

WORK = Path(__file__).parents[1] / "work" / "scripts"
TEXTS = ("libgtk-3-common", "libglib2.0-data", "shared-mime-info", "iso-codes", "xkb-data", "coreutils")
FONTS = (
    *("fonts-cantarell", "fonts-crosextra-carlito", "fonts-dejavu-core", "fonts-freefont-ttf", "fonts-hack"),
    *("fonts-inter", "fonts-lato", "fonts-liberation", "fonts-noto-core", "fonts-open-sans"),
    *("fonts-roboto-unhinted", "fonts-wqy-microhei"),
)
HELD_OUT_FONTS = ("Lato", "Inter", "Hack", "FreeSerif")
LANGUAGES = {
    **{"ru": 24, "uk": 8, "bg": 3, "sr": 3, "be": 1, "mk": 1, "el": 22, "en": 16},
    **dict.fromkeys(("de", "fr", "pl", "cs", "tr", "vi"), 1),
    **{"he": 3, "ar": 3, "ko": 2, "th": 1.5, "hi": 1.5, "ka": 1, "hy": 1, "ta": 0.5, "bn": 0.5},
    **{"zh_CN": 2, "ja": 2, "symbols": 2},
}
"""Each one's share of the lines."""
_PLACEHOLDER = re.compile(r"%[-\d$.l']*[a-zA-Z]|<[^>]*>|[_\u200e\u200f\u202a-\u202e]")
_SYMBOLS = [chr(code) for code in (*range(0x2190, 0x22A0), *range(0x25A0, 0x2700))]


def unpack(folder: Path) -> None:
    """Fetches the texts and fonts into a folder, without installing them."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "usr").exists():
        subprocess.run(["apt-get", "download", "-qq", *TEXTS, *FONTS], cwd=folder, check=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", package, folder], check=True)


def label_of(text: str) -> str:
    """Spells a text in the reader's alphabet, with one mark for each run of letters that it lacks."""
    marks = []
    for character in text:
        plain = character if character in ALPHABET else unicodedata.normalize("NFD", character)[0]
        is_unreadable = script_of(character) not in ("", "Latin", "Greek", "Cyrillic", "East Asian")
        marks.append(plain if plain in ALPHABET else UNREADABLE if is_unreadable else OTHER)
    return re.sub(f"([{UNREADABLE}{OTHER}])\\1+", r"\1", "".join(marks))


class Lines:
    def __init__(self, folder: Path, seed: int, *, held_out: bool = False) -> None:
        """`held_out` gives the fonts and texts that training never sees."""
        self._folder, self._held_out, self._random = folder, held_out, Random(seed)
        listing = [
            "fc-scan",
            "--format",
            "%{file}\t%{family[0]}\t%{style[0]}\t%{lang}\n",
            str(folder / "usr/share/fonts"),
        ]
        found = subprocess.run(listing, capture_output=True, text=True, check=True).stdout
        self._fonts = [row.split("\t") for row in found.splitlines()]
        self._known = {name: (self._texts(name), self._fonts_for(name)) for name in LANGUAGES}

    def __iter__(self) -> Iterator[tuple[str, str, Ink]]:
        """Yields a language, a text and its ink, for ever."""
        while True:
            (language,) = self._random.choices(list(LANGUAGES), list(LANGUAGES.values()))
            texts, fonts = self._known[language]
            text = self._varied(self._random.choice(self._random.choice(texts)), language)
            (font,) = self._random.choices(list(fonts), list(fonts.values()))
            if text and (ink := self._drawn(text, font)) is not None:
                yield language, text, ink

    def _texts(self, language: str) -> list[list[str]]:
        """Returns a list for each catalogue, so that the many place names do not outweigh the rest."""
        if language == "symbols":
            return [["".join(self._random.sample(_SYMBOLS, 1 + n % 2)) for n in range(2000)]]
        catalogues = []
        place = self._folder / "usr/share/locale" / ("de" if language == "en" else language)
        for path in sorted(place.glob("LC_MESSAGES/*.mo")):
            if path.is_file() and not path.is_symlink() and not path.name.startswith("iso_639"):
                with path.open("rb") as file:
                    pairs = vars(gettext.GNUTranslations(file))["_catalog"].items()
                own = [
                    key.rpartition("\x04")[2] if language == "en" else text
                    for key, text in pairs
                    if key and isinstance(key, str) and (zlib.crc32(key.encode()) % 10 == 0) == self._held_out
                ]
                catalogues += [own] * min(4, 1 + len(own) // 200) * bool(own)
        return catalogues

    def _fonts_for(self, language: str) -> dict[str, float]:
        """Returns files and their shares. Each family has the same, most of it for the regular style."""
        code = {"zh_CN": "zh-cn", "symbols": "el"}.get(language, language)
        fitting = [row for row in self._fonts if code in row[3].split("|") and "Math" not in row[1]]
        fitting = [
            row for row in fitting if not re.search("Display|Thin|Hair|Black|Heavy|Extra|Light", row[0])
        ]
        if language == "symbols":
            fitting = [row for row in fitting if row[1] == "DejaVu Sans"]
        own = [row for row in fitting if row[1].startswith(HELD_OUT_FONTS) == self._held_out] or fitting
        return {
            file: 8 if style in ("Regular", "Book") else 0.4 if "Ital" in style else 1
            for file, _, style, _ in own
        }

    def _varied(self, text: str, language: str) -> str:
        """Cuts out a few words, and now and then changes their case, jumbles them or adds a number."""
        random, words = self._random, _PLACEHOLDER.sub("", unicodedata.normalize("NFC", text)).split()
        start = random.randrange(len(words)) if words and random.random() < 0.6 else 0
        text, chance = " ".join(words[start : start + random.choice((1, 1, 2, 2, 3))])[:20], random.random()
        if UNREADABLE in label_of(text):  # their fonts lack other letters, and some run from the right
            return " ".join(word for word in text.split() if label_of(word) == UNREADABLE)[:16].strip()
        text = text[:8] if language in ("zh_CN", "ja") else text
        if chance < 0.08 and language in ("ru", "uk", "bg", "sr", "be", "mk", "el", "en"):
            text = "".join(random.sample(text, len(text)))  # names and codes follow no spelling
        if (chance := random.random()) < 0.1:
            text = text.upper()
        elif chance < 0.45:
            text = text[:1].upper() + text[1:]
        if random.random() < 0.2:
            numbers = [str(random.randrange(10 ** random.randint(1, 4))) for _ in range(2)]
            number = numbers[0] + random.choice(("", "", *(sign + numbers[1] for sign in ".,-/:")))
            text = random.choice((f"{text} {number}", f"{number} {text}", f"{text} №{number}", number))
        return " ".join((text + random.choice(("",) * 14 + (":", "...", "?"))).split())

    def _drawn(self, text: str, file: str) -> Ink | None:
        random = self._random
        size = random.choice((11, 12, 12, 13, 13, 13, 14, 14, 15, 16, 18, 22, 28))
        zoom = 3 if size < 17 and random.random() < 0.3 else 1  # as a screen without hinting draws it
        font = _font(file, size * zoom)
        left, top, right, bottom = (round(edge / zoom) for edge in font.getbbox(text))
        paper, ink = random.choice(((255, 0), (240, 40), (245, 110), (40, 230), (60, 255)))
        picture = Image.new("L", ((right - left + 40) * zoom, (bottom - top + 24) * zoom), paper)
        ImageDraw.Draw(picture).text(((20 - left) * zoom, (12 - top) * zoom), text, ink, font)
        image = np.asarray(picture.reduce(zoom).convert("RGB"))
        strokes = lift(image, Box(19, 11, right - left + 21, bottom - top + 13), Box.of(image))
        return strokes.ink if strokes else None


@lru_cache(maxsize=1024)
def _font(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)
