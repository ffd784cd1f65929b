"""Reads a window's closed menus from AT-SPI.

An office suite has a thousand entries, so each question goes to a whole level of menus at once.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from jeepney import DBusAddress, HeaderFields, MessageType, Properties, new_method_call

from deskhand_parsers.tree.atspi import open_bus

_MENU_BAR = 34
_TICKABLE = (8, 45)  # the roles of a check menu item and a radio menu item
_CHECKED, _ENABLED = 1 << 4, 1 << 8
_BAR_DEPTH = 7
_MAX_LEVEL = 150
_MAX_DEPTH = 4
_MAX_ENTRIES = 60
"""A longer submenu is a list of fonts or languages."""

_Path = tuple[str, ...]


def describe_menus(window: Any, only: Sequence[str] = ()) -> list[dict[str, Any]]:
    """Gives the fields of a TreeEntry for each entry of the bar in one of xa11y's windows.

    With `only`, it gives the entries of that one menu, and with their state.
    """
    with open_bus() as bus:
        app = _App(bus, window.raw["bus_name"])
        bar = app.menu_bar(window.raw["object_path"])
        return list(app.entries(bar, tuple(only))) if bar else []


class _App:
    def __init__(self, bus: Any, name: str) -> None:
        self._bus, self._name = bus, name

    def menu_bar(self, window: str) -> str | None:
        level = [window]
        for _ in range(_BAR_DEPTH):
            level = [child for own in self._children(level) for child in own][:_MAX_LEVEL]
            roles = self._call(level, "Accessible.GetRole")
            if _MENU_BAR in roles:
                return level[roles.index(_MENU_BAR)]
        return None

    def entries(self, bar: str, only: _Path) -> Iterator[dict[str, Any]]:
        level: list[tuple[_Path, str]] = [((), child) for child in self._children([bar])[0]]
        while level:
            nodes, below = [node for _, node in level], []
            details = self._details(nodes) if only and level[0][0] == only else [{} for _ in nodes]
            told = zip(level, self._names(nodes), self._children(nodes), details, strict=True)
            for (menu, _), name, children, more in told:
                # Qt puts a nameless list between an entry and its submenu's entries.
                path = (*menu, name) if name else menu
                if name and (not only or menu == only):
                    yield {"path": path, "opens": bool(children), **more}
                if path == only[: len(path)] if only else len(path) < _MAX_DEPTH:
                    below += [(path, child) for child in children[:_MAX_ENTRIES]]
            level = below

    def _details(self, nodes: list[str]) -> list[dict[str, Any]]:
        states = [state[0] if state else 0 for state in self._call(nodes, "Accessible.GetState")]
        roles = self._call(nodes, "Accessible.GetRole")
        bindings = self._call(nodes, "Action.GetKeyBinding", "i", 0)
        return [
            {
                "keys": keys or "",
                "enabled": bool(state & _ENABLED),
                "ticked": True if state & _CHECKED else False if role in _TICKABLE else None,
            }
            for state, role, keys in zip(states, roles, bindings, strict=True)
        ]

    def _names(self, nodes: list[str]) -> list[str]:
        answers = self._ask([Properties(self._address(node, "Accessible")).get("Name") for node in nodes])
        return [" ".join(answer[1].split("\t")[0].split()) if answer else "" for answer in answers]

    def _children(self, nodes: list[str]) -> list[list[str]]:
        return [[path for _, path in own or ()] for own in self._call(nodes, "Accessible.GetChildren")]

    def _call(self, nodes: list[str], member: str, signature: str | None = None, *body: object) -> list[Any]:
        interface, method = member.split(".")
        return self._ask(
            [new_method_call(self._address(n, interface), method, signature, body) for n in nodes]
        )

    def _ask(self, messages: list[Any]) -> list[Any]:
        """Sends them all before it waits. The answer is None for a node that has gone, or can't say."""
        serials = [next(self._bus.outgoing_serial) for _ in messages]
        for message, serial in zip(messages, serials, strict=True):
            self._bus.send(message, serial)
        answers: dict[int, Any] = {}
        while len(answers) < len(serials):
            reply = self._bus.receive()
            if serial := reply.header.fields.get(HeaderFields.reply_serial):
                answers[serial] = None if reply.header.message_type is MessageType.error else reply.body[0]
        return [answers[serial] for serial in serials]

    def _address(self, node: str, interface: str) -> Any:
        return DBusAddress(node, self._name, f"org.a11y.atspi.{interface}")
