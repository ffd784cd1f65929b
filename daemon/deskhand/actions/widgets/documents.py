"""Finds a phrase among the words of a document, and the spots where a click is before and after it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz import fuzz

from deskhand.core.text import mentions, shapes
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import View, front, in_front
from deskhand.language.content import Passage
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.lines import Word

FEWEST_WORDS = 4
"""Outside a text area or an editor, a shorter line may be a control's caption."""
LONG = 12  # letters; among so many, one may be misread
RESEMBLANCE = 88
MAX_SLIP = 4
LONGEST_HEADING = 80


class Occurrence(NamedTuple):
    words: Sequence[Word]
    before: int
    """How many characters of the first word stand before the phrase, such as a bracket."""
    after: int
    previous: Word | None
    next: Word | None

    @property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @property
    def text(self) -> str:
        whole = " ".join(word.text for word in self.words)
        return whole[self.before : len(whole) - self.after]

    def start(self, shift: int = 0) -> Point:
        """Returns where the phrase begins, or that many characters further on."""
        word = self.words[0]
        return word.box.x1 + round((self.before + shift) * _pitch(word)), word.box.centre[1]

    def end(self, shift: int = 0) -> Point:
        word = self.words[-1]
        # What follows is mostly a full stop or a comma, which is narrow.
        return word.box.x2 + round((shift - 0.7 * self.after) * _pitch(word)), word.box.centre[1]


def document_in(view: View) -> Box | None:
    """Returns the front window's largest text area."""
    areas = [element.box for element in in_front(view) if element.tag == "textarea" and element.text]
    return max(areas, key=lambda box: box.area, default=None)


def words_in(view: View) -> list[Word]:
    """Returns the words of the front window's document, or else of its running text, in reading order."""
    elements, document = in_front(view), document_in(view)
    for element in elements:
        if element.box == document and element.words:
            return element.words
    texts = [element for element in elements if element.tag == "text"]
    fewest = 1 if "text_editor" in kinds_of(front(view)) else FEWEST_WORDS
    long = [element.box for element in texts if len(element.text.split()) >= fewest]
    body = [box for box in long if front(view).box.y2 - box.y2 > box.height]  # but for a status bar
    if not body:
        return []
    column = Box.around(body).grown(4 * body[0].height)
    return [word for element in texts if column.holds(element.box.centre) for word in element.words]


def occurrences(words: Sequence[Word], phrase: str) -> list[Occurrence]:
    """Returns where the phrase stands as whole words. A long one may have been read with a slip."""
    wanted, keys, found = "".join(map(_key, phrase.split())), [_key(word.text) for word in words], []
    for start, first in enumerate(keys):
        run, best = "", (0.0, start)
        for end in range(start, len(keys) if first and wanted else start):
            run += keys[end]
            if len(run) > len(wanted) + MAX_SLIP:
                break
            if len(run) >= len(wanted) - MAX_SLIP and (score := fuzz.ratio(run, wanted)) > best[0]:
                best = score, end
        if best[0] >= (RESEMBLANCE if len(wanted) >= LONG else 100):
            found.append((*best, start))
    top = max((score for score, _, _ in found), default=0)
    return [_occurrence(words, start, end, phrase) for score, end, start in found if score == top]


def slips(copied: str, phrase: str) -> tuple[int, int] | None:
    """Returns by how many characters a selection's start and end must move on. None if it is elsewhere."""
    copied, phrase = (re.sub(r"\s+", " ", text).casefold().replace("’", "'") for text in (copied, phrase))
    at, within, size = SequenceMatcher(None, copied, phrase, autojunk=False).find_longest_match()
    short_by = len(phrase) - within - size, len(copied) - at - size
    is_near = size and max(at, within, *short_by) <= MAX_SLIP and not (at and within) and not all(short_by)
    return (at - within, short_by[0] - short_by[1]) if is_near else None


def text_of(passage: Passage, document: str) -> str:
    """Returns a document's title, last sentence and so on, or nothing if it has not just one such."""
    lines = list(re.finditer(r"^.*$", document.rstrip(), re.M))
    filled = [line for line in lines if line[0].strip()]
    # A paragraph may be broken into lines by hand, and then goes on in lower case.
    blocks = list(re.finditer(r"\S.*(?:\n(?=[a-zà-ÿ]).*)*", document))
    prose = [b for b in blocks if len(b[0]) > LONGEST_HEADING or re.search(r"[.!?]\W*$", b[0])] or blocks
    sentence = re.compile(r"\S.*?(?:[.!?]+[\"'”»)]*(?=\s|$)|$)", re.S)
    parts = {
        "heading": filled,
        "line": lines,
        "paragraph": prose,
        "sentence": [found for block in prose for found in sentence.finditer(document, *block.span())],
        "word": list(re.finditer(r"\w+(?:['’-]\w+)*", document)),
    }[passage.unit]
    if passage.about:
        fitting = [part[0].strip() for part in parts if mentions(part[0], passage.about)]
        return fitting[0] if len(fitting) == 1 else ""
    numbers = passage.span.among(len(parts))
    if not numbers or numbers[-1] > len(parts):
        return ""
    return document[parts[numbers[0] - 1].start() : parts[numbers[-1] - 1].end()].strip()


def _occurrence(words: Sequence[Word], start: int, end: int, phrase: str) -> Occurrence:
    def marks(text: str) -> int:
        return len(text) - len(re.sub(r"^\W+", "", text))

    before = max(0, marks(words[start].text) - marks(phrase))
    after = max(0, marks(words[end].text[::-1]) - marks(phrase[::-1]))
    previous = next((w for w in words[:start][-1:] if w.box.same_line(words[start].box)), None)
    following = next((w for w in words[end + 1 : end + 2] if w.box.same_line(words[end].box)), None)
    return Occurrence(words[start : end + 1], before, after, previous, following)


def _key(text: str) -> str:
    return shapes(re.sub(r"[\W_]", "", text))


def _pitch(word: Word) -> float:
    return word.box.width / len(word.text)
