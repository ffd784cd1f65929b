"""Windows on sway, from its IPC."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, Literal

import i3ipc

from deskhand.core.errors import NoDesktopError
from deskhand.desktop.stack import Managed, Stack, cannot_arrange
from deskhand.desktop.wayland.compositor import NOWHERE, OWN_APP, Compositor, Request
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window

Node = dict[str, Any]
GONE = "Can't reach sway."
GONE_FIX = "Check that it is running, and that SWAYSOCK belongs to it."
COMMANDS = {"close": "kill", "full_screen": "fullscreen enable", "normal": "fullscreen disable"}


class Sway(Compositor):
    name = "sway's IPC"
    missing_guards = (
        "the corner fail-safe",
        "waiting for a busy app",
        "noticing a panel or menu over the target",
    )

    def __init__(self) -> None:
        try:
            self.ipc = i3ipc.Connection(os.environ["SWAYSOCK"])
        except OSError as error:
            raise NoDesktopError(GONE, fix=GONE_FIX) from error

    def command(self, text: str) -> bool:
        """Runs a command, and says whether sway carried it out."""
        try:
            return all(reply.success for reply in self.ipc.command(text))
        except OSError as error:
            raise NoDesktopError(GONE, fix=GONE_FIX) from error

    def stack(self) -> Stack:
        return stack_of(self._tree().ipc_data)

    def managed(self) -> list[Managed]:
        tree = self._tree()
        shown = {window.id: window for window in stack_of(tree.ipc_data).windows}
        found = [
            Managed(
                shown.get(each.id) or _window(each.ipc_data, dialog=False),
                "full_screen" if each.fullscreen_mode else "normal",
                _window(each.workspace().ipc_data | {"pid": None}, dialog=False).box,
            )
            for each in sorted(tree.descendants(), key=lambda each: each.id not in shown)
            if each.pid
        ]
        return [each for each in found if each.window.app.lower() != OWN_APP]

    def arrange(self, window_id: int, request: Request, box: Box = NOWHERE) -> None:
        """Its `kill` only asks the app to close."""
        if request not in COMMANDS:
            raise cannot_arrange("sway lays windows out itself", fix="Say “full screen”, or use sway's keys.")
        self.command(f"[con_id={window_id}] {COMMANDS[request]}")

    def _tree(self) -> Any:
        try:
            return self.ipc.get_tree()
        except (OSError, ValueError) as error:
            raise NoDesktopError(GONE, fix=GONE_FIX) from error

    def activate(self, window_id: int) -> None:
        self.command(f"[con_id={window_id}] focus")


def stack_of(tree: Node) -> Stack:
    views = sorted(_views(tree, floating=False), key=lambda view: not view[1])  # floating ones lie on top
    windows = [_window(node, dialog=floating and _has_parent(node, views)) for node, floating in views]
    focus = next((node["id"] for node, _ in views if node["focused"]), None)
    return Stack(tuple(window for window in windows if window.app.lower() != OWN_APP), (), focus)


def _has_parent(node: Node, views: list[tuple[Node, bool]]) -> bool:
    """sway names no parent. An older window of the same program counts, if it is tiled or larger."""

    def area(each: Node) -> int:
        return int(each["rect"]["width"] * each["rect"]["height"])

    older = (view for view in views if view[0]["pid"] == node["pid"] and view[0]["id"] < node["id"])
    return any(not floating or area(other) > area(node) for other, floating in older)


def _views(node: Node, *, floating: bool) -> Iterator[tuple[Node, bool]]:
    """Yields each visible window, and whether it floats. Of floating ones the topmost comes first."""
    if node.get("visible") and "pid" in node:
        yield node, floating
    for child in reversed(node["floating_nodes"]):
        yield from _views(child, floating=True)
    for child in node["nodes"]:
        yield from _views(child, floating=floating)


def _window(node: Node, *, dialog: bool) -> Window:
    rect, title_bar, pid = node["rect"], node["deco_rect"]["height"], node["pid"]
    box = Box(0, -title_bar, rect["width"], rect["height"]).moved(rect["x"], rect["y"])
    app = node.get("app_id") or node.get("window_properties", {}).get("class", "")
    kind: Literal["dialog", "window"] = "dialog" if dialog else "window"
    return Window(node["id"], box, node["name"] or "", app, kind, pid, None, pid, title_bar)
