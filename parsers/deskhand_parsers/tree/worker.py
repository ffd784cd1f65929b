"""Answers each line of JSON, which names an app's process, with a line of JSON about that app.

A request has `pid`, and may have `menus` (the corners of the open menus, where only their entries are wanted)
or `cells` (true for the cells of its tables in place of its controls), or `bar` and `only` (a window's title
and a menu's path, for the entries of its closed menus).
"""

from __future__ import annotations

import json
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

_TAGS = {
    "button": "button",
    "check_box": "checkbox",
    "switch": "checkbox",
    "radio_button": "radio",
    "text_field": "input",
    "spin_button": "input",
    "text_area": "textarea",
    "combo_box": "select",
    "tab": "tab",
    "menu_item": "menuitem",
    "link": "a",
}
_UNTAGGED = ("static_text", "slider", "tree_item", "list_item", "table")
_TEXT_ROLES = ("text_field", "spin_button", "text_area")
_TOP_LEVELS = ("window", "dialog", "alert")
_MAX_NODES = 3000
_MAX_NAME_LENGTH = 200
_MAX_VALUE_LENGTH = 100_000
_EMBEDDED = "\ufffc"
"""Stands in a text for a child, such as a link."""


def describe(app: Any, pid: int, menus: Sequence[int] = ()) -> Iterator[dict[str, Any]]:
    """Yields the fields of a TreeNode for each control and text. A password field's value is left out."""
    walk = _near_menus(app, menus) if menus else _everything(app)
    wanted = [(node, window) for node, window in walk if node.role in _TAGS or node.role in _UNTAGGED]
    for (node, window), box in zip(wanted, _boxes([node for node, _ in wanted]), strict=True):
        if box[2] > box[0] and box[3] > box[1]:
            states = {
                "disabled": not node.enabled,
                "checked": node.checked == "on",
                "password": _is_password(node),
            }
            limits = [node.min_value, node.max_value]
            yield {
                "tag": _TAGS.get(node.role, "text"),
                "name": " ".join((node.name or node.description or "").split())[:_MAX_NAME_LENGTH],
                "box": box,
                "state": [state for state, holds in states.items() if holds],
                "pid": pid,
                "window": window,
                "role": node.role,
                "value": None if states["password"] else _value(node),
                "number": None if states["password"] else node.numeric_value,
                "limits": None if None in limits else limits,
                "expanded": node.expanded,
                "focused": node.focused,
                "may_be_masked": node.role == "text_field" and _is_gtk4(node),
            }


def _boxes(nodes: Sequence[Any]) -> Sequence[tuple[int, int, int, int]]:
    """GTK 4.12 and later put every node at the screen's corner, and tell only places within a window."""
    places = [node.bounds for node in nodes]
    if nodes and _is_gtk4(nodes[0]) and not any(at and (at.x or at.y) for at in places):
        from deskhand_parsers.tree.atspi import boxes_in_window

        return boxes_in_window(nodes)
    return [(at.x, at.y, at.x + at.width, at.y + at.height) if at else (0, 0, 0, 0) for at in places]


def _is_gtk4(node: Any) -> bool:
    return "/a11y/" in (path := node.raw.get("object_path", "")) and not path.startswith("/org/a11y/")


def _is_password(node: Any) -> bool:
    roles = (str(role) for key, role in node.raw.items() if "role" in key)
    return (
        any("password" in role or "Secure" in role for role in roles)
        or node.raw.get("class_name") == "PasswordBox"
    )


def _value(node: Any) -> str | None:
    """xa11y gives no value for an empty field, and some toolkits give a label's text only as its name."""
    if node.role in _TEXT_ROLES:
        value = node.value or ("" if node.editable else None)
    elif node.role == "static_text":
        value = node.value or node.name
    elif node.role == "combo_box" and (entry := _entry_in(node)):
        return None if _is_password(entry) else _value(entry)
    else:
        value = node.value if node.role in ("combo_box", "slider") else None
    return None if value is None or _EMBEDDED in value or len(value) > _MAX_VALUE_LENGTH else str(value)


def _entry_in(node: Any) -> Any:
    """The text field of an editable combo box, or None."""
    for child in node.children():
        if entry := child if child.role == "text_field" else child.role == "group" and _entry_in(child):
            return entry
    return None


def _everything(app: Any) -> Iterator[tuple[Any, str]]:
    waiting = [(child, child.name or "") for child in _shown(app.children())]
    for _ in range(_MAX_NODES):
        if not waiting:
            return
        node, window = waiting.pop()
        yield node, window
        waiting += [(child, window) for child in _shown_children(node)]


def _near_menus(app: Any, menus: Sequence[int]) -> Iterator[tuple[Any, str]]:
    """Walks level by level, but menus at once, and no further than the open one: the rest may be huge."""
    x1, y1, x2, y2 = menus
    waiting, met = deque((child, child.name or "", "") for child in _shown(app.children())), False
    for _ in range(_MAX_NODES):
        if not waiting or (met and not waiting[0][0].role.startswith("menu")):
            return
        node, window, parent_role = waiting.popleft()
        yield node, window
        if node.role == "menu_item" and parent_role != "menu_bar" and (at := node.bounds):
            met = met or (x1 <= at.x + at.width / 2 < x2 and y1 <= at.y + at.height / 2 < y2)
        for child in _shown_children(node):
            first = child.role.startswith("menu")
            (waiting.appendleft if first else waiting.append)((child, window, node.role))


def _shown_children(node: Any) -> list[Any]:
    return _shown(node.children()) if _has_shown_children(node) else []


def _shown(nodes: Sequence[Any]) -> list[Any]:
    return [node for node in nodes if node.visible or node.role in _TOP_LEVELS]


def _has_shown_children(node: Any) -> bool:
    tag = _TAGS.get(node.role)
    # GTK calls the items of a closed menu visible, and they can be nine tenths of an app's nodes.
    if tag == "menuitem" and node.raw.get("atspi_role") == "menu":
        return bool(node.selected or node.expanded)
    return tag in (None, "tab", "menuitem") and node.role != "table"  # a sheet can have millions of cells


def _tables(app: Any) -> list[dict[str, Any]]:
    if sys.platform != "linux":
        return []
    from deskhand_parsers.tree.atspi import describe_tables

    return describe_tables([(node, window) for node, window in _everything(app) if node.role == "table"])


def _entries(app: Any, title: str, only: Sequence[str]) -> list[dict[str, Any]]:
    windows = app.children()
    windows = [window for window in windows if window.name == title] or [w for w in windows if w.active]
    if sys.platform != "linux" or not windows:
        return []
    from deskhand_parsers.tree.menus import describe_menus

    return describe_menus(windows[0], only)


def _answer(app: Any, request: dict[str, Any]) -> list[dict[str, Any]]:
    if "bar" in request:
        return _entries(app, request["bar"], request["only"])
    return (
        _tables(app) if request.get("cells") else [*describe(app, request["pid"], request.get("menus") or ())]
    )


def main() -> None:
    import xa11y

    for request in map(json.loads, sys.stdin):
        try:
            rows = _answer(xa11y.App.by_pid(request["pid"], timeout=0), request)
        except xa11y.XA11yError:
            rows = []
        print(json.dumps(rows), flush=True)


if __name__ == "__main__":
    main()
