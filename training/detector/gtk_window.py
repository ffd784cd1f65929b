"""Shows a scene in GTK 3 for each line of input, and prints where everything is."""

from __future__ import annotations

import importlib
import json
import sys
import time
from collections.abc import Iterator
from random import Random
from typing import Any

from training.detector import scenes
from training.detector.scenes import Block, Scene, Widget

importlib.import_module("gi").require_version("Gtk", "3.0")
Gtk = importlib.import_module("gi.repository.Gtk")

Found = tuple[Any, ...]
"""The fields of a Mark."""


def _icon(rng: Random, size: int) -> Any:
    theme = Gtk.IconTheme.get_default()
    return Gtk.Image.new_from_icon_name(
        rng.choice(sorted(theme.list_icons("Actions")) or ["edit-copy"]), size
    )


def _field(rng: Random, spec: Widget) -> Any:
    if spec.kind == "select":
        made = Gtk.ComboBoxText.new_with_entry() if rng.random() < 0.2 else Gtk.ComboBoxText()
        made.append_text(spec.text)
        made.set_active(0)
        return made
    if spec.kind == "spin":
        made = Gtk.SpinButton.new_with_range(0, 999, 1)
        made.set_value(int(spec.text))
        return made
    content = {"placeholder_text" if spec.hint else "text": spec.text}
    align = float(rng.random() < 0.1 and not spec.hint)
    if spec.width > 10 and rng.random() < 0.25:
        content["secondary_icon_name"] = rng.choice(
            ["edit-clear", "edit-clear-symbolic", "edit-find-symbolic"]
        )
    return Gtk.Entry(width_chars=spec.width, visibility=spec.kind == "input", xalign=align, **content)


def _range(rng: Random) -> Any:
    adjustment = Gtk.Adjustment(upper=130, page_size=30, value=rng.choice([0, rng.randrange(101)]))
    made = Gtk.Scale(draw_value=False) if rng.random() < 0.7 else Gtk.Scrollbar()
    made.set_properties(adjustment=adjustment, halign=Gtk.Align.START, valign=Gtk.Align.CENTER)
    if rng.random() < 0.3:
        made.set_properties(orientation=Gtk.Orientation.VERTICAL, height_request=110)
    else:
        made.set_size_request(rng.randint(100, 300), -1)
    return made


def _widget(rng: Random, spec: Widget) -> Any:
    if spec.kind in ("input", "password", "select", "spin"):
        made = _field(rng, spec)
    elif spec.kind in ("button", "icon_button"):
        made = (
            Gtk.Button(label="_" * (spec.text[0].isalpha()) + spec.text, use_underline=True)
            if spec.kind == "button"
            else Gtk.Button()
        )
        if spec.kind == "icon_button" or spec.checked:
            made.set_properties(image=_icon(rng, Gtk.IconSize.BUTTON), always_show_image=True)
        made.set_size_request(spec.width * 9 + 20, -1)
        made.get_style_context().add_class(
            rng.choices(["text-button", "suggested-action", "flat"], [16, 1, 1])[0]
        )
        if rng.random() < 0.1:
            made.set_state_flags(Gtk.StateFlags.PRELIGHT, False)
    elif spec.kind == "radio":
        other = Gtk.RadioButton()
        made = Gtk.RadioButton(label=spec.text, group=other)
        made.set_active(spec.checked)
        made.other = other
    else:
        made = {
            "checkbox": lambda: Gtk.CheckButton(label=spec.text, active=spec.checked),
            "switch": lambda: Gtk.Switch(
                active=spec.checked, halign=Gtk.Align.START, valign=Gtk.Align.CENTER
            ),
            "slider": lambda: _range(rng),
        }.get(spec.kind, lambda: Gtk.Label(label=spec.text, xalign=0))()
    if spec.kind in ("checkbox", "radio") and rng.random() < 0.1:
        made.set_state_flags(Gtk.StateFlags.PRELIGHT, False)
    made.set_sensitive(not spec.disabled)
    return made


def _header_bar(rng: Random, block: Block) -> Any:
    """Buttons with symbolic icons, in groups that share their borders."""
    bar, names = Gtk.HeaderBar(), sorted(Gtk.IconTheme.get_default().list_icons("Actions"))
    names = [name for name in names if name.endswith("-symbolic")] or ["edit-copy"]
    for index, spec in enumerate(block.widgets[0][:10]):
        if not index or rng.random() < 0.4:
            bar.add(group := Gtk.Box())
            group.get_style_context().add_class("linked")
        made = Gtk.Button.new_from_icon_name(rng.choice(names), Gtk.IconSize.BUTTON)
        made.set_sensitive(not spec.disabled)
        group.add(Gtk.Button(label=spec.text) if rng.random() < 0.15 else made)
    return bar


