"""Pages of real Tk widgets, classic and themed."""

from __future__ import annotations

import tkinter as tk
from collections.abc import Generator, Iterator, Sequence
from random import Random
from tkinter import font, ttk
from typing import Any

from deskhand_parsers.geometry import Box
from training.detector import materials, scenes
from training.detector.display import photograph, private_display
from training.detector.page import Mark, Page, ink_box
from training.detector.scenes import Block, Scene, Widget

THEMES = ["default"] * 4 + ["clam"] * 4 + ["alt", "classic", "winxpblue", "clearlooks", "aquativo", "arc"]
HELD_BACK = ["plastik", "radiance"]


def render(rng: Random, themes: Sequence[str] = THEMES) -> Generator[Page, None, None]:
    with private_display() as display:
        root = tk.Tk(display)
        root.withdraw()
        try:
            while True:
                yield _Form(rng, root, themes).page(display, scenes.random_scene(rng))
        finally:
            root.destroy()


def _box(widget: Any) -> Box:
    x, y = widget.winfo_rootx(), widget.winfo_rooty()
    return Box(x, y, x + widget.winfo_width(), y + widget.winfo_height())


def _part(widget: Any, x: int, y: int, width: int, height: int) -> Box:
    return Box(x, y, x + width, y + height).moved(*_box(widget)[:2]).overlap(_box(widget).grown(-2))


