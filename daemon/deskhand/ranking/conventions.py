"""What a person knows by convention: names that nobody wrote, and the headlines of a list of results."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from deskhand.ranking.layout import distance
from deskhand.ranking.scene import ADDRESS_BAR, Item, Scene
from deskhand.ranking.window_chrome import ADDRESS
from deskhand_parsers.ocr.recogniser import FIRST_EAST_ASIAN

SEARCH_BOX = "search box"
_VALUES = {
    "font size": r"\d{1,3}(?:[.,]\d)? ?pt",
    "zoom": r"\d{2,3} ?%",
    "font": r"(?:[A-Z]\w+ )+(?:Sans|Serif|Mono|Gothic)(?: [A-Z]\w*)*|Arial|Aptos|Calibri|Cambria|Consolas"
    r"|Courier(?: New)?|Helvetica(?: Neue)?|Segoe UI|Tahoma|Times New Roman|Verdana",
    "date": r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}",
}
_MAGNIFIER = re.compile(r"^Q (?=\w\w)")  # how OCR reads one before a caption
_WINDOW_BUTTONS = ("close window", "maximize", "minimize")
_ZOOM_SIGNS = {"+": "zoom in", "plus": "zoom in", "-": "zoom out", "minus": "zoom out"}
_ZOOM = re.compile(r"\d{2,3} ?%|.*\bzoom", re.IGNORECASE)
_SEARCH = re.compile(
    r"search|suche|busca|recherch|pesquis|搜索|検索|[?&](?:q|query|wd|word|keywords?|text)=", re.I
)
LARGER = 1.1  # than the body's type; bold type of the same size is about that much wider
SHORTEST = 10  # letters
WIDE = 0.25  # of the screen: the lines of a sidebar or a card are narrower
_COUNT = re.compile(r"\d[\d,.]* ?(?:results?|hits|matches|个|条)", re.IGNORECASE)


class Entry(NamedTuple):
    headline: Item
    body: list[Item]
    """The headline's other lines, its address and its snippet."""


def with_implied_names(scene: Scene) -> Scene:
    """Returns the scene with the names that its items have by convention."""
    by_place = dict(_by_place(scene))
    implied = (by_place.get(item) or _by_text(item) for item in scene.items)
    items = (replace(i, implied=name) if name else i for i, name in zip(scene.items, implied, strict=True))
    return replace(scene, items=tuple(items))


def _by_text(item: Item) -> str:
    if item.tag in ("input", "select"):
        kinds = (kind for kind, form in _VALUES.items() if re.fullmatch(form, item.element.text))
        if not item.label and (kind := next(kinds, "")):
            return kind
    for name in () if item.guessed else item.names:
        if (bare := _MAGNIFIER.sub("", name)) != name:
            return bare
    return ""


def _by_place(scene: Scene) -> Iterator[tuple[Item, str]]:
    chrome = scene.chrome
    if chrome.address:
        yield chrome.address, ADDRESS_BAR
        last = chrome.navigation[-1]
        if last.box.x1 > chrome.address.box.x2 and (last.guessed or not last.names):
            yield last, "main menu"
    buttons = chrome.window_buttons
    crosses = (i for i in chrome.above_the_address if i.guessed and i.label.startswith("close"))
    yield from ((cross, "close tab") for cross in crosses if cross not in buttons)
    if buttons and (buttons[0].label.startswith("close") or (len(buttons) == 3 and not buttons[0].names)):
        names = ("close browser window", *_WINDOW_BUTTONS[1:]) if chrome.address else _WINDOW_BUTTONS
        yield from zip(buttons if len(buttons) > 2 else buttons[:1], names, strict=False)
    for first in chrome.task_bar[:1]:
        if first.tag == "icon" and (first.guessed or not first.names):
            yield first, "start menu"
    yield from _zoom_buttons(scene)
    yield from ((field, SEARCH_BOX) for field in _search_boxes(scene))


def _zoom_buttons(scene: Scene) -> Iterator[tuple[Item, str]]:
    """Names a plus and a minus beside a percentage."""
    levels = [item.box for item in scene.items if _ZOOM.fullmatch(item.element.text)]
    for item in scene.items if levels else ():
        meant = next((_ZOOM_SIGNS[name] for name in item.names if name in _ZOOM_SIGNS), None)
        if meant and any(
            box.same_line(item.box) and distance(box, item.box) < 3 * box.height for box in levels
        ):
            yield item, meant


def _search_boxes(scene: Scene) -> Iterator[Item]:
    """Long fields with a magnifier in them. On a page, a button at the end or a placeholder will do too."""
    content, on_a_page = scene.chrome.content, scene.chrome.address is not None
    signs = [item for item in content if item.tag == "icon" or _says_search(item)]
    for field in content:
        box = field.box
        if field.tag not in ("input", "select") or box.width < 6 * box.height:
            continue
        ends = [i for i in signs if i.box.same_line(box) and distance(i.box, box) < box.height / 2]
        if any(_says_search(i) and box.holds(i.box.centre) and i is not field for i in ends) or (
            on_a_page and any(_says_search(i) or _is_joined_on(i, field) for i in ends)
        ):
            yield field


def _says_search(item: Item) -> bool:
    return any(_SEARCH.search(" ".join(name.split()[:2])) for name in (_by_text(item), *item.names))


def _is_joined_on(button: Item, field: Item) -> bool:
    box = button.box
    return button.tag == "icon" and abs(box.x1 - field.box.x2) < 6 and abs(box.height - field.box.height) < 6


def shows_a_search(scene: Scene) -> bool:
    return any(
        item and _SEARCH.search(item.element.text) for item in (scene.chrome.address, scene.chrome.title)
    )


def is_the_pointer(item: Item, scene: Scene) -> bool:
    """True for the mouse pointer in a picture. The tool that looks the same stands among others."""
    return (
        item.guessed
        and "pointer" in item.names
        and sum(i.tag == "icon" and distance(i.box, item.box) < 2 * item.box.height for i in scene.items) < 2
    )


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
