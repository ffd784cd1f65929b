"""Reads a window's closed menus from AT-SPI, a whole level of them at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from deskhand_parsers.tree.bus import CHECKED, ENABLED, App

_MENU_BAR = 34
_TICKABLE = (8, 45)  # the roles of a check menu item and a radio menu item
_BAR_DEPTH = 7
_MAX_LEVEL = 150
_MAX_DEPTH = 4
_MAX_ENTRIES = 60
"""A longer submenu is a list of fonts or languages."""

_Path = tuple[str, ...]


def describe_menus(app: App, window: str, only: Sequence[str] = ()) -> list[dict[str, Any]]:
    """Gives the fields of a TreeEntry for each entry of a window's bar.

    With `only`, it gives the entries of that one menu, and with their state.
    """
    bar = _menu_bar(app, window)
    return list(_entries(app, bar, tuple(only))) if bar else []


def _menu_bar(app: App, window: str) -> str | None:
    level = [window]
    for _ in range(_BAR_DEPTH):
        level = [child for own in app.children(level) for child in own][:_MAX_LEVEL]
        roles = app.call(level, "Accessible.GetRole")
        if _MENU_BAR in roles:
            return level[roles.index(_MENU_BAR)]
    return None


def _entries(app: App, bar: str, only: _Path) -> Iterator[dict[str, Any]]:
    level: list[tuple[_Path, str]] = [((), child) for child in app.children([bar])[0]]
    while level:
        nodes, below = [node for _, node in level], []
        details = _details(app, nodes) if only and level[0][0] == only else [{} for _ in nodes]
        names = [" ".join((name or "").split("\t")[0].split()) for name in app.get(nodes, "Accessible.Name")]
        for (menu, _), name, children, more in zip(level, names, app.children(nodes), details, strict=True):
            # Qt puts a nameless list between an entry and its submenu's entries.
            path = (*menu, name) if name else menu
            if name and (not only or menu == only):
                yield {"path": path, "opens": bool(children), **more}
            if path == only[: len(path)] if only else len(path) < _MAX_DEPTH:
                below += [(path, child) for child in children[:_MAX_ENTRIES]]
        level = below


def _details(app: App, nodes: list[str]) -> list[dict[str, Any]]:
    roles, bindings = app.call(nodes, "Accessible.GetRole"), app.call(nodes, "Action.GetKeyBinding", "i", 0)
    return [
        {
            "keys": keys or "",
            "enabled": bool(state & ENABLED),
            "ticked": True if state & CHECKED else False if role in _TICKABLE else None,
        }
        for state, role, keys in zip(app.states(nodes), roles, bindings, strict=True)
    ]
