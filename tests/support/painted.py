"""An in-memory screen: elements drawn into a picture, with their exact parse."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from deskhand.desktop.frame import Frame
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Screen, Window

SIZE = (600, 400)
WINDOW = Window(1, Box(0, 0, *SIZE), "Office")


def at(tag, text, x, y, width=110, **details):
    return Element(tag, Box(x, y, x + width, y + 28), text, **details)


@lru_cache
def _font():
    return ImageFont.load_default(14)


def painted(*elements, windows=(WINDOW,), focus=1, paper="white", button="#d0d0d0", ink="black"):
    picture = Image.new("RGB", SIZE, paper)
    pen = ImageDraw.Draw(picture)
    for element in elements:
        if element.tag == "button":
            pen.rectangle(element.box, button, "grey")
        colour = "#b0b0b0" if "disabled" in element.state else ink
        pen.text((element.box.x1 + 8, element.box.y1 + 5), element.text, colour, _font())
    frame = Frame.of([(Box(0, 0, *SIZE), np.array(picture))])
    return View(Snapshot(frame, tuple(windows), focus), Screen(SIZE, elements))
