"""Prints what AT-SPI shows, as one line of JSON for each line read: `windows` or `menus`.

It runs on the system's Python, which has libatspi. That is several times quicker than D-Bus from Python.
"""

import importlib
import json
import sys
from contextlib import suppress
from typing import Any

importlib.import_module("gi").require_version("Atspi", "2.0")
Atspi = importlib.import_module("gi.repository.Atspi")
Gone = importlib.import_module("gi.repository.GLib").Error

MOST_CHILDREN = 500
MOST_HIDDEN_IN_A_ROW = 40
NAMELESS = ("filler", "panel", "scroll-pane", "viewport", "split-pane", "separator")
WITH_TEXT = ("text", "entry", "spin-button", "label", "table-cell", "combo-box")
MENU_ENTRIES = ("menu", "menu-item", "check-menu-item", "radio-menu-item")


def children(node: Any) -> Any:
    found = (node.get_child_at_index(index) for index in range(min(node.get_child_count(), MOST_CHILDREN)))
    return filter(None, found)


def extents(node: Any, is_gtk4: bool = False) -> list[int]:
    with suppress(Gone):  # a page of GTK 4's stack has no place
        box = Atspi.Component.get_extents(node, Atspi.CoordType.WINDOW if is_gtk4 else Atspi.CoordType.SCREEN)
        return [box.x, box.y, box.x + box.width, box.y + box.height]
    return [0, 0, 0, 0]


def shortcut(node: Any) -> str:
    with suppress(Gone):
        return (Atspi.Action.get_key_binding(node, 0) or "").rpartition(";")[2]
    return ""


def describe(node: Any, is_gtk4: bool) -> dict[str, Any] | None:
    try:
        states = [state.value_nick for state in node.get_state_set().get_states()]
        if "showing" not in states and not (is_gtk4 and "visible" in states):
            return None
        role = node.get_role().value_nick
        found: dict[str, Any] = {"role": role, "states": states, "box": extents(node, is_gtk4)}
    except Gone:
        return None
    if is_gtk4 and any(box := found["box"]) and (box[0] == box[2] or box[1] == box[3]) and role != "menu":
        return None
    with suppress(Gone):
        if role not in NAMELESS:
            found |= {"name": node.get_name(), "description": node.get_description()}
        elif is_gtk4 and role == "filler":
            found["name"] = node.get_name()
        if role in WITH_TEXT:
            found["text"] = Atspi.Text.get_text(node, 0, min(200, Atspi.Text.get_character_count(node)))
    with suppress(Gone):
        found |= details(node, role, found)
    with suppress(Gone):
        is_closed = role == "menu" and "selectable" in states and "selected" not in states
        if not is_closed and "sheet" not in found:
            found["children"] = describe_all(children(node), is_gtk4)
    return found


def details(node: Any, role: str, found: dict[str, Any]) -> dict[str, Any]:
    if role in ("slider", "scroll-bar"):
        low, high = Atspi.Value.get_minimum_value(node), Atspi.Value.get_maximum_value(node)
        value = Atspi.Value.get_current_value(node)
        return {"text": f"{value:g}", "fraction": (value - low) / (high - low) if high > low else 0}
    if role in MENU_ENTRIES:
        return {"shortcut": shortcut(node)}
    is_empty_cell = role == "table-cell" and not found.get("text") and not found.get("name")
    if is_empty_cell or role in ("toggle-button", "check-box"):
        return {"toggles": Atspi.Action.get_action_name(node, 0) == "toggle"}
    if role == "table" and Atspi.Table.get_n_columns(node) > MOST_CHILDREN:
        return {"sheet": [cells_in_view(node, found["box"], side) for side in (0, 1)]}
    return {}


def cells_in_view(sheet: Any, room: list[int], side: int) -> list[list[int]]:
    """Those of a spreadsheet's first row or column that are level with its view."""
    found = []
    for index in range(100):
        box = extents(Atspi.Table.get_accessible_at(sheet, index * side, index * (1 - side)))
        if room[side] <= box[side] < box[side + 2] - 4 < room[side + 2]:
            found.append(box)
        elif found:
            break
    return found


def describe_all(nodes: Any, is_gtk4: bool) -> list[dict[str, Any]]:
    found, hidden = [], 0
    for child in nodes:
        if shown := describe(child, is_gtk4):
            found.append(shown)
        hidden = 0 if shown else hidden + 1
        if hidden > MOST_HIDDEN_IN_A_ROW:
            break
    return found


def commands(node: Any, path: list[str], depth: int = 0) -> list[dict[str, Any]]:
    """The entries of the menu bars that lie near the top of the tree."""
    found = []
    with suppress(Gone):
        for child in children(node):
            role = child.get_role().value_nick
            if role in MENU_ENTRIES and (name := child.get_name().strip()):
                entry = {"path": [*path, name], "shortcut": shortcut(child)}
                found += commands(child, [*path, name]) or [entry | {"description": child.get_description()}]
            elif role in ("menu-bar", "popup-menu") or (depth < 5 and role in ("frame", "filler", "panel")):
                found += commands(child, path, depth + 1)
    return found


def main() -> None:
    Atspi.set_timeout(1500, 1500)
    for request in sys.stdin:
        answer = []
        with suppress(Gone):
            for app in children(Atspi.get_desktop(0)):
                answer += (
                    commands(app, [])
                    if "menus" in request
                    else describe_all(children(app), "gtk4" in sys.argv)
                )
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
