"""Fonts, icons, colours and pictures to build pages from."""

from __future__ import annotations

import colorsys
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from deskhand_parsers.screen import Pixels

Colour = tuple[int, int, int]

SANS = ["DejaVu Sans"] * 3 + ["Liberation Sans"] * 2 + ["Noto Sans", "Open Sans", "Cantarell", "Roboto"]
SANS += ["Inter", "Carlito", "Lato", "FreeSans"]
OTHER = ["DejaVu Sans Mono", "Liberation Mono", "Hack", "Liberation Serif", "DejaVu Serif"]
WINDOWS_SANS = ["Open Sans", "Noto Sans", "Noto Sans", "Carlito", "Liberation Sans"]
EAST_ASIAN = ["WenQuanYi Micro Hei", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "WenQuanYi Zen Hei Sharp"]
PHOTOS = Path("/usr/share/backgrounds/mate")
ICON_THEMES = ["Adwaita", "Tango", "gnome", "breeze", "oxygen", "elementary-xfce"]


@dataclass(frozen=True)
class Palette:
    window: Colour
    field: Colour
    button: Colour
    border: Colour
    text: Colour
    faint: Colour
    accent: Colour


def _palette(*colours: str) -> Palette:
    return Palette(*(ImageColor.getrgb(f"#{colour}")[:3] for colour in colours))


# Palette, corner radius and frame style: Windows classic, 10, 11 and 11 dark, then macOS light and dark.
SYSTEM_LOOKS = [
    (_palette("d4d0c8", "fff", "d4d0c8", "808080", "000", "808080", "0a246a"), 0, "bevel"),
    (_palette("f0f0f0", "fff", "e1e1e1", "adadad", "000", "a0a0a0", "0078d7"), 0, "outline"),
    (_palette("f3f3f3", "fdfdfd", "fbfbfb", "d4d4d4", "1a1a1a", "9e9e9e", "0067c0"), 4, "outline"),
    (_palette("202020", "2d2d2d", "323232", "454545", "fff", "787878", "2b88d8"), 4, "outline"),
    (_palette("ececec", "fff", "fff", "c8c8c8", "262626", "b0b0b0", "007aff"), 5, "outline"),
    (_palette("323232", "3c3c3c", "626262", "505050", "dfdfdf", "707070", "0a84ff"), 5, "filled"),
]


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


def css(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def any_colour(rng: Random, saturation: float, brightness: float) -> Colour:
    hue = rng.choice([rng.random(), rng.uniform(0.55, 0.65)])
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue, saturation, brightness))
    return red, green, blue


def random_palette(rng: Random) -> Palette:
    dark, tint = rng.random() < 0.35, rng.choice([0, 0, 0.02, 0.08])
    white, black = (255, 255, 255), (0, 0, 0)
    if dark:
        window, text = (
            any_colour(rng, tint * 3, rng.uniform(0.08, 0.3)),
            mix(white, black, rng.uniform(0, 0.15)),
        )
        field = mix(window, rng.choice([black, black, (110, 110, 110)]), rng.uniform(0.1, 0.4))
        button = mix(window, white, rng.uniform(0.02, 0.15))
    else:
        window = any_colour(rng, tint, rng.choice([1, 0.96, 0.94, 0.93, rng.uniform(0.75, 1)]))
        text, field = mix(black, window, rng.choice([0, rng.uniform(0, 0.22)])), white
        button = mix(window, rng.choice([white, (190, 190, 190)]), rng.uniform(0, 0.5))
    border = mix(window, black if dark and rng.random() < 0.4 else text, rng.uniform(0.15, 0.6))
    accent = any_colour(rng, rng.uniform(0.55, 1), rng.uniform(0.55, 0.85))
    return Palette(window, field, button, border, text, mix(text, window, rng.uniform(0.5, 0.7)), accent)


def random_family(rng: Random, unusual: float = 0.12) -> str:
    return rng.choice(OTHER if rng.random() < unusual else SANS)


@cache
def _font_file(pattern: str) -> list[str]:
    return subprocess.check_output(["fc-match", "-f", "%{file}\n%{index}", pattern], text=True).splitlines()


