"""Hears every program's input through the RECORD extension, with pynput."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from Xlib import X
from Xlib.error import ConnectionClosedError
from Xlib.ext import record

from deskhand.desktop import x11

CHANGE_KEYBOARD_MAPPING = 100


def listen(
    control: Any, last_type: int, hear: Callable[[Any], None], rebind: Callable[[bytes], None] | None = None
) -> Any:
    """Starts a listener for the events from KeyPress to `last_type`, and for requests that rebind a key.

    `hear` gets the server's own events. pynput's callbacks drop the modifier state, and use the layout that
    it started with.
    """
    with x11.connecting():
        from pynput.keyboard import Listener

    class RawListener(Listener):  # type: ignore[misc]
        _EVENTS = (X.KeyPress, last_type)

        def _initialize(self, display: Any) -> None:
            wanted: dict[str, object] = {
                **dict.fromkeys(("core_replies", "delivered_events", "errors"), (0, 0)),
                **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
                **dict.fromkeys(("client_started", "client_died"), False),
                "core_requests": (CHANGE_KEYBOARD_MAPPING, CHANGE_KEYBOARD_MAPPING),
                "device_events": self._EVENTS,
            }
            display.record_register_clients(self._context, 0, [record.AllClients], [wanted])
            display.sync()

        def _handler(self, reply: Any) -> None:
            if reply.category != record.FromClient:
                super()._handler(reply)
            elif rebind and not reply.client_swapped:
                rebind(reply.data)

        def _handle_message(self, display: Any, event: Any, injected: bool) -> None:
            if X.KeyPress <= event.type <= last_type:
                hear(event)

        def _run(self) -> None:
            with suppress(ConnectionClosedError):  # the owner's own connection reports that
                super()._run()

        def _stop_platform(self) -> None:
            # pynput asks on the connection that is busy recording, and so stops only at the next key.
            control.record_disable_context(self._context)
            control.sync()

    with x11.connecting():
        listener = RawListener()
        listener.start()
        listener.wait()
    return listener
