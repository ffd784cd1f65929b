"""What a walk tells of one control or text, on any system, and how the worker reports it."""

from __future__ import annotations

from typing import Any, NamedTuple

from deskhand_parsers.geometry import Box

TAGS = {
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
TEXT_ROLES = ("text_field", "spin_button", "text_area")
MAX_NODES = 3000
EMBEDDED = "\ufffc"
"""Stands in a text for a child, such as a link."""
_MAX_NAME_LENGTH = 200
_MAX_VALUE_LENGTH = 100_000


class Node(NamedTuple):
    role: str
    name: str
    box: Box
    window: str
    enabled: bool
    checked: bool
    is_password: bool
    value: str | None
    number: float | None
    limits: tuple[float | None, float | None]
    expanded: bool | None
    focused: bool
    may_be_masked: bool = False

    def reported(self, pid: int) -> dict[str, Any]:
        """Returns the fields of a TreeNode. A password field's value is left out."""
        states = {"disabled": not self.enabled, "checked": self.checked, "password": self.is_password}
        value = None if self.is_password else self.value
        return {
            "tag": TAGS.get(self.role, "text"),
            "name": " ".join(self.name.split())[:_MAX_NAME_LENGTH],
            "box": self.box,
            "state": [state for state, holds in states.items() if holds],
            "pid": pid,
            "window": self.window,
            "role": self.role,
            "value": None if value and (EMBEDDED in value or len(value) > _MAX_VALUE_LENGTH) else value,
            "number": None if self.is_password else self.number,
            "limits": None if None in self.limits else self.limits,
            "expanded": self.expanded,
            "focused": self.focused,
            "may_be_masked": self.may_be_masked,
        }
