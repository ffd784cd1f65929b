"""The elements that an exact target stands for. Nothing here matches by likeness, unless `describe` asks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from deskhand.actions.scope import may_go_on_unseen
from deskhand.core.errors import BadInputError
from deskhand.core.patterns import matches
from deskhand.core.targets import Target
from deskhand.core.text import contains_literal, same_literal
from deskhand.engine.view import View
from deskhand.ranking.ranker import Ranker
from deskhand_parsers.geometry import Box
from deskhand_parsers.images import load_image
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

Purpose = Literal["press", "write", "toggle", "read", "see", "anchor"]

# Boxes are a little larger than what they hold, so neighbours may overlap by this much.
SLACK = 6
DIRECTIONS: dict[str, Callable[[Box, Box], bool]] = {
    "right_of": lambda box, anchor: box.same_line(anchor) and box.x1 >= anchor.x2 - SLACK,
    "left_of": lambda box, anchor: box.same_line(anchor) and box.x2 <= anchor.x1 + SLACK,
    "below": lambda box, anchor: _same_column(box, anchor) and box.y1 >= anchor.y2 - SLACK,
    "above": lambda box, anchor: _same_column(box, anchor) and box.y2 <= anchor.y1 + SLACK,
    "row_with": lambda box, anchor: box.same_line(anchor) and box != anchor,
}
LIKENESS = 0.95
# Correlation ignores brightness, so a greyed or recoloured twin must be told apart by this.
LARGEST_MEAN_DIFFERENCE = 28
MAX_MATCHES = 50


class Matcher:
    def __init__(self, view: View, ranker: Ranker) -> None:
        self.view = view
        self._ranker = ranker

    def among(self, elements: list[Element]) -> Matcher:
        return Matcher(self.view.only(elements), self._ranker)

    def find(self, target: Target, purpose: Purpose) -> list[Element]:
        """In reading order. Disabled controls are among them."""
        pool = find_image(target.image, self.view) if target.image else list(self.view.screen.elements)
        pool = [e for e in pool if _fits(e, target, purpose) and self._suits(e, target, purpose)]
        if purpose in ("press", "anchor") and (target.text or target.regex):
            pool = [e for e in pool if not self._is_cut(e, target)]
        for relation, holds in DIRECTIONS.items():
            if anchor := getattr(target, relation):
                anchors = self.find(anchor, "anchor")
                pool = [e for e in pool if any(holds(e.box, a.box) and self._together(e, a) for a in anchors)]
        if target.inside:
            places = self._places(target.inside)
            pool = [
                e for e in pool if any(box.holds(e.box.centre) and self._together(e, a) for box, a in places)
            ]
        if target.describe:
            pool = self._described(target.describe, pool, purpose)
        pool = _preferred(pool, target, purpose)
        if target.nth:
            return pool[-1:] if target.nth == "last" else pool[target.nth - 1 : target.nth]
        return pool

    def nearest(self, target: Target, purpose: Purpose) -> list[Element]:
        """As `find`, but a bare direction means the first thing that way from each anchor."""
        found = self.find(target, purpose)
        relation = next((r for r in DIRECTIONS if r != "row_with" and getattr(target, r)), None)
        if target.named or target.nth or relation is None:
            return found
        firsts = []
        for anchor in self.find(getattr(target, relation), "anchor"):
            if beyond := [e for e in found if DIRECTIONS[relation](e.box, anchor.box)]:
                firsts.append(min(beyond, key=lambda e: _gap(e.box, anchor.box)))
        return [element for element in found if element in firsts]

    def _suits(self, element: Element, target: Target, purpose: Purpose) -> bool:
        if target.tag:
            return element.tag == target.tag
        if purpose == "write":
            return element.tag in FIELD_TAGS or bool(target.image)
        if purpose == "toggle":
            return element.tag in TOGGLE_TAGS
        if target.named:
            return True
        if purpose == "read":
            return _holds_a_value(element) or (bool(element.text) and element.tag in ("text", "td", "a"))
        return element.interactive or purpose != "press"

    def _is_cut(self, element: Element, target: Target) -> bool:
        return _shows(element.text, target) and may_go_on_unseen(self.view.snapshot, element)

    def _together(self, element: Element, anchor: Element) -> bool:
        window_at = self.view.snapshot.window_at
        return window_at(element.box.centre) == window_at(anchor.box.centre)

    def _places(self, container: Target) -> list[tuple[Box, Element]]:
        """The areas that a title or heading stands for, each with something that marks its window."""
        screen, places = self.view.screen, []
        plain = not any(
            getattr(container, key) for key in (*DIRECTIONS, "inside", "nth", "image", "describe", "tag")
        )
        for region in screen.regions if plain else ():
            if (
                region.kind != "row"
                and _shows(region.name, container)
                and (members := screen.members(region))
            ):
                places.append((region.box, members[0]))
        if places:
            return places
        for heading in self.find(container, "anchor"):
            around = [r.box for r in screen.regions_of(heading) if r.box.height > 2 * heading.box.height]
            box = around[0] if around else self.view.snapshot.frame.box
            places.append((box._replace(y1=heading.box.y2 - SLACK), heading))
        return places

    def _described(self, words: str, pool: list[Element], purpose: Purpose) -> list[Element]:
        screen = self.among(pool).view.screen
        ranking = self._ranker.locate(words, screen, wants="field" if purpose == "write" else "any")
        # One unsure candidate would pass for a unique match.
        count = 1 if ranking.status == "found" else ranking.rivals if ranking.rivals > 1 else 0
        chosen = [candidate.element for candidate in ranking.candidates[:count]]
        return [element for element in pool if element in chosen]


def _holds_a_value(element: Element) -> bool:
    return element.tag in (*FIELD_TAGS, "slider") or element.role == "switch"


def _fits(element: Element, target: Target, purpose: Purpose) -> bool:
    if not (target.text or target.contains or target.regex):
        return True
    # A label that was guessed from an icon's look is a likeness.
    label = "" if element.source == "icon" else element.label
    # What a field holds must not pass for the name of a field: it may be the last row's data.
    own = "" if purpose == "write" and label else element.text
    return _shows(own, target) or _shows(label, target)


def _shows(seen: str, target: Target) -> bool:
    return bool(
        seen
        and (target.text is None or same_literal(seen, target.text))
        and (target.contains is None or contains_literal(seen, target.contains))
        and (target.regex is None or matches(target.regex, seen))
    )


def _preferred(pool: list[Element], target: Target, purpose: Purpose) -> list[Element]:
    """A label and its field are one control, and a button beats a heading or a field with the same words."""
    if not (target.text or target.contains or target.regex) or purpose == "see":
        return pool
    if purpose == "anchor":
        return [e for e in pool if _shows(e.text, target)] or pool
    if purpose == "read":
        labelled = [e for e in pool if _holds_a_value(e) and _shows(e.label, target)]
        return (labelled if target.text else []) or [e for e in pool if _shows(e.text, target)] or labelled
    controls = [e for e in pool if e.interactive]
    return (
        [e for e in controls if e.tag not in ("input", "textarea") or _shows(e.name, target)]
        or [e for e in pool if not e.interactive]
        or pool
    )


def _same_column(box: Box, anchor: Box) -> bool:
    return min(box.x2, anchor.x2) > max(box.x1, anchor.x1)


def _gap(box: Box, anchor: Box) -> int:
    return max(box.x1 - anchor.x2, anchor.x1 - box.x2, box.y1 - anchor.y2, anchor.y1 - box.y2)


def find_image(path: Path, view: View) -> list[Element]:
    import cv2

    wanted, screen = load_image(path), view.snapshot.frame.image
    height, width = wanted.shape[:2]
    if float(wanted.std(axis=(0, 1)).max()) < 1:
        raise BadInputError(f"{path} is one plain colour, and would match anywhere. Crop the control itself.")
    if height > screen.shape[0] or width > screen.shape[1]:
        raise BadInputError(f"{path} is larger than the screen. Crop it to the control.")
    scores = cv2.matchTemplate(screen, wanted, cv2.TM_CCOEFF_NORMED)
    boxes = []
    for _ in range(MAX_MATCHES):
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        if score < LIKENESS:
            break
        box = Box(x, y, x + width, y + height)
        scores[box.moved(-width // 2, -height // 2).slices] = 0
        if np.abs(screen[box.slices].astype(int) - wanted).mean() <= LARGEST_MEAN_DIFFERENCE:
            boxes.append(box)
    windows = {view.snapshot.window_at(element.box.centre) for element in view.screen.elements}
    boxes = [box for box in boxes if view.snapshot.window_at(box.centre) in windows]
    return [_element(box, view, path.stem) for box in sorted(boxes, key=lambda b: (b.y1 // height, b.x1))]


def _element(box: Box, view: View, name: str) -> Element:
    """Whatever the parser read there is kept, so that a picture of "Delete" is as risky as the word."""
    under = next((e for e in view.screen.elements if e.box.holds(box.centre)), Element("icon", box))
    return replace(under, box=box, label=under.label or name)
