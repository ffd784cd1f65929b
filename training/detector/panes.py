"""Trees, sheets, galleries and palettes. Each is drawn across a canvas from `y`, and returns its end."""

from __future__ import annotations

from itertools import accumulate, pairwise, product
from random import Random

from deskhand_parsers.geometry import Box
from training.detector import materials, scenes
from training.detector.canvas import BLACK, WHITE, Canvas
from training.detector.materials import mix
from training.detector.page import Mark


def tree_in(c: Canvas, box: Box) -> None:
    """A side bar, a file list or an outline."""
    rng, size, tall = c.rng, round(c.size * 1.25), round(c.size * c.rng.uniform(1.4, 2.3))
    c.fill(box, rng.choice([c.colours.field, c.colours.window]), rng.choice([None, c.colours.border]))
    nested, has_icons, has_ticks = (rng.random() < share for share in (0.7, 0.75, 0.12))
    same, gap, depth = rng.getrandbits(32), rng.randint(3, 9), 1
    light, ink = rng.choice([(c.colours.accent, WHITE), (mix(c.colours.field, c.colours.accent, 0.2), None)])
    for y in range(box.y1 + 4, box.y2 - tall, tall):
        x, middle, lit = box.x1 + 8 + nested * size * depth, y + tall // 2, rng.random() < 0.1
        if lit:
            c.fill(Box(box.x1 + 1, y, box.x2 - 1, y + tall), light)
        is_open = depth < 3 and rng.random() < 0.3
        if nested and (is_open or rng.random() < 0.5):
            c.expander(x - size // 2 - 2, middle, is_open, ink if lit else None)
        depth = depth + 1 if is_open else rng.choice([depth, rng.randint(1, depth)])
        if has_ticks:
            c.toggle(scenes.Widget("checkbox", checked=rng.random() < 0.5), x, middle)
            x += size + gap
        if has_icons:
            c.rng = Random(same) if rng.random() < 0.5 else rng
            c.icon(x, middle, size, ink=ink if lit else None)
            c.rng, x = rng, x + size + gap
        name = c.fitted(scenes.phrase(rng, 2), box.x2 - x - 20)
        end = c.text(x, middle, name, "td", ink if lit else None).x2
        if end + 30 < box.x2 - 9 * c.size:
            value = c.fitted(scenes.value(rng), 9 * c.size - 20)
            c.text(box.x2 - 9 * c.size, middle, value, "td", ink if lit else None)
    if rng.random() < 0.4:
        c.scrollbar(box._replace(x1=box.x2 - rng.randint(9, 17)))


def tree(c: Canvas, y: int) -> int:
    box = Box(0, y, c.rng.randint(220, c.image.width), y + c.size * c.rng.randint(8, 16))
    tree_in(c, box)
    return box.y2


def sheet(c: Canvas, y: int) -> int:
    """A ruled grid with numbered rows, whose values may stand close to the rules."""
    rng, colours = c.rng, c.colours
    tall, usual, first = round(c.size * rng.uniform(1.35, 1.9)), rng.uniform(5, 8), rng.choice([1, 1, 8, 97])
    widths = [c.measure(str(first + 9)) + rng.randint(6, 30)]
    while sum(widths) < c.image.width:
        widths.append(round(c.size * rng.choice([usual, usual, rng.uniform(3, 14)])))
    line, filled = mix(colours.field, colours.text, rng.uniform(0.08, 0.3)), rng.choice([0, 0.3, 0.6, 0.9])
    head = rng.choice([colours.button, colours.window, mix(colours.field, colours.text, 0.04)])
    titles, rows, inset = rng.random() < 0.25, rng.randint(5, 10), rng.randint(2, 5)
    aligns, cells = [rng.choice([0.5, 0.5, 1]), *rng.choices([0, 0.5, 1], [5, 1, 3], k=len(widths))], []
    for row, (column, (left, right)) in product(range(rows), enumerate(pairwise([0, *accumulate(widths)]))):
        cell = Box(left, y + row * tall, right, y + (row + 1) * tall)
        face = colours.field if row and column else head
        face = mix(face, colours.accent, 0.25) if rng.random() < 0.03 else face
        c.fill(Box(*cell[:2], cell.x2 + 1, cell.y2 + 1), face, line)
        c.marks.append(Mark("cell" if row and column else "header", cell))
        if row and column:
            text = scenes.value(rng) * (rng.random() < filled)
            cells.append(cell)
        else:
            text = str(first + row - 1) if row else scenes.phrase(rng) if titles else chr(64 + column)
        text = c.fitted(text * bool(row or column), cell.width - 2 * inset)
        align = aligns[column] if row else 0.5
        x = left + inset + round(align * (cell.width - 2 * inset - c.measure(text)))
        c.text(x, cell.centre[1], text, "td")
    chosen, rim = rng.choice(cells), rng.choice([colours.accent, colours.text])
    for by in (0, 1):
        c.fill(chosen.grown(by), None, rim)
    return y + rows * tall


def chart(c: Canvas, y: int) -> int:
    """A grid of small squares with a sign in most, as a character map or a calendar is."""
    rng, side = c.rng, round(c.size * c.rng.uniform(1.5, 2.6))
    line, rows = mix(c.colours.field, c.colours.text, rng.uniform(0.1, 0.35)), rng.randint(3, 5)
    blank, columns = rng.choice([c.colours.field, c.colours.window, c.colours.button]), rng.randint(7, 20)
    first, last = rng.randrange(columns), rng.randint(columns, rows * columns)
    for row, column in product(range(rows), range(columns)):
        cell = Box(0, 0, side, side).moved(8 + column * side, y + row * side)
        sign = rng.choice(scenes.KEYS)[:2] * (first <= row * columns + column < last)
        c.fill(Box(*cell[:2], cell.x2 + 1, cell.y2 + 1), c.colours.field if sign else blank, line)
        c.marks.append(Mark("cell", cell))
        c.text(cell.centre[0] - c.measure(sign) // 2, cell.centre[1], sign, "td")
    return y + rows * side + 2


def gallery(c: Canvas, y: int) -> int:
    rng, width = c.rng, c.rng.choice([48, 64, 96, 128, c.rng.randint(50, 240)])
    height, gap = round(width * rng.choice([0.56, 0.66, 0.75, 1, 1.3])), rng.choice([3, 6, 12, 20, 40])
    height, kind = min(height, 150), rng.choice(["", "", "td", "a", "text"])
    c.fill(
        Box(0, y, c.image.width, y + height + 2 * c.size + 8), rng.choice([c.colours.field, c.colours.window])
    )
    for x in range(rng.randint(4, 30), c.image.width - 30, width + gap)[: rng.choice([1, 3, 9, 9])]:
        c.thumbnail(Box(x, y + 6, x + width, y + 6 + height))
        if kind:
            name = c.fitted(scenes.phrase(rng), width + gap - 14)
            c.text(x + (width - c.measure(name)) // 2 * (kind != "a"), y + height + 6 + c.size, name, kind)
    return y + height + 2 * c.size + 8


def palette(c: Canvas, y: int) -> int:
    rng, tall = c.rng, c.rng.choice([12, 14, 16, 18, 20, 24, 32])
    wide, gap, rows = (
        tall * rng.choice([2, 2, 2, 3, 4]) // 2,
        rng.choice([0, 1, 2, 3, 4, 6]),
        rng.randint(1, 4),
    )
    radius, left = rng.choice([0, 0, 0, 3, tall // 2 * (gap > 1)]), rng.randint(4, 100)
    border = rng.choice([None, c.colours.border, c.colours.border, BLACK])
    for column in range(rng.randint(4, 14)):
        hue = materials.any_colour(rng, rng.choice([0, 1, 1, 1, rng.random()]), rng.uniform(0.3, 1))
        for row in range(rows):
            box = Box(0, 0, wide, tall).moved(left + column * (wide + gap), y + 4 + row * (tall + gap))
            own = materials.any_colour(rng, rng.random(), rng.random())
            c.smooth(box, mix(hue, WHITE, row / 5) if tall % 3 else own, radius, border)
            c.marks.append(Mark("swatch", box))
    return y + 8 + rows * (tall + gap)


def toolbox(c: Canvas, y: int) -> int:
    """A docked panel: a title with a cross, and tools set closely in rows."""
    rng, size = c.rng, c.rng.choice([14, 16, 16, 18, 22, 24])
    step, left, columns = size + rng.randint(1, 12), rng.randint(2, 200), rng.choice([1, 2, 4, 6, 9])
    right = left + max(columns * step, 10 * c.size)
    c.fill(Box(left, y, right, y + c.row), mix(c.colours.window, c.colours.text, rng.choice([0, 0.08])))
    c.text(left + 4, y + c.row // 2, c.fitted(scenes.phrase(rng, 2), 6 * c.size), "text")
    c.icon(right - 3 * c.size, y + c.row // 2, c.size - 1)
    c.cross(right - c.size, y + c.row // 2, c.colours.text)
    rows = rng.randint(2, 5)
    for row, column in product(range(rows), range(columns)):
        c.icon(left + 3 + column * step, y + c.row + row * step + step // 2, size, rng.random() < 0.15)
    return y + c.row + rows * step


def settings(c: Canvas, y: int) -> int:
    """Rows with a title at the left and a control at the far right."""
    rng, left = c.rng, c.rng.randint(4, 40)
    right, tall = rng.randint(min(340, c.image.width), c.image.width) - 6, c.row + rng.randint(4, 24)
    face, has_icons = rng.choice([c.colours.window, c.colours.field]), rng.random() < 0.4
    for kind in rng.choices(["switch", "slider", "select", "button"], [6, 2, 1, 1], k=rng.randint(2, 5)):
        widget = scenes.Widget(kind, scenes.word(rng), 0, rng.random() < 0.2, rng.random() < 0.5)
        c.fill(Box(left, y, right, y + tall), face, mix(c.colours.border, face, 0.6), min(c.radius, 6))
        start, middle = right - 10 - min(c.width_of(widget), (right - left) // 2), y + tall // 2
        if has_icons:
            c.icon(left + 10, middle, c.size + 4, widget.disabled)
        x, colour = left + 10 + has_icons * 2 * c.size, c.colours.faint if widget.disabled else None
        c.text(x, middle, c.fitted(scenes.phrase(rng, 4), start - x - 4 * c.size), "text", colour)
        if kind == "switch" and has_icons:
            c.text(start - 3 * c.size, middle, "On" if widget.checked else "Off", "text", colour)
        c.widget(widget, Box(start, middle - c.row // 2, right - 10, middle + c.row // 2))
        y += tall - 1
    return y + 2


def field_bars(c: Canvas, y: int) -> int:
    """Fields that take all the room there is, as for a search or a file's name, perhaps under a title bar."""
    rng, gap = c.rng, c.rng.choice([0, 1, 4, 8])
    y = caption_bar(c, y) if rng.random() < 0.4 else y
    for _ in range(rng.randint(1, 3)):
        x, right, y = rng.choice([0, 6]), c.image.width - rng.choice([0, 1, 6, 40]), y + gap
        if rng.random() < 0.6:
            x = c.text(x, y + c.row // 2, scenes.phrase(rng, 1) + ":", "text").x2 + rng.randint(6, 16)
        for kind in rng.choices(["icon_button", "button"], k=rng.choice([0, 0, 1, 2, 3])):
            button = scenes.Widget(kind, scenes.phrase(rng, 1), disabled=rng.random() < 0.3)
            if (left := right - c.width_of(button)) - x > 12 * c.size:
                c.widget(button, Box(left, y, right, y + c.row))
                right = left - 6
        text = rng.choice(["", scenes.value(rng), scenes.phrase(rng), f"{scenes.word(rng)}.txt"])
        field = scenes.Widget("input", text, hint=bool(text) and rng.random() < 0.3)
        c.widget(field, Box(x, y, max(right, x + 60), y := y + c.row))
        y += 4
    return y


def caption_bar(c: Canvas, y: int) -> int:
    """The title of a window or a dock, with small buttons set closely."""
    rng, tall, right = c.rng, c.rng.randint(17, 28), c.rng.randint(200, c.image.width)
    face = rng.choice([c.colours.window, c.colours.accent, materials.any_colour(rng, rng.random() / 2, 0.25)])
    ink, shine = (
        mix(WHITE if sum(face) < 450 else BLACK, face, rng.uniform(0, 0.3)),
        rng.choice([0, 0.15, 0.3]),
    )
    for row in range(tall):
        c.fill(Box(0, y + row, right, y + row + 1), mix(face, WHITE, shine * (1 - row / tall)))
    c.fill(Box(0, y, right, y + tall), None, rng.choice([face, c.colours.border, BLACK]))
    middle, half, thick = y + tall // 2, rng.randint(3, 5), rng.choice([1, 2, 2])
    if c.size < tall - 3:
        c.text(
            rng.choice([6, right // 4]), middle, c.fitted(scenes.phrase(rng), right // 2 - 30), "text", ink
        )
    look = rng.choice(["plain", "plain", "arrows", "boxed", "boxed"])
    step = 2 * half + rng.choice([3, 4, 4, 5, 8] if look == "boxed" else range(4, 13))
    for place in range(2 if look == "boxed" else rng.choice([3, 3, 4])):
        x = right - half - 6 - place * step
        box = Box(x, middle, x + 1, middle + 1).grown(half)
        corners = [(box.x1, box.y1), (box.x2 - 1, box.y2 - 1), (box.x1, box.y2 - 1), (box.x2 - 1, box.y1)]
        if look == "boxed":
            c.fill(box.grown(1), None, ink, 1)
        if place == 0:
            c.pen.line(corners[:2], ink, 1 if look == "boxed" else thick)
            c.pen.line(corners[2:], ink, 1 if look == "boxed" else thick)
        elif look == "arrows":
            box = c.arrow(x, middle, ink, (-1) ** place)
        elif place == 2:
            c.fill(box := box._replace(y1=box.y2 - thick), ink)
        else:
            c.pen.rectangle(corners[:2], None, ink) if look != "boxed" else c.fill(box.grown(-1), None, ink)
            c.fill(box._replace(y2=box.y1 + thick), ink)
        c.marks.append(Mark("icon" if place else "cross", box.grown(look == "boxed").at_least(6)))
    if look != "boxed":
        c.marks.append(Mark("window", Box(0, y, right, y + tall)))
    elif c.size < tall - 3:
        c.text(right + rng.randint(4, 14), middle, scenes.phrase(rng), "text")  # the next dock's title
    return y + tall


def idle_tools(c: Canvas, y: int) -> int:
    """A toolbar in which whole groups are disabled, as they are before a document is opened."""
    rng, size, x, off = c.rng, c.rng.choice([16, 16, 22, 24, 24, 32]), 6, False
    gap, is_framed = rng.randint(7, 22), rng.random() < 0.25
    while x < c.image.width - size:
        off = off != (rng.random() < 0.35)
        box = Box(x, y + 8, x + size, y + 8 + size).grown(gap // 2)
        if is_framed:
            c.frame(box, c.colours.window if off else c.colours.button, sunken=False, faded=off)
            c.marks.append(Mark("button", box, off))
        c.icon(x, box.centre[1], size, off)
        x += size + gap
    return y + size + 20


PANES = (
    [tree, field_bars] * 3
    + [caption_bar, idle_tools, sheet, gallery, settings] * 2
    + [chart, palette, toolbox]
)
