"""Shows a sheet in a GtkTreeView, on the system's Python: gtk_app.py SHEET.json EDITS.jsonl 3.0|4.0"""

import json
import sys
from pathlib import Path
from typing import Any

import gi  # type: ignore[import-not-found]


def main() -> None:
    gi.require_version("Gtk", sys.argv[3])
    from gi.repository import GLib, Gtk  # type: ignore[import-not-found]

    Gtk.init(*[[]] * (sys.argv[3] == "3.0"))
    sheet = json.loads(Path(sys.argv[1]).read_text())
    Gtk.Settings.get_default().props.gtk_font_name = f"{sheet['font']} {sheet['points']}"
    store = Gtk.ListStore(*[str] * len(sheet["columns"]))
    for cells in sheet["rows"]:
        store.append(cells)
    view = Gtk.TreeView(model=store, enable_grid_lines=3 if sheet["ruled"] else 0)

    def edit(_: Any, row: str, text: str, column: int) -> None:
        store[row][column] = text
        with Path(sys.argv[2]).open("a") as edits:
            print(json.dumps([int(row), column, text]), file=edits)

    for index, name in enumerate(sheet["columns"]):
        renderer = Gtk.CellRendererText(editable=True)
        renderer.connect("edited", edit, index)
        column = Gtk.TreeViewColumn(name, renderer, text=index)
        column.set_fixed_width(sheet["column_width"])
        view.append_column(column)
    pane = Gtk.ScrolledWindow(child=view)
    window = Gtk.Window(title="Grid trial", child=pane)
    window.set_default_size(*sheet["size"])
    for widget in (view, pane, window):
        widget.set_visible(True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
