"""Labels each set's icons with concepts and renders them."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtCore import QByteArray, QLoggingCategory, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from training.icons.sets import Drawing, drawings

OTHER = "(other)"
MAX_PER_CONCEPT = 14
MAX_REMOVING = 60
MAX_OTHERS = 450
_VARIANT = re.compile(r"-(alt|variant|simple|lg|one|two|rounded|\d)$")

Rgba = NDArray[np.uint8]


@dataclass(frozen=True)
class Icon:
    concept: int
    pixels: Rgba


@dataclass(frozen=True)
class Concepts:
    labels: list[str]
    """The last is OTHER."""
    risky: list[str]
    handed: frozenset[str]
    pattern: re.Pattern[str]


@cache
def concepts() -> Concepts:
    table = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text("utf-8"))
    groups = [f"(?P<c{i}>{'|'.join(names.split())})" for i, names in enumerate(table["concepts"].values())]
    handed = frozenset(table["handed"].split())
    return Concepts([*table["concepts"], OTHER], table["risky"], handed, re.compile("|".join(groups)))


@cache
def _concept_of(name: str) -> int | None:
    if found := concepts().pattern.fullmatch(name):
        return int(str(found.lastgroup)[1:])
    return _concept_of(_VARIANT.sub("", name)) if _VARIANT.search(name) else None


def load(name: str, work: Path) -> list[Icon]:
    """A set's icons. They are capped for each concept, or a theme's thousand folders would swamp the rest."""
    labels, rng = concepts().labels, Random(name)
    grouped: dict[int, list[Drawing]] = defaultdict(list)
    for drawing in drawings(name, work):
        known = (concept for concept in map(_concept_of, drawing.names) if concept is not None)
        grouped[next(known, len(labels) - 1)].append(drawing)
    icons: dict[bytes, Icon] = {}
    for concept, group in sorted(grouped.items()):
        rng.shuffle(group)
        if labels[concept].startswith("folder"):
            group.sort(key=lambda drawing: "folder" not in drawing.names)
        most = {OTHER: MAX_OTHERS, "(removes)": MAX_REMOVING}.get(labels[concept], MAX_PER_CONCEPT)
        for drawing in group[:most]:
            # Where a set has few drawings of a concept, their hinting at several sizes adds variety.
            count = 2 if len(group) < MAX_PER_CONCEPT / 2 else 1
            for size in [drawing.size] if drawing.size else rng.sample([16, 20, 24, 32], count):
                pixels = _render(drawing.source, size)
                if pixels[..., 3].max() > 60:
                    icons.setdefault(pixels.tobytes(), Icon(concept, pixels))
    return list(icons.values())


@cache
def _start_qt() -> object:
    """Drawings that hold text need an application's fonts."""
    QLoggingCategory.setFilterRules("qt.svg*=false")
    return QGuiApplication.instance() or QGuiApplication(["icons", "-platform", "offscreen"])


def _render(source: Path | str, size: int) -> Rgba:
    if isinstance(source, Path) and source.suffix == ".png":
        with Image.open(source) as picture:
            return np.asarray(picture.convert("RGBA"))
    _start_qt()
    svg = source.read_bytes() if isinstance(source, Path) else source.encode()
    renderer = QSvgRenderer(QByteArray(svg.replace(b"currentColor", b"#333")))
    renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    painter = QPainter(image)
    renderer.render(painter)
    painter.end()
    image.convertTo(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(size, size, 4).copy()
