"""A target that is unique on this screen, written as a job would have it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from deskhand.actions.matching import Matcher, Purpose
from deskhand.core.targets import Condition, Target
from deskhand_parsers.screen import FIELD_TAGS, Element

NEAREST_ANCHORS = 3


def unique_target(element: Element, matcher: Matcher) -> Target:
    """The plainest that fits. Counting comes last, as it breaks when the layout changes."""
    purpose: Purpose = "write" if element.tag in FIELD_TAGS else "press"
    # What a field holds now is no name for it.
    name = element.label if element.tag in FIELD_TAGS or not element.text else element.text
    base = (
        Target(text=name)
        if name.strip() and (element.text or element.source != "icon")
        else Target(tag=element.tag)
    )
    for extra in _narrowings(element, matcher):
        target = base.model_copy(update=extra)
        if (target.named or extra.keys() - {"tag"}) and matcher.find(target, purpose) == [element]:
            return target
    if element not in (found := matcher.find(base, purpose)):
        base = Target(tag=element.tag)
        found = matcher.find(base, purpose)
    return base.model_copy(update={"nth": found.index(element) + 1})


def written(value: Target | Condition) -> str:
    """YAML on one line."""
    plain = value.plain() if isinstance(value, Target) else _plain_condition(value)
    return _flow(plain)


def _plain_condition(condition: Condition) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in condition:
        if isinstance(value, Target):
            plain[key] = value.plain()
        elif value is not None:
            plain[key] = str(value) if key == "file" else {**dict(value), "target": value.target.plain()}
    return plain


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items()) + "}"
    text = str(value).replace("${", "$${")
    return text if re.fullmatch(r"\w[\w .'/-]*(?<! )", text) else json.dumps(text, ensure_ascii=False)


def _narrowings(element: Element, matcher: Matcher) -> Iterator[dict[str, Any]]:
    screen = matcher.view.screen
    yield {}
    yield {"tag": element.tag}
    for region in screen.regions_of(element):
        if region.name.strip() and region.kind != "row":
            yield {"inside": Target(text=region.name)}
    texts = [e for e in screen.elements if e.text.strip() and e.tag in ("text", "td") and e != element]
    row = [e for e in texts if e.box.same_line(element.box)]
    for anchor in row[:NEAREST_ANCHORS]:
        yield {"row_with": Target(text=anchor.text)}
    for anchor in [e for e in reversed(texts) if e.box.y2 <= element.box.y1 + 4][:NEAREST_ANCHORS]:
        yield {"below": Target(text=anchor.text)}
