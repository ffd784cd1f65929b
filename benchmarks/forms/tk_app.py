"""Shows each form in Tk: tk_app.py FOLDER"""

import tkinter as tk
from collections.abc import Callable
from tkinter import font, ttk
from typing import Any

from benchmarks.forms.rules import Exchange, completion, on_leaving


def widget_for(field: dict[str, Any], parent: tk.Misc) -> tuple[tk.Widget, Callable[[], str]]:
    kind, value = field["kind"], tk.StringVar(value=field["start"])
    if kind == "switch":
        return ttk.Checkbutton(parent, variable=value, onvalue="on", offvalue="off"), value.get
    if kind == "slider":
        scale = tk.Scale(parent, to=100, resolution=5, orient="horizontal", length=220)
        scale.set(int(field["start"]))
        return scale, lambda: str(scale.get())
    if kind == "spin":
        return ttk.Spinbox(parent, to=100, textvariable=value), value.get
    if kind == "combo":
        return ttk.Combobox(parent, values=field["words"], textvariable=value), value.get
    entry = ttk.Entry(parent, textvariable=value)

    def complete(typed: str) -> None:
        if kind == "inline" and value.get() == typed and (word := completion(field, typed)):
            entry.insert("end", word[len(typed) :])
            entry.selection_range(len(typed), "end")
            entry.icursor(len(typed))

    entry.bind("<KeyRelease>", lambda event: complete(value.get()) if event.char.isalpha() else None)
    entry.bind("<FocusOut>", lambda _: value.set(on_leaving(field, value.get())))
    return entry, value.get


def main() -> None:
    exchange, root = Exchange(), tk.Tk()
    root.title("Consignment")
    root.geometry("560x380+200+120")

    def show(form: dict[str, Any]) -> None:
        for child in root.winfo_children():
            child.destroy()
        for name in ("TkDefaultFont", "TkTextFont"):
            font.nametofont(name).configure(family="DejaVu Sans", size=form["points"])
        (frame := ttk.Frame(root, padding=24)).pack(fill="both", expand=True)
        values = []
        for row, field in enumerate(form["fields"]):
            ttk.Label(frame, text=field["label"]).grid(row=row, column=0, sticky="sw", padx=8, pady=10)
            widget, value = widget_for(field, frame)
            widget.grid(row=row, column=1, sticky="w", pady=10)
            values.append(value)

        def store() -> None:
            button.focus_set()
            root.after(20, lambda: exchange.tell(stored=[value() for value in values]))

        (button := ttk.Button(frame, text="Store", command=store)).grid(row=9, column=1, sticky="w", pady=20)
        root.after(100, lambda: exchange.tell(shown=form["seed"]))

    def watch() -> None:
        if form := exchange.new_form():
            show(form)
        root.after(100, watch)

    watch()
    root.mainloop()


if __name__ == "__main__":
    main()
