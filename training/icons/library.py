"""Chooses each set's icons, labels them with concepts and renders them."""

from __future__ import annotations

import pickle
import re
import tomllib
import zipfile
from collections import Counter, defaultdict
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

from training.icons.sets import DEBIAN, OFFICE, SETS, Drawing, drawings

OTHER = "(other)"
MAX_PER_CONCEPT = 14
MAX_REMOVING = 60
MAX_PER_NAME = 2
# In these, a name counts that no other set has. The rest hold thousands of logos, file types and near twins.
WHOLE = (
    "adwaita", "codicons", "flat-color", "fluent", "fluent-color", "fluent-mdl2", "font-awesome", "gimp",
    "inkscape", "lucide", "material-community", "phosphor", "silk", "streamline-ultimate", "tabler", *OFFICE,
)  # fmt: skip
THEMES_IN_AGREEMENT = 4
_VARIANT = re.compile(r"-(alt|variant|simple|lg|one|two|rounded|\d)$")

Rgba = NDArray[np.uint8]


@dataclass(frozen=True)
class Icon:
    concept: int
    pixels: Rgba
    names: tuple[str, ...] = ()
    """As in its drawing."""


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
def concept_of(name: str) -> int | None:
    if found := concepts().pattern.fullmatch(name):
        return int(str(found.lastgroup)[1:])
    return concept_of(_VARIANT.sub("", name)) if _VARIANT.search(name) else None


def load(work: Path) -> dict[str, list[Icon]]:
    """Every set's icons. They are rendered once, and kept in the work folder."""
    kept = work / "icons.pickle"
    if not kept.exists():
        listed = {name: drawings(name, work) for name in SETS}
        users = Counter(each for found in listed.values() for each in {d.names[0] for d in found})
        sets = {}
        for name, found in listed.items():
            least = 1 if name in WHOLE else THEMES_IN_AGREEMENT if name in DEBIAN else 2
            common = [d for d in found if users[d.names[0]] >= least or _concept(d) != OTHER]
            sets[name] = _rendered(common, Random(name))
        kept.write_bytes(pickle.dumps(sets))
    return dict(pickle.loads(kept.read_bytes()))


def _concept(drawing: Drawing) -> str:
    known = (concept for concept in map(concept_of, drawing.names) if concept is not None)
    return concepts().labels[next(known, -1)]


def _rendered(found: list[Drawing], rng: Random) -> list[Icon]:
    """Caps each concept and each other name, or a theme's thousand folders would swamp the rest."""
    grouped: dict[tuple[str, str], list[Drawing]] = defaultdict(list)
    for drawing in found:
        concept = _concept(drawing)
        grouped[concept, drawing.names[0] if concept == OTHER else ""].append(drawing)
    icons: dict[bytes, Icon] = {}
    for (concept, _), group in sorted(grouped.items()):
        rng.shuffle(group)
        if concept.startswith("folder"):
            group.sort(key=lambda drawing: "folder" not in drawing.names)
        most = {OTHER: MAX_PER_NAME, "(removes)": MAX_REMOVING}.get(concept, MAX_PER_CONCEPT)
        for drawing in group[:most]:
            # Where a set has few drawings of a concept, their hinting at several sizes adds variety.
            count = 2 if concept != OTHER and len(group) < MAX_PER_CONCEPT / 2 else 1
            for size in [drawing.size] if drawing.size else rng.sample([16, 20, 24, 32], count):
                pixels = _render(drawing.source, size)
                if pixels[..., 3].max() > 60:
                    icon = Icon(concepts().labels.index(concept), pixels, drawing.names)
                    icons.setdefault(pixels.tobytes(), icon)
    return list(icons.values())


@cache
def _start_qt() -> object:
    """Drawings that hold text need an application's fonts."""
    QLoggingCategory.setFilterRules("qt.svg*=false")
    return QGuiApplication.instance() or QGuiApplication(["icons", "-platform", "offscreen"])


def _render(source: Path | zipfile.Path | str, size: int) -> Rgba:
    if not isinstance(source, str) and source.suffix == ".png":
        with source.open("rb") as file, Image.open(file) as picture:
            return np.asarray(picture.convert("RGBA"))
    _start_qt()
    svg = source.encode() if isinstance(source, str) else source.read_bytes()
    renderer = QSvgRenderer(QByteArray(svg.replace(b"currentColor", b"#333")))
    renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    painter = QPainter(image)
    renderer.render(painter)
    painter.end()
    image.convertTo(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(size, size, 4).copy()
