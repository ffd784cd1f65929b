"""Icon names that were read from tooltips, kept by app and look, and given to icons on later screens."""

from __future__ import annotations

import logging
import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from deskhand.core.errors import DeskhandError
from deskhand.core.sqlite import Database, transaction
from deskhand.engine.pixels import differ, same_ink
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.icons.namer import SEPARATOR
from deskhand_parsers.parse_cache import Recent, digest
from deskhand_parsers.screen import Element, Pixels, Window

log = logging.getLogger(__name__)

VERSION = 1
ICONS = """CREATE TABLE IF NOT EXISTS icons (
    id INTEGER PRIMARY KEY AUTOINCREMENT, app TEXT NOT NULL, name TEXT NOT NULL, x INTEGER NOT NULL,
    y INTEGER NOT NULL, width INTEGER NOT NULL, pixels BLOB NOT NULL, time REAL NOT NULL
)"""
PICKS = """CREATE TABLE IF NOT EXISTS picks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, words TEXT NOT NULL, app TEXT NOT NULL, tag TEXT NOT NULL,
    name TEXT NOT NULL, setting TEXT NOT NULL, time REAL NOT NULL, UNIQUE (words, app)
)"""
MAX_PER_APP = 500
# An icon that showed no tooltip is tried again after this many seconds.
SILENCE_LASTS = 24 * 3600
# Two parses don't draw quite the same box round an icon.
JITTER = 6
LARGEST_COLOUR_SHIFT = 40
LARGEST_ICON = 96
OBJECT = re.compile(r"\s+(the|this|an?)\s.*|\s*\(.*", re.I)
SHORTCUT = re.compile(r"(?<=\S)\s*\((?:ctrl|alt|shift|F\d)[^()]*\)$", re.I)


def learnt_database(path: Path) -> AbstractContextManager[Database]:
    return transaction(path, VERSION, ICONS, PICKS)


@dataclass(frozen=True, eq=False)
class LearntIcon:
    id: int
    app: str
    name: str
    """Empty where it showed no tooltip."""
    place: Point
    """Its centre, from its window's corner."""
    look: Pixels


