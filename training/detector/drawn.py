"""Whole pages in made-up themes: quick, varied, and the only source of rulers, pictures and title bars."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from deskhand_parsers.geometry import Box
from training.detector import materials, scenes
from training.detector.canvas import WHITE, Canvas
from training.detector.materials import mix
from training.detector.page import Mark, Page
from training.detector.panes import PANES
from training.detector.scenes import Block, Scene, Widget
from training.detector.surroundings import EXTRAS


def render(rng: Random) -> Iterator[Page]:
    while True:
        scene, canvas = scenes.random_scene(rng), Canvas(rng, rng.randint(380, 620), 520)
        y = _menubar(canvas, scene.menubar) if scene.menubar else canvas.pad
        for block in scene.blocks:
            if y < canvas.image.height:
                y = _BLOCKS[block.kind](canvas, block, y) + rng.randint(0, canvas.size)
            if rng.random() < 0.65:
                y = rng.choice(EXTRAS + PANES)(canvas, y) + 4
        page = canvas.page().cropped(Box(0, 0, canvas.image.width, max(y + rng.randint(0, 40), 200)))
        page = page.with_rows()
        if scene.menu:
            page.paste(
                _menu(canvas, scene), rng.randint(0, 250), rng.choice([canvas.row, rng.randint(0, 150)])
            )
        yield page


def _menubar(c: Canvas, titles: list[str]) -> int:
    tall, gap = round(c.size * c.rng.uniform(1.5, 2.2)), round(c.size * c.rng.uniform(0.8, 1.7))
    c.fill(
        Box(0, 0, c.image.width, tall), c.rng.choice([c.colours.window, c.colours.field, c.colours.button])
    )
    x, underlined = gap // 2, c.rng.random() < 0.35
    for title in titles:
        width, lit = c.measure(title), c.rng.random() < 0.07
        if lit:
            c.fill(Box(x - gap // 2, 0, x + width + gap // 2, tall), c.colours.accent)
        c.text(x, tall // 2, title, "menuitem", WHITE if lit else None)
        if underlined:
            c.fill(Box(x, 0, x + c.measure(title[0]), 1).moved(0, (tall + c.size) // 2), c.colours.text)
        x += width + gap
    if c.rng.random() < 0.5:
        c.fill(Box(0, tall, c.image.width, tall + 1), c.colours.border)
    return tall + 2


def _menu(c: Canvas, scene: Scene) -> Page:
    rng, tall, left = c.rng, round(c.size * c.rng.uniform(1.45, 2.2)), round(c.size * c.rng.uniform(1.8, 2.8))
    width = left + max(c.measure(item.text + keys) for item, keys in scene.menu) + rng.randint(3, 7) * c.size
    c.marks, y, icons = [], 4, rng.choice([0, 0.6])
    c.fill(Box(0, 0, *c.image.size), rng.choice([c.colours.window, c.colours.field]))
    for item, keys in scene.menu:
        colour, middle = c.colours.faint if item.disabled else c.colours.text, y + tall // 2
        if not item.disabled and rng.random() < 0.1:
            c.fill(Box(1, y, width - 1, y + tall), c.colours.accent)
            colour = WHITE
        c.text(left, middle, item.text, "menuitem", colour)
        c.text(width - c.size - c.measure(keys), middle, keys, "text", rng.choice([colour, c.colours.faint]))
        if item.kind == "select":
            c.arrow(width - c.size, middle, colour, -1j)
        elif item.kind != "button":
            c.toggle(item, c.size // 2, middle)
        elif rng.random() < icons:
            c.icon(c.size // 3, middle, round(c.size * 1.2), item.disabled)
        y += tall
        if rng.random() < 0.25:
            c.fill(Box(2, y + 2, width - 2, y + 3), mix(c.colours.border, c.colours.window, 0.5))
            y += 5
    c.fill(Box(0, 0, width, y + 4), None, c.colours.border)
    return c.page().cropped(Box(0, 0, width, y + 4)).as_a("menu")


def _widgets(c: Canvas, block: Block, y: int) -> int:
    rng, left = c.rng, c.rng.randint(4, 30)
    gap, tall, top = rng.randint(2, c.size), c.row, y
    first = max((c.width_of(row[0]) for row in block.widgets if len(row) > 1), default=0)
    right_aligned, grouped = rng.random() < 0.3, block.kind == "form" and rng.random() < 0.2
    key_width = round(c.size * rng.uniform(2.4, 5.5))
    if block.kind == "keypad":
        gap, tall = rng.choice([0, 1, 2, 4, 6]), round(c.row * rng.choice([rng.uniform(1, 1.6)] * 4 + [2.6]))
    y += grouped * c.size
    for row in block.widgets:
        x = left
        for index, widget in enumerate(row):
            width = key_width if block.kind == "keypad" else c.width_of(widget)
            room = first if block.kind == "form" and index == 0 and len(row) > 1 else width
            start = x + (room - width) * (right_aligned and widget.kind == "label")
            c.widget(widget, Box(start, y, start + width, y + tall))
            x += room + gap + (0 if block.kind == "keypad" else c.size // 2)
        bare = all(widget.kind in ("label", "checkbox", "radio") for widget in row)
        y += max(round(c.size * 1.5), tall - 4) if bare else tall + gap
    if grouped:
        c.fill(Box(left - 3, top, c.image.width - 6, y + 8), None, c.colours.border, min(c.radius, 5))
    return y + 6 + 4 * grouped


def _toolbar(c: Canvas, block: Block, y: int) -> int:
    rng, size, x = c.rng, c.icon_size, c.rng.randint(2, 10)
    gap, captions = round(size * rng.uniform(0.25, 1)), rng.choices(["", "beside", "below"], [6, 1, 1])[0]
    tall = size + rng.randint(6, 16) + (captions == "below") * (c.size + 4)
    c.fill(Box(0, y, c.image.width, y + tall), rng.choice([c.colours.window, c.colours.button]))
    for widget in block.widgets[0]:
        caption, colour = widget.text.split()[0], c.colours.faint if widget.disabled else None
        width = max(size, c.measure(caption)) if captions == "below" else size
        middle = y + (tall - (captions == "below") * (c.size + 4)) // 2
        if not captions and rng.random() < 0.08:
            lit = Box(x, middle - size // 2, x + size, middle + size // 2).grown(3)
            c.fill(lit, mix(c.colours.window, c.colours.text, 0.12), c.colours.border, min(c.radius, 4))
            c.marks.append(Mark("button", lit, widget.disabled))
        c.icon(x + (width - size) // 2, middle, size, widget.disabled)
        if captions == "below":
            c.text(x + (width - c.measure(caption)) // 2, y + tall - c.size * 3 // 4, caption, "flat", colour)
        elif captions:
            width += 5 + c.text(x + size + 5, middle, caption, "flat", colour).width
        x += width + gap + bool(captions) * c.size // 2
        if rng.random() < 0.15:
            c.marks.append(Mark("icon", c.arrow(x + 3, middle, colour or c.colours.text), widget.disabled))
            x += c.size + gap // 2
        if rng.random() < 0.08:
            field = Widget(rng.choice(["input", "select"]), rng.choice(["", scenes.value(rng)[:9]]), 12)
            c.widget(field, Box(x, y + 2, x + c.width_of(field), y + tall - 2))
            x += c.width_of(field) + gap
        if rng.random() < 0.2:
            c.fill(Box(x, y + 4, x + 1, y + tall - 4), c.colours.border)
            x += gap
    c.marks.append(Mark("toolbar", Box(0, y, x, y + tall)))
    return y + tall


def _tabs(c: Canvas, block: Block, y: int) -> int:
    rng, x, titles = c.rng, c.rng.randint(0, 10), block.texts[0]
    current, boxed, closable = rng.randrange(len(titles)), rng.random() < 0.6, rng.random() < 0.3
    c.fill(Box(0, y + c.row - 1, c.image.width, y + c.row), c.colours.border)
    for index, title in enumerate(titles):
        box = Box(x, y, x + c.measure(title) + 2 * c.pad + 6 + closable * 2 * c.size, y + c.row)
        if boxed and index == current:
            c.fill(box, c.colours.window, c.colours.border)
            c.fill(Box(box.x1 + 1, box.y2 - 2, box.x2 - 1, box.y2), c.colours.window)
        elif boxed:
            c.fill(box._replace(y1=y + 2), mix(c.colours.window, c.colours.border, 0.3), c.colours.border)
        elif index == current:
            c.fill(box._replace(y1=box.y2 - 3), c.colours.accent)
        c.text(x + c.pad + 3, box.centre[1], title, "tab")
        if closable:
            c.cross(box.x2 - c.size, box.centre[1], c.colours.text)
        x = box.x2 - 1
    return y + c.row + 4


def _table(c: Canvas, block: Block, y: int) -> int:
    rng, left, top = c.rng, c.rng.randint(0, 20), y
    tall, inset = round(c.size * rng.uniform(1.3, 2.2)), max(4, c.pad // 2)
    widths = [
        max(map(c.measure, cells)) + 2 * inset + rng.randint(4, 50)
        for cells in zip(*block.texts, strict=True)
    ]
    aligns = rng.choices([0, 0.5, 1], [6, 1, 2], k=len(widths))
    grid, striped = rng.random() < 0.4, rng.random() < 0.3
    line = mix(c.colours.border, c.colours.field, rng.uniform(0, 0.6))
    for index, row in enumerate(block.texts + [[""] * len(widths)] * rng.choice([0, 0, 3])):
        x, lit = left, index > 0 and rng.random() < 0.1
        face = mix(c.colours.field, c.colours.text, 0.05 * (striped and index % 2))
        for text, width, align in zip(row, widths, aligns, strict=True):
            face = c.colours.accent if lit else face if index else c.colours.button
            c.fill(Box(x, y, x + width + 1, y + tall + 1), face, line if grid or not index else None)
            if grid or not index:
                c.marks.append(Mark("cell" if index else "header", Box(x, y, x + width, y + tall)))
            start = x + inset + round(align * (width - 2 * inset - c.measure(text)))
            c.text(start, y + tall // 2, text, "td", WHITE if lit else None)
            x += width
        y += tall
    c.fill(Box(left, top, left + sum(widths) + 1, y + 1), None, c.colours.border)
    return y + 4


def _lines(c: Canvas, block: Block, y: int) -> int:
    rng, usual = c.rng, c.font
    left, lines = rng.choice([0, rng.randint(2, 30)]), block.texts[0]
    c.font = materials.font(materials.random_family(rng, 0.5), c.size)
    step = round(c.size * rng.uniform(1.15, 1.6))
    box = Box(left, y, c.image.width - left, y + len(lines) * step + 8)
    if block.kind == "textarea":
        box = box._replace(y2=max(box.y2, y + c.row + c.size) + rng.choice([10, 30, 60, 150]))
        c.frame(box, c.colours.field, sunken=True, focused=rng.random() < 0.2)
        c.marks.append(Mark("textarea", box))
        if rng.random() < 0.3:
            c.scrollbar(Box(box.x2 - rng.randint(10, 18), y + 2, box.x2 - 2, box.y2 - 2))
    for index, line in enumerate(lines):
        while c.measure(line) > box.width - 24:
            line = line[:-3]
        c.text(left + 5, y + 4 + index * step + step // 2, line, "text")
    c.font = usual
    return box.y2 + 2


_BLOCKS = {"form": _widgets, "row": _widgets, "keypad": _widgets, "toolbar": _toolbar, "tabs": _tabs}
_BLOCKS |= {"table": _table, "textarea": _lines, "prose": _lines}
