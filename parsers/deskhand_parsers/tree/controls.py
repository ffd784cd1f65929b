"""Walks an app's AT-SPI tree a level at a time, and asks each object only what is needed of its kind.

xa11y asks a dozen questions of every object in turn, which takes over a second in an office suite.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from deskhand_parsers.geometry import Box
from deskhand_parsers.tree import bus
from deskhand_parsers.tree.bus import App
from deskhand_parsers.tree.nodes import MAX_NODES, TAGS, TEXT_ROLES, Node

_MENU, _PASSWORD, _TEXT = 33, 40, 61
# AT-SPI's numbers for each of xa11y's roles.
_NUMBERS = {
    "button": (43, 129),
    "check_box": (7, 8),
    "combo_box": (11,),
    "link": (88,),
    "list_item": (32,),
    "menu_bar": (34,),
    "menu_item": (_MENU, 35, 59),
    "popup": (41,),
    "radio_button": (44, 45),
    "slider": (51,),
    "spin_button": (52,),
    "static_text": (29, 81, 116),
    "switch": (62, 130),
    "tab": (37,),
    "table": (55, 66),
    "text_field": (_PASSWORD, _TEXT, 79),
    "tree_item": (56, 91),  # Qt calls them cells. A table's own are never reached
}
_ROLES = {number: role for role, numbers in _NUMBERS.items() for number in numbers}
_CONTAINERS = ("", "menu_bar", "popup")


@dataclass(eq=False)
class Met:
    """An object that shows."""

    path: str
    window: str
    parent: Met | None = field(default=None, repr=False)
    number: int = 0
    state: int = 0

    @property
    def role(self) -> str:
        is_long = self.number in (_TEXT, 79) and self.state & bus.MULTI_LINE
        return "text_area" if is_long else _ROLES.get(self.number, "")

    @property
    def combo_box(self) -> Met | None:
        """The combo box that it is, or is a part of."""
        return self if self.role == "combo_box" else self.parent and self.parent.combo_box


def walk(app: App, windows: Sequence[tuple[str, str]], menus: Box | None = None) -> list[Met]:
    """Returns what shows in these windows, given by path and title. It ends early with the open `menus`."""
    level, found, has_entries = [Met(*window) for window in windows], list[Met](), False
    while level and len(found) < MAX_NODES:
        parents = [each for each in level if _may_hold_more(each)]
        if has_entries:
            parents = [each for each in parents if each.role in ("menu_item", "popup")]
        below = zip(parents, app.children(_paths(parents)), strict=True)
        level = [Met(path, parent.window, parent) for parent, own in below for path in own][:MAX_NODES]
        for each, state in zip(level, app.states(_paths(level)), strict=True):
            each.state = state
        level = [each for each in level if each.state & (bus.VISIBLE if _is_gtk4(each) else bus.SHOWING)]
        for each, number in zip(level, app.call(_paths(level), "Accessible.GetRole"), strict=True):
            each.number = number
        found += level
        if menus:
            entries = [e for e in level if e.role == "menu_item" and e.parent and e.parent.role != "menu_bar"]
            has_entries |= any(menus.holds(box.centre) for box in _extents(app, entries, bus.ON_SCREEN))
    return found


def nodes_of(app: App, found: Sequence[Met]) -> list[Node]:
    """Asks for the name, place and value of each control and text."""
    wanted = [each for each in found if each.role not in _CONTAINERS]

    def ask(some: Sequence[Met], member: str) -> dict[Met, Any]:
        return dict(zip(some, app.get(_paths(some), member), strict=True))

    names = ask(wanted, "Accessible.Name")
    descriptions = ask([each for each in wanted if not names[each]], "Accessible.Description")
    texts = _texts(app, wanted, names)
    ranges = [each for each in wanted if each.role in ("slider", "spin_button")]
    numbers, least, most = (ask(ranges, f"Value.{which}Value") for which in ("Current", "Minimum", "Maximum"))
    return [
        Node(
            each.role,
            names[each] or descriptions[each] or (each.role == "static_text" and texts.get(each)) or "",
            box,
            each.window,
            enabled=bool(each.state & (bus.ENABLED | bus.SENSITIVE)),
            checked=bool(each.state & (bus.CHECKED | bus.PRESSED * (each.role == "switch"))),
            is_password=each.number == _PASSWORD,
            value=texts.get(each),
            number=numbers.get(each),
            limits=(least.get(each), most.get(each)),
            expanded=bool(each.state & bus.EXPANDED) if each.state & bus.EXPANDABLE else None,
            focused=bool(each.state & bus.FOCUSED),
            may_be_masked=each.role == "text_field" and _is_gtk4(each),
        )
        for each, box in zip(wanted, _boxes(app, wanted), strict=True)
        if each.combo_box in (None, each) or each.role == "menu_item"
    ]


def _texts(app: App, wanted: Sequence[Met], names: dict[Met, str]) -> dict[Met, str | None]:
    """A combo box that takes typing has the text of its field. A password is never asked for."""
    worded = [
        e for e in wanted if e.role in (*TEXT_ROLES, "static_text", "combo_box") and e.number != _PASSWORD
    ]
    texts: dict[Met, str | None] = {}
    lengths = app.get(_paths(worded), "Text.CharacterCount")  # a GTK spin box takes no -1 for its end
    asked = [(each.path, 0, length or 0) for each, length in zip(worded, lengths, strict=True)]
    for each, text in zip(worded, app.call_each("Text.GetText", "ii", asked), strict=True):
        if each.role == "static_text":
            texts[each] = text or names[each] or None
        else:
            texts[each] = text or ("" if each.role != "combo_box" and each.state & bus.EDITABLE else None)
    return texts | {box: texts.get(e) for e in wanted if e.role == "text_field" and (box := e.combo_box)}


def _may_hold_more(each: Met) -> bool:
    # GTK has every closed menu's items in the tree, and a sheet can have millions of cells.
    if each.number == _MENU and not _is_gtk4(each):
        return bool(each.state & (bus.SELECTED | bus.EXPANDED))
    return TAGS.get(each.role) in (None, "tab", "menuitem", "select") and each.role != "table"


def _boxes(app: App, some: Sequence[Met]) -> list[Box]:
    """GTK 4.12 and later put every object at the screen's corner, and tell only places within a window."""
    boxes = _extents(app, some, bus.ON_SCREEN)
    is_cornered = some and _is_gtk4(some[0]) and not any(box.x1 or box.y1 for box in boxes)
    return _extents(app, some, bus.IN_WINDOW) if is_cornered else boxes


def _extents(app: App, some: Sequence[Met], origin: int) -> list[Box]:
    told = (each or (0, 0, 0, 0) for each in app.call(_paths(some), "Component.GetExtents", "u", origin))
    return [Box(x, y, x + width, y + height) for x, y, width, height in told]


def _is_gtk4(each: Met) -> bool:
    return "/a11y/" in each.path and not each.path.startswith("/org/a11y/")


def _paths(some: Sequence[Met]) -> list[str]:
    return [each.path for each in some]
