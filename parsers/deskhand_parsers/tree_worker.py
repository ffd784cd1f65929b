"""Reads a process id a line, and answers each with that app's controls as a line of JSON."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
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
_MOST_NODES = 3000
_LONGEST_NAME = 200


def describe(app: Any, pid: int) -> Iterator[list[Any]]:
    """Rows in the order of TreeNode's fields. Values are never asked for, so no password can leave here."""
    waiting = [(child, child.name or "") for child in app.children()]
    for _ in range(_MOST_NODES):
        if not waiting:
            return
        node, window = waiting.pop()
        tag, bounds = _TAGS.get(node.role), node.bounds
        if not node.visible and node.role not in _TOP_LEVELS:
            continue
        if tag and bounds and bounds.width > 0 and bounds.height > 0:
            is_password = any(
                "password" in str(role) or "Secure" in str(role)
                for key, role in node.raw.items()
                if "role" in key
            )
            states = {"disabled": not node.enabled, "checked": node.checked == "on", "password": is_password}
            name = " ".join((node.name or node.description or "").split())[:_LONGEST_NAME]
            box = [bounds.x, bounds.y, bounds.x + bounds.width, bounds.y + bounds.height]
            yield [tag, name, box, [state for state, holds in states.items() if holds], pid, window]
        if _has_shown_children(node, tag):
            waiting += [(child, window) for child in node.children()]


def _has_shown_children(node: Any, tag: str | None) -> bool:
    # GTK calls the items of a closed menu visible, and they can be nine tenths of an app's nodes.
    if tag == "menuitem" and node.raw.get("atspi_role") == "menu":
        return bool(node.selected or node.expanded)
    return tag in (None, "tab", "menuitem") and node.role != "table"  # a sheet can have millions of cells


def main() -> None:
    import xa11y

    for line in sys.stdin:
        try:
            rows = list(describe(xa11y.App.by_pid(int(line), timeout=0), int(line)))
        except xa11y.XA11yError:
            rows = []
        print(json.dumps(rows), flush=True)


if __name__ == "__main__":
    main()
