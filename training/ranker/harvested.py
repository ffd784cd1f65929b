"""Turns a harvested screen's labels into what the parser would make of it, slips included."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import cast

from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.icons.namer import IconNamer
from deskhand_parsers.layout.labels import attach_labels
from deskhand_parsers.screen import Element, Region, RegionKind, Role, Screen, Tag
from training.harvest import records
from training.ranker.wording import misread, mistaken

MISSED = 0.03  # of the controls
_TAGS = {
    "link": "a",
    "switch": "checkbox",
    "item": "td",
    "cell": "td",
    "column_header": "td",
    "row_header": "td",
}
_TAGS |= dict.fromkeys(("thumbnail", "swatch", "expander", "cross"), "icon")
_ROLES = {"column_header": "header", "row_header": "header"}
_ROLES |= {role: role for role in ("switch", "thumbnail", "swatch", "expander", "cross")}
_REGIONS = {kind: kind for kind in ("window", "dialog", "menu", "toolbar")}
_REGIONS |= {"menubar": "toolbar"} | dict.fromkeys(("table", "tree", "list", "group"), "panel")


@dataclass(frozen=True)
class Control:
    """An element, and what is really so of it."""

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


@dataclass(frozen=True)
class Labelled:
    screen: Screen
    controls: list[Control]
    """Also those that the screen lacks because they were missed."""


def labelled(
    record: records.Screen, namer: IconNamer, shown: Callable[[str], str], random: Random
) -> Labelled:
    """`shown` gives a caption as it is to be on the screen, which may be in another language."""
    regions, places = _regions(record, random)
    parts: dict[int | None, list[records.Node]] = {}
    for node in record.nodes:
        parts.setdefault(node.parent, []).append(node)
    controls, elements = [], []
    for index, node in enumerate(record.nodes):
        above = list(record.ancestors(node))
        holder = next((each for each in above if each.role in records.CONTROLS), None)
        lines = [part for part in parts.get(index, ()) if part.role in ("text", "hint")]
        if (tag := _tag(node, holder, bool(lines))) is None:
            continue
        is_a_toggle = tag in ("checkbox", "radio")
        written = node.name if tag == "text" else "" if is_a_toggle else " ".join(line.name for line in lines)
        element = Element(
            cast(Tag, mistaken(tag, random) if written and tag != "text" and random.random() < 0.4 else tag),
            Box.around(line.box for line in lines) if lines and tag in ("menuitem", "td", "a") else node.box,
            misread(shown(written), random),
            state=frozenset(["disabled"] if node.disabled else []),
            region=next((places[id(each)] for each in above if id(each) in places), None),
            role=cast(Role, _ROLES.get(node.role, "") if random.random() < 0.85 else ""),
        )
        group = next((each for each in above if each.role in records.REGIONS), None)
        section = next((each.name for each in above if each.role in ("group", "dialog") and each.name), "")
        name = node.name if tag in ("input", "select", "textarea") else written or node.name
        owner = (group.role, id(group)) if group else ("", 0)
        controls.append(
            Control(element, tag, name, node.description, holder.name if holder else "", owner, section)
        )
        if random.random() > MISSED:
            elements.append(element)
    image = record.image()
    ordered = [element for line in in_lines(elements, lambda e: e.box) for element in line]
    parsed = namer.label(image, attach_labels(ordered))
    return Labelled(Screen((image.shape[1], image.shape[0]), tuple(parsed), tuple(regions)), controls)


def _tag(node: records.Node, holder: records.Node | None, is_written: bool) -> str | None:
    if node.role == "text":
        return (
            "text"
            if node.name and (holder is None or holder.role in ("checkbox", "radio", "switch"))
            else None
        )
    if node.role == "icon":
        return "icon" if holder is None or holder.role in ("item", "input") else None
    if node.role not in records.CONTROLS | {"expander", "cross"}:
        return None
    if not is_written and node.role in ("button", "tab", "link"):
        return "icon"
    return _TAGS.get(node.role, node.role) if is_written or _TAGS.get(node.role) != "td" else None


def _regions(record: records.Screen, random: Random) -> tuple[list[Region], dict[int, int]]:
    """As for a picture: dialogs and menus lie in its one window, and some panels go unseen."""
    whole = Box.around(node.box for node in record.nodes)
    regions, places = [Region(0, "window", whole)], dict[int, int]()
    for node in record.nodes:
        kind = _REGIONS.get(node.role)
        if kind == "window":
            places[id(node)] = 0
        elif kind and random.random() < (0.6 if kind == "panel" else 0.9):
            parent = next((places[id(each)] for each in record.ancestors(node) if id(each) in places), 0)
            name = node.name if kind == "dialog" or (node.role == "group" and random.random() < 0.5) else ""
            places[id(node)] = len(regions)
            regions.append(Region(len(regions), cast(RegionKind, kind), node.box, name, parent))
    return regions, places


def with_another_window(front: Screen, other: Screen) -> Screen:
    """Puts another screen beside one, as a window that lacks the focus."""
    shift, count = front.size[0], len(front.regions)
    regions = [
        replace(
            r,
            id=r.id + count,
            box=r.box.moved(shift, 0),
            parent=None if r.parent is None else r.parent + count,
        )
        for r in other.regions
    ]
    elements = [replace(e, box=e.box.moved(shift, 0), region=(e.region or 0) + count) for e in other.elements]
    size = shift + other.size[0], max(front.size[1], other.size[1])
    return Screen(size, (*front.elements, *elements), (*front.regions, *regions))
