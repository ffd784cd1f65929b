"""Turns AT-SPI's tree into widgets, and lays them on the X windows that show them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from Xlib import X, display, error

from deskhand.desktop.virtual import VirtualDesktop
from deskhand_parsers.geometry import Box
from deskhand_parsers.tree.alignment import Placement
from training.harvest.records import Command, Role
from training.harvest.widgets import Probe, Widget

Raw = dict[str, Any]

_NAMES: dict[Role, str] = {
    "button": "push-button button toggle-button push-button-menu",
    "checkbox": "check-box",
    "radio": "radio-button",
    "select": "combo-box",
    "input": "entry text password-text spin-button",
    "textarea": "terminal",
    "link": "link",
    "slider": "slider",
    "scrollbar": "scroll-bar",
    "tab": "page-tab",
    "menuitem": "menu menu-item check-menu-item radio-menu-item",
    "item": "list-item tree-item",
    "cell": "table-cell",
    "column_header": "table-column-header column-header",
    "row_header": "table-row-header row-header",
    "text": "label static heading",
    "icon": "icon image",
    "menubar": "menu-bar",
    "toolbar": "tool-bar",
    "tablist": "page-tab-list",
    "table": "table",
    "tree": "tree tree-table",
    "list": "list list-box",
    "statusbar": "status-bar",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_CUTTERS = {"gtk4": "scroll-pane", "libreoffice": "viewport"}
"""In these toolkits, other containers are smaller than what they hold."""
_CLASS_NAME = re.compile(r"([A-Z][a-z]*){2,}")
"""GTK 4 names a widget after its class where the app gave no name."""
_TITLE_BUTTONS = ("Close", "Maximize", "Minimize")


@dataclass
class _Window:
    widget: Widget
    client: Box
    is_popup: bool
    filled: bool = False


class Tree:
    def __init__(self, desktop: VirtualDesktop, toolkit: str, scale: float) -> None:
        self._toolkit, self._scale = toolkit, scale
        self._root = display.Display().screen().root
        script = Path(__file__).with_name("atspi_probe.py")
        self._probe = Probe(desktop, ["/usr/bin/python3", "-I", str(script), toolkit])
        self._windows: list[_Window] = []

    def commands(self) -> list[Command]:
        return [Command(**entry) for entry in self._probe.ask("menus")]

    def read(self) -> list[Widget]:
        """The windows and popups, lowest first."""
        self._windows = [found for each in self._root.query_tree().children if (found := _x_window(each))]
        overlays: list[Widget] = []
        for raw in self._probe.ask("windows"):
            if raw["role"] != "tool-tip" and (placed := self._place(raw)):
                window, placement = placed
                window.filled = True
                if raw["role"] in ("dialog", "alert", "file-chooser") or "modal" in raw["states"]:
                    window.widget.role = "dialog"
                for child in raw.get("children", ()):
                    widgets = self._convert(child, placement, raw)
                    # GTK 3 draws a popover in its window.
                    if child["role"] == "panel" and "modal" in child["states"]:
                        overlays.append(Widget("menu", widgets[0].box, children=widgets))
                    else:
                        window.widget.children += widgets
        for window in self._windows:
            if _is_misplaced(window.widget):
                window.widget.children = [w for w in window.widget.descendants() if w.role == "menubar"]
            if window.is_popup and not window.filled and window.client.height < 45 * self._scale:
                window.widget.role, window.widget.children = (
                    "tooltip",
                    [Widget("text", window.client.grown(-3))],
                )
        popups = [window.widget for window in self._windows if window.is_popup]
        return [window.widget for window in self._windows if not window.is_popup] + overlays + popups

    def _place(self, raw: Raw, popup: bool = False) -> tuple[_Window, Placement] | None:
        """The X window that shows a part of the tree. GTK 4 knows only its size, and leaves out the rim."""
        fits = []
        for window in (each for each in self._windows if not each.filled and each.is_popup >= popup):
            for scale in {1, self._scale}:
                box, shift = Placement(scale).apply(Box(*raw["box"])), (0, 0)
                if self._toolkit == "gtk4":
                    shift = window.client.centre[0] - box.centre[0], window.client.centre[1] - box.centre[1]
                fit = max(box.moved(*shift).iou(room) for room in (window.client, window.widget.box))
                fits.append((fit, window, Placement(scale, *shift)))
        good = [each for each in fits if each[0] > (0.5 if popup else 0.8)]
        return max(good, key=lambda each: each[0])[1:] if good else None

    def _convert(self, raw: Raw, placement: Placement, parent: Raw) -> list[Widget]:
        kind, inner = raw["role"], raw.get("children", [])
        is_gtk4 = self._toolkit == "gtk4"
        opens = kind in ("menu", "popup-menu") or (kind == "list" and parent["role"] == "combo-box")
        if opens or (is_gtk4 and raw.get("name") == "GtkPopover"):
            self._fill_popup(raw, placement)
            if is_gtk4 or kind != "menu" or parent["role"] not in ("menu", "menu-bar"):
                return []
            inner = []
        widget = _widget(raw, placement.apply(Box(*raw["box"])), is_gtk4)
        widget.children = [each for child in inner for each in self._convert(child, placement, raw)]
        if widget.role is None and kind != _CUTTERS.get(self._toolkit, kind):
            widget.box = Box(0, 0, 0, 0)
        widget.stacked = is_gtk4 and _is_stack(raw)
        if is_gtk4 and widget.role in ("button", "select", "tab", "menuitem"):
            _flatten(widget)
        if "sheet" in raw:
            return _sheet(widget, *raw["sheet"])
        if kind == "page-tab" and not is_gtk4 and self._toolkit != "qt":
            # GTK gives the box of the caption, and the page as its child.
            page, widget.children, widget.bare = widget.children, [], True
            return [widget, *page]
        if widget.role in ("table", "tree"):
            _mark_items(widget)
        return [widget]

    def _fill_popup(self, raw: Raw, placement: Placement) -> None:
        if not (entries := [each for each in raw.get("children", ()) if each["box"][0] > -(2**20)]):
            return
        room = Box.around(Box(*entry["box"]) for entry in entries)
        if placed := self._place({"box": raw["box"] if self._toolkit == "gtk4" else room}, popup=True):
            window, placement = placed
            window.filled = True
            window.widget.children = [
                each for entry in entries for each in self._convert(entry, placement, raw)
            ]


def _widget(raw: Raw, box: Box, is_gtk4: bool) -> Widget:
    kind, states, name = raw["role"], raw["states"], raw.get("name") or ""
    role = _ROLES.get(kind)
    is_toggle = raw.get("toggles") or name == "GtkSwitch"
    if role in ("button", "checkbox") and is_toggle and 1.5 < box.width / max(1, box.height) < 2.6:
        role = "switch"
    elif role == "input" and "multi-line" in states and box.height > 40:
        role = "textarea"
    elif role == "cell" and is_toggle:
        role = "checkbox"
    return Widget(
        role,
        box,
        "" if is_gtk4 and _CLASS_NAME.fullmatch(name) else name.strip(),
        raw.get("description") or "",
        raw.get("text") or "",
        raw.get("shortcut", ""),
        disabled=not {"sensitive", "enabled"} & set(states),
        checked="checked" in states or "pressed" in states,
        selected="selected" in states,
        expanded="expanded" in states if "expandable" in states else None,
        focused="focused" in states,
        fraction=raw.get("fraction"),
        masked=kind == "password-text",
        ticks=kind in ("check-menu-item", "radio-menu-item") or "checkable" in states,
        bare=is_gtk4 and role in ("button", "input", "tab", "menuitem", "slider"),
    )


def _is_misplaced(window: Widget) -> bool:
    """Until the pointer has been over it, LibreOffice puts its own drawing a menu bar too high."""
    menus, tools = (
        [each.box for each in window.descendants() if each.role == role] for role in ("menubar", "toolbar")
    )
    return any(bar.share_inside(menu) > 0.4 for bar in tools for menu in menus)


def _is_stack(raw: Raw) -> bool:
    """GTK 4 calls every page of a stack visible. A page has no place, or the same one as the others."""
    boxes = [Box(*child["box"]) for child in raw.get("children", ())]
    return len(boxes) > 1 and all(not any(box) or 2 * box.area > Box(*raw["box"]).area for box in boxes)


def _flatten(control: Widget) -> None:
    """GTK 4 lists a control's labels and not its icons, so both are left to the pixels."""
    inner = list(control.descendants())
    captions = [each.value for each in inner if each.value]
    if len(captions) < 3 and not any(each.role in ("input", "switch") for each in inner):
        control.bare = control.bare and not any(each.role == "button" for each in inner)
        control.value, control.children = "".join(captions[:1]), []
        control.name = control.value or control.name


