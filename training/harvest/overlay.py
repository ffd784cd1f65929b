"""Draws a screen's labels on its picture, to check them by eye."""

from __future__ import annotations

from PIL import Image, ImageDraw

from training.harvest.labels import MARKS
from training.harvest.records import PARTS, REGIONS, Screen

_COLOURS = {"text": "green", "hint": "olive", "dots": "olive", "icon": "magenta", "image": "purple"}
_COLOURS |= dict.fromkeys(PARTS, "darkorange") | dict.fromkeys(MARKS, "red") | dict.fromkeys(REGIONS, "cyan")


def overlay(screen: Screen) -> Image.Image:
    """Controls are blue and ignored areas yellow. A grey corner is disabled, and a red one checked."""
    picture = Image.fromarray(screen.image())
    pen = ImageDraw.Draw(picture, "RGBA")
    for box in screen.ignore:
        pen.rectangle(box, fill=(255, 220, 0, 90))
    for node in screen.nodes:
        x1, y1, x2, y2 = node.box
        pen.rectangle((x1 - 1, y1 - 1, x2, y2), outline=_COLOURS.get(node.role, "blue"))
        if node.disabled:
            pen.rectangle((x1 - 3, y1 - 3, x1 + 1, y1 + 1), fill="grey")
        if node.checked:
            pen.rectangle((x2 - 2, y1 - 3, x2 + 2, y1 + 1), fill="red")
    return picture
