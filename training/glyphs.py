"""Trains the network of `ocr/glyphs.py` on lines drawn in the installed fonts: python -m training.glyphs"""

from __future__ import annotations

import random
import string
import subprocess
from functools import cache

import cv2
import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import nn

from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr import glyphs
from deskhand_parsers.ocr.strokes import Ink, bounds, lift

# Lato and Liberation Mono are left out, so that there are fonts to measure on.
FAMILIES = (
    *("DejaVu Sans", "Liberation Sans", "Liberation Serif", "DejaVu Sans Mono", "Open Sans", "Carlito") * 2,
    *("Cantarell", "Roboto", "DejaVu Serif", "Hack", "Nimbus Sans", "Nimbus Roman", "Nimbus Mono PS"),
    *("WenQuanYi Micro Hei", "WenQuanYi Micro Hei Mono", "DejaVu Sans:condensed", "P052"),
)
WITH_OTHER_SCRIPTS = ("DejaVu", "Liberation", "Open Sans", "Roboto")
FOREIGN_LETTERS = "бвгджзиклмнптфцчшщъыьэюяБГДЖИЛПФЦЧШЩЫЭЮЯαβγδεζηθλμξπςστφψω"
LINES, EPOCHS = 36_000, 12


@cache
def font_file(pattern: str) -> str:
    return subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True)


def make_text(chance: random.Random, family: str) -> str:
    signs = glyphs.CLASSES[glyphs.CLASSES.index(".") : -1]
    pools = [
        string.digits + "0O1Il" * 2,
        string.digits + ".,-+",
        string.ascii_uppercase + string.digits + "l",
    ]
    pools += [string.ascii_lowercase + "Il1 ", string.ascii_letters + signs + " ", "0O1Il"]
    pools += [FOREIGN_LETTERS + "aeopcxy"] * family.startswith(WITH_OTHER_SCRIPTS)
    return "".join(chance.choices(chance.choice(pools), k=chance.choice([1, 2, 3, 5, 7, 9, 11]))).strip()


def draw(chance: random.Random, text: str, family: str) -> Ink | None:
    """Draws text as some desktop might: hinted or not, with sub-pixel smoothing or none, or compressed."""
    zoom, size = (
        chance.choice([1, 1, 3]),
        chance.choice([chance.uniform(11, 17)] * 4 + [chance.uniform(17, 30)]),
    )
    file = font_file(family + ":bold" * (chance.random() < 0.15))
    font = ImageFont.truetype(file, size * zoom, layout_engine=chance.choice(list(ImageFont.Layout)))
    width, height = round(font.getlength(text) / zoom) + 24, round(2 * size) + 8
    picture = Image.new("L", (width * zoom, height * zoom), 255)
    pen = ImageDraw.Draw(picture)
    pen.fontmode = "1" if zoom == 1 and chance.random() < 0.08 else "L"
    pen.text((10 * zoom + chance.randrange(zoom), 6 * zoom), text, font=font, fill=0)
    grey = cv2.resize(np.asarray(picture), (width, height), interpolation=cv2.INTER_AREA)
    if chance.random() < 0.5:
        side = chance.uniform(0.03, 0.18)
        grey = cv2.filter2D(grey, -1, np.array([[side, 1 - 2 * side, side]]))
    grey = (255 * (grey / 255) ** chance.uniform(0.7, 1.5)).astype(np.uint8)
    if chance.random() < 0.1:
        packed = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(60, 90)])[1]
        grey = cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)
    strokes = lift(np.dstack([grey] * 3), bounds(grey < 170), Box(0, 0, width, height))
    return strokes.ink if strokes else None


def samples(chance: random.Random) -> tuple[torch.Tensor, torch.Tensor]:
    inputs, labels = [], []
    for _ in range(LINES):
        text = make_text(chance, family := chance.choice(FAMILIES))
        characters = text.replace(" ", "")
        # The line is cut up by what the recogniser made of it, which may be any look-alike.
        twins = {c: group for group in ("0O", "1Il") for c in group} | dict.fromkeys(FOREIGN_LETTERS, "aoBHT")
        read = "".join(chance.choice(twins.get(c, c)) for c in characters)
        if text and (ink := draw(chance, text, family)) is not None and (line := glyphs.split(ink, read)):
            inputs.append(glyphs.features(ink, line).astype(np.float16))
            labels += [glyphs.CLASSES.index(glyphs.class_of(c) or glyphs.FOREIGN) for c in characters]
    return torch.from_numpy(np.concatenate(inputs)), torch.tensor(labels)


def main() -> None:
    torch.manual_seed(0)
    inputs, labels = samples(random.Random(0))
    layers = [nn.Linear(inputs.shape[1], 256), nn.Linear(256, 128), nn.Linear(128, len(glyphs.CLASSES))]
    network = nn.Sequential(nn.Dropout(0.05), layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 3e-3, total_steps=EPOCHS * (len(labels) // 256 + 1)
    )
    # With the classes' shares added here, the network's own answers are likelihoods, free of those shares.
    shares = torch.bincount(labels).float().log()
    for epoch in range(EPOCHS):
        losses = []
        for batch in torch.randperm(len(labels)).split(256):
            loss = nn.functional.cross_entropy(network(inputs[batch].float()) + shares, labels[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f} on {len(labels)} glyphs", flush=True)
    arrays = [
        part.detach().numpy().astype(np.float16) for layer in layers for part in (layer.weight.T, layer.bias)
    ]
    np.savez_compressed(glyphs.WEIGHTS, *arrays)


if __name__ == "__main__":
    main()