def _toolbar(rng: Random, block: Block) -> Any:
    if rng.random() < 0.5:
        return _header_bar(rng, block)
    style = rng.choices(
        [Gtk.ToolbarStyle.ICONS, Gtk.ToolbarStyle.BOTH, Gtk.ToolbarStyle.BOTH_HORIZ], [5, 1, 1]
    )[0]
    size = rng.choice([Gtk.IconSize.SMALL_TOOLBAR, Gtk.IconSize.LARGE_TOOLBAR])
    bar = Gtk.Toolbar(toolbar_style=style, icon_size=size, show_arrow=False)
    for spec in block.widgets[0][:12]:
        maker = rng.choices([Gtk.ToolButton, Gtk.MenuToolButton, Gtk.ToggleToolButton], [8, 1, 1])[0]
        item = maker(label=spec.text.split()[0], icon_widget=_icon(rng, size), is_important=spec.checked)
        item.set_sensitive(not spec.disabled)
        if rng.random() < 0.07:
            item = Gtk.ToolItem(child=_widget(rng, Widget(rng.choice(["input", "select"]), "", 12)))
        elif maker is Gtk.MenuToolButton:
            item.set_menu(Gtk.Menu())
        elif maker is Gtk.ToggleToolButton:
            item.set_active(True)
        bar.add(item)
        if rng.random() < 0.2:
            bar.add(Gtk.SeparatorToolItem())
    return bar


def _tabs(rng: Random, block: Block) -> Any:
    book, closable = Gtk.Notebook(), rng.random() < 0.4
    book.set_tab_pos(Gtk.PositionType.LEFT if rng.random() < 0.25 else Gtk.PositionType.TOP)
    for title in block.texts[0]:
        tab = Gtk.Box(spacing=4)
        tab.add(Gtk.Label(label=title))
        if closable:
            cross = Gtk.Image.new_from_icon_name("window-close-symbolic", Gtk.IconSize.MENU)
            tab.add(Gtk.Button(image=cross, relief=Gtk.ReliefStyle.NONE))
        tab.show_all()
        book.append_page(Gtk.Box(height_request=14), tab)
    return book


def _table(rng: Random, block: Block) -> Any:
    header, *rows = block.texts
    store = Gtk.ListStore(*[str] * len(header), str)
    names = sorted(Gtk.IconTheme.get_default().list_icons(rng.choice(["Places", "MimeTypes", "Actions"])))
    names = rng.choices(names or ["folder"], k=3)
    for row in rows:
        store.append([*row, rng.choice(names)])
    view = Gtk.TreeView(model=store, headers_visible=rng.random() < 0.8)
    view.set_size_request(-1, rng.choice([-1, 26 * len(rows) + 80]))
    if rng.random() < 0.4:
        view.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererPixbuf(xpad=3), icon_name=len(header)))
    for index, title in enumerate(header):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(xpad=6), text=index))
    if rng.random() < 0.6:
        rng.choice(view.get_columns()).set_properties(expand=True, sort_indicator=True)
    view.get_selection().select_path(rng.randrange(2 * len(rows)))
    return Gtk.Frame(child=view)


