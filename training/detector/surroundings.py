"""What real screens hold besides controls, and is easily taken for them."""

from __future__ import annotations

from itertools import product
from random import Random

from deskhand_parsers.geometry import Box
from training.detector import materials, scenes
from training.detector.canvas import WHITE, Canvas
from training.detector.materials import mix
from training.detector.page import Mark, Page


def on_desktop(rng: Random, content: Page, behind: Page | None = None) -> Page:
    """Gives any page a title bar, and either wallpaper or, as a dialog, another page behind it."""
    width, height = content.box.width, content.box.height
    bar = _title_bar(rng, width).as_a("dialog" if behind else "window")
    margins = [50, 140] if behind else [20, 50, 140]
    left, top, right, bottom = (rng.randint(20 if behind else 2, rng.choice(margins)) for _ in range(4))
    desktop = Page(materials.picture(rng, left + width + right, top + bar.box.height + height + bottom))
    if behind:
        for x, y in product(*map(range, (0, 0), desktop.box[2:], behind.box[2:])):
            desktop.paste(behind, x, y)
    outline = Box(left, top, left + width, top + bar.box.height + height).grown(rng.choice([0, 1, 1, 2]))
    desktop.image[outline.slices] = rng.randint(40, 170)
    desktop.paste(bar, left, top)
    desktop.paste(content, left, top + bar.box.height)
    return desktop


def _traffic_lights(bar: Canvas, middle: int) -> None:
    half = bar.size // 2
    for place, colour in enumerate([(255, 95, 87), (254, 188, 46), (40, 200, 64)]):
        x = bar.size + place * 3 * bar.size // 2
        light = Box(x, middle, x, middle).grown(half)
        bar.fill(light, colour, None, half)
        bar.marks.append(Mark("icon", light))