def _mark_items(table: Widget) -> None:
    """GTK calls every list a table. One without headers over several columns holds items."""
    if sum(child.role == "column_header" for child in table.children) < 2:
        for cell in (child for child in table.children if child.role == "cell"):
            cell.role = "item"


def _sheet(table: Widget, first_row: list[list[int]], first_column: list[list[int]]) -> list[Widget]:
    """Calc's headers aren't in its tree. They lie along the table, as thick as a row and a number."""
    columns, rows = [Box(*box) for box in first_row], [Box(*box) for box in first_column]
    table.children = [
        Widget("cell", Box(c.x1, r.y1, c.x2, r.y2), textual=True) for r in rows for c in columns
    ]
    left, top = table.box[:2]
    heads = [Widget("column_header", Box(c.x1, top - 16, c.x2, top)) for c in columns]
    numbers = [Widget("row_header", Box(left - 30, r.y1, left, r.y2)) for r in rows]
    table.children += heads + numbers
    table.box = table.box._replace(x1=left - 30, y1=top - 16)
    return [table]


def _shown(window: Any, origin: Box) -> Box | None:
    attributes = window.get_attributes()
    if attributes.map_state != X.IsViewable or attributes.win_class != X.InputOutput:
        return None
    at = window.get_geometry()
    return Box(at.x, at.y, at.x + at.width, at.y + at.height).moved(origin.x1, origin.y1)


