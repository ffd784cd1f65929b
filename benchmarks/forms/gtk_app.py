"""Shows each form in GTK 3, on the system's Python: gtk_app.py FOLDER"""

from collections.abc import Callable
from typing import Any

import gi  # type: ignore[import-not-found]

from benchmarks.forms.rules import Exchange, on_leaving


def widget_for(field: dict[str, Any], gtk: Any) -> tuple[Any, Callable[[], str]]:
    kind, start = field["kind"], field["start"]
    if kind == "switch":
        switch = gtk.Switch(active=start == "on", halign=gtk.Align.START)
        return switch, lambda: "on" if switch.get_active() else "off"
    if kind == "slider":
        scale = gtk.Scale.new_with_range(gtk.Orientation.HORIZONTAL, 0, 100, 1)
        scale.set_value(int(start))
        scale.set_value_pos(gtk.PositionType.RIGHT)
        return scale, lambda: str(round(scale.get_value()))
    if kind == "spin":
        (spin := gtk.SpinButton.new_with_range(0, 100, 1)).set_value(int(start))
        return spin, lambda: str(spin.get_value_as_int())
    if kind == "combo":
        combo = gtk.ComboBoxText.new_with_entry()
        for word in field["words"]:
            combo.append_text(word)
        return combo, combo.get_active_text
    entry = gtk.Entry(text=start, width_chars=26)
    if field["words"]:
        words = gtk.ListStore(str)
        for word in field["words"][:: 2 if kind == "inline" else 1]:
            words.append([word])
        completer = gtk.EntryCompletion(model=words, inline_completion=kind == "inline")
        completer.set_text_column(0)
        entry.set_completion(completer)
    entry.connect("focus-out-event", lambda *_: entry.set_text(on_leaving(field, entry.get_text())))
    return entry, entry.get_text


def main() -> None:
    gi.require_version("Gtk", "3.0")
    from gi.repository import GLib, Gtk  # type: ignore[import-not-found]

    exchange, window = Exchange(), Gtk.Window(title="Consignment", default_width=560, default_height=380)

    def watch() -> bool:
        if form := exchange.new_form():
            for child in window.get_children():
                child.destroy()
            Gtk.Settings.get_default().props.gtk_font_name = f"DejaVu Sans {form['points']}"
            window.add(grid := Gtk.Grid(margin=24, row_spacing=18, column_spacing=16))
            made = [widget_for(field, Gtk) for field in form["fields"]]
            for row, (field, (widget, _)) in enumerate(zip(form["fields"], made, strict=True)):
                grid.attach(Gtk.Label(label=field["label"], xalign=0), 0, row, 1, 1)
                widget.set_size_request(-1 if field["kind"] == "switch" else 260, -1)
                grid.attach(widget, 1, row, 1, 1)
            grid.attach(button := Gtk.Button(label="Store", halign=Gtk.Align.START), 1, 9, 1, 1)
            button.connect("clicked", lambda _: exchange.tell(stored=[value() for _, value in made]))
            window.show_all()
            GLib.timeout_add(100, lambda: exchange.tell(shown=form["seed"]))
        return True

    GLib.timeout_add(100, watch)
    Gtk.main()


if __name__ == "__main__":
    main()