def _title_bar(rng: Random, width: int) -> Page:
    bar = Canvas(rng, width, 64)
    size, tall = bar.size, min(64, round(bar.size * rng.uniform(1.4, 2.3)))
    pale = mix(bar.colours.accent, WHITE, 0.3)
    face, ink = rng.choice(
        [(bar.colours.accent, WHITE), (pale, WHITE), (bar.colours.button, bar.colours.text)]
    )
    shine = rng.choice([0, 0.25])
    for y in range(tall):
        bar.fill(Box(0, y, width, y + 1), mix(face, WHITE, shine * (1 - y / tall)))
    is_mac = rng.random() < 0.15
    if is_mac:
        _traffic_lights(bar, tall // 2)
    elif rng.random() < 0.6:
        bar.icon(3, tall // 2, min(tall - 2, size + 3))
    bar.font = materials.font(bar.family, size, bold=rng.random() < 0.6)
    title = scenes.phrase(rng, 4)[: max(1, (width - 10 * size) // size)]
    centred = (width - bar.measure(title)) // 2
    bar.text(centred if is_mac else rng.choice([2 * size, centred]), tall // 2, title, "text", ink)
    step, half, boxed = round(size * rng.uniform(1.3, 2.2)), size // 3, rng.random() < 0.4
    for place in range(0 if is_mac else rng.choice([1, 3, 3])):
        x, y = width - step // 2 - 2 - place * step, tall // 2
        if boxed:
            bar.fill(Box(x, y, x + 1, y + 1).grown(half + 3), None, mix(face, (0, 0, 0), 0.35), 1)
        if place:
            glyph = Box(-half, -half if place == 1 else half - 2, half + 1, half + 1).moved(x, y)
            bar.fill(glyph, None, ink)
            bar.marks.append(Mark("icon", glyph))
        else:
            bar.cross(x, y, ink)
    return bar.page().cropped(Box(0, 0, width, tall))


def _ruler(c: Canvas, y: int) -> int:
    step, tall = c.rng.randint(5, 14), c.rng.randint(12, 22)
    c.fill(Box(0, y, c.image.width, y + tall), c.colours.field, c.colours.border)
    for index, x in enumerate(range(10, c.image.width, step)):
        if index % 8 == 0 and tall > c.size + 2:
            c.text(x - c.size // 3, y + tall // 2, str(index // 8), "text")
        else:
            length = 2 + 3 * (index % 2 == 0)
            c.fill(Box(x, y + (tall - length) // 2, x + 1, y + (tall + length) // 2), c.colours.text)
    return y + tall


def _rule(c: Canvas, y: int) -> int:
    """A separator or a progress bar."""
    tall = c.rng.choice([1, 1, 2, 6, 10, 14])
    c.fill(Box(4, y, c.image.width - 4, y + tall), mix(c.colours.window, c.colours.border, 0.5))
    c.fill(Box(4, y + 1, c.rng.randint(30, 300), y + tall - 1), c.colours.accent, None, min(c.radius, 3))
    return y + tall


def _heading(c: Canvas, y: int) -> int:
    usual, size = c.font, min(48, round(c.size * c.rng.choice([1, 1.2, 1.5, 2, 2.6])))
    c.font = materials.font(c.family, size, bold=c.rng.random() < 0.7)
    text = c.rng.choice([scenes.phrase(c.rng, 4), scenes.value(c.rng), str(c.rng.randint(0, 9))])
    c.text(c.rng.randint(4, 200), y + size * 3 // 4, text, "text")
    c.font = usual
    return y + size * 3 // 2


def _large_icons(c: Canvas, y: int) -> int:
    size = c.rng.choice([32, 48, 48, 64, 96])
    for index in range(c.rng.randint(2, 5)):
        name, x = scenes.phrase(c.rng, 2)[:8].strip(), 60 + index * max(130, 7 * c.size)
        c.icon(x - size // 2, y + size // 2, size)
        c.text(x - c.measure(name) // 2, y + size + c.size, name, "td")
    return y + size + 2 * c.size


def _code(c: Canvas, y: int) -> int:
    """An editor with line numbers, fold marks and coloured words."""
    rng, usual, count = c.rng, c.font, c.rng.randint(5, 9)
    c.font, step = materials.font(rng.choice(materials.OTHER[:3]), c.size), round(c.size * 1.3)
    gutter, folds = 3 * c.size, rng.choice([0, 14])
    box = Box(gutter + folds, y, c.image.width, y + count * step + rng.randint(4, 60))
    c.fill(box, c.colours.field)
    c.marks.append(Mark("textarea", box))
    for line in range(count):
        middle, number = y + 2 + line * step + step // 2, str(line + rng.choice([1, 10]))
        c.text(
            gutter - 4 - c.measure(number), middle, number, "text", mix(c.colours.text, c.colours.window, 0.3)
        )
        if folds:
            c.fill(Box(gutter + 6, middle - step // 2, gutter + 7, middle + step), c.colours.text)
        if folds and rng.random() < 0.3:
            c.expander(gutter + 6, middle, is_open=True)
        x, before = box.x1 + 3 + c.measure("    " * rng.randint(0, 2)), len(c.marks)
        for word in scenes.sentence(rng).split()[: rng.randint(0, 5)]:
            colour = rng.choice([c.colours.text, mix(materials.any_colour(rng, 1, 0.9), c.colours.text, 0.3)])
            c.text(x, middle, word, "text", colour)
            x += c.measure(word + " ")
        if words := c.marks[before:]:
            c.marks[before:] = [Mark("text", Box.around(word.box for word in words))]
    c.font = usual
    return box.y2


def _message(c: Canvas, y: int) -> int:
    """A coloured banner, or a message with a large icon."""
    text = scenes.sentence(c.rng)
    if c.rng.random() < 0.5:
        c.icon(16, y + 28, c.rng.choice([32, 48]))
        c.text(80, y + 24, text, "text")
        return y + 56
    c.fill(Box(0, y, c.image.width, y + c.row), materials.any_colour(c.rng, 0.8, 0.7))
    c.text(c.rng.randint(6, 120), y + c.row // 2, text, "text", WHITE)
    return y + c.row


def _blank_pane(c: Canvas, y: int) -> int:
    """A page on a grey desk, with a scroll bar."""
    rng, bottom, right = c.rng, y + c.rng.randint(90, 160), c.image.width
    c.fill(Box(0, y, right, bottom), mix(c.colours.window, (90, 90, 90), rng.uniform(0.1, 0.8)))
    c.scrollbar(Box(right - rng.randint(9, 17), y, right, bottom))
    return bottom


def _sparse_page(c: Canvas, y: int) -> int:
    """A few words and controls on a wide, plain page, which is no text area."""
    rng, bottom = c.rng, y + c.rng.randint(200, 380)
    c.fill(Box(0, y, c.image.width, bottom), c.colours.field)
    c.fill(Box(0, y, c.image.width, y + 1), c.colours.border)
    x, y = rng.randint(10, 120), _heading(c, y + rng.randint(8, 50))
    for kind in rng.choices(["label", "link", "button", "input", "checkbox"], k=rng.randint(1, 3)):
        widget = scenes.Widget(kind, scenes.phrase(rng), 14 * (kind == "input"))
        c.widget(widget, Box(x, y + 10, x + c.width_of(widget), y + 10 + c.row))
        y += c.row + rng.randint(10, 30)
    return max(y, bottom)


EXTRAS = [_ruler, _rule, _rule, _heading, _large_icons, _code, _message, _blank_pane, _sparse_page]
