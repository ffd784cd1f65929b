"""The app in Tk."""

from __future__ import annotations

import sys
import tkinter as tk
from collections.abc import Callable, Sequence
from pathlib import Path
from tkinter import ttk
from typing import Any

from benchmarks.drift.depot import Depot
from benchmarks.drift.layout import TEXT_SIZE, Control, Look, Pane
from benchmarks.drift.scenarios import CARRIERS


class TkApp:
    def __init__(self, store: Path, other_inbox: Path) -> None:
        self.root = tk.Tk()
        self.root.withdraw()
        self.depot = Depot(self, store, other_inbox)
        self._windows: dict[str, tk.Toplevel] = {}
        self._geometries: dict[str, str] = {}
        self._widgets: dict[str, Any] = {}
        self._values: dict[str, tk.StringVar] = {}

    def show(self, shown: Sequence[Pane], look: Look) -> None:
        names = {control.name for pane in shown for control in pane.controls}
        for name in self._widgets.keys() - names:
            self._widgets.pop(name).destroy()
        for title in self._windows.keys() - {pane.title for pane in shown}:
            self._windows.pop(title).destroy()
            del self._geometries[title]
        for number, pane in enumerate(shown):
            window = self._windows.get(pane.title) or self._open(pane, shown[:number])
            geometry = "{2}x{3}".format(*look.scaled((0, 0, *pane.size))) + "+{}+{}".format(*pane.corner)
            if self._geometries.get(pane.title) != geometry:
                self._geometries[pane.title] = geometry
                window.geometry(geometry)
            window.configure(background=look.theme.paper)
            for control in pane.controls:
                self._dress(self._widgets.get(control.name) or self._make(window, control), control, look)
        self.root.update_idletasks()

    def take_keyboard(self, field: str) -> None:
        self._widgets[field].focus_force()

    def value(self, name: str) -> str:
        return self._values[name].get()

    def pointer(self) -> tuple[int, int]:
        return self.root.winfo_pointerxy()

    def later(self, seconds: float, call: Callable[[], None]) -> None:
        self.root.after(round(seconds * 1000), call)

    def _open(self, pane: Pane, below: Sequence[Pane]) -> tk.Toplevel:
        window = self._windows[pane.title] = tk.Toplevel(self.root)
        window.title(pane.title)
        if below:
            window.transient(self._windows[below[-1].title])
            window.bind("<Visibility>", lambda _: self._make_modal())

        def on_press(event: tk.Event[tk.Misc]) -> None:
            # A modal window is also sent the clicks that it keeps from the others.
            # By its path, since tkinter has no object for a drop-down's list.
            under = window.tk.call("winfo", "containing", event.x_root, event.y_root)
            if event.widget is window and str(under) == str(window):
                self.depot.pressed(pane.title)

        window.bind("<ButtonPress-1>", on_press)
        for wheel in ("<Button-4>", "<Button-5>"):
            window.bind(wheel, lambda _: self.depot.scrolled(pane.title))
        window.bind(
            "<Key>", lambda event: self._on_key(event, pane.title) if event.widget is window else None
        )
        return window

    def _make_modal(self) -> None:
        top = list(self._windows.values())[-1]
        # An open drop-down has the grab, and only a pop-up takes it away.
        if top.winfo_viewable() and (top.title() == "Notice" or not self.root.tk.call("grab", "current")):
            top.grab_set()

    def _make(self, window: tk.Toplevel, control: Control) -> Any:
        name, depot = control.name, self.depot
        value = self._values[name] = tk.StringVar(value=CARRIERS[0] if control.kind == "choice" else "")
        value.trace_add("write", lambda *_: depot.edited(name))
        makers: dict[str, Callable[[], tk.Widget]] = {
            "label": lambda: tk.Label(window, anchor="w"),
            "button": lambda: tk.Button(window, command=lambda: depot.activated(name)),
            "field": lambda: tk.Entry(window, textvariable=value),
            "box": lambda: tk.Checkbutton(window, variable=value, onvalue="yes", offvalue="", anchor="w"),
            "choice": lambda: ttk.Combobox(window, textvariable=value, values=CARRIERS, state="readonly"),
        }
        widget = self._widgets[name] = makers[control.kind]()
        widget.bind("<Enter>", lambda _: depot.arrived(name))
        widget.bind("<ButtonPress-1>", lambda _: None if depot.pressed(name) else "break")
        widget.bind("<Key>", lambda event: self._on_key(event, name))
        return widget

    def _on_key(self, event: tk.Event[tk.Misc], name: str) -> None:
        if event.char and event.keysym != "Escape":
            self.depot.typed(name)

    def _dress(self, widget: Any, control: Control, look: Look) -> None:
        theme = look.theme
        paper = {"button": theme.button, "field": theme.field}.get(control.kind, theme.paper)
        options: dict[str, object] = {"font": (look.font, -round(TEXT_SIZE * look.scale))}
        if control.kind != "choice":
            options |= {"background": paper, "foreground": theme.ink, "highlightbackground": theme.paper}
        if control.kind == "field":
            options |= {"insertbackground": theme.ink, "highlightbackground": theme.faint}
        elif control.kind != "choice":
            options |= {"text": control.text, "state": "normal" if control.enabled else "disabled"}
            options |= {"disabledforeground": theme.faint, "activeforeground": theme.ink}
            options |= {"activebackground": theme.field if control.kind == "button" else theme.button}
        if control.kind == "box":
            options |= {"selectcolor": theme.field, "tristatevalue": "neither"}
        widget.configure(**options)
        x, y, width, height = look.scaled(control.place)
        widget.place(x=x, y=y, width=width, height=height)


def main(store: Path, inbox: Path, other_inbox: Path) -> None:
    app, orders = TkApp(store, other_inbox), inbox.open("r+b", buffering=0)
    app.root.tk.createfilehandler(orders, tk.READABLE, lambda *_: app.depot.obey(orders.readline().decode()))
    app.root.mainloop()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