class _Form:
    def __init__(self, rng: Random, root: tk.Tk, themes: Sequence[str]) -> None:
        self.rng, self.kit = rng, rng.choice([tk, ttk]) if "default" in themes else ttk
        family = rng.choice(["DejaVu Sans", "Noto Sans", *[materials.random_family(rng)] * 2])
        size = rng.choice([12, 12, 13, 13, 14, 14, 15, 16, 18, 22])
        for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont", "TkHeadingFont"):
            font.nametofont(name).configure(family=family, size=-size)
        font.nametofont("TkFixedFont").configure(size=-size)
        self.font, style = font.nametofont("TkDefaultFont"), ttk.Style(root)
        root.tk.call("ttk::setTheme", rng.choice(themes) if self.kit is ttk else "default")
        style.configure("Treeview", rowheight=self.font.metrics("linespace") + rng.randint(1, 8))
        background = style.lookup("TFrame", "background") or "#d9d9d9"
        self.window = tk.Toplevel(root, background=background)
        self.window.geometry("+0+0")
        self.made: list[tuple[Any, Widget]] = []

    def page(self, display: str, scene: Scene) -> Page:
        if scene.menubar:
            bar = tk.Frame(self.window, relief="raised", borderwidth=1)
            bar.pack(fill="x")
            for title in scene.menubar:
                item = tk.Menubutton(bar, text=title, padx=6, underline=self.rng.choice([-1, 0]))
                item.pack(side="left")
                self.made.append((item, Widget("menuitem", title)))
        for block in scene.blocks:
            self._block(block)
        if self.rng.random() < 0.4:
            status = Widget("label", self.rng.choice([scenes.phrase(self.rng), scenes.sentence(self.rng)]))
            line = self._widget(self.window, status)
            line.configure(relief=self.rng.choice(["sunken", "flat"]), anchor="w")
            line.pack(fill="x")
        self.window.update()
        fields = [
            made for made, spec in self.made if spec.kind in ("input", "password", "textarea", "button")
        ]
        if fields:
            self.rng.choice(fields).focus_force()
        self.window.update()
        self.window.update()
        whole = _box(self.window)
        plain = photograph(display, whole, [])
        marks = [mark for made, spec in self.made for mark in self._marks(made, spec, plain)]
        page = Page(plain.image, marks).tightened().with_rows()
        if scene.menu:
            page.paste(self._menu(display, scene), self.rng.randint(0, 120), self.rng.randint(20, 60))
        self.window.destroy()
        return page

    def _menu(self, display: str, scene: Scene) -> Page:
        menu = tk.Menu(self.window, tearoff=False)
        for item, keys in scene.menu:
            menu.add_command(
                label=item.text, accelerator=keys, state="disabled" if item.disabled else "normal"
            )
        menu.post(0, 0)
        menu.activate(self.rng.randrange(len(scene.menu) * 3))
        menu.update()
        split = max(self.font.measure(item.text) for item, _ in scene.menu) + 7
        marks, tall = [], self.font.metrics("linespace")
        for index, (item, _) in enumerate(scene.menu):
            y = menu.yposition(index) + 3
            marks.append(Mark("menuitem", _part(menu, 3, y, split, tall), item.disabled))
            marks.append(
                Mark("text", _part(menu, split + 3, y, _box(menu).width - split - 7, tall), item.disabled)
            )
        return photograph(display, _box(menu), marks).as_a("menu")

    def _block(self, block: Block) -> None:
        rng, frame = self.rng, self.kit.Frame(self.window)
        margin = rng.choice([0, 4, 8, 16])
        frame.pack(fill="x", padx=margin, pady=margin // 2)
        gap = rng.choice([0, 0, 0, 2, 4, 6])
        sticky = rng.choice(["w", "w", "ew", "e"]) if block.kind != "keypad" else "nsew"
        for row, widgets in enumerate(block.widgets if block.kind != "toolbar" else []):
            for column, spec in enumerate(widgets):
                if made := self._widget(frame, spec):
                    side = "w" if spec.kind in ("checkbox", "radio") else sticky
                    side = "ew" if spec.kind == "switch" else side
                    made.grid(row=row, column=column, padx=gap, pady=gap, sticky=side)
        if block.kind == "textarea":
            text = tk.Text(frame, width=rng.randint(30, 60), height=rng.randint(3, 12), wrap="none")
            text.insert("1.0", "\n".join(block.texts[0]))
            text.pack(fill="x")
            self.made.append((text, Widget("textarea")))
        elif block.kind == "prose":
            for line in block.texts[0]:
                self._widget(frame, Widget("label", line)).pack(anchor="w")
        elif block.kind == "tabs":
            book = ttk.Notebook(frame)
            for title in block.texts[0]:
                book.add(ttk.Frame(book, height=16), text=title)
            book.pack(fill="x")
            self.made.append((book, Widget("tabs")))
        elif block.kind == "table":
            self._table(frame, *block.texts)

    def _table(self, frame: Any, header: list[str], *rows: list[str]) -> None:
        rng, columns = self.rng, list(range(len(header)))
        table = ttk.Treeview(
            frame, columns=columns, show="headings", height=len(rows) + rng.choice([0, 1, 4])
        )
        for column, title in enumerate(header):
            width = max(self.font.measure(row[column]) for row in (header, *rows)) + rng.randint(22, 80)
            table.heading(column, text=title, anchor=rng.choice(("center", "w")))
            table.column(column, width=width, anchor=rng.choice(("w", "w", "e", "center")))
        for row in rows:
            item = table.insert("", "end", values=row)
            if rng.random() < 0.15:
                table.selection_set(item)
        table.pack(anchor="w")
        self.made.append((table, Widget("table")))

    def _widget(self, frame: Any, spec: Widget) -> Any:
        rng, kit = self.rng, self.kit
        made: Any
        if spec.kind in ("label", "link"):
            made = kit.Label(frame, text=spec.text)
        elif spec.kind == "button":
            made = kit.Button(
                frame, text=spec.text, **({"width": spec.width} if spec.width > len(spec.text) else {})
            )
            made.configure(underline=0 if spec.checked else -1)
        elif spec.kind in ("checkbox", "radio"):
            made = (kit.Checkbutton if spec.kind == "checkbox" else kit.Radiobutton)(frame, text=spec.text)
            made.configure(variable=str(made), **{"onvalue" if spec.kind == "checkbox" else "value": 1})
            made.setvar(str(made), int(spec.checked))
        elif spec.kind in ("input", "password", "spin", "select"):
            maker = {"spin": kit.Spinbox, "select": ttk.Combobox}.get(spec.kind, kit.Entry)
            made = maker(frame, width=spec.width or 18)
            made.insert(0, spec.text)
            if spec.kind == "password":
                made.configure(show=rng.choice("**•"))
            elif spec.kind == "select" and rng.random() < 0.6:
                made.configure(state="readonly")
            elif rng.random() < 0.15:
                made.selection_range(0, "end")
        elif spec.kind == "slider":
            made = kit.Scale(frame, orient="horizontal", to=100, length=rng.randint(100, 260))
            made.set(rng.choice([0, rng.randrange(101)]))
            if kit is tk:
                made.configure(showvalue=False)
            spec = Widget("slider")  # disabled, it looks the same
        elif spec.kind == "switch":  # Tk has none
            made, spec = kit.Scrollbar(frame, orient="horizontal"), Widget("scrollbar")
            made.set(start := rng.choice([0, rng.uniform(0, 0.6)]), start + rng.uniform(0.15, 0.4))
        else:
            return None
        if spec.disabled or (spec.kind in ("button", "checkbox", "radio") and rng.random() < 0.2):
            made.configure(state="disabled" if spec.disabled else "active")
        self.made.append((made, spec))
        return made

    def _marks(self, made: Any, spec: Widget, plain: Page) -> Iterator[Mark]:
        box, width, tall = _box(made), self.font.measure(spec.text), self.font.metrics("linespace")
        if spec.kind in ("label", "link", "menuitem"):
            yield Mark("menuitem" if spec.kind == "menuitem" else "text", box.grown(-1), spec.disabled)
        elif spec.kind == "button":
            yield Mark("button", box, spec.disabled, text=spec.text)
            yield Mark(
                "text",
                _part(made, (box.width - width) // 2 - 2, (box.height - tall) // 2, width + 4, tall + 1),
                spec.disabled,
            )
        elif spec.kind in ("checkbox", "radio"):
            box = box.grown(-2 * (str(made["state"]) == "active" and self.kit is tk))  # inside the lit face
            split = ink_box(plain.image, box).x2 - width - 1
            if box.x2 < plain.box.x2 - 2:
                yield Mark(
                    spec.kind,
                    ink_box(plain.image, box._replace(x2=split)).grown(1),
                    spec.disabled,
                    spec.checked,
                )
            else:
                split = box.x1 + tall + 4
            yield Mark("text", box._replace(x1=split), spec.disabled)
        elif spec.kind in ("slider", "scrollbar"):
            yield Mark(spec.kind, box)
            parts = (made.identify(x, box.height // 2) for x in range(box.width))
            if held := [x for x, part in enumerate(parts) if part.endswith(("slider", "thumb", "grip"))]:
                yield Mark("thumb", _part(made, held[0], 0, held[-1] + 1 - held[0], box.height))
        elif spec.kind in ("textarea", "tabs", "table"):
            yield from {"textarea": _text_marks, "tabs": _tab_marks, "table": _table_marks}[spec.kind](made)
        else:
            yield Mark("select" if spec.kind == "select" else "input", box, spec.disabled, text=spec.text)
            if spec.text:
                first, last = (made.tk.call(made, "bbox", index) for index in (0, len(spec.text) - 1))
                room = _part(made, first[0], first[1] + 1, last[0] + last[2] - first[0] - 1, first[3] - 1)
                room = room._replace(x2=min(room.x2, box.x2 - (20 if spec.kind in ("select", "spin") else 4)))
                yield Mark("dots" if spec.kind == "password" else "text", room, spec.disabled)


def _text_marks(text: Any) -> Iterator[Mark]:
    yield Mark("textarea", _box(text))
    for line in range(1, int(text.index("end").split(".")[0])):
        if (place := text.dlineinfo(f"{line}.0")) and place[2] > 2:
            yield Mark(
                "text", _part(text, place[0], place[1], place[2] - 1, place[3]).overlap(_box(text).grown(-3))
            )


def _tab_marks(book: Any) -> Iterator[Mark]:
    bottom = book.nametowidget(book.select()).winfo_y()
    owners = [str(book.tk.call(book, "identify", "tab", x, bottom // 2)) for x in range(book.winfo_width())]
    for owner in sorted(set(owners) - {""}):
        yield Mark("tab", _part(book, owners.index(owner) + 3, 5, owners.count(owner) - 6, bottom - 8))


def _table_marks(table: Any) -> Iterator[Mark]:
    for index, item in enumerate(table.get_children()):
        for column in table["columns"]:
            if place := table.bbox(item, column):
                x, y, width, height = place
                yield Mark("td", _part(table, x + 2, y, width - 4, height))
                if index == 0:
                    yield Mark("header", _part(table, x, 0, width, y))
                    yield Mark("td", _part(table, x + 2, 4, width - 5, y - 6))
