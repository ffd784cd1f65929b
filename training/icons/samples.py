"""Shows icons as screens do, and cuts them out as the namer will."""

from __future__ import annotations

import colorsys
import string
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from deskhand_parsers.geometry import Box
from deskhand_parsers.icons.colours import COLOURS, NEUTRALS, colour_name
from deskhand_parsers.icons.crop import surroundings, tile
from deskhand_parsers.screen import Pixels
from training.icons.library import Rgba

Colour = NDArray[np.float32]

# B, I, U, S, A, T, H and X are icons too, and a lone one can't be told from the letter.
LETTERS = "".join(c for c in string.ascii_letters + string.digits + "&#@=" if c not in "BIUSATHXxilv")
FONT_FAMILIES = ("dejavu", "liberation")


def shown(rng: Random, icon: Rgba) -> Pixels | None:
    """The tile for an icon in a random theme, state and box."""
    dark = rng.random() < 0.3
    window = _colour(rng, rng.uniform(0.08, 0.35) if dark else rng.uniform(0.8, 1), 0.08)
    if rng.random() < 0.06:
        window, dark = _colour(rng, rng.uniform(0.4, 0.8), 0.9), True
    colours, alpha = _styled(rng, _resized(rng, icon), dark)
    height, width = alpha.shape[:2]
    pad = rng.randint(3, 5 + height // 4)
    edge = pad + 6
    arrow = rng.randint(10, 16) if rng.random() < 0.04 else 0
    scene = np.empty((height + 2 * edge, width + 2 * edge + arrow, 3), np.float32)
    scene[:] = window
    place = Box(edge, edge, edge + width, edge + height)
    button = place._replace(x2=place.x2 + arrow).grown(pad)
    if rng.random() < 0.3:
        _draw_button(rng, scene, button)
    if arrow:
        x, y = place.x2 + arrow - 4, place.centre[1]
        cv2.fillPoly(
            scene, [np.array([(x - 3, y - 1), (x + 3, y - 1), (x, y + 2)])], [220 if dark else 50] * 3
        )
    scene[place.slices] += alpha * (colours - scene[place.slices])
    x, y, ink_width, ink_height = cv2.boundingRect((alpha > 0.3 * alpha.max()).view(np.uint8))
    ink = Box(x, y, x + ink_width, y + ink_height).moved(edge, edge)
    box = Box(*(side + rng.choice((-2, -1, 0, 0, 0, 1, 2)) for side in rng.choice((ink, ink, place, button))))
    patch = surroundings(_degraded(rng, scene.clip(0, 255).astype(np.uint8)), box)
    return tile(patch) if min(patch.shape[:2]) > 2 else None


def swatch(rng: Random) -> Pixels | None:
    """The tile for a patch of colour, alone or in a palette."""
    width, gap, border = rng.randint(10, 26), rng.choice((0, 1, 2, 3, 6)), rng.random() < 0.6
    height = width if rng.random() < 0.7 else rng.randint(10, 22)
    scene = np.full((3 * (height + gap), 3 * (width + gap), 3), rng.choice((50, 225, 240, 255)), np.uint8)
    box = Box(0, 0, width, height).moved(width + gap, height + gap)
    for x, y in product(*[(-1, 0, 1) if rng.random() < 0.6 else (0,) for _ in "xy"]):
        place = box.moved(x * (width + gap), y * (height + gap))
        scene[place.slices] = 110
        brightness = 1 - rng.random() ** 2
        scene[place.grown(-border).slices] = _colour(rng, brightness, rng.choice((0, 1, 2, 2)))
    return tile(surroundings(_degraded(rng, scene), box.grown(rng.randint(-1, 1))))


def recut(rng: Random, patch: Pixels) -> Pixels | None:
    """The tile for an icon that was cut from a screen, as another theme or a remote desktop may show it."""
    if rng.random() < 0.15:
        patch = (255 - 2 * patch.mean(2, keepdims=True) + patch).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        scale = rng.uniform(0.8, 1.4)
        patch = np.asarray(cv2.resize(patch, None, fx=scale, fy=scale), np.uint8)
    return tile(_degraded(rng, patch))


def main_colour(square: Pixels) -> str:
    """The name of the colour that a person would give a tile."""
    pixels = square[1::2, 1::2].reshape(-1, 3).astype(np.intp)
    ink = pixels[np.abs(pixels - square[0, 0]).sum(1) > 90] // 8
    counts = np.bincount(_colour_table()[tuple(ink.T)], minlength=len(COLOURS))
    counts[len(NEUTRALS) :] *= 3  # a colour is noticed before the outline or the paper around it
    return COLOURS[counts.argmax()]


@cache
def _colour_table() -> NDArray[np.intp]:
    names = (colour_name(*colour) for colour in product(range(4, 256, 8), repeat=3))
    return np.array([COLOURS.index(name) for name in names]).reshape(32, 32, 32)


def _colour(rng: Random, brightness: float, most_saturation: float) -> Colour:
    return np.array(
        colorsys.hsv_to_rgb(rng.random(), min(1, rng.uniform(0, most_saturation)), 255 * brightness), "f"
    )


def _resized(rng: Random, icon: Rgba) -> Image.Image:
    picture = Image.fromarray(icon)
    if rng.random() < 0.55 and picture.height <= 32:
        return picture
    height = rng.choice((14, 16, 16, 18, 20, 22, 24, 24, 28, 32))
    width = max(4, round(height * picture.width / picture.height * rng.uniform(0.88, 1.12)))
    return picture.resize((min(width, 64), height), Image.Resampling.BICUBIC)


def _styled(rng: Random, picture: Image.Image, dark: bool) -> tuple[Colour, Colour]:
    pixels = np.asarray(picture, np.float32)
    colours, alpha = pixels[..., :3], pixels[..., 3:] / 255
    solid = colours[alpha[..., 0] >= 0.6 * alpha.max()]
    tones = solid.sum(1)
    is_grey = np.abs(solid[:, 0] - solid[:, 2]).mean() < 20
    if is_grey and tones.std() < 25:
        # Toolkits paint one-colour icons like text.
        colours = _colour(rng, rng.uniform(0.75, 1) if dark else rng.uniform(0, 0.45), 0.1)
        if rng.random() < 0.16:
            colours = _colour(rng, 1 if dark else rng.uniform(0.5, 0.95), 0.8 if dark else 1.8)
        alpha = alpha ** rng.uniform(0.6, 1.5)
    elif dark and np.median(tones) < 270:
        colours = colours + 255 - 2 * colours.mean(2, keepdims=True)  # as a theme's dark variant would
    elif rng.random() < 0.15:
        colours = colours[..., rng.sample(range(3), 3)]
    if rng.random() < 0.15:
        alpha = alpha * rng.uniform(0.3, 0.6)
        if rng.random() < 0.7:
            colours = colours.mean(-1, keepdims=True)
    return colours, np.asarray(alpha, np.float32)


def _draw_button(rng: Random, scene: Colour, box: Box) -> None:
    window = scene[0, 0].copy()
    shades = np.linspace(rng.uniform(-6, 10), rng.uniform(-10, 0), box.height) + rng.uniform(-25, 15)
    face = scene[box.slices]
    face += shades[:, None, None].astype("f") + (_colour(rng, 0.2, 1) - 30 if rng.random() < 0.2 else 0)
    if rng.random() < 0.75:
        face[[0, -1]] = face[:, [0, -1]] = window + rng.uniform(20, 80) * (1 if window.mean() < 60 else -1)
    if rng.random() < 0.6:
        face[[0, 0, -1, -1], [0, -1, 0, -1]] = window


def _degraded(rng: Random, scene: Pixels) -> Pixels:
    if rng.random() < 0.1:
        scene = np.asarray(cv2.GaussianBlur(scene, (3, 3), rng.uniform(0.4, 0.8)), np.uint8)
    if rng.random() < 0.15:
        _, packed = cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(55, 92)])
        scene = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8)
    return scene


