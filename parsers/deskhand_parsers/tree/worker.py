"""Reads a process id a line, and answers each with that app's controls as a line of JSON.

The corners of its open menus may follow the id, where only their entries are wanted.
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
_TOP_LEVELS = ("window", "dialog", "alert")
_MAX_NODES = 3000
_MAX_NAME_LENGTH = 200


def describe(app: Any, pid: int, menus: Sequence[int] = ()) -> Iterator[list[Any]]:
    """Rows in the order of TreeNode's fields. Values are never asked for, so no password can leave here."""
    for node, window in _near_menus(app, menus) if menus else _everything(app):
        tag, bounds = _TAGS.get(node.role), node.bounds
        if tag and bounds and bounds.width > 0 and bounds.height > 0:
            is_password = any(
                "password" in str(role) or "Secure" in str(role)
                for key, role in node.raw.items()
                if "role" in key
            )
            states = {"disabled": not node.enabled, "checked": node.checked == "on", "password": is_password}
            name = " ".join((node.name or node.description or "").split())[:_MAX_NAME_LENGTH]
            box = [bounds.x, bounds.y, bounds.x + bounds.width, bounds.y + bounds.height]
            yield [tag, name, box, [state for state, holds in states.items() if holds], pid, window]


def _everything(app: Any) -> Iterator[tuple[Any, str]]:
    waiting = [(child, child.name or "") for child in _shown(app.children())]
    for _ in range(_MAX_NODES):
        if not waiting:
            return
        node, window = waiting.pop()
        yield node, window
        waiting += [(child, window) for child in _shown_children(node)]


def _near_menus(app: Any, menus: Sequence[int]) -> Iterator[tuple[Any, str]]:
    """Level by level, but menus at once, and no further than the one that is open: the rest may be huge."""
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


def main() -> None:
    import xa11y

    for line in sys.stdin:
        pid, *menus = map(int, line.split())
        try:
            rows = list(describe(xa11y.App.by_pid(pid, timeout=0), pid, menus))
        except xa11y.XA11yError:
            rows = []
        print(json.dumps(rows), flush=True)


if __name__ == "__main__":
    main()
