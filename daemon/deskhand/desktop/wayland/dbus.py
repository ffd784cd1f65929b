"""Calls and signals on D-Bus, through jeepney."""

from __future__ import annotations

import queue
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import SimpleNamespace
from typing import Any

from jeepney import DBusAddress, MatchRule, message_bus, new_method_call
from jeepney.io.common import RouterClosed
from jeepney.io.threading import DBusRouter, open_dbus_connection
from jeepney.wrappers import DBusErrorResponse, unwrap_msg

from deskhand.core.errors import NoDesktopError

CALL_TIMEOUT = 10.0
DIALOG_TIMEOUT = 120.0
GRANTED, CANCELLED = 0, 1


class BusError(NoDesktopError):
    """A call that was refused, or that nobody answered."""

    @property
    def name(self) -> str:
        """The name that D-Bus gave the error, if it did."""
        return str(getattr(self.__cause__, "name", ""))


class _Router(DBusRouter):  # type: ignore[misc]
    def _receiver(self) -> None:
        with suppress(OSError):  # the session has ended, which the next call reports
            super()._receiver()


class Bus:
    def __init__(self, address: str = "SESSION") -> None:
        try:
            self.router = _Router(open_dbus_connection(address, enable_fds=True))
        except (OSError, KeyError, ValueError) as error:
            raise BusError(
                f"Can't reach the session's D-Bus ({error}).",
                fix="Check that DBUS_SESSION_BUS_ADDRESS belongs to your desktop.",
            ) from error

    def call(
        self,
        address: DBusAddress,
        method: str,
        signature: str = "",
        *body: object,
        timeout: float = CALL_TIMEOUT,
    ) -> Any:
        """Returns the tuple of the method's results."""
        message = new_method_call(address, method, signature or None, body)
        try:
            return unwrap_msg(self.router.send_and_get_reply(message, timeout=timeout))
        except (DBusErrorResponse, RouterClosed, OSError) as error:
            raise BusError(
                f"The desktop didn't carry out {address.interface}.{method}: {str(error) or 'no answer'}.",
                fix="Unlock the screen if it is locked. Otherwise run `deskhand doctor`.",
            ) from error

    def get(self, address: DBusAddress, name: str, timeout: float = CALL_TIMEOUT) -> Any:
        properties = address.with_interface("org.freedesktop.DBus.Properties")
        return self.call(properties, "Get", "ss", address.interface, name, timeout=timeout)[0][1]

    @contextmanager
    def receiving(self, handler: Callable[[Any], object], **match: str) -> Iterator[None]:
        """Passes each matching message to `handler` on the bus's own thread, where it may make no call."""
        rule = MatchRule(**match)
        with self.router.filter(rule, queue=SimpleNamespace(put_nowait=handler)):
            self.call(message_bus, "AddMatch", "s", rule.serialise())
            try:
                yield
            finally:
                with suppress(BusError):
                    self.call(message_bus, "RemoveMatch", "s", rule.serialise())

    def request(
        self, portal: DBusAddress, method: str, signature: str, *body: object, **options: tuple[str, object]
    ) -> tuple[int, dict[str, Any]]:
        """Calls a portal, and waits for its answer, which may need a dialog. Returns its code and results."""
        token, sender = f"deskhand{secrets.token_hex(8)}", self.router.unique_name[1:].replace(".", "_")
        path, kind = f"{portal.object_path}/request/{sender}/{token}", "org.freedesktop.portal.Request"
        answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        with self.receiving(answers.put, interface=kind, member="Response", path=path):
            self.call(portal, method, f"{signature}a{{sv}}", *body, options | {"handle_token": ("s", token)})
            try:
                code, results = answers.get(timeout=DIALOG_TIMEOUT).body
            except queue.Empty:
                self.call(DBusAddress(path, portal.bus_name, kind), "Close")
                return CANCELLED, {}
        return code, plain(results)


def plain(variants: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, (_, value) in variants.items()}


@cache
def session_bus() -> Bus:
    return Bus()
