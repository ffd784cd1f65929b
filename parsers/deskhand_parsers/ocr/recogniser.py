"""Reads lines of text with the recogniser that comes in RapidOCR's wheel."""

from __future__ import annotations

import importlib.util
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from deskhand_parsers.errors import ModelError
from deskhand_parsers.ocr import line_models
from deskhand_parsers.ocr.line_models import FULL_HEIGHT, QUICK_HEIGHT, Guesses, Steps
from deskhand_parsers.ocr.scripts import UNREADABLE, has_evidence, is_a_word, is_foreign
from deskhand_parsers.ocr.signs import bare_signs
from deskhand_parsers.ocr.strokes import Ink, before_ellipsis, count_marks
from deskhand_parsers.parse_cache import Recent, digest
from deskhand_parsers.runtime import devices
from deskhand_parsers.runtime.devices import Device

_MODEL = "models/PP-OCRv6_rec_small.onnx"
_MAX_WIDTH = 4000
_CACHE_SIZE = 8192
_SURE_OF_A_SIGN, _GLIMPSED = 0.95, 0.5
_SURE_OF_A_SPELLING = 0.95
_MODESTY = 4
"""The second reader errs more than the first does, so a read-back raises its confidence to this power."""
_MAX_CAPTION_LENGTH = 24
_NUMBER = re.compile(r"[-+]?\d(?:[^\w\s]?\d)*")
_SHORT_ELLIPSIS = re.compile(r"(?<!\.)\.\.$")
_WORD_AND_DOT = re.compile(r"[^\W\d]\. *$")
_WHOLE_NUMBER = re.compile(r"\b\d+\b")
_TWO_MARKS = '"“”„«»%…'
FIRST_EAST_ASIAN = "\u2e80"
_WIDE_SIGNS = str.maketrans("，：；！？（）＋－＝％", ",:;!?()+-=%")


class Reading(NamedTuple):
    text: str
    confidence: float
    """That of the weakest character, from 0 to 1."""


class View(NamedTuple):
    """How a line is shown to the model."""

    margin: float
    """Above and below, as a share of the line's height."""
    stretch: float
    height: int = FULL_HEIGHT
    width_step: int = 16


_QUICK = View(0.17, 1.2, QUICK_HEIGHT, 8)
_VIEWS = (View(0.27, 1.15), View(0.14, 1.05), View(0.38, 1.4))
_SCRIPT_VIEWS = tuple(View(*own, QUICK_HEIGHT, 8) for own in ((0.2, 1.35), (0.13, 1.25), (0.26, 1.5)))
_Read = list[tuple[str, float]]
"""Characters and their odds."""
UNREAD = Reading("", 0.0)


def model_file() -> Path:
    """Finds RapidOCR's file without importing the package, whose pipeline may download."""
    package = importlib.util.find_spec("rapidocr")
    model = Path(package.origin).parent / _MODEL if package and package.origin else None
    if not model or not model.is_file():
        raise ModelError(f"RapidOCR's {_MODEL} is missing. Run: pip install 'rapidocr==3.10.*'")
    return model


