"""A harvested screen as the parser sees it, beside what its controls really are."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import cast

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Role, Screen, Tag
from training.harvest import records

_TAGS = {"link": "a", "switch": "checkbox"}
_TAGS |= dict.fromkeys(("item", "cell", "column_header", "row_header"), "td")
_TAGS |= dict.fromkeys(("thumbnail", "swatch", "expander", "cross"), "icon")
_ROLES = {"column_header": "header", "row_header": "header"}
_ROLES |= {role: role for role in ("switch", "thumbnail", "swatch", "expander", "cross")}


@dataclass(frozen=True)
class Control:
    """What is really so of something on a screen, whether or not the parser finds it."""

    element: Element
    tag: str
    name: str
    tip: str = ""
    holder: str = ""
    """The name of the tab or row that it is a part of."""
    group: tuple[str, int] = ("", 0)
    """The kind and number of the region that holds it."""
    section: str = ""
    """The name of the group or dialog that holds it."""


def controls_of(record: records.Screen) -> list[Control]:
    parts: dict[int | None, list[records.Node]] = {}
    for node in record.nodes:
        parts.setdefault(node.parent, []).append(node)
    controls = []
    for index, node in enumerate(record.nodes):
        above = list(record.ancestors(node))
        holder = next((each for each in above if each.role in records.CONTROLS), None)
        lines = [part for part in parts.get(index, ()) if part.role in ("text", "hint")]
        if (tag := _tag(node, holder, bool(lines))) is None:
            continue
        box = Box.around(line.box for line in lines) if lines and tag in ("td", "a") else node.box
        element = Element(cast(Tag, tag), box, role=cast(Role, _ROLES.get(node.role, "")))
        group = next((each for each in above if each.role in records.REGIONS), None)
        section = next((each.name for each in above if each.role in ("group", "dialog") and each.name), "")
        is_named_outside = tag in ("input", "select", "textarea", "checkbox", "radio")
        name = node.name if is_named_outside else " ".join(line.name for line in lines) or node.name
        owner = (group.role, id(group)) if group else ("", 0)
        controls.append(
            Control(element, tag, name, node.description, holder.name if holder else "", owner, section)
        )
    return controls


def _tag(node: records.Node, holder: records.Node | None, is_written: bool) -> str | None:
    if node.role == "text":
        is_its_own = holder is None or holder.role in ("checkbox", "radio", "switch")
        return "text" if node.name and is_its_own else None
    if node.role == "icon":
        return "icon" if holder is None or holder.role in ("item", "input") else None
    if node.role not in records.CONTROLS | {"expander", "cross"}:
        return None
    if not is_written and node.role in ("button", "tab", "link"):
        return "icon"
    return _TAGS.get(node.role, node.role) if is_written or _TAGS.get(node.role) != "td" else None


def is_within(box: Box, boxes: Iterable[Box]) -> bool:
    """Whether a click on the box lands in one of the others."""
    return any(other.holds(box.centre) for other in boxes)


def without(screen: Screen, boxes: list[Box]) -> Screen:
    return replace(screen, elements=tuple(e for e in screen.elements if not is_within(e.box, boxes)))


def translated(screen: Screen, shown: Callable[[str], str]) -> Screen:
    """The names that are guessed from icons stay in English, as they do on any screen."""
    elements = (
        replace(e, text=shown(e.text), label=e.label if e.source == "icon" else shown(e.label))
        for e in screen.elements
    )
    return replace(screen, elements=tuple(elements))
