"""The plain names of colours."""

from __future__ import annotations

import colorsys

import numpy as np

from deskhand_parsers.screen import Pixels

# Each with the hue in degrees at which it ends.
_HUES = (
    (14, "red"), (43, "orange"), (70, "yellow"), (165, "green"), (190, "cyan"), (255, "blue"),
    (295, "purple"), (340, "pink"), (361, "red"),
)  # fmt: skip
NEUTRALS = ("black", "grey", "white")
COLOURS = (*NEUTRALS, "brown", *dict.fromkeys(name for _, name in _HUES))


def colour_name(red: float, green: float, blue: float) -> str:
    """One of COLOURS, for channels from 0 to 255."""
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation < 0.15 or saturation * value < 0.12:
        return "black" if value < 0.22 else "grey" if value < 0.92 else "white"
    name = next(name for end, name in _HUES if 360 * hue < end)
    if name == "orange" and value < 0.7:
        return "brown"
    if name == "pink" and value < 0.65:
        return "purple"
    return "pink" if name == "red" and saturation < 0.42 and value > 0.8 else name


def swatch_name(swatch: Pixels) -> str:
    """Names the colour in a swatch's middle, with its shade where that is marked: "dark blue"."""
    height, width = swatch.shape[:2]
    middle = swatch[height // 4 : height - height // 4, width // 4 : width - width // 4]
    colour = np.median(middle.reshape(-1, 3), axis=0)
    name = colour_name(*colour)
    if name in ("black", "white", "brown"):
        return name
    if colour.max() < (100 if name == "grey" else 150):
        return f"dark {name}"
    return f"light {name}" if colour.min() > {"grey": 185, "pink": 200}.get(name, 140) else name