class Recogniser:
    def __init__(self, device: Device = "cpu") -> None:
        model = model_file()
        self._model = devices.Movable(device, lambda on: line_models.load(model, FIRST_EAST_ASIAN, on))
        self._characters = self._model.current.characters
        self._known: Recent[Reading] = Recent(_CACHE_SIZE)
        self._lock = threading.Lock()

    def read(self, lines: Sequence[Ink], minor: Collection[int] = ()) -> list[Reading]:
        """A quick look at each line, a full one where that leaves doubt, and two more if a short one does.

        `minor` are the places of lines that more looks would tell nothing about.
        """
        quick = self._read_quickly(lines, minor)
        readings = list(quick)

        def look_again(places: list[int], look: Callable[[list[Ink]], list[Reading]]) -> None:
            for at, reading in zip(places, look([lines[at] for at in places]), strict=True):
                readings[at] = reading

        spelt = self._in_other_scripts(lines, quick)
        doubtful = [at for at, reading in enumerate(quick) if not (reading.confidence or at in spelt)]
        look_again(doubtful, lambda some: self._read([(line, _VIEWS[0]) for line in some]))
        unsettled = [at for at in doubtful if at not in minor and _needs_a_vote(quick[at], readings[at])]
        look_again(unsettled, self._voted)
        return [spelt.get(at, reading) for at, reading in enumerate(readings)]

    def _in_other_scripts(self, lines: Sequence[Ink], quick: Sequence[Reading]) -> dict[int, Reading]:
        """Returns the second reader's lines. One that looks the same in Latin goes with the majority."""
        places = [at for at, (text, confidence) in enumerate(quick) if not confidence and is_foreign(text)]
        spelt = dict(zip(places, self._spelt([lines[at] for at in places]), strict=True))
        texts = [spelt.get(at, reading).text for at, reading in enumerate(quick)]
        foreign = sum(has_evidence(text) and UNREADABLE not in text for text in texts)
        is_usual = foreign > sum(is_a_word(text) and not is_foreign(text) for text in texts)
        return {
            at: own for at, own in spelt.items() if _is_convincing(own) or (is_usual and is_a_word(own.text))
        }

    def _spelt(self, lines: Sequence[Ink]) -> list[Reading]:
        """Asks the second reader in three views. A line is its own only if most of them say so."""
        readings = self._read([(line, view) for line in lines for view in _SCRIPT_VIEWS])
        groups = [
            readings[at : at + len(_SCRIPT_VIEWS)] for at in range(0, len(readings), len(_SCRIPT_VIEWS))
        ]
        return [_winner(group) if sum(bool(text) for text, _ in group) > 1 else UNREAD for group in groups]

    def _read_quickly(self, lines: Sequence[Ink], minor: Collection[int]) -> list[Reading]:
        """Takes the quick look. An ellipsis is cut off first: it makes the model drop letters."""
        words = {at: before_ellipsis(line) for at, line in enumerate(lines) if line.shape[1] > len(line)}
        looks = [(lines[at] if stem is None else stem, _QUICK) for at, stem in words.items()]
        readings = [UNREAD] * len(lines)
        for (at, stem), (text, confidence) in zip(words.items(), self._read(looks), strict=True):
            # Half a letter passes for one that the quick look doesn't know.
            known = "".join(character for character in text if character < FIRST_EAST_ASIAN).strip()
            if (
                at in minor
                and not is_foreign(text)
                and len(known) > max(2, 0.7 * len(text))
                and not _WHOLE_NUMBER.search(known)
            ):
                text, confidence = known, confidence or _GLIMPSED
            readings[at] = Reading(text + "..." * (stem is not None), confidence)
        return readings

    def read_carefully(self, line: Ink) -> Reading:
        """Reads a line in three views. Views that disagree lower the confidence."""
        # Into the cache. The first full look takes as long as the three quick ones, and runs beside them.
        self._read([(line, view) for view in (_VIEWS[0], *_SCRIPT_VIEWS)])
        (spelt,) = self._spelt([line])
        if _is_convincing(spelt):
            return Reading(spelt.text, spelt.confidence**_MODESTY)
        return self._voted([line])[0]

    def _voted(self, lines: Sequence[Ink]) -> list[Reading]:
        readings = self._read([(line, view) for line in lines for view in _VIEWS])
        return [_winner(readings[at : at + len(_VIEWS)]) for at in range(0, len(readings), len(_VIEWS))]

    def _read(self, looks: Sequence[tuple[Ink, View]]) -> list[Reading]:
        keys = [(digest(line), view) for line, view in looks]
        with self._lock:
            return self._known.get_all(keys, looks, self._read_new)

    def _read_new(self, looks: list[tuple[Ink, View]]) -> Iterator[Reading]:
        signs = [bare_signs(line) for line, _ in looks]
        lines = [shown(*look) for look, sign in zip(looks, signs, strict=True) if not sign]
        steps = iter(self._model.use(lambda model: model.run(lines)))
        for (line, view), sign in zip(looks, signs, strict=True):
            if sign:
                yield Reading(sign, _SURE_OF_A_SIGN)
            else:
                yield self._reading(line, view, next(steps))

    def _reading(self, line: Ink, view: View, steps: Steps) -> Reading:
        if view.height == FULL_HEIGHT:
            return self._choose(steps)
        if not steps.spelling:
            return self._settled(line, steps.every) if view is _QUICK else UNREAD
        text, confidence, evidence = steps.spelling
        is_settled = view is not _QUICK or (evidence > 1 and confidence > _SURE_OF_A_SPELLING)
        return Reading(text, confidence if is_settled else 0.0)

    def _choose(self, steps: Steps) -> Reading:
        """Prefers a western reading to a doubtful Chinese one, which any small symbol gets."""
        reading = _joined(self._characters_of(steps.every))
        plain = reading.text.translate(_WIDE_SIGNS)
        if max(plain, default="") < FIRST_EAST_ASIAN or plain == "十":
            return reading._replace(text=plain.replace("十", "+"))
        if len(reading.text) <= 2 and reading.confidence < 0.93:
            western = _joined(self._characters_of(steps.western))
            return western if western.text else reading
        return reading

    def _settled(self, line: Ink, guesses: Guesses) -> Reading:
        """A quick look's reading, with no confidence if it leaves any doubt."""
        read = self._characters_of(guesses)
        # A step that is torn between several answers can hide a character that was passed over.
        is_torn = any(self._characters[best] != "." for best in guesses.best[guesses.odds < 0.5])
        reading = _joined(read)
        return reading if not is_torn and _is_beyond_doubt(read, line) else Reading(reading.text, 0.0)

    def _characters_of(self, guesses: Guesses) -> _Read:
        """Decodes the steps by CTC: repeats collapse and blanks separate."""
        best = guesses.best
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        odds = np.maximum.reduceat(guesses.odds, starts)
        read = [(self._characters[best[start]], float(odd)) for start, odd in zip(starts, odds, strict=True)]
        read = [(character, odd) for character, odd in read if character]
        # The model often reads the lower loop of a percent sign again, as a doubtful 6.
        return [
            now for before, now in pairwise([("", 0.0), *read]) if before[0] + now[0] != "%6" or now[1] > 0.98
        ]


