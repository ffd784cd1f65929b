"""Drawn pages in the manner of Windows: ribbons, browsers, file managers, task bars and desktops."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from random import Random

from PIL import Image

from deskhand_parsers.geometry import Box
from training.detector import materials, panes, scenes
from training.detector.canvas import BLACK, WHITE, Canvas
from training.detector.materials import Colour, mix
from training.detector.page import UNSURE_FRAME, Mark, Page
from training.detector.scenes import Widget


def render(rng: Random) -> Iterator[Page]:
    while True:
        canvas, y = Canvas(rng, rng.randint(560, 760), 640, like_windows=True), 0
        for draw in rng.choice(_LAYOUTS):
            y = draw(canvas, y)
        yield canvas.page().cropped(Box(0, 0, canvas.image.width, max(200, y))).with_rows()


def _strip(c: Canvas, y: int, tall: int, face: Colour) -> int:
    """Fills a band, and returns its middle."""
    c.fill(Box(0, y, c.image.width, y + tall), face)
    return y + tall // 2


def _small(c: Canvas) -> int:
    return round(c.size * 4 / 3)


def _drop_arrow(c: Canvas, x: int, middle: int, disabled: bool = False) -> None:
    colour = c.colours.faint if disabled else mix(c.colours.text, c.colours.window, 0.25)
    c.marks.append(Mark("icon", c.arrow(x, middle, colour, 0.8), disabled))


def _window_buttons(c: Canvas, middle: int, ink: Colour) -> None:
    step, half = round(c.size * c.rng.uniform(2.4, 3.9)), round(c.size * 0.4)
    x = c.image.width - step // 2
    c.cross(x, middle, ink)
    square = Box(x, middle, x, middle).moved(-step, 0).grown(half)
    if c.rng.random() < 0.5:
        c.fill(square.moved(2, -2), None, ink)
    c.fill(square, None, ink)
    c.fill(dash := Box(x - half, middle, x + half, middle + 1).moved(-2 * step, 0), ink)
    c.marks += [Mark("icon", square), Mark("icon", dash._replace(y1=middle - 2, y2=middle + 3))]


def _title(c: Canvas, y: int) -> int:
    rng, tall = c.rng, round(c.size * c.rng.uniform(2.2, 2.8))
    face, ink = rng.choice([(materials.any_colour(rng, 0.75, 0.6), WHITE), (c.colours.field, c.colours.text)])
    middle = _strip(c, y, tall, face)
    for index in range(rng.randint(1, 5)):
        c.icon(8 + index * 2 * c.size, middle, _small(c) - 2, index > 0 and rng.random() < 0.2, ink)
    c.text(13 * c.size, middle, c.fitted(scenes.phrase(rng, 4), c.image.width - 26 * c.size), "text", ink)
    _window_buttons(c, middle, ink)
    return y + tall


def _ribbon_tabs(c: Canvas, y: int) -> int:
    rng, tall, gap = c.rng, round(c.size * 2.2), round(c.size * c.rng.uniform(1.2, 2.4))
    accent = materials.any_colour(rng, 0.75, 0.6)
    face, ink = rng.choice([(accent, WHITE), *[(c.colours.field, c.colours.text)] * 2])
    middle, x, current = _strip(c, y, tall, face), 0, rng.randint(1, 3)
    for index in range(rng.randint(4, 11)):
        title = scenes.phrase(rng, 1)
        box, colour = Box(x, y, x + c.measure(title) + gap, y + tall), ink
        if index == 0 and c.row % 2:
            c.fill(box, accent)
            colour = WHITE
        elif index == current and (c.pad % 2 or ink == WHITE):
            c.fill(box, c.colours.window)
            colour = c.colours.text
        elif index == current:
            c.fill(Box(x + gap // 2, box.y2 - 3, box.x2 - gap // 2, box.y2), accent)
        c.text(x + gap // 2, middle, title, "tab", colour)
        x = box.x2
    return y + tall


def _large_command(c: Canvas, x: int, y: int) -> int:
    rng, size, off = c.rng, 2 * _small(c), c.rng.random() < 0.18
    lines = [scenes.phrase(rng, 1) for _ in range(rng.choice([1, 1, 2]))]
    width = max(size, *map(c.measure, lines)) + c.size
    c.icon(x + (width - size) // 2, y + 4 + size // 2, size, off)
    for index, line in enumerate(lines):
        middle = y + size + round(c.size * (1.1 + 1.3 * index))
        c.text(x + (width - c.measure(line)) // 2, middle, line, "flat", c.colours.faint if off else None)
    if len(lines) == 1 and rng.random() < 0.5:
        _drop_arrow(c, x + width // 2, y + size + round(2.4 * c.size), off)
    return x + width


def _small_commands(c: Canvas, x: int, y: int) -> int:
    rng, ends, are_ticks = c.rng, [], c.rng.random() < 0.15
    for row in range(rng.choice([2, 3, 3])):
        middle, off = y + round(c.size * (1.1 + 1.85 * row)), rng.random() < 0.2
        if are_ticks:
            c.toggle(Widget("checkbox", disabled=off, checked=rng.random() < 0.5), x + 4, middle)
        else:
            c.icon(x + 3, middle, _small(c), off)
        kind, colour = "text" if are_ticks else "flat", c.colours.faint if off else None
        ends.append(c.text(x + _small(c) + 8, middle, scenes.phrase(rng, 2), kind, colour).x2 + c.size)
        if not are_ticks and rng.random() < 0.35:
            _drop_arrow(c, ends[-1] - c.size // 3, middle, off)
    return max(ends) + 4


def _format_commands(c: Canvas, start: int, y: int) -> int:
    """Two rows of bare icons, among them letters such as B and U, and narrow drop-downs."""
    rng, size, ends, off = c.rng, _small(c), [], c.rng.random() < 0.15
    for row in range(2):
        x, middle = start + 4, y + round(c.size * (1.5 + 2.4 * row))
        for width in (rng.randint(7, 11), 4) if not row and rng.random() < 0.5 else ():
            box = Box(x, middle - c.size + 1, x + width * c.size, middle + c.size - 1)
            c.widget(Widget("select", scenes.word(rng) if width > 4 else "11", disabled=off), box)
            x = box.x2 + rng.choice([0, 3])
        for _ in range(rng.randint(2, 7)):
            if rng.random() < 0.08:
                lit = Box(x, middle - size // 2, x + size, middle + size // 2).moved(3, 0).grown(3)
                c.fill(lit, mix(c.colours.window, c.colours.text, 0.18))
                c.marks.append(Mark("button", lit, off))
            if rng.random() < 0.25:
                _letter_icon(c, x + 3, middle, off)
            else:
                c.icon(x + 3, middle, size, off)
            x += size + c.size // 2 + 1
            if rng.random() < 0.3:
                _drop_arrow(c, x + 3, middle, off)
                x += c.size - 2
        ends.append(x)
    return max(ends) + 4


def _letter_icon(c: Canvas, x: int, middle: int, off: bool) -> None:
    usual, script = c.font, c.script
    c.font, c.script = (
        materials.font(materials.random_family(c.rng, 0.4), c.size + 2, c.rng.random() < 0.5),
        {},
    )
    letters = c.rng.choice(["B", "I", "U", "A", "A", "S", "x²", "Aa", "¶", "%", "$", "∑", "Ω", "fx"])
    box = c.text(x + 2, middle - 1, letters, "icon", c.colours.faint if off else None)
    if letters in "UA" and box.area:
        bar = Box(box.x1 - 1, box.y2 + 1, box.x2 + 1, box.y2 + 2 + 2 * (letters == "A"))
        c.fill(bar, c.colours.faint if off else materials.any_colour(c.rng, letters == "A", 0.8))
        c.marks[-1] = c.marks[-1]._replace(box=Box.around([box, bar]))
    c.font, c.script = usual, script


def _styles(c: Canvas, x: int, y: int) -> int:
    for _ in range(c.rng.randint(2, 4)):
        box = Box(x + 3, y + 5, x + 6 * c.size, y + 5 * c.size)
        if c.row % 2:
            c.thumbnail(box)
        else:
            c.fill(box, c.colours.field, mix(c.colours.border, c.colours.field, 0.4))
            c.marks.append(Mark("button", box))
            for middle, text in ((y + 2 * c.size, "AaBbCc"), (y + 4 * c.size, scenes.phrase(c.rng, 1))):
                c.text(x + 9, middle, c.fitted(text, box.width - 10), "text")
        x = box.x2
    return x + 4


def _ribbon(c: Canvas, y: int) -> int:
    rng, y, tall, x = c.rng, _ribbon_tabs(c, y), round(c.size * 7.8), 2
    _strip(c, y, tall, c.colours.window)
    line, parts = (
        mix(c.colours.border, c.colours.window, 0.4),
        [_large_command, _small_commands, _format_commands],
    )
    while x < c.image.width:
        start = x
        for part in rng.choices([*parts, _styles], [6, 3, 3, 0.7], k=rng.randint(1, 3)):
            x = part(c, x, y)
        name, middle = c.fitted(scenes.phrase(rng, 1), x - start - 3 * c.size), y + tall - c.size + 2
        c.text((start + x - c.measure(name)) // 2, middle, name, "text", mix(c.colours.text, line, 0.35))
        if rng.random() < 0.4:
            c.icon(x - c.size + 1, middle, c.size - 3)
        c.fill(Box(x + 2, y + 4, x + 3, y + tall - 4), line)
        x += 6
    c.fill(Box(0, y + tall - 1, c.image.width, y + tall), line)
    c.marks.append(Mark("toolbar", Box(0, y, c.image.width, y + tall)))
    return y + tall


def _formula_bar(c: Canvas, y: int) -> int:
    tall = round(c.size * 1.9)
    middle = _strip(c, y, tall + 12, c.colours.window)
    c.widget(Widget("select", f"B{c.rng.randint(1, 40)}"), Box(4, y + 6, 8 * c.size, y + 6 + tall))
    for index in range(3):
        c.icon((9 + 2 * index) * c.size, middle, c.size, index < 2)
    value = c.rng.choice(["", scenes.value(c.rng)])
    c.widget(Widget("input", value), Box(15 * c.size, y + 6, c.image.width - 6, y + 6 + tall))
    return y + tall + 12


def _status_bar(c: Canvas, y: int) -> int:
    rng, tall, right = c.rng, 2 * c.size, c.image.width
    c.scrollbar(Box(rng.choice([0, right // 2]), y, right, y + _small(c)))
    middle = _strip(c, y := y + _small(c), tall, c.colours.window)
    c.text(8, middle, c.fitted(scenes.sentence(rng), right - 27 * c.size), "text")
    for index in range(3):
        c.icon(right - (24 - 3 * index) * c.size, middle, _small(c) - 2)
    c.widget(Widget("slider"), Box(right - 14 * c.size, y + 3, right - 6 * c.size, y + tall - 3))
    for x, sign in ((15, "−"), (5.7, "+")):
        c.text(right - round(x * c.size), middle, sign, "icon")
    c.text(right - 4 * c.size, middle, f"{rng.randint(5, 20)}0%", "text")
    return y + tall


def _browser(c: Canvas, y: int) -> int:
    rng, colours, size, tall = c.rng, c.colours, _small(c), round(c.size * 2.9)
    middle = _strip(c, y, tall, mix(colours.field, rng.choice([colours.text, colours.accent]), 0.14))
    count, x = rng.randint(1, 4), 6
    wide, current = min(20 * c.size, (c.image.width - 15 * c.size) // count), rng.randrange(count)
    for index in range(count):
        if index == current:
            c.fill(Box(x, y + 3, x + wide, y + tall + 8), colours.field, None, rng.choice([0, 4, 8]))
        else:
            c.fill(Box(x + wide - 1, middle - 8, x + wide, middle + 8), colours.border)
        c.logo(x + 10, middle, size)
        c.text(x + size + 18, middle, c.fitted(scenes.sentence(rng), wide - 3 * size - 16), "tab")
        c.cross(x + wide - size, middle, colours.text)
        x += wide
    for arm in (Box(-5, 0, 6, 1), Box(0, -5, 1, 6)):
        c.fill(arm.moved(x + size + 2, middle), colours.text)
    c.marks.append(Mark("icon", Box(-5, -5, 6, 6).moved(x + size + 2, middle)))
    _window_buttons(c, middle, colours.text)
    y = _address_bar(c, y + tall)
    return _bookmarks(c, y) if rng.random() < 0.5 else y


def _address_bar(c: Canvas, y: int) -> int:
    rng, colours, size, tall = c.rng, c.colours, _small(c), round(c.size * 3.2)
    middle, before, after = _strip(c, y, tall, colours.field), rng.randint(2, 4), rng.randint(1, 4)
    for x in [*range(before), *range(-after, 0)]:
        c.icon((10 + 2 * size * x) % c.image.width, middle, size, 0 <= x < 2 and rng.random() < 0.5)
    box = Box(2 * size * before + 8, y + 5, c.image.width - 2 * size * after - 4, y + tall - 5)
    tinted = mix(colours.field, colours.text, rng.uniform(0.04, 0.09))
    face, rim = rng.choice([(tinted, None), (colours.field, colours.border), (colours.field, colours.accent)])
    c.smooth(box, face, rng.choice([0, 4, box.height // 2]), rim)
    c.marks.append(Mark("input", box))
    for x in [box.x1 + 10, *(box.x2 - 2 * size * n for n in range(1, rng.randint(1, 3)))]:
        c.icon(x, middle, size - 2)
    address = f"https://www.{scenes.word(rng)}.com/{scenes.word(rng)}?id={rng.getrandbits(40)}"
    text, kind = rng.choice([(address[: rng.randint(16, 60)], "text"), (scenes.sentence(rng), "hint")])
    colour = colours.faint if kind == "hint" else None
    c.text(box.x1 + size + 18, middle, c.fitted(text, box.width - 7 * size), kind, colour)
    c.fill(Box(0, y + tall - 1, c.image.width, y + tall), mix(colours.border, colours.field, 0.5))
    return y + tall


def _bookmarks(c: Canvas, y: int) -> int:
    middle, x = _strip(c, y - 1, 2 * c.size + 4, c.colours.field), 10
    for _ in range(c.rng.randint(2, 9)):
        c.logo(x, middle, _small(c))
        x = c.text(x + _small(c) + 6, middle, scenes.phrase(c.rng, 2), "flat").x2 + _small(c)
    return y + 2 * c.size + 4


def _site(c: Canvas, y: int) -> int:
    """A portal or a shop: links in rows, a search box, pictures and results."""
    rng, top, size = c.rng, y, c.size
    c.fill(Box(0, y, *c.image.size), c.colours.field)
    for part in rng.choices([_links, _search, _results, _banner, panes.gallery], [3, 2, 2, 1.5, 2], k=5):
        c.size = size + rng.choice([0, 0, 1, 2, 4])
        c.font = materials.font(c.family, c.size)
        y = part(c, y + rng.randint(2, 14)) if y < 540 else y
    c.size, c.font = size, materials.font(c.family, size)
    bar, page = Box(c.image.width - 17, top, c.image.width, min(y, c.image.height)), c.page()
    page.paste(Page(page.image[bar.slices]), *bar[:2])
    c.marks = page.marks
    c.scrollbar(bar)
    return y


def _links(c: Canvas, y: int) -> int:
    rng, tall, gap = c.rng, round(c.size * c.rng.uniform(1.7, 3)), round(c.size * c.rng.uniform(0.9, 3))
    coloured = materials.any_colour(rng, rng.choice([0, 0.9]), rng.uniform(0.2, 0.7))
    grey = mix(c.colours.text, c.colours.field, rng.uniform(0, 0.45))
    face, ink = rng.choice([(coloured, WHITE), (c.colours.field, grey), (c.colours.window, grey)])
    look = rng.choice(["", "", "", "icons", "bars", "chips", "arrows"])
    for _ in range(rng.choice([1, 1, 2, 3])):
        middle, x = _strip(c, y, tall, face), rng.randint(8, 60)
        for _ in range(rng.randint(3, 12)):
            text = scenes.phrase(rng, 2)
            if look == "icons":
                c.icon(x, middle, _small(c), ink=ink)
                x += _small(c) + 5
            elif look == "chips":
                chip = Box(x - 8, y + 2, x + c.measure(text) + 8, y + tall - 2)
                c.smooth(chip, mix(face, ink, 0.1), min(tall // 2 - 2, 3 * c.radius))
                c.marks.append(Mark("button", chip))
            c.text(x, middle, text, "text" if look == "chips" else "a", ink)
            x += c.measure(text) + gap + 12 * (look in ("chips", "arrows"))
            if look == "bars":
                c.fill(Box(0, -5, 1, 6).moved(x - gap // 2, middle), mix(face, ink, 0.4))
            elif look == "arrows":
                c.marks.append(Mark("icon", c.arrow(x - gap - 4, middle, ink, 0.9)))
        y += tall
    return y


def _search(c: Canvas, y: int) -> int:
    rng, colours, tall = c.rng, c.colours, round(c.size * c.rng.uniform(2.3, 3.4))
    box, middle = Box(rng.randint(70, 160), y, c.image.width - rng.randint(130, 220), y + tall), y + tall // 2
    c.logo(12, middle, min(48, tall // 4 * 4))
    accent, radius = materials.any_colour(rng, 0.85, 0.9), rng.choice([0, 4, 10, tall // 2])
    line, c.line = c.line, rng.choice([1, 2])
    c.smooth(box, colours.field, radius, rng.choice([accent, colours.border]))
    c.line, kind = line, rng.choice(["text", "hint", ""])
    if kind:
        text = c.fitted(scenes.phrase(rng, 4), box.width - 60)
        c.text(box.x1 + 12, middle, text, kind, colours.faint if kind == "hint" else None)
    if rng.random() < 0.5:
        c.icon(box.x2 - 2 * _small(c), middle, _small(c))
    caption = c.fitted(scenes.phrase(rng, 1), 70)
    button = Box(box.x2, y, box.x2 + c.measure(caption) + 36, y + tall).moved(rng.choice([-1, -1, 8]), 0)
    c.smooth(button, accent, min(radius, 6))
    c.marks += [Mark("input", box), Mark("button", button)]
    if rng.random() < 0.7:
        c.text(button.x1 + 18, middle, caption, "text", WHITE)
    else:
        c.icon(button.centre[0] - 10, middle, 20, ink=WHITE)
    return y + tall


def _results(c: Canvas, y: int) -> int:
    rng, x, usual, step = c.rng, c.rng.randint(10, 100), c.font, round(c.size * 1.6)
    if rng.random() < 0.5:
        c.thumbnail(Box(x, y + 4, x + 8 * c.size, y + 4 * step))
        x += 9 * c.size
    c.font = materials.font(c.family, c.size + rng.randint(0, 6), rng.random() < 0.3)
    title = c.text(x, y + step // 2, scenes.sentence(rng), "a", mix((30, 70, 230), c.colours.text, 0.25))
    if rng.random() < 0.5:
        c.fill(title._replace(y1=title.y2 - 1), (30, 70, 200))
    c.font = usual
    for line in range(1, 4):
        grey = mix(c.colours.text, c.colours.field, rng.choice([0.1, 0.1, 0.48]))
        c.text(x, y + step // 2 + 4 + line * step, scenes.sentence(rng), "text", grey)
    return y + 4 * step + 6


def _banner(c: Canvas, y: int) -> int:
    """Words and a button on a picture as wide as the page."""
    rng, tall, usual = c.rng, c.rng.randint(110, 170), c.font
    picture = materials.picture(rng, c.image.width, tall) * rng.uniform(0.5, 0.85)
    c.image.paste(Image.fromarray(picture.astype("uint8")), (0, y))
    c.font, x = materials.font(c.family, rng.choice([18, 22, 28, 36, 44]), bold=True), rng.randint(20, 200)
    c.text(x, y + 34, scenes.phrase(rng, 4), "text", WHITE)
    c.font, button = usual, Widget("button", scenes.phrase(rng, 2))
    c.widget(button, Box(x, y + 68, x + c.width_of(button), y + 68 + c.row))
    return y + tall


def _files(c: Canvas, y: int) -> int:
    rng, split, bottom = c.rng, c.rng.randint(13, 17) * c.size, y + c.rng.randint(14, 22) * c.size
    panes.tree_in(c, Box(0, y, split, bottom))
    room = Box(split + 1, y, c.image.width, bottom)
    c.fill(room, c.colours.field)
    if rng.random() < 0.45:
        _tiles(c, room, None)
        return bottom
    tall, x, size = round(c.size * rng.uniform(1.6, 2.2)), room.x1, _small(c)
    lit = y + tall * rng.randint(1, 12) + 4
    if lit + tall < bottom:
        c.fill(Box(x + 8, lit, room.x2, lit + tall), mix(c.colours.field, c.colours.accent, 0.2))
    while x < room.x2:
        header, is_first = Box(x, y, x + c.size * rng.randint(8, 16), y + tall + 2), x == room.x1
        c.fill(header._replace(x1=header.x2 - 1), mix(c.colours.border, c.colours.field, 0.5))
        c.marks.append(Mark("header", header))
        grey, seed = mix(c.colours.text, c.colours.field, 0.4), rng.random()
        c.text(x + 8, header.centre[1], c.fitted(scenes.phrase(rng, 2), header.width - 14), "td", grey)
        for middle in range(y + tall * 3 // 2 + 4, bottom - tall // 2, tall):
            if is_first:
                c.logo(x + 12, middle, size)
            start = x + 8 + is_first * (size + 8)
            value = c.fitted(scenes.value(rng if is_first else Random(seed)), header.x2 - start - 6)
            c.text(start, middle, value, "td", None if is_first else grey)
        x = header.x2
    return bottom


def _tiles(c: Canvas, room: Box, ink: Colour | None) -> None:
    """Large icons with captions of one or two lines. Light ones have a shadow, as on a desktop."""
    rng, size = c.rng, c.rng.choice([32, 32, 48, 48, 64])
    wide, tall, filled = size + 3 * c.size + rng.randint(0, 20), size + 4 * c.size, rng.choice([0.4, 0.8, 1])
    for x, y in product(range(room.x1, room.x2 - wide, wide), range(room.y1 + 6, room.y2 - tall, tall)):
        if rng.random() > filled:
            continue
        c.logo(x + (wide - size) // 2, y + size // 2, size)
        if ink and rng.random() < 0.5:
            badge = Box(0, -11, 11, 0).moved(x + (wide - size) // 2, y + size)
            c.fill(badge, WHITE, c.colours.border)
            c.pen.line([(badge.x1 + 3, badge.y2 - 3), (badge.x2 - 3, badge.y1 + 3)], (20, 90, 200), 2)
        for line in range(rng.choice([1, 1, 2])):
            name = c.fitted(scenes.phrase(rng, 2), wide - 8)
            left, middle = x + (wide - c.measure(name)) // 2, y + size + round(c.size * (0.95 + 1.3 * line))
            if ink:
                c.pen.text((left + 1, middle + 1), name.translate(c.script), BLACK, c.font, "lm")
            c.text(left, middle, name, "td", ink)


def _desktop(c: Canvas, y: int) -> int:
    room = Box(0, y, c.image.width, y + c.rng.randint(220, 340))
    c.image.paste(Image.fromarray(materials.picture(c.rng, room.width, room.height)), room[:2])
    _tiles(c, room._replace(x2=c.rng.randint(200, room.x2)), WHITE)
    return room.y2


def _task_bar(c: Canvas, y: int) -> int:
    rng, tall, right = c.rng, round(c.size * c.rng.choice([2.5, 3.3, 3.3, 4])), c.image.width
    dark, light = (materials.any_colour(rng, rng.uniform(0, s), b) for s, b in ((0.7, 0.2), (0.12, 0.92)))
    face, ink = rng.choice([(dark, WHITE), (light, BLACK)])
    middle, size, x = _strip(c, y, tall, face), tall * 3 // 10 * 2, tall + 8
    flag, pane = rng.choice([ink, (0, 120, 215)]), size // 3
    for across, down in product((-pane, 1), repeat=2):
        c.fill(Box(0, 0, pane, pane).moved(x // 2 + across, middle + down), flag)
    c.marks.append(Mark("icon", Box(-pane, -pane, pane + 1, pane + 1).moved(x // 2, middle)))
    if rng.random() < 0.5:
        inset = rng.choice([0, tall // 6])
        box = Box(x, y + inset, x + rng.randint(11, 18) * c.size, y + tall - inset)
        c.smooth(box, rng.choice([WHITE, (243, 243, 243)]), box.height // 2 * bool(inset), (190, 190, 190))
        c.marks.append(Mark("input", box))
        c.icon(x + 10, middle, _small(c), ink=BLACK)
        c.text(x + 36, middle, c.fitted(scenes.sentence(rng), box.width - 46), "hint", (80, 80, 80))
        x = box.x2
    tray, step = right - rng.randint(9, 16) * _small(c), tall + rng.randint(0, 9)
    for left in range(x, tray - step, step):
        if rng.random() < 0.15:
            c.fill(lit := Box(left, y, left + step - 1, y + tall), mix(face, WHITE, 0.25))
            c.marks.append(Mark(UNSURE_FRAME, lit))
        if rng.random() < 0.4:
            c.fill(Box(left + 5, y + tall - 2, left + step - 5, y + tall), (110, 180, 235))
        c.logo(left + (step - size) // 2, middle, size)
    for left in range(tray, right - 10 * c.size, _small(c) * 3 // 2):
        c.icon(left, middle, _small(c), ink=ink)
    clock = [f"{rng.randint(0, 23)}:{rng.randint(10, 59)}", f"2031/{rng.randint(1, 12)}/{rng.randint(1, 28)}"]
    for text, shift in zip(clock, (-0.65, 0.65), strict=True):
        c.text(right - 6 * c.size - c.measure(text) // 2, middle + round(shift * c.size), text, "text", ink)
    c.icon(right - 2 * c.size, middle, _small(c), ink=ink)
    return y + tall


def _document(c: Canvas, y: int) -> int:
    rng, bottom, right = c.rng, y + c.rng.randint(130, 220), c.image.width
    c.fill(Box(0, y, right, bottom), mix(c.colours.window, (90, 90, 90), rng.uniform(0.1, 0.5)))
    has_slides = rng.random() < 0.5
    for top in range(y + 10, bottom - 66, 74) if has_slides else ():
        c.thumbnail(Box(22, top, 132, top + 62))
    paper = Box(150 if has_slides else rng.randint(20, 120), y + rng.randint(8, 24), right - 50, bottom)
    c.fill(paper, WHITE, c.colours.border)
    c.marks.append(Mark(UNSURE_FRAME, paper.grown(4)))
    for middle in range(paper.y1 + 50, bottom - 12, round(c.size * 1.6))[: rng.randint(0, 6)]:
        c.text(paper.x1 + 50, middle, c.fitted(scenes.sentence(rng), paper.width - 80), "text", BLACK)
    c.scrollbar(Box(right - 17, y, right, bottom))
    return bottom


_LAYOUTS = [
    [_title, _ribbon, _document, _status_bar, _task_bar],
    [_title, _ribbon, _formula_bar, panes.sheet, _status_bar],
    [_title, _ribbon, _address_bar, _files],
    [_title, _address_bar, _files, _task_bar],
    [_browser, _site],
    [_browser, _site],
    [_desktop, _task_bar],
    [_title, panes.settings, panes.palette, _ribbon, _task_bar],
]