def _block(rng: Random, block: Block) -> Any:
    if block.kind in ("toolbar", "tabs", "table"):
        return {"toolbar": _toolbar, "tabs": _tabs, "table": _table}[block.kind](rng, block)
    if block.kind == "textarea":
        view = Gtk.TextView(monospace=rng.random() < 0.6, left_margin=rng.choice([0, 2, 6]))
        view.get_buffer().set_text("\n".join(block.texts[0]))
        shadow = rng.choice([Gtk.ShadowType.IN, Gtk.ShadowType.NONE])
        return Gtk.ScrolledWindow(child=view, shadow_type=shadow, height_request=rng.randint(110, 360))
    gap = rng.choice([0, 1, 2, 4]) if block.kind == "keypad" else rng.choice([4, 6, 12])
    grid = Gtk.Grid(row_spacing=gap // 2 + 1, column_spacing=gap, margin=rng.choice([2, 6, 12]))
    stretched = rng.random() < 0.4
    rows = block.widgets or [[Widget("label", line)] for line in block.texts[0]]
    for row, widgets in enumerate(rows):
        for column, spec in enumerate(widgets):
            made = _widget(rng, spec)
            made.set_hexpand(stretched and spec.kind in ("input", "select", "button"))
            grid.attach(made, column, row, 1, 1)
    return grid


def _window(rng: Random, scene: Scene) -> Any:
    window, column = Gtk.Window(default_width=420), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    if scene.menubar:
        bar = Gtk.MenuBar()
        for title in scene.menubar:
            bar.add(Gtk.MenuItem(label=title))
        column.add(bar)
    for block in scene.blocks:
        column.add(_block(rng, block))
    column.add(Gtk.Label(label=rng.choice(["", scenes.phrase(rng)]), xalign=rng.choice([0, 1]), margin=3))
    window.add(column)
    window.show_all()
    window.present()
    for _ in range(rng.randint(0, 8)):
        window.child_focus(Gtk.DirectionType.TAB_FORWARD)
    return window


def _menu(rng: Random, scene: Scene) -> Any:
    menu = Gtk.Menu()
    for spec, keys in scene.menu:
        if spec.kind in ("checkbox", "radio"):
            item = Gtk.CheckMenuItem(active=spec.checked, draw_as_radio=spec.kind == "radio")
        else:
            item = Gtk.MenuItem(submenu=Gtk.Menu()) if spec.kind == "select" else Gtk.MenuItem()
        line, shortcut = Gtk.Box(spacing=30), Gtk.Label(label=keys, name="shortcut", opacity=0.55)
        line.add(Gtk.Label(label=spec.text))
        line.pack_end(shortcut, False, False, 0)
        item.set_properties(child=line, sensitive=not spec.disabled)
        if rng.random() < 0.08:
            item.set_state_flags(Gtk.StateFlags.PRELIGHT, False)
        menu.add(item)
        if rng.random() < 0.25:
            menu.add(Gtk.SeparatorMenuItem())
    menu.show_all()
    menu.popup(None, None, lambda *_: (0, 0, True), None, 0, 0)
    return menu.get_toplevel()


def _place(widget: Any) -> tuple[int, int, int, int]:
    x, y = widget.translate_coordinates(widget.get_toplevel(), 0, 0)
    return x, y, x + widget.get_allocated_width(), y + widget.get_allocated_height()


def _entry_marks(entry: Any) -> Iterator[Found]:
    (x1, y1, x2, y2), off = _place(entry), not entry.is_sensitive()
    area, width = entry.get_text_area(), entry.get_layout().get_pixel_size()[0]
    left, right = x1 + area.x, x1 + area.x + area.width
    left, right = (
        (max(left, right - width), right) if entry.get_alignment() else (left, min(right, left + width))
    )
    kind = "dots" if not entry.get_visibility() else "text" if entry.get_text() else "hint"
    yield kind, (left, y1 + 4, right, y2 - 4), off, False
    if entry.props.secondary_icon_name:
        yield "icon", (x1 + area.x + area.width + 1, y1 + 4, x2 - 4, y2 - 4), off, False
    if isinstance(entry, Gtk.SpinButton):
        step = (x2 - x1 - 2 * area.x - area.width) // 2
        for edge in (x2 - step, x2):
            yield "icon", (edge - step + 8, y1 + 4, edge - 6, y2 - 4), off, False


def _range_marks(track: Any) -> Iterator[Found]:
    (x1, y1, x2, y2), (start, end), off = _place(track), track.get_slider_range(), not track.is_sensitive()
    is_level, is_slider = track.get_orientation() == Gtk.Orientation.HORIZONTAL, isinstance(track, Gtk.Scale)
    yield "slider" if is_slider else "scrollbar", (x1, y1, x2, y2), off, False
    middle = (y1 + y2 if is_level else x1 + x2) // 2
    half = min(9 if is_slider else 5, (y2 - y1 if is_level else x2 - x1) // 2)
    if is_level:
        yield "thumb", (x1 + start, middle - half, x1 + end, middle + half), off, False
    else:
        yield "thumb", (middle - half, y1 + start, middle + half, y1 + end), off, False


def _content_marks(view: Any) -> Iterator[Found]:
    x, y, right, _ = _place(view)
    if isinstance(view, Gtk.TextView):
        yield "textarea", _place(view), False, False
        for line in range(view.get_buffer().get_line_count()):
            start = view.get_buffer().get_iter_at_line(line)
            top, height = view.get_line_yrange(start)
            if not start.ends_line():
                yield "text", (x, y + top, right - 2, y + top + height), False, False
        return
    for column in view.get_columns():
        if view.get_headers_visible():
            x1, y1, x2, y2 = _place(column.get_button())
            yield "header", (x1, y1, x2, y2), False, False
            x2 -= 24 * column.get_sort_indicator()
            yield "td", (x1 + 2, y1 + 2, x2 - 3, y2 - 3), False, False
        for row in view.get_model():
            cell = view.get_cell_area(row.path, column)
            dx, dy = view.convert_bin_window_to_widget_coords(cell.x, cell.y)
            yield (
                "td" if column.get_title() else "icon",
                (x + dx + 2, y + dy + 1, x + dx + cell.width - 2, y + dy + cell.height - 1),
                False,
                False,
            )


def _own_marks(widget: Any, text_kind: str, in_select: bool) -> Iterator[Found]:
    box, off = _place(widget), not widget.is_sensitive()
    if isinstance(widget, Gtk.Label | Gtk.CellView):
        yield "text" if widget.get_name() == "shortcut" else text_kind, box, off, False
    elif isinstance(widget, Gtk.Toolbar):
        yield "toolbar", (*box[:2], _place(widget.get_children()[-1])[2], box[3]), False, False
    elif isinstance(widget, Gtk.Image):
        yield "cross" if text_kind == "tab" else "icon", box, off, False
    elif isinstance(widget, Gtk.CheckButton | Gtk.CheckMenuItem):
        is_radio = isinstance(widget, Gtk.RadioButton) or getattr(widget.props, "draw_as_radio", False)
        inset = 2 * isinstance(widget, Gtk.MenuItem)  # clear of the highlight of the next item
        indicator = (box[0] + inset, box[1] + inset, _place(widget.get_child())[0] - 1, box[3] - inset)
        yield "radio" if is_radio else "checkbox", indicator, off, widget.get_active()
    elif isinstance(widget, Gtk.Switch):
        yield "switch", box, off, widget.get_active()
    elif isinstance(widget, Gtk.Range):
        yield from _range_marks(widget)
    elif isinstance(widget, Gtk.ComboBox):
        yield "select", box, off, False
    elif isinstance(widget, Gtk.Button | Gtk.Entry) and not in_select:
        if isinstance(widget, Gtk.Entry):
            yield "input", box, off, False, widget.get_text()
        else:
            yield "button", box, off, False, (widget.get_label() or "").removeprefix("_")
    if isinstance(widget, Gtk.Entry):
        yield from _entry_marks(widget)


def _marks(widget: Any, text_kind: str = "text", in_select: bool = False) -> Iterator[Found]:
    if not widget.get_mapped():
        return
    if isinstance(widget, Gtk.TextView | Gtk.TreeView):
        yield from _content_marks(widget)
        return
    yield from _own_marks(widget, text_kind, in_select)
    if isinstance(widget, Gtk.Container):
        children: list[Any] = []
        widget.forall(children.append)
        kind = (
            "menuitem"
            if isinstance(widget, Gtk.MenuItem)
            else "tab"
            if isinstance(widget, Gtk.Notebook)
            else text_kind
        )
        for child in children:
            yield from _marks(child, kind, in_select or isinstance(widget, Gtk.ComboBox))


def main() -> None:
    shown: list[Any] = []
    for request in sys.stdin:
        part, seed, font, icons = json.loads(request)
        rng = Random(seed)
        scene = scenes.random_scene(rng)
        if part == "menu" and not scene.menu:
            print(json.dumps([None, []]), flush=True)
            continue
        while part == "window" and shown:
            shown.pop().destroy()
        Gtk.Settings.get_default().set_properties(
            gtk_font_name=font, gtk_icon_theme_name=icons, gtk_enable_animations=False
        )
        shown.append((_window if part == "window" else _menu)(rng, scene))
        for _ in range(6):
            time.sleep(0.025)
            while Gtk.events_pending():
                Gtk.main_iteration()
        shown[-1].get_display().sync()
        print(json.dumps([_place(shown[-1]), list(_marks(shown[-1]))]), flush=True)


if __name__ == "__main__":
    main()
