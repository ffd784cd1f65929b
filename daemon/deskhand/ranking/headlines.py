"""Finds the entries of a list of results, articles or posts: each a headline over lines of smaller type."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.window_chrome import ADDRESS
from deskhand_parsers.ocr.recogniser import FIRST_EAST_ASIAN

LARGER = 1.1  # than the body's type; bold type of the same size is about that much wider
SHORTEST = 10  # letters
WIDE = 0.25  # of the screen: the lines of a sidebar or a card are narrower
_COUNT = re.compile(r"\d[\d,.]* ?(?:results?|hits|matches|个|条)", re.IGNORECASE)


class Entry(NamedTuple):
    headline: Item
    body: list[Item]
    """The headline's other lines, its address and its snippet."""


def entries_of(scene: Scene) -> list[Entry]:
    """Finds the entries, from the top down."""
    lines = sorted(filter(_is_a_line, scene.chrome.content), key=lambda item: item.box.y1)
    prose = {line for line in lines if line.box.width > WIDE * scene.frame.width}
    if len(prose) < 2:
        return []
    usual = float(np.percentile([_pitch(line) for line in prose], 35))
    height = float(np.median([line.box.height for line in prose]))
    large = [
        line
        for line in lines
        if _pitch(line) > LARGER * usual
        and line.box.height > 0.8 * height
        and line.box.x1 < scene.frame.centre[0]
        and not (ADDRESS.match(line.element.text) or _COUNT.search(line.element.text))
    ]
    entries, taken = [], set[Item]()
    for line in large:
        if line not in taken:
            body = _hanging_from(line, lines, large)
            snippet = [other for other in body if other in prose and other not in large]
            if not all(ADDRESS.match(other.element.text) for other in snippet):
                entries.append(Entry(line, body + [other for other in lines if _cites(other, line)]))
                taken.update(body)
    return entries


def _is_a_line(item: Item) -> bool:
    is_long = item.tag in ("text", "a", "td") and _letters(item.element.text) >= SHORTEST
    return is_long and _pitch(item) < 0.7 * item.box.height  # a wider box holds more than its text


def _letters(text: str) -> float:
    return sum(2.1 if character >= FIRST_EAST_ASIAN else 1 for character in text)


def _pitch(line: Item) -> float:
    """Returns a letter's mean width, which tells the type's size better than a height does."""
    return line.box.width / _letters(line.element.text)


def _hanging_from(headline: Item, lines: list[Item], large: list[Item]) -> list[Item]:
    """Returns the lines under a headline, down to a gap or the next one. A thumbnail may indent them."""
    box, bottom, body = headline.box, headline.box.y2, list[Item]()
    for line in lines:
        if line.box.centre[1] <= box.y2 or not box.x1 - 3 * box.height <= line.box.x1 < box.x2:
            continue
        wraps = line.box.y1 - bottom < 0.6 * box.height and all(other in large for other in body)
        if line.box.y1 - bottom > 2 * box.height or (line in large and not wraps):
            break
        body.append(line)
        bottom = max(bottom, line.box.y2)
    return body


def _cites(line: Item, headline: Item) -> bool:
    """True for an address just above the headline, where some search engines put it."""
    just_above = -3 <= headline.box.y1 - line.box.y2 < headline.box.height
    return just_above and line.box.x1 < headline.box.x2 and bool(ADDRESS.match(line.element.text))
