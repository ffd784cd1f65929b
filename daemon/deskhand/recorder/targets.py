"""The plainest target that finds one control, and that will still find it another day."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from deskhand.actions.matching import DIRECTIONS, Matcher, Purpose
from deskhand.core.targets import Target
from deskhand.recorder.stable_text import TIME, steady_words
from deskhand_parsers.icons.namer import SEPARATOR
from deskhand_parsers.screen import FIELD_TAGS, Element

NEAREST_ANCHORS = 3
MAX_LABEL_LENGTH = 4
DECORATION = re.compile(r"(?<=\w) ?(\.{2,}|…|:)$")


@dataclass(frozen=True)
class Describer:
    matcher: Matcher
    is_secret: Callable[[str], bool]
    values: Collection[str]
    """What the person has entered. It may anchor a row, but nothing else."""
    cells: Collection[str] = ()
    """Those of the rows file, which are the best anchors for a row."""

    def describe(self, element: Element, purpose: Purpose, bases: list[Target]) -> Target | None:
        """Each base is tried with every narrowing before the next. Counting comes last."""
        for base in bases:
            if element not in self.matcher.find(base, purpose):
                continue
            for extra in self._narrowings(element, base):
                target = base.model_copy(update=extra)
                if self.matcher.find(target, purpose) == [element]:
                    return target
        for base in bases:
            if element in (found := self.matcher.find(base, purpose)):
                return base.model_copy(update={"nth": found.index(element) + 1})
        return None

    def names_of(self, element: Element) -> list[Target]:
        """Empty for a control that shows no name."""
        if element.tag in FIELD_TAGS:  # what it holds is no name for it
            name = element.label
        else:
            name = element.text or (element.label if element.source != "icon" else "")
        if not name.strip() or (element.tag == "icon" and len(name) < 2 and not name.isalnum()):
            return []
        # Above a text area there may be a document's name, or a warning.
        if element.tag == "textarea" and (len(name.split()) > MAX_LABEL_LENGTH or not self.is_steady(name)):
            return []
        name = DECORATION.sub("", name)
        if element.source == "tooltip" and SEPARATOR in name:
            return [Target(contains=name.split(SEPARATOR)[0])]
        counts = name.rstrip().endswith(")") and name.rpartition("(")[2].strip(") ").isdigit()
        if element.tag != "td" and (counts or TIME.search(name)) and (words := steady_words(name)):
            return [Target(contains=words), Target(text=name)]
        return [Target(text=name)]

    def _narrowings(self, element: Element, base: Target) -> Iterator[dict[str, Any]]:
        screen = self.matcher.view.screen
        texts = [e for e in screen.elements if e != element and self._can_anchor(e)]
        row = [e for e in texts if e.box.same_line(element.box)]
        # One field of a form may be unique today only because the others aren't drawn yet.
        if base.named or element.tag == "textarea" or not row:
            yield {}
        if base.named:
            yield {"tag": element.tag}
            row.sort(key=lambda e: (e.text not in self.cells, e.text not in self.values, e.box.x1))
            for anchor in [e for e in row if e.tag in ("text", "td", "a")][: 2 * NEAREST_ANCHORS]:
                yield {"row_with": Target(text=anchor.text)}
        for region in screen.regions_of(element):
            if region.kind not in ("row", "window") and self.is_steady(region.name):
                yield {"inside": Target(text=region.name)}
        x, y = element.box.centre
        texts.sort(key=lambda e: abs(e.box.centre[0] - x) + abs(e.box.centre[1] - y))
        steady = [e for e in texts if self.is_steady(e.text) and e.tag != "td"]
        for relation in ("right_of", "below", "left_of", "above"):
            beside = [e for e in steady if DIRECTIONS[relation](element.box, e.box)]
            for anchor in beside[:NEAREST_ANCHORS]:
                yield {relation: Target(text=anchor.text)}
        if not base.named:
            for anchor in row[:NEAREST_ANCHORS]:
                yield {"row_with": Target(text=anchor.text)}
            yield {}

    def _can_anchor(self, element: Element) -> bool:
        fields = (e for e in self.matcher.view.screen.elements if e.tag in FIELD_TAGS)
        return (
            len(element.text.strip()) > 1
            and element.tag != "icon"
            and not TIME.search(element.text)
            and not self.is_secret(element.text)
            and not any(field.box.holds(element.box.centre) for field in fields)
        )

    def is_steady(self, text: str) -> bool:
        return bool(text) and steady_words(text, self.values) == text.strip(" :") and not self.is_secret(text)
