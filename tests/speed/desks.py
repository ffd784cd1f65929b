"""Drawn desktops that change at random."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window

SIZE = 1090, 610  # on no grid, and wider than a cell can see
FONT = ImageFont.load_default(14)


class Desk:
    def __init__(self, random):
        self.random = random
        self.form = Window(1, Box(30, 20, 370, 190), "Order")
        self.values, self.menu, self.specks = ["1001", "Leeds"], None, []

    @property
    def windows(self):
        return [self.menu, self.form] if self.menu else [self.form]

    def edit(self):
        self.values[self.random.randrange(2)] = str(self.random.randrange(10**5))

    def move(self):
        self.form = replace(self.form, box=self._anywhere(340, 170))

    def toggle_menu(self):
        box = Box(0, 0, 120, 84).moved(self.form.box.x1 + self.random.randrange(250), self.form.box.y1 + 30)
        self.menu = None if self.menu else Window(2, box, kind="menu")

    def speck(self):
        self.specks += [self._anywhere(1, 1), self._anywhere(9, 9)]

    def _anywhere(self, width, height):
        x, y = (
            self.random.randrange(room - side + 1) for room, side in zip(SIZE, (width, height), strict=True)
        )
        return Box(x, y, x + width, y + height)

    def picture(self):
        image = Image.new("RGB", SIZE, "#456")
        pen, (x, y) = ImageDraw.Draw(image), self.form.box[:2]
        pen.rectangle(self.form.box, "#f0f0f0", "#777")
        for row, (label, value) in enumerate(zip(("Invoice", "Town"), self.values, strict=True)):
            top = y + 25 + 42 * row
            pen.text((x + 20, top + 14), label, "#202020", FONT, "lm")
            pen.rounded_rectangle((x + 110, top, x + 310, top + 28), 3, "white", "#8a8a8a")
            pen.text((x + 118, top + 14), value, "#202020", FONT, "lm")
        pen.rounded_rectangle((x + 110, y + 118, x + 182, y + 148), 3, "#dcdcdc", "#8a8a8a")
        pen.text((x + 146, y + 133), "Save", "#202020", FONT, "mm")
        if self.menu:
            pen.rectangle(self.menu.box, "white", "#999")
            for row, item in enumerate(("Open", "Save as...", "Quit")):
                pen.text((self.menu.box.x1 + 24, self.menu.box.y1 + 8 + 25 * row), item, "#202020", FONT)
        for speck in self.specks:
            image.paste("red", speck)
        return np.array(image)