def _x_window(window: Any) -> _Window | None:
    """A child of the root: a popup, or Openbox's frame with the app's window and the title bar in it."""
    try:
        if not (box := _shown(window, Box(0, 0, 0, 0))) or min(box.width, box.height) < 8:
            return None
        parts = [(own, each) for each in window.query_tree().children if (own := _shown(each, box))]
        if window.get_wm_class() or not parts:
            return _Window(Widget("menu", box), box, is_popup=True)
        client = max((own for own, _ in parts), key=lambda own: own.area)
        frame = Widget("window", box)
        for own, part in parts:
            if own.y2 <= client.y1 and own.height > 10 and own.width > own.height * 3:
                frame.children.append(_title_bar(part, own))
        return _Window(frame, client, is_popup=False)
    except (error.BadWindow, error.BadDrawable):
        return None


def _title_bar(window: Any, box: Box) -> Widget:
    parts = sorted(own for each in window.query_tree().children if (own := _shown(each, box)))
    title = max(parts, key=lambda own: own.width * (own.height > 8))
    squares = [own for own in parts if own.height > 8 and abs(own.width - own.height) < 4]
    buttons = zip(_TITLE_BUTTONS, [own for own in squares if own.x1 > title.x1][::-1], strict=False)
    children = [Widget("icon", own) for own in squares if own.x1 < title.x1] + [Widget("text", title)]
    return Widget("titlebar", box, children=children + [Widget("button", own, name) for name, own in buttons])
