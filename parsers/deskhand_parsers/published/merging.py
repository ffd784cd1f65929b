"""Merges a published detector's boxes with the text that our own pipeline read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Tag

_INSIDE = 0.8
_SAME = 0.5
_HAS_A_VALUE: frozenset[Tag] = FIELD_TAGS | {"checkbox", "radio"}
_BARE_TEXT: frozenset[Tag] = frozenset({"text", "menuitem", "tab", "td", "a"})

# The first match wins. "text" stands for whatever is no control.
_CLASSES: tuple[tuple[Tag, str], ...] = (
    ("radio", r"radio(button|btn|box)?"),
    ("checkbox", r"check(box|button)|checked|toggle(button)?|switch"),
    ("select", r"select|dropdown(menu|list)?|combo(box)?|popupbutton"),
    ("textarea", r"textarea"),
    ("input", r"input(field|box)?|(text|search|edit)(field|box|input|edit)|edittext|lineedit|entry|field"),
    ("menuitem", r"menu(bar)?item"),
    ("tab", r"tab(item|button)?"),
    ("a", r"(hyper)?link"),
    ("td", r"(table)?cell"),
    ("button", r"(push|icon|image|text)?button|btn"),
    ("text", r"(static)?text(view)?|label|heading|title|paragraph"),
    ("text", r"window|dialog|modal|panel|container|group|form|table|(tool|menu|nav|tab|status|side)bar"),
)


class Found(NamedTuple):
    box: Box
    kind: str
    """The checkpoint's own name for its class."""


def tag_for(kind: str) -> Tag | None:
    """Returns a class's tag, or None if its name doesn't tell, as OmniParser's "icon" doesn't."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|^AX", " ", kind).lower())
    # The last word names the thing: a "radio label" is a label, and a "toolbar button" a button.
    for start in range(len(words)):
        for tag, pattern in _CLASSES:
            if re.fullmatch(pattern, "".join(words[start:])):
                return tag
    return None


def merge(found: Sequence[Found], read: Sequence[Element]) -> list[Element]:
    """Merges one window's boxes. Our text stays; our controls stay only where the detector saw one too."""
    free = list(read)
    controls: list[Element] = []
    for box, kind in sorted(found, key=lambda each: each.box.area):
        tag = tag_for(kind)
        held = [element for element in read if _belongs(element, box)]
        # A click in the middle of a box around several controls could hit any of them.
        if tag == "text" or sum(element.tag not in ("text", "icon") for element in held) > 1:
            continue
        parts = [element for element in held if element in free]
        if not any(part.tag != "icon" for part in parts) and _is_taken(box, held, read, controls):
            continue
        control, used = _control(box, tag, parts)
        controls.append(control)
        free = [element for element in free if element not in used]
    return controls + [e if e.tag in _BARE_TEXT else Element("text", e.box, e.text) for e in free if e.text]


def _belongs(element: Element, box: Box) -> bool:
    if element.box.share_inside(box) >= _INSIDE:
        return True
    if element.tag in _BARE_TEXT:
        return False
    # Our box of a button is its frame, and a detector may draw only its caption.
    is_caption = element.tag in ("button", "icon") and box.share_inside(element.box) >= _INSIDE
    return element.box.iou(box) > _SAME or (is_caption and box.holds(element.box.centre))


def _is_taken(box: Box, held: list[Element], read: Sequence[Element], controls: list[Element]) -> bool:
    """Whether a box is a piece of some text, or repeats a control."""
    return (
        any(element.tag not in ("text", "icon") for element in held)
        or any(box.iou(control.box) > _SAME for control in controls)
        or any(e.tag in _BARE_TEXT and box.share_inside(e.box) >= _INSIDE for e in read)
    )


def _control(box: Box, tag: Tag | None, parts: list[Element]) -> tuple[Element, list[Element]]:
    """The control, and the parts that went into it."""
    seen = next((part for part in parts if part.tag not in ("text", "icon")), None)
    if seen and seen.tag in _HAS_A_VALUE:
        # A box that takes in the label too may have its middle on the label, so there ours is kept.
        if seen.box.iou(box) > _SAME:
            is_like = tag in _HAS_A_VALUE and "password" not in seen.state
            return replace(seen, tag=tag if tag and is_like else seen.tag, box=box), [seen]
        return seen, [seen]
    lines = in_lines([part for part in parts if part.text], lambda part: part.box)
    text = ("\n" if tag == "textarea" else " ").join(" ".join(part.text for part in line) for line in lines)
    tag = tag or (seen.tag if seen else "button")
    state = frozenset(state for part in parts for state in part.state)
    if tag in TOGGLE_TAGS:
        return Element(tag, box, label=text, state=state), parts
    return Element("icon" if tag == "button" and not text else tag, box, text, state=state), parts