def non_icon(rng: Random) -> Rgba:
    """What a detector may take for an icon: letters, a piece of a picture, a swatch, or stray lines."""
    size, kind = rng.randint(14, 28), rng.random()
    if kind < 0.15:
        cells = rng.choice((1, 2, 3, 5, 8))
        noise = Image.frombytes("RGB", (cells, cells), rng.randbytes(3 * cells * cells))
        return np.asarray(noise.resize((size, size), Image.Resampling.BICUBIC).convert("RGBA"))
    if kind < 0.3:
        picture = Image.new("RGBA", (size, size))
        draw, x, y = ImageDraw.Draw(picture), rng.randrange(size), rng.randrange(size)
        draw.line((x, 0, x, size), "black")
        for line in rng.sample(
            [(0, 0, size, 0), (0, 0, 0, size), (0, y, x, y), (x, 2, size, 2)], rng.randint(0, 2)
        ):
            draw.line(line, "black")
        return np.asarray(picture)
    text = "".join(rng.choices(LETTERS, k=rng.choice((1, 1, 2, 3))))
    font = _font(rng.choice(_font_files()), size - 3)
    picture = Image.new("RGBA", (int(font.getlength(text)) + 4, size + 2))
    ImageDraw.Draw(picture).text((2, 0), text, "black", font)
    return np.asarray(picture)


@cache
def _font_files() -> list[Path]:
    files = [path for name in FONT_FAMILIES for path in Path("/usr/share/fonts").glob(f"*/{name}*/*.ttf")]
    if not files:
        raise SystemExit("No font to draw letters with. Install fonts-dejavu-core and fonts-liberation.")
    return sorted(files)


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)