class LearntIcons:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._alike: Recent[dict[int, bool]] = Recent(MAX_PER_APP)

    @property
    def edition(self) -> int:
        """Changes when anything is learnt or forgotten, by whichever process."""
        return self._path.stat().st_mtime_ns if self._path.exists() else 0

    def listed(self, app: str | None = None) -> list[LearntIcon]:
        if not self._path.exists():
            return []
        query = (
            "SELECT * FROM icons WHERE coalesce(?, app) = app AND (name != '' OR time > ?) ORDER BY app, id"
        )
        with learnt_database(self._path) as database:
            return [
                LearntIcon(number, owner, name, (x, y), np.frombuffer(pixels, np.uint8).reshape(-1, width, 3))
                for number, owner, name, x, y, width, pixels, _ in database.query(
                    query, app, time.time() - SILENCE_LASTS
                )
            ]

    def forget(self, ids: Sequence[int]) -> None:
        with learnt_database(self._path) as database:
            for number in ids:
                database.execute("DELETE FROM icons WHERE id = ?", number)

    def learn(self, snapshot: Snapshot, window: Window, icon: Element, name: str) -> None:
        look = snapshot.crop(icon.box.grown(-3) if min(icon.box.width, icon.box.height) > 26 else icon.box)
        entry = (window.app, name, *_place(icon.box, window), look.shape[1], look.tobytes(), time.time())
        oldest = "SELECT id FROM icons WHERE app = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
        with learnt_database(self._path) as database:
            database.execute("INSERT INTO icons VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *entry)
            database.execute(f"DELETE FROM icons WHERE id IN ({oldest})", window.app, MAX_PER_APP)

    def recognise(self, snapshot: Snapshot, window: Window, icons: Sequence[Element]) -> dict[Element, str]:
        """Icons that look alike may differ in meaning, so among those each must also be where it was."""
        try:
            known = self.listed(window.app) if icons else []
        except DeskhandError as error:
            log.warning("%s", error)
            return {}
        matches = {icon: self._shown_in(snapshot.crop(icon.box.grown(JITTER)), known) for icon in icons}
        uses = Counter(entry.id for entries in matches.values() for entry in entries)
        names = {}
        for icon, entries in matches.items():
            x, y = _place(icon.box, window)
            here = [k for k in entries if max(abs(k.place[0] - x), abs(k.place[1] - y)) <= JITTER]
            if here or (len({k.name for k in entries}) == 1 and uses[entries[0].id] == 1):
                names[icon] = (here or entries)[-1].name
        return names

    def _shown_in(self, surroundings: Pixels, known: Sequence[LearntIcon]) -> list[LearntIcon]:
        """Every look meets the same toolbar, so each pair is compared once."""
        alike = self._alike.get(digest(surroundings), dict) if known else {}
        alike |= {k.id: _shows(surroundings, k.look) for k in known if k.id not in alike}
        return [k for k in known if alike[k.id]]


def _place(box: Box, window: Window) -> Point:
    return box.centre[0] - window.box.x1, box.centre[1] - window.box.y1


def _shows(surroundings: Pixels, look: Pixels) -> bool:
    """Stroke for stroke, since Zoom In and Zoom Out differ by a single one."""
    import cv2

    height, width = look.shape[:2]
    if height > surroundings.shape[0] or width > surroundings.shape[1]:
        return False
    _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(surroundings, look, cv2.TM_CCOEFF_NORMED))
    if score < 0.8:
        return False
    seen = surroundings[y : y + height, x : x + width]
    hues = [picture - picture.mean(axis=2, keepdims=True) for picture in (seen, look)]
    same_colours = float(np.abs(hues[0] - hues[1]).max()) <= LARGEST_COLOUR_SHIFT
    return not differ(seen, look) or (same_colours and same_ink(seen, look))


def is_nameless_icon(element: Element, window: Window) -> bool:
    """A letter on a button, such as a bold B, or a guess from its look, isn't much of a name."""
    if element.source in ("tree", "tooltip") or element.box.centre[1] < window.box.y1 + window.title_bar:
        return False
    small = max(element.box.width, element.box.height) <= LARGEST_ICON
    return small and element.tag == "icon" and (not element.label or element.source == "icon")


def describes_a_neighbour(tooltip: str, icon: Element, elements: list[Element]) -> bool:
    """A tab's cross shows the tab's tooltip. Under that name, asking for the tab would close it."""
    near = icon.box.grown(2 * icon.box.height)
    return any(
        len(other.text.strip("*• ")) > 2 and other.text.strip("*• ") in tooltip
        for other in elements
        if other.box.same_line(icon.box) and other.box.overlap(near).area
    )


def with_learnt_names(view: View, learnt: LearntIcons) -> View:
    names: dict[Element, str] = {}
    icons = [element for element in view.screen.elements if element.tag == "icon"]
    for window in view.snapshot.windows:
        own = [
            e
            for e in icons
            if view.snapshot.window_at(e.box.centre) == window and is_nameless_icon(e, window)
        ]
        names |= learnt.recognise(view.snapshot, window, own)
    elements = tuple(_named(e, names[e]) if names.get(e) else e for e in view.screen.elements)
    return View(view.snapshot, replace(view.screen, elements=elements))


def _named(icon: Element, tooltip: str) -> Element:
    """The guess stays where the tooltip bears it out: "save" for "Save the file", but not for "Save as"."""
    if (bare := SHORTCUT.sub("", tooltip)) != tooltip:
        return replace(icon, text="", label=tooltip + SEPARATOR + bare, source="tooltip")
    gist = OBJECT.sub("", tooltip)
    borne_out = gist != tooltip and gist.lower() in icon.label.lower().split(SEPARATOR)
    return replace(
        icon, text="", label=tooltip + SEPARATOR + gist if borne_out else tooltip, source="tooltip"
    )
