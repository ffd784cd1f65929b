"""Reads picture files, and draws a parse over its picture."""

from __future__ import annotations

import os
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps, UnidentifiedImageError

from deskhand_parsers.errors import ImageError
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels, Screen, Tag

MAX_PIXELS = 40_000_000
"""Room for an 8K screen, or four 4K ones."""

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_COLOURS: dict[Tag, str] = {
    "button": "#d62828",
    "icon": "#b5179e",
    "input": "#1d4ed8",
    "textarea": "#1d4ed8",
    "select": "#0e7490",
    "checkbox": "#15803d",
    "radio": "#15803d",
    "tab": "#92400e",
    "menuitem": "#c2570c",
    "a": "#6d28d9",
    "td": "#0d9488",
    "text": "#78909c",
    "slider": "#be185d",
    "scrollbar": "#4d7c0f",
}
_REGION_COLOUR = "#eab308"


def load_image(path: Path) -> Pixels:
    if not os.path.isfile(path):  # noqa: PTH113 - pathlib raises on a name that is too long
        cause = "is not a file" if os.path.lexists(path) else "doesn't exist"
        raise ImageError(f"{path} {cause}. Give the path of a screenshot.")
    too_large = f"the limit is {MAX_PIXELS // 10**6} million pixels. Crop it or scale it down."
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's size warning comes before our lower limit
            with Image.open(path, formats=_FORMATS) as opened:
                if opened.width * opened.height > MAX_PIXELS:
                    raise ImageError(f"{path} is {opened.width}x{opened.height}; {too_large}")
                return _as_rgb(ImageOps.exif_transpose(opened))
    except Image.DecompressionBombError as error:
        raise ImageError(f"{path} is too large; {too_large}") from error
    except PermissionError as error:
        raise ImageError(f"Can't read {path}: permission denied. Make it readable.") from error
    except UnidentifiedImageError as error:
        raise ImageError(f"{path} is not a picture that Deskhand reads. Save it as PNG or JPEG.") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise ImageError(f"{path} is damaged ({error}). Take or copy the screenshot again.") from error


def _as_rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("RGB"))


def draw(image: Pixels, screen: Screen) -> Image.Image:
    picture = Image.fromarray(image).copy()
    pen, font = ImageDraw.Draw(picture, "RGBA"), ImageFont.load_default(9)

    def outline(box: Box, colour: str) -> None:
        pen.rectangle((box.x1, box.y1, max(box.x1, box.x2 - 1), max(box.y1, box.y2 - 1)), outline=colour)

    for region in screen.regions:
        outline(region.box.grown(2), _REGION_COLOUR)
    for element in screen.empty_cells + screen.elements:
        for box in filter(None, (element.box, element.thumb)):
            outline(box, _COLOURS[element.tag])
    for element in screen.elements:
        if element.interactive:
            caption = " ".join([element.role or element.tag, *sorted(element.state)])
            x, y = element.box.x1, max(0, element.box.y1 - 9)
            pen.rectangle((x, y, x + pen.textlength(caption, font) + 2, y + 9), _COLOURS[element.tag] + "d0")
            pen.text((x + 1, y - 1), caption, "white", font)
    return picture
