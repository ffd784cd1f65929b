"""The text and the page that GTK apps show, from the accessibility bus."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from benchmarks.everyday.facts import Facts

Node = tuple[str, str]
ROOT = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
ACCESSIBLE = "org.a11y.atspi.Accessible"
TEXT = "org.a11y.atspi.Text"
EDITABLE_LINES = 1 << 7 | 1 << 17
SKIPPED = {"menu bar", "menu", "push button", "button", "label", "table"}


def tree() -> Facts:
    with open_dbus_connection() as session:
        address = _call(session, ("org.a11y.Bus", "/org/a11y/bus"), "org.a11y.Bus", "GetAddress")
    with open_dbus_connection(address) as bus:
        found = [(name, value) for name, value in _walk(bus, ROOT) if value]
    return {name: "\n".join(value for each, value in found if each == name) for name, _ in found}


def _call(bus: Any, node: Node, interface: str, method: str, signature: str = "", *body: object) -> Any:
    message = new_method_call(DBusAddress(node[1], node[0], interface), method, signature or None, body)
    return unwrap_msg(bus.send_and_get_reply(message, timeout=10))[0]


def _property(bus: Any, node: Node, interface: str, name: str) -> Any:
    return _call(bus, node, "org.freedesktop.DBus.Properties", "Get", "ss", interface, name)[1]


def _walk(bus: Any, node: Node) -> Iterator[tuple[str, str]]:
    with suppress(DBusErrorResponse, TimeoutError):  # A control may go away during the walk.
        role = _call(bus, node, ACCESSIBLE, "GetRoleName")
        if role == "document frame":
            yield "view page", str(_property(bus, node, "org.a11y.atspi.Document", "CurrentPageNumber"))
        elif role in ("text", "entry", "text box"):
            if _call(bus, node, ACCESSIBLE, "GetState")[0] & EDITABLE_LINES == EDITABLE_LINES:
                length = _property(bus, node, TEXT, "CharacterCount")
                yield "text", _call(bus, node, TEXT, "GetText", "ii", 0, length).rstrip()
        elif role not in SKIPPED:
            for child in _call(bus, node, ACCESSIBLE, "GetChildren"):
                yield from _walk(bus, child)
