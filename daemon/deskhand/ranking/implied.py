"""Names that nobody wrote on the screen, but that a person knows by convention.

They are guesses, so they order and offer candidates and never find one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from deskhand.ranking.glossary import in_english
from deskhand.ranking.layout import distance
from deskhand.ranking.scene import ADDRESS_BAR, Item, Scene
from deskhand.ranking.spelling import words_of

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


def as_understood(scene: Scene) -> Scene:
    """The same items in the same order."""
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
        bare = _MAGNIFIER.sub("", name)
        if english := in_english(bare) or (bare if bare != name else ""):
            return english
    return ""


def _by_place(scene: Scene) -> Iterator[tuple[Item, str]]:
    surround = scene.surround
    if surround.address:
        yield surround.address, ADDRESS_BAR
        last = surround.navigation[-1]
        if last.box.x1 > surround.address.box.x2 and (last.guessed or not last.names):
            yield last, "main menu"
    buttons = surround.window_buttons
    crosses = (i for i in surround.above_the_address if i.guessed and i.label.startswith("close"))
    yield from ((cross, "close tab") for cross in crosses if cross not in buttons)
    if buttons and (buttons[0].label.startswith("close") or (len(buttons) == 3 and not buttons[0].names)):
        yield from zip(buttons if len(buttons) > 2 else buttons[:1], _WINDOW_BUTTONS, strict=False)
    for first in surround.task_bar[:1]:
        if first.tag == "icon" and (first.guessed or not first.names):
            yield first, "start menu"
    yield from _zoom_buttons(scene)
    yield from ((field, SEARCH_BOX) for field in _search_boxes(scene))


def _zoom_buttons(scene: Scene) -> Iterator[tuple[Item, str]]:
    """A plus and a minus beside a percentage."""
    levels = [item.box for item in scene.items if _ZOOM.fullmatch(item.element.text)]
    for item in scene.items if levels else ():
        meant = next((_ZOOM_SIGNS[name] for name in item.names if name in _ZOOM_SIGNS), None)
        if meant and any(
            box.same_line(item.box) and distance(box, item.box) < 3 * box.height for box in levels
        ):
            yield item, meant


def _search_boxes(scene: Scene) -> Iterator[Item]:
    """Long fields with a magnifier in them. On a page, a button at the end or a placeholder will do too."""
    content, on_a_page = scene.surround.content, scene.surround.address is not None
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
    return any("search" in words_of(name)[:2] for name in (_by_text(item), *item.names))


def _is_joined_on(button: Item, field: Item) -> bool:
    box = button.box
    return button.tag == "icon" and abs(box.x1 - field.box.x2) < 6 and abs(box.height - field.box.height) < 6
