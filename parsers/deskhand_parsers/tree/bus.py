"""Puts one question to many of an app's AT-SPI objects at once, which is ten times as quick as in turn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from jeepney import DBusAddress, HeaderFields, MessageType, Properties, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

# Bits of an object's state.
CHECKED, EDITABLE, ENABLED, EXPANDABLE, EXPANDED = 1 << 4, 1 << 7, 1 << 8, 1 << 9, 1 << 10
FOCUSED, MULTI_LINE, PRESSED, SELECTED, SENSITIVE = 1 << 12, 1 << 17, 1 << 20, 1 << 23, 1 << 24
SHOWING, VISIBLE = 1 << 25, 1 << 30
ON_SCREEN, IN_WINDOW = 0, 1


def open_bus() -> Any:
    with open_dbus_connection("SESSION") as session:
        ask = new_method_call(DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus"), "GetAddress")
        (address,) = unwrap_msg(session.send_and_get_reply(ask))
    return open_dbus_connection(address)


class App:
    """Each method takes objects' paths. The answer is None for one that has gone, or can't say."""

    def __init__(self, bus: Any, name: str) -> None:
        self._bus, self._name = bus, name

    def call(
        self, paths: Sequence[str], member: str, signature: str | None = None, *body: object
    ) -> list[Any]:
        return self.call_each(member, signature, [(path, *body) for path in paths])

    def call_each(self, member: str, signature: str | None, asked: Sequence[tuple[Any, ...]]) -> list[Any]:
        """Each of `asked` is a path and then the arguments for it."""
        interface, method = member.split(".")
        return self._ask(
            [new_method_call(self._address(a[0], interface), method, signature, a[1:]) for a in asked]
        )

    def get(self, paths: Sequence[str], member: str) -> list[Any]:
        interface, name = member.split(".")
        answers = self._ask([Properties(self._address(path, interface)).get(name) for path in paths])
        return [answer and answer[1] for answer in answers]

    def children(self, paths: Sequence[str]) -> list[list[str]]:
        return [[path for _, path in own or ()] for own in self.call(paths, "Accessible.GetChildren")]

    def states(self, paths: Sequence[str]) -> list[int]:
        return [state[0] if state else 0 for state in self.call(paths, "Accessible.GetState")]

    def _ask(self, messages: list[Any]) -> list[Any]:
        serials = [next(self._bus.outgoing_serial) for _ in messages]
        for message, serial in zip(messages, serials, strict=True):
            self._bus.send(message, serial)
        answers: dict[int, Any] = {}
        while len(answers) < len(serials):
            reply = self._bus.receive()
            if serial := reply.header.fields.get(HeaderFields.reply_serial):
                answers[serial] = None if reply.header.message_type is MessageType.error else reply.body[0]
        return [answers[serial] for serial in serials]

    def _address(self, path: str, interface: str) -> Any:
        return DBusAddress(path, self._name, f"org.a11y.atspi.{interface}")
