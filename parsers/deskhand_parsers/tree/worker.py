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

from deskhand_parsers.geometry import Box
from deskhand_parsers.tree.nodes import MAX_NODES, TAGS, TEXT_ROLES, Node

_UNTAGGED = ("static_text", "slider", "tree_item", "list_item", "table")
_TOP_LEVELS = ("window", "dialog", "alert")


def describe(app: Any, pid: int, menus: Sequence[int] = ()) -> Iterator[dict[str, Any]]:
    """Yields the fields of a TreeNode for each control and text of one of xa11y's apps."""
    for node, window in _near_menus(app, menus) if menus else _everything(app):
        if (node.role in TAGS or node.role in _UNTAGGED) and (at := node.bounds) and at.width > 0 < at.height:
            yield Node(
                node.role,
                node.name or node.description or "",
                Box(at.x, at.y, at.x + at.width, at.y + at.height),
                window,
                enabled=node.enabled,
                checked=node.checked == "on",
                is_password=_is_password(node),
                value=_value(node),
                number=node.numeric_value,
                limits=(node.min_value, node.max_value),
                expanded=node.expanded,
                focused=node.focused,
            ).reported(pid)


def _is_password(node: Any) -> bool:
    roles = (str(role) for key, role in node.raw.items() if "role" in key)
    return (
        any("password" in role or "Secure" in role for role in roles)
        or node.raw.get("class_name") == "PasswordBox"
    )


def _value(node: Any) -> str | None:
    """xa11y gives no value for an empty field, and some toolkits give a label's text only as its name."""
    if node.role in TEXT_ROLES:
        value = node.value or ("" if node.editable else None)
    elif node.role == "static_text":
        value = node.value or node.name
    elif node.role == "combo_box" and (entry := _entry_in(node)):
        return None if _is_password(entry) else _value(entry)
    else:
        value = node.value if node.role in ("combo_box", "slider") else None
    return None if value is None else str(value)


def _entry_in(node: Any) -> Any:
    """The text field of an editable combo box, or None."""
    for child in node.children():
        if entry := child if child.role == "text_field" else child.role == "group" and _entry_in(child):
            return entry
    return None


def _everything(app: Any) -> Iterator[tuple[Any, str]]:
    waiting = [(child, child.name or "") for child in _shown(app.children())]
    for _ in range(MAX_NODES):
        if not waiting:
            return
        node, window = waiting.pop()
        yield node, window
        waiting += [(child, window) for child in _shown_children(node)]


def _near_menus(app: Any, menus: Sequence[int]) -> Iterator[tuple[Any, str]]:
    """Walks level by level, but menus at once, and no further than the open one: the rest may be huge."""
    x1, y1, x2, y2 = menus
    waiting, met = deque((child, child.name or "", "") for child in _shown(app.children())), False
    for _ in range(MAX_NODES):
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
    """A sheet can have millions of cells."""
    return TAGS.get(node.role) in (None, "tab", "menuitem") and node.role != "table"


def _answer_on_linux(windows: Sequence[Any], request: dict[str, Any]) -> list[dict[str, Any]]:
    """xa11y only finds the windows there."""
    from deskhand_parsers.tree import bus, controls, menus, tables

    with bus.open_bus() as connection:
        app = bus.App(connection, windows[0].raw["bus_name"])
        if "bar" in request:
            meant = [w for w in windows if w.name == request["bar"]] or [w for w in windows if w.active]
            return menus.describe_menus(app, meant[0].raw["object_path"], request["only"]) if meant else []
        roots = [(window.raw["object_path"], window.name or "") for window in _shown(windows)]
        found = controls.walk(app, roots, request.get("menus") and Box(*request["menus"]))
        if request.get("cells"):
            return tables.describe_tables(app, [(e.path, e.window) for e in found if e.role == "table"])
        return [node.reported(request["pid"]) for node in controls.nodes_of(app, found) if node.box.area]


def _answer(app: Any, request: dict[str, Any]) -> list[dict[str, Any]]:
    if sys.platform == "linux":
        return _answer_on_linux(windows, request) if (windows := app.children()) else []
    return [*describe(app, request["pid"], request["menus"] or ())] if "menus" in request else []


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