@cache
def font(family: str, size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    file, index = _font_file(family + (":bold" if bold else ""))
    return ImageFont.truetype(file, size, int(index) & 0xFFFF, layout_engine=ImageFont.Layout.BASIC)


@cache
def icon_files() -> list[list[str]]:
    """By theme, so that a large theme doesn't crowd out the rest."""
    themes = []
    for theme in ICON_THEMES:
        files = sorted(
            str(path)
            for path in Path("/usr/share/icons", theme).rglob("*.[ps][nv]g")
            if {"actions", "places", "ui", "legacy", "devices", "mimetypes", "categories", "status"}
            & set(path.parts)
            and not {"8x8", "96x96", "128x128", "256x256", "512x512", "128", "96", "64"} & set(path.parts)
            and path.exists()
        )
        actions = [file for file in files if "/actions/" in file or "/ui/" in file]
        themes += [found for found in (files, actions, actions) if found]
    if not themes:
        raise SystemExit("No icon theme is installed. Run: scripts/system-packages train")
    return themes


def random_icon(rng: Random, size: int, colour: Colour, colourful: bool = False) -> Image.Image:
    """An RGBA icon. One-colour icons are painted in `colour`, as toolkits do."""
    known = _drawn_icons(size, colourful)
    if rng.random() < 30 / (30 + len(known)) + 0.1:  # drawing an SVG takes longer than the rest of a page
        known.append(_new_icon(rng, size, colourful))
    pixels, is_plain = rng.choice(known)
    if is_plain:
        pixels[..., :3] = colour
    return Image.fromarray(pixels.copy())


@cache
def _drawn_icons(size: int, colourful: bool) -> list[tuple[Pixels, bool]]:
    return []


def _new_icon(rng: Random, size: int, colourful: bool) -> tuple[Pixels, bool]:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImage, QImageReader

    while True:
        file = rng.choice(rng.choice(icon_files()))
        if colourful and "symbolic" in file:
            continue
        reader = QImageReader(file)
        reader.setScaledSize(QSize(size, size))
        read = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
        if read.isNull():
            continue
        pixels = np.frombuffer(read.constBits(), np.uint8).reshape(size, size, 4).copy()
        solid = pixels[pixels[..., 3] > 100][:, :3]
        if len(solid) > size and not ((is_plain := bool(solid.std(axis=0).max() < 10)) and colourful):
            return pixels, is_plain


def logo(rng: Random, size: int) -> Image.Image:
    """An RGBA icon of an app or a site: a theme's, or a sign on a coloured tile."""
    if rng.random() < 0.5:
        return random_icon(rng, size, (0, 0, 0), colourful=True)
    side, colour = 3 * size, any_colour(rng, rng.uniform(0.6, 1), rng.uniform(0.5, 1))
    tile = Image.new("RGBA", (side, side), (*colour, 0))
    pen = ImageDraw.Draw(tile)
    pen.rounded_rectangle((0, 0, side - 1, side - 1), side * rng.choice([0, 0.1, 0.22, 0.5]), colour)
    if rng.random() < 0.3:
        letter = rng.choice("ABEFGNOPQRSWXZ")
        pen.text((side / 2, side / 2), letter, "white", font("Open Sans", 2 * size, bold=True), "mm")
        return tile.reduce(3)
    inner = max(8, size * 2 // 3)
    (tile := tile.reduce(3)).alpha_composite(
        random_icon(rng, inner, (255, 255, 255)), ((size - inner) // 2,) * 2
    )
    return tile


@cache
def _photos() -> list[Pixels]:
    files = [*sorted(PHOTOS.glob("nature/*.jpg")), PHOTOS / "abstract/Elephants.jpg"]
    return [np.array(Image.open(file).convert("RGB").reduce(2)) for file in files]


def photo(rng: Random, width: int, height: int) -> Pixels:
    """A part of a real photograph, in any hue."""
    whole = rng.choice(_photos())
    zoom = min(whole.shape[1] / width, whole.shape[0] / height) * rng.uniform(0.3, 1)
    wide, high = max(1, int(width * zoom)), max(1, int(height * zoom))
    x, y = rng.randint(0, whole.shape[1] - wide), rng.randint(0, whole.shape[0] - high)
    part = cv2.resize(whole[y : y + high, x : x + wide], (width, height))
    return np.ascontiguousarray(part[:, :: rng.choice([1, -1]), rng.sample(range(3), 3)])


def picture(rng: Random, width: int, height: int, may_be_plain: bool = True) -> Pixels:
    """A photograph, clouds of noise with a few shapes, or else a plain colour."""
    if rng.random() < 0.55:
        return photo(rng, width, height)
    if may_be_plain and rng.random() < 0.6:
        plain = any_colour(rng, rng.random(), rng.choice([0, rng.random(), rng.random()]))
        return np.full((height, width, 3), plain, np.uint8)
    noise = np.random.default_rng(rng.getrandbits(32))
    total, roughness = np.zeros((height, width, 3), np.float32), rng.uniform(0.3, 0.85)
    for octave in range(rng.randint(1, 7)):
        side = 2 ** (octave + 1)
        layer = noise.normal(size=(side, side, 1)) + 0.5 * noise.normal(size=(side, side, 3))
        total += roughness**octave * cv2.resize(layer.astype(np.float32), (width, height), interpolation=2)
    image = Image.fromarray(np.clip(rng.uniform(60, 190) + 40 * total, 0, 255).astype(np.uint8))
    pen = ImageDraw.Draw(image, "RGBA")
    for _ in range(rng.choice([0, 0, 3, 12])):
        points = [(rng.randint(0, width), rng.randint(0, height)) for _ in range(rng.randint(3, 5))]
        colour = (*any_colour(rng, rng.random(), rng.random()), rng.randint(60, 255))
        if rng.random() < 0.5:
            pen.polygon(points, colour)
        else:
            pen.line(points, colour, rng.randint(1, 4))
    return np.array(image)
