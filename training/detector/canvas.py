"""Draws single controls in a made-up theme, and labels them as it goes."""

from __future__ import annotations

from functools import partial
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from deskhand_parsers.geometry import Box
from training.detector import materials, scenes
from training.detector.materials import Colour, mix
from training.detector.page import Mark, Page
from training.detector.scenes import Widget

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
EAST_ASIAN_SHARE = 0.22
_HAN, _KANA = range(0x4E00, 0x9FA5), [*range(0x3041, 0x3094), *range(0x30A1, 0x30F5), *range(0x30A1, 0x30F5)]


def _east_asian(rng: Random) -> dict[int, int | None]:
    """Rewrites Latin words as Chinese or Japanese ones of about the same width."""
    letters = "".join(letter + letter.upper() for letter in "bcdfghklmnprstvwy")
    kana_share = rng.choice([0, 0, 0.75])
    twins = "".join(chr(rng.choice(_KANA if rng.random() < kana_share else _HAN)) for _ in letters)
    return str.maketrans(letters, twins, "aeiouAEIOU")


class Canvas:
    def __init__(self, rng: Random, width: int, height: int, like_windows: bool = False) -> None:
        self.rng = rng
        self.colours = materials.random_palette(rng)
        self.size = rng.choice([11, 12, 12, 13, 13, 13, 14, 14, 15, 15, 16, 17, 19, 22, 26])
        self.family = materials.random_family(rng)
        if like_windows:
            self.size = rng.choice([11, 12, 12, 12, 12, 13, 14, 15, 18])
            self.family = rng.choice(materials.WINDOWS_SANS)
        self.script = _east_asian(rng) if rng.random() < EAST_ASIAN_SHARE * (1 + like_windows) else {}
        self.family = rng.choice(materials.EAST_ASIAN) if self.script else self.family
        self.font = materials.font(self.family, self.size)
        self.row = round(self.size * rng.uniform(1.55, 2.6))
        self.pad = round(self.size * rng.uniform(0.4, 1.1))
        self.radius = rng.choice([0, 0, 0, 2, 3, 4, 6, self.row // 2 if rng.random() < 0.4 else 5])
        self.line = 2 if self.size > 20 or rng.random() < 0.08 else 1
        self.style = rng.choices(["outline", "bevel", "shaded", "filled", "tinted"], [4, 2, 2, 1.5, 3.5])[0]
        if rng.random() < 0.2:
            self.colours, self.radius, self.style = rng.choice(materials.SYSTEM_LOOKS)
        if like_windows:
            self.colours, self.radius, self.style = rng.choices(materials.SYSTEM_LOOKS, [1, 6, 4, 2, 1, 1])[0]
        self.icon_size = round(self.size / 13 * rng.choice([16, 16, 16, 20, 22, 24, 24, 32]))
        self.fade, self.greys_icons = rng.uniform(0.3, 0.55), rng.random() < 0.55
        self.spin_look = rng.choice(["plain", "plain", "ruled", "framed", "framed"])
        self.bare_fields = rng.choices(["", "underline", "tint"], [10, 1, 1])[0]
        self.image = Image.new("RGB", (width, height), self.colours.window)
        self.pen = ImageDraw.Draw(self.image)
        self.pen.fontmode = "1" if self.size < 16 and rng.random() < 0.07 else "L"
        self.marks: list[Mark] = []

    def page(self) -> Page:
        whole = Page(np.array(self.image), self.marks)
        return whole.cropped(whole.box)

    def measure(self, text: str) -> int:
        return round(self.font.getlength(text.translate(self.script)))

    def fitted(self, text: str, room: int) -> str:
        """As much of a text as fits."""
        while text and self.measure(text) > room:
            text = text[:-2]
        return text.strip()

    def fill(self, box: Box, colour: Colour | None, border: Colour | None = None, radius: int = 0) -> None:
        if box.area:
            corners = (box.x1, box.y1, box.x2 - 1, box.y2 - 1)
            self.pen.rounded_rectangle(corners, radius, colour, border, self.line)

    def text(self, x: int, middle: int, text: str, kind: str, colour: Colour | None = None) -> Box:
        """Writes one run. It is labelled disabled when it has the palette's faint colour."""
        colour, text = colour or self.colours.text, text.translate(self.script)
        mask, (dx, dy) = self.font.getmask2(text, self.pen.fontmode, anchor="lm")
        ink = mask.getbbox()
        if not ink:
            return Box(x, middle, x, middle)
        self.pen.text((x, middle), text, colour, self.font, "lm")
        box = Box(*ink).moved(x + dx, middle + dy)
        self.marks.append(Mark(kind, box, colour == self.colours.faint and kind != "hint"))
        return box

    def icon(self, x: int, middle: int, size: int, disabled: bool = False, ink: Colour | None = None) -> None:
        self.paste(materials.random_icon(self.rng, size, ink or self.colours.text), x, middle, disabled)

    def logo(self, x: int, middle: int, size: int) -> None:
        self.paste(materials.logo(self.rng, size), x, middle)

    def paste(self, icon: Image.Image, x: int, middle: int, disabled: bool = False) -> None:
        size, alpha = icon.width, icon.getchannel("A")
        ink = alpha.point(lambda level: 255 * (level > 70)).getbbox() or (0, 0, size, size)
        if disabled:
            icon = icon.convert("L").convert("RGB") if self.greys_icons else icon
            alpha = alpha.point(lambda level: level * self.fade)
        self.image.paste(icon, (x, middle - size // 2), alpha)
        self.marks.append(Mark("icon", Box(*ink).moved(x, middle - size // 2), disabled))

    def arrow(self, x: int, y: int, colour: Colour, turn: complex = 1) -> Box:
        """Points down, or wherever multiplying by `turn` takes it."""
        half = max(3, self.size * (0.25 + self.row % 3 * 0.05))
        tips = [tip * half * turn for tip in (-1 - 0.5j, 0.5j, 1 - 0.5j)]
        points = [(round(x + tip.real), round(y + tip.imag)) for tip in tips]
        if self.pad % 2:
            self.pen.polygon(points, colour)
        else:
            self.pen.line(points, colour, 2)
        return Box.around(Box(px, py, px + 1, py + 1) for px, py in points)

    def cross(self, x: int, y: int, colour: Colour) -> None:
        half = round(self.size * self.rng.uniform(0.22, 0.38))
        for sign in (1, -1):
            self.pen.line(
                [(x - half, y - sign * half), (x + half, y + sign * half)], colour, 1 + self.row % 2
            )
        self.marks.append(Mark("cross", Box(x - half, y - half, x + half + 1, y + half + 1)))

    def expander(self, x: int, y: int, is_open: bool, colour: Colour | None = None) -> None:
        """A tree's arrow, or the boxed plus or minus of older looks."""
        colour = colour or mix(self.colours.text, self.colours.field, self.row % 3 * 0.22)
        if self.row % 4:
            box = self.arrow(x, y, colour, 1 if is_open else -1j)
        else:
            half = max(4, self.size // 3)
            self.fill(box := Box(x, y, x + 1, y + 1).grown(half), self.colours.field, self.colours.border)
            self.fill(Box(x - half + 2, y, x + half - 1, y + 1), self.colours.text)
            if not is_open:
                self.fill(Box(x, y - half + 2, x + 1, y + half - 1), self.colours.text)
        self.marks.append(Mark("expander", box, checked=is_open))

    def smooth(self, box: Box, colour: Colour, radius: float, border: Colour | None = None) -> None:
        """As `fill`, with soft corners."""
        for part, paint in [(box, border or colour), (box.grown(-self.line), colour)]:
            if part.area:
                mask = Image.new("L", (3 * part.width, 3 * part.height))
                corners = (0, 0, mask.width - 1, mask.height - 1)
                ImageDraw.Draw(mask).rounded_rectangle(corners, 3 * radius - 1 if radius else 0, 255)
                self.image.paste(paint, part[:2], mask.reduce(3))

    def scrollbar(self, box: Box) -> None:
        rng, colours, is_upright = self.rng, self.colours, box.height > box.width
        thick, length = sorted((box.width, box.height))
        trough = mix(rng.choice([colours.window, colours.field]), colours.text, rng.uniform(0.05, 0.16))
        self.fill(box, trough, rng.choice([None, None, colours.border]))
        end = thick * (thick > 11 and length > 5 * thick and rng.random() < 0.65)
        size = rng.randint(min(24, length // 3), max(24, (length - 2 * end) * 4 // 5))
        start = end + rng.choice([1, rng.randint(0, max(0, length - 2 * end - size))])
        inset = rng.choice([0, 1, thick // 4])
        own = (inset, start, thick - inset, start + size)
        thumb = Box(*(own if is_upright else (own[1], own[0], own[3], own[2]))).moved(*box[:2]).overlap(box)
        if self.style in ("bevel", "shaded") and inset < 2:
            self.frame(thumb, colours.button, sunken=False)
        else:
            self.smooth(
                thumb, mix(trough, colours.text, rng.uniform(0.14, 0.5)), min(self.radius, thick // 3)
            )
        for sign in (-1, 1) if end else ():
            shift, (x, y) = sign * (length - thick) // 2, box.centre
            place = (x, y + shift) if is_upright else (x + shift, y)
            self.arrow(*place, mix(colours.text, trough, 0.3), 0.8 * sign * (1 if is_upright else -1j))
        self.marks += [Mark("scrollbar", box), Mark("thumb", thumb)]

    def thumbnail(self, box: Box) -> None:
        """A photograph, or a page or slide in miniature."""
        rng = self.rng
        if rng.random() < 0.75:
            self.image.paste(Image.fromarray(materials.picture(rng, box.width, box.height, False)), box[:2])
        else:
            paper = rng.choice([WHITE, WHITE, materials.any_colour(rng, rng.random(), rng.random())])
            self.fill(box, paper, self.colours.border)
            small = materials.font(self.family, rng.choice([3, 4, 5]))
            for y in range(box.y1 + 8, box.y2 - 8, 7)[: rng.choice([0, 2, 20])]:
                words = scenes.sentence(rng)[: (box.width - 14) // 3]
                self.pen.text((box.x1 + 6, y), words, BLACK if sum(paper) > 380 else WHITE, small)
        if rng.random() < 0.25:
            self.fill(box, None, rng.choice([self.colours.border, self.colours.accent]))
        self.marks.append(Mark("thumbnail", box))

    def frame(
        self, box: Box, colour: Colour, sunken: bool, focused: bool = False, faded: bool = False
    ) -> None:
        colours, radius = self.colours, min(self.radius, 8) if box.height > 2 * self.row else self.radius
        if self.style == "bevel":
            light, dark = mix(colours.window, WHITE, 0.7), mix(colours.window, BLACK, 0.5)
            thick = 1 + self.pad % 2
            self.fill(box, light if sunken else dark)
            self.fill(Box(box.x1, box.y1, box.x2 - thick, box.y2 - thick), dark if sunken else light)
            self.fill(box.grown(-thick), colour)
            if focused:
                self.fill(box.grown(1), None, colours.text)
        elif self.style == "tinted":  # as libadwaita, whose fields and buttons are alike
            tint = mix(colours.window, colours.text, (0.07 + self.row % 3 * 0.02) * (0.5 if faded else 1))
            face = colour if colour == colours.accent else tint
            self.smooth(box, mix(colours.accent, tint, 0.45) if focused else face, max(5, radius))
            self.smooth(box.grown(-2), face, max(3, radius - 2))
        elif self.style == "filled" and not focused:
            plain = max(abs(a - b) for a, b in zip(colour, colours.window, strict=True)) < 14
            self.fill(box, mix(colours.window, colours.text, 0.1) if plain else colour, None, radius)
            if sunken and not radius:
                self.fill(Box(box.x1, box.y2 - self.line, box.x2, box.y2), colours.border)
        else:
            self.fill(box, colour, None, radius)
            if self.style == "shaded" and not sunken:
                for y in range(box.y1 + 2, box.y2 - 1):
                    shade = mix(colour, BLACK, 0.1 * (y - box.y1) / box.height)
                    self.pen.line([(box.x1 + radius // 2, y), (box.x2 - 1 - radius // 2, y)], shade)
            border = mix(colours.border, colours.window, 0.45 * faded)
            self.fill(box, None, colours.accent if focused else border, radius)

    def width_of(self, widget: Widget) -> int:
        text, wanted = self.measure(widget.text), round(widget.width * self.size * 0.58) + 2 * self.pad
        return {
            "button": max(wanted, text + 2 * self.pad + self.size * widget.checked),
            "icon_button": max(self.row, self.icon_size + 6),
            "select": max(wanted, text + 2 * self.pad + 2 * self.size),
            "spin": wanted + self.size,
            "input": wanted,
            "password": wanted,
            "checkbox": text + 2 * self.size,
            "radio": text + 2 * self.size,
            "switch": 4 * self.size,
            "slider": self.rng.randint(6, 20) * self.size,
        }.get(widget.kind, text)

    def widget(self, widget: Widget, box: Box) -> None:
        colour = self.colours.faint if widget.disabled else self.colours.text
        if widget.kind in ("button", "icon_button"):
            self._button(widget, box, colour)
        elif widget.kind in ("checkbox", "radio"):
            self.toggle(widget, box.x1, box.centre[1])
            self.text(
                box.x1 + round(self.size * 1.3) + self.pad // 2, box.centre[1], widget.text, "text", colour
            )
        elif widget.kind == "switch":
            self._switch(widget, box)
        elif widget.kind == "slider":
            self._slider(widget, box)
        elif widget.kind == "link":
            blue = mix(self.colours.accent, self.colours.text, 0.15)
            ink = self.text(box.x1, box.centre[1], widget.text, "a", blue)
            if self.rng.random() < 0.7:
                y = box.centre[1] + self.size // 2
                self.pen.line([(ink.x1, y), (ink.x2, y)], blue)
        elif widget.kind == "label":
            self.text(box.x1, box.centre[1], widget.text, "text", colour)
        else:
            self._field(widget, box, colour)

    def _button(self, widget: Widget, box: Box, colour: Colour) -> None:
        rng, face, (x, y) = self.rng, self.colours.button, box.centre
        if not widget.disabled and rng.random() < 0.15:
            face, colour = self.colours.accent, WHITE
        elif rng.random() < 0.15:
            face = mix(face, rng.choice([WHITE, self.colours.accent, BLACK]), 0.15)
        elif widget.disabled and rng.random() < 0.15:
            face, colour = (
                mix(self.colours.accent, self.colours.window, 0.6),
                mix(WHITE, self.colours.window, 0.4),
            )
        first = len(self.marks)
        self.frame(box, face, False, not widget.disabled and rng.random() < 0.1, widget.disabled)
        self.marks.append(Mark("button", box, widget.disabled))
        width = self.measure(widget.text)
        if widget.kind == "icon_button":
            size = min(self.icon_size, box.height - 6)
            self.icon(x - size // 2, y, size, widget.disabled)
        elif widget.checked and box.width > width + self.size + 10:
            self.icon(x - (width + self.size) // 2 - 3, y, self.size + 1, widget.disabled)
            self.text(x - (width - self.size) // 2 + 3, y, widget.text, "text", colour)
        else:
            self.text(x - width // 2, y, widget.text, "text", colour)
        self.marks[first:] = [mark._replace(disabled=widget.disabled) for mark in self.marks[first:]]

    def _field(self, widget: Widget, box: Box, colour: Colour) -> None:
        rng, colours, y = self.rng, self.colours, box.centre[1]
        raised = widget.kind == "select" and rng.random() < 0.6
        focused = not widget.disabled and rng.random() < 0.3
        face = colours.window if widget.disabled else colours.button if raised else colours.field
        if self.bare_fields and not raised:
            self._bare_field(box, focused, widget.disabled)
        else:
            self.frame(box, face, not raised, focused, widget.disabled)
        self.marks.append(Mark("select" if widget.kind == "select" else "input", box, widget.disabled))
        inset = max(3, self.pad // 2, self.radius // 2)
        room = box.width - 2 * inset - (widget.kind in ("select", "spin")) * round(1.5 * self.size)
        if widget.kind == "input" and box.width > 10 * self.size and rng.random() < 0.35:
            size, leads = min(self.size + 3, box.height - 5), rng.random() < 0.55
            self.icon(box.x1 + inset if leads else box.x2 - inset - size, y, size, widget.disabled)
            room, inset = room - size - 5, inset + leads * (size + 5)
        text, kind = widget.text, "hint" if widget.hint else "text"
        if widget.kind == "spin":
            text += rng.choice(["", "", "", ".0", ".00", " px", " %"])
        if widget.kind == "password":
            text, kind = rng.choice("**••●" if "DejaVu" in self.family else "*••") * len(text), "dots"
        while self.measure(text) > room and text:
            text = text[:-1]
        is_gauge = widget.kind == "spin" and widget.width > 10 and rng.random() < 0.6
        if is_gauge:
            self._gauge(box._replace(x2=box.x1 + inset + room), room - self.measure(text), face, colour)
        is_at_right = is_gauge or (not raised and rng.random() < (0.3 if widget.kind == "spin" else 0.12))
        x = box.x1 + inset + (room - self.measure(text)) * is_at_right
        end, half = x + self.measure(text), round(self.size * 0.62)
        if focused and not raised and not widget.hint and rng.random() < 0.5:
            colour = self._select(Box(x, y - half, end, y + half), face) or colour
        self.text(x, y, text, kind, colours.faint if widget.hint else colour)
        if widget.kind == "select":
            if rng.random() < 0.4:
                self.frame(Box(box.x2 - round(1.6 * self.size), *box[1:]), colours.button, sunken=False)
            self.arrow(
                box.x2 - round(0.85 * self.size), y, colours.faint if widget.disabled else colours.text
            )
        elif widget.kind == "spin":
            self._steppers(box._replace(x1=box.x2 - round(self.size * rng.uniform(1, 1.45))), colour)
        elif focused:
            caret = x if widget.hint else end
            self.fill(Box(caret, y - half, caret + rng.choice([1, 1, 2]), y + half), colours.text)

    def _select(self, text: Box, face: Colour) -> Colour | None:
        """Draws a selection, and gives the colour that it turns its text. A pale one may hold only a part."""
        if self.rng.random() < 0.5:
            self.fill(text, self.colours.accent)
            return WHITE
        end = self.rng.choice([text.x2, text.x2 - text.width // 3])
        self.fill(text._replace(x2=end), mix(self.colours.accent, face, 0.65))
        return None

    def _gauge(self, box: Box, room: int, face: Colour, colour: Colour) -> None:
        """A spin box that is filled as far as its value, with its title inside."""
        bar = box.grown(-2)._replace(x2=self.rng.randint(box.x1, box.x2))
        self.fill(bar, mix(face, self.rng.choice([self.colours.accent, self.colours.text]), 0.3))
        title = self.fitted(scenes.phrase(self.rng, 2), room - 2 * self.size)
        self.text(box.x1 + 5, box.centre[1], title, "text", colour)

    def _steppers(self, box: Box, colour: Colour) -> None:
        """A spin box's two arrows, which alone tell it from a drop-down."""
        (x, y), apart = box.centre, max(3, box.height // self.rng.choice([4, 4, 5, 6]))
        for turn, half in ((1, box._replace(y1=y)), (-1, box._replace(y2=y + 1))):
            if self.spin_look == "framed":
                self.frame(half, self.colours.button, sunken=False)
                apart = box.height // 4
            elif self.spin_look == "ruled":
                self.fill(half._replace(x2=half.x1 + 1), self.colours.border)
            at_its_limit = self.rng.random() < 0.15
            ink = self.colours.faint if at_its_limit else colour
            self.arrow(x, y + turn * apart, ink, turn * (0.6 + self.pad % 3 * 0.12))

    def _bare_field(self, box: Box, focused: bool, disabled: bool) -> None:
        """A field with no border: only a line under it, or a faint tint."""
        colours = self.colours
        if self.bare_fields == "tint":
            tint = 0.025 if disabled else 0.04 + self.row % 3 * 0.02
            self.fill(box, mix(colours.window, colours.text, tint), None, self.radius)
        else:
            line = colours.accent if focused else mix(colours.border, colours.window, 0.55 * disabled)
            self.fill(box._replace(y1=box.y2 - self.line - focused), line)

    def toggle(self, widget: Widget, x: int, y: int) -> None:
        colours, side = self.colours, round(self.size * (0.9 + self.row % 4 * 0.08))
        box = Box(x, y - side // 2, x + side, y - side // 2 + side)
        solid = widget.checked and self.radius > 2
        face = colours.window if widget.disabled else colours.field
        tick = colours.faint if widget.disabled else colours.accent if self.row % 3 == 0 else colours.text
        if solid:
            face, tick = (colours.faint if widget.disabled else colours.accent), WHITE
        radius = side // 2 if widget.kind == "radio" else min(self.radius, 3)
        rim = mix(colours.border, colours.window, 0.45 * widget.disabled)
        self.smooth(box, face, radius, face if solid else rim)
        if widget.checked and widget.kind == "radio":
            self.fill(box.grown(-round(side * 0.27)), tick, None, side // 4)
        elif widget.checked:
            points = [(x + side * a, box.y1 + side * b) for a, b in ((0.2, 0.5), (0.4, 0.7), (0.76, 0.25))]
            self.pen.line(points, tick, max(2, side // 7))
        self.marks.append(Mark(widget.kind, box, widget.disabled, widget.checked))

    def _switch(self, widget: Widget, box: Box) -> None:
        """A pill with a knob inside it, an outline as on Windows, or a thin bar under a larger knob."""
        colours, y, look = self.colours, box.centre[1], self.row % 4
        half = round(self.size * (0.6 + self.pad % 3 * 0.12))
        track = Box(box.x1, y - half, box.x1 + round(half * (3.4 + self.size % 3 * 0.4)), y + half)
        face = (
            colours.accent if widget.checked else mix(colours.window, colours.text, 0.15 + self.pad % 2 / 5)
        )
        knob, rim, inset, radius = WHITE, None, 2, half if self.radius != 2 else 3
        if look == 0:
            inset = half // 2
            face, knob, rim = (face, knob, rim) if widget.checked else (colours.window, *[colours.text] * 2)
        elif look == 1:
            inset, knob = 0, face if widget.checked else WHITE
            face = mix(face, colours.window, 0.5 * widget.checked)
        faded = partial(mix, b=colours.window, share=0.6 * widget.disabled)
        self.smooth(track.grown(-(half // 3) * (look == 1)), faded(face), radius, rim and faded(rim))
        x = track.x2 - half if widget.checked else track.x1 + half
        edge = faded(colours.border) if look == 1 and not widget.checked else None
        self.smooth(Box(x, y, x, y).grown(half - inset), faded(knob), radius, edge)
        self.marks.append(Mark("switch", track, widget.disabled, widget.checked))

    def _slider(self, widget: Widget, box: Box) -> None:
        rng, colours, y = self.rng, self.colours, box.centre[1]
        high, thick = (
            min(box.height // 2, round(self.size * rng.uniform(0.45, 0.8))),
            rng.choice([1, 2, 4, 4, 6]),
        )
        wide = rng.choice([high, high, max(2, high // 2)])
        x = rng.choice([box.x1 + wide, box.x2 - wide, *[rng.randint(box.x1 + wide, box.x2 - wide)] * 4])
        faded = partial(mix, b=colours.window, share=0.6 * widget.disabled)
        groove, accent = box._replace(y1=y - thick // 2, y2=y + (thick + 1) // 2), faded(colours.accent)
        self.fill(groove, faded(colours.border))
        if rng.random() < 0.6:
            self.fill(groove._replace(x2=x), accent)
        if rng.random() < 0.15:
            for tick in range(box.x1 + wide, box.x2, rng.randint(12, 30)):
                self.fill(Box(tick, y + high + 1, tick + 1, y + high + 4), colours.border)
        thumb = Box(x - wide, y - high, x + wide, y + high)
        face, rim = rng.choice([(accent, None), (colours.field, faded(colours.border)), (WHITE, accent)])
        self.smooth(thumb, face, wide if wide == high or self.radius else 0, rim)
        track = box._replace(y1=thumb.y1, y2=thumb.y2)
        self.marks += [Mark("slider", track, widget.disabled), Mark("thumb", thumb, widget.disabled)]
