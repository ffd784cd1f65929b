"""The two wlroots protocols for input, which pywayland doesn't ship. Requests are in the protocol's order."""

from __future__ import annotations

from typing import Any

from pywayland.protocol.wayland import WlSeat
from pywayland.protocol_core import Argument, ArgumentType, Interface, Proxy

TYPES = {
    "u": ArgumentType.Uint,
    "i": ArgumentType.Int,
    "f": ArgumentType.Fixed,
    "h": ArgumentType.FileDescriptor,
}


def _declare(name: str, creates: Any = None, **requests: str) -> Any:
    """Makes an interface from its requests' signatures, where "o" is a seat and "n" what it `creates`."""
    interface: Any = type(name, (Interface,), {"name": name, "version": 1})
    kinds = {letter: Argument(kind) for letter, kind in TYPES.items()}
    kinds |= {
        "o": Argument(ArgumentType.Object, interface=WlSeat),
        "n": Argument(ArgumentType.NewId, interface=creates),
    }
    members = {"interface": interface}
    for opcode, (request, signature) in enumerate(requests.items()):

        def send(self: Any, *arguments: object, opcode: int = opcode) -> Any:
            if creates:
                return self._marshal_constructor(opcode, creates, *arguments)
            return self._marshal(opcode, *arguments)

        send.__name__ = request
        members[request] = interface.request(*(kinds[letter] for letter in signature))(send)
    interface.proxy_class = type(f"{name}_proxy", (Proxy,), members)
    interface._gen_c()
    return interface


POINTER = _declare(
    "zwlr_virtual_pointer_v1",
    motion="uff",
    motion_absolute="uuuuu",
    button="uuu",
    axis="uuf",
    frame="",
    axis_source="u",
    axis_stop="uu",
    axis_discrete="uufi",
)
KEYBOARD = _declare("zwp_virtual_keyboard_v1", keymap="uhu", key="uuu", modifiers="uuuu")
POINTER_MANAGER = _declare("zwlr_virtual_pointer_manager_v1", POINTER, create_virtual_pointer="on")
KEYBOARD_MANAGER = _declare("zwp_virtual_keyboard_manager_v1", KEYBOARD, create_virtual_keyboard="on")