def _joined(read: _Read) -> Reading:
    text = " ".join("".join(character for character, _ in read).split())
    text = re.sub(r"(?<=[a-z])I\b", "l", text)  # the two look the same in most screen fonts
    return Reading(text, min((odd for character, odd in read if character.strip()), default=0.0))


def _is_beyond_doubt(read: _Read, line: Ink) -> bool:
    """True if a quick look needs no other. Numbers must be surest, then captions, then prose."""
    text = "".join(character for character, _ in read)
    count = len(text) - text.count(" ")
    # An icon can pass for one character, and dense scripts need the full height.
    if count < 2 or max(text) >= FIRST_EAST_ASIAN:
        return False
    is_prose = count > _MAX_CAPTION_LENGTH
    if text.rstrip().endswith(("..", "…")) or (
        not is_prose and _WORD_AND_DOT.search(text)
    ):  # see _read_quickly
        return False
    needed = [0.0 if character == " " else 0.7 if is_prose else 0.85 for character in text]
    for match in _NUMBER.finditer(text):
        needed[match.start() : match.end()] = [0.95] * len(match[0])
    if any(odd < least for (_, odd), least in zip(read, needed, strict=True)):
        return False
    # It can be sure and yet drop one of two like characters, or read % as 96. The ink tells.
    marks, tall = (each - sum(map(text.count, _TWO_MARKS)) for each in count_marks(line))
    return marks == count if text.isdigit() else marks <= count and tall <= count - text.count(".")


def _is_convincing(spelt: Reading) -> bool:
    """True if the second reader's line can't be Latin. One doubtful letter doesn't show that."""
    # Two letters of one height don't show their case, and the small Cyrillic ones of "OK" look like capitals.
    evidence = sum(map(has_evidence, set(spelt.text.upper() if len(spelt.text) <= 2 else spelt.text)))
    return UNREADABLE in spelt.text or evidence > (spelt.confidence < 0.5)


def _needs_a_vote(quick: Reading, full: Reading) -> bool:
    is_borne_out = quick.text == full.text and not (
        _NUMBER.search(full.text) or _SHORT_ELLIPSIS.search(full.text)
    )
    is_a_blot = len(full.text) == 1 and full.confidence < 0.25
    return full.confidence < 0.85 and 0 < len(full.text) <= 16 and not (is_borne_out or is_a_blot)


def _winner(readings: Sequence[Reading]) -> Reading:
    votes: dict[str, float] = defaultdict(float)
    for text, confidence in readings:
        votes[text] += confidence
    text = max(votes, key=lambda each: (votes[each], bool(each)))
    return Reading(text, votes[text] / len(readings))


def shown(line: Ink, view: View) -> Ink:
    margin, height = round(view.margin * len(line)), view.height
    padded = _bordered(line, margin, len(line) // 4, len(line) // 4)
    width = min(_MAX_WIDTH, max(8, round(padded.shape[1] * view.stretch * height / len(padded))))
    how = cv2.INTER_CUBIC if len(padded) < height else cv2.INTER_AREA
    spare = max(height - width, -width % view.width_step)
    return _bordered(
        cv2.resize(padded, (width, height), interpolation=how), 0, spare // 2, spare - spare // 2
    )


def _bordered(line: Ink, above_and_below: int, left: int, right: int) -> Ink:
    return np.asarray(cv2.copyMakeBorder(line, *[above_and_below] * 2, left, right, cv2.BORDER_CONSTANT))
