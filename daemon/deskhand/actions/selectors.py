"""Makes the plainest target that finds one control, today and another day, and writes targets as YAML."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deskhand.actions.matching import DIRECTIONS, Matcher, Purpose
from deskhand.core.targets import Condition, Target
from deskhand_parsers.icons.namer import SEPARATOR
from deskhand_parsers.screen import FIELD_TAGS, Element

NEAREST_ANCHORS = 3
MAX_LABEL_WORDS = 4
# Inside longer text, a shorter value would be found by chance.
MIN_VALUE_LENGTH = 3
DECORATION = re.compile(r"(?<=\w) ?(\.{2,}|…|:)$")
# Numbers, file names, paths, addresses, the marks of unsaved work, and whatever is in brackets or quotes.
CHANGING = r"\S*\d\S*|\S*\w[./\\@]\w\S*|[*•●]|[(\[“\"«].*?[)\]”\"»]"
DAYS = (
    r"\b(?:(?:Mon|Fri|Sun)(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Sat(?:urday)?|Jan(?:uary)?"
    r"|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?"
    r"|(?:Nov|Dec)(?:ember)?)\b"
)
UNSTABLE = re.compile(f"{CHANGING}|{DAYS}")
TIME = re.compile(r"\d[:.]\d\d[:.]\d\d|\d:\d\d|\d+ ?%|\bago\b")
# Deskhand reads `no` and its like as text, but an editor's YAML checker wouldn't.
NEEDS_NO_QUOTES = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d_][\w .'/+()&!-]*(?<! )")
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def stable_words(text: str, values: Collection[str] = ()) -> str:
    """Returns the longest stretch of the text with no number, day or the like, and none of the values."""
    for value in values:
        if len(value) >= MIN_VALUE_LENGTH:
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "*", text)
    stretches = (stretch.strip(" -–—|·:,#") for stretch in UNSTABLE.split(text))
    return max((s for s in stretches if sum(map(str.isalpha, s)) > 1), key=len, default="")


@dataclass(frozen=True)
class TargetMaker:
    matcher: Matcher
    is_secret: Callable[[str], bool] = lambda _: False
    values: Collection[str] = ()
    """What the person has entered. It may anchor a row, but nothing else."""
    cells: Collection[str] = ()
    """Those of the rows file, which are the best anchors for a row."""

    def unique(self, element: Element, purpose: Purpose, bases: list[Target]) -> Target | None:
        """Narrows each base in turn until it finds only the element. Counting comes last."""
        found = [(base, hits) for base in bases if element in (hits := self.matcher.find(base, purpose))]
        for base, _ in found:
            for extra in self._narrowings(element, base):
                if self.matcher.find(target := base.model_copy(update=extra), purpose) == [element]:
                    return target
        return next((base.model_copy(update={"nth": hits.index(element) + 1}) for base, hits in found), None)

    def names_of(self, element: Element) -> list[Target]:
        """Returns the targets that name it, best first. There are none if it shows no name."""
        if element.tag in FIELD_TAGS:  # what it holds is no name for it
            name = element.label
        else:
            name = element.text or (element.label if element.source != "icon" else "")
        if not name.strip() or (element.tag == "icon" and len(name) < 2 and not name.isalnum()):
            return []
        # Above a text area there may be a document's name, or a warning.
        if element.tag == "textarea" and (len(name.split()) > MAX_LABEL_WORDS or not self.is_stable(name)):
            return []
        name = DECORATION.sub("", name)
        if element.source == "tooltip" and SEPARATOR in name:
            return [Target(contains=name.split(SEPARATOR)[0])]
        counts = name.rstrip().endswith(")") and name.rpartition("(")[2].strip(") ").isdigit()
        if element.tag != "td" and (counts or TIME.search(name)) and (words := stable_words(name)):
            return [Target(contains=words), Target(text=name)]
        return [Target(text=name)]

    def is_stable(self, text: str) -> bool:
        return bool(text) and stable_words(text, self.values) == text.strip(" :") and not self.is_secret(text)

    def _narrowings(self, element: Element, base: Target) -> Iterator[dict[str, Any]]:
        texts = [e for e in self._anchors if e != element]
        row = [e for e in texts if e.box.same_line(element.box)]
        # One field of a form may be unique today only because the others aren't drawn yet.
        if base.named or element.tag == "textarea" or not row:
            yield {}
        if base.named:
            yield {"tag": element.tag}
            row.sort(key=lambda e: (e.text not in self.cells, e.text not in self.values, e.box.x1))
            for anchor in [e for e in row if e.tag in ("text", "td", "a")][: 2 * NEAREST_ANCHORS]:
                yield {"row_with": Target(text=anchor.text)}
        for region in self.matcher.view.screen.regions_of(element):
            if region.kind not in ("row", "window") and self.is_stable(region.name):
                yield {"inside": Target(text=region.name)}
        x, y = element.box.centre
        texts.sort(key=lambda e: abs(e.box.centre[0] - x) + abs(e.box.centre[1] - y))
        stable = [e for e in texts if self.is_stable(e.text) and e.tag != "td"]
        for relation in ("right_of", "below", "left_of", "above"):
            beside = [e for e in stable if DIRECTIONS[relation](element.box, e.box)]
            for anchor in beside[:NEAREST_ANCHORS]:
                yield {relation: Target(text=anchor.text)}
        if not base.named:
            for anchor in row[:NEAREST_ANCHORS]:
                yield {"row_with": Target(text=anchor.text)}
            yield {}

    @cached_property
    def _anchors(self) -> list[Element]:
        elements = self.matcher.view.screen.elements
        fields = [e.box for e in elements if e.tag in FIELD_TAGS]
        return [
            e
            for e in elements
            if len(e.text.strip()) > 1 and e.tag != "icon" and not TIME.search(e.text)
            if not self.is_secret(e.text) and not any(field.holds(e.box.centre) for field in fields)
        ]


def unique_target(element: Element, matcher: Matcher) -> Target:
    """Returns a target that finds only that element on this screen."""
    maker, by_kind = TargetMaker(matcher), Target(tag=element.tag)
    purpose: Purpose = "write" if element.tag in FIELD_TAGS else "press"
    return maker.unique(element, purpose, [*maker.names_of(element), by_kind]) or by_kind


def written(value: Target | Condition) -> str:
    """Returns it as a job would have it, on one line."""
    return as_yaml(value.model_dump(mode="json", exclude_none=True)).replace("${", "$${")


def as_yaml(value: Any) -> str:
    """Writes plain data on one line. A target that has only a text is written as that text."""
    if isinstance(value, dict) and list(value) == ["text"]:
        return as_yaml(value["text"])
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_yaml, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str) or NEEDS_NO_QUOTES.fullmatch(value):
        return str(value)
    escaped = (ESCAPES.get(c) or (c if c.isprintable() else f"\\U{ord(c):08x}") for c in value)
    return f'"{"".join(escaped)}"'
