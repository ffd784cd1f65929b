"""Turns harvested screens into pages: `python -m training.detector.harvested HARVEST FOLDER`."""

from __future__ import annotations

import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.detect.grid import FRAME_KINDS, INK_KINDS
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels
from training.detector.page import UNSURE, UNSURE_FRAME, Mark, Page, ink_box, uncovered
from training.harvest.records import CONTROLS, Node, Screen

_CAPTIONS = {"menuitem": "menuitem", "tab": "tab", "link": "a"}
_CAPTIONS |= dict.fromkeys(("item", "cell", "column_header", "row_header", "thumbnail"), "td")
_FLOATING = ("menu", "dialog", "window", "tooltip")
_WORDS = ("text", "menuitem", "tab", "td", "a", "flat", "hint")
_MARGIN = 200
"""What is kept of a screen around the things that are new on it."""
_FAINTEST = 3


@dataclass
class _Outline:
    box: Box
    sides: tuple[bool, ...]
    """Whether an edge shows at the left, top, right and bottom."""


def _outline(grey: NDArray[np.int16], room: Box, slack: int, radius: int = 4) -> _Outline:
    """Finds the outermost straight edge near each side of the room that a control was given."""
    edges, sides = list(room), []
    for side in range(4):
        plane, (start, end) = (grey, room[::2]) if side % 2 else (grey.T, room[1::2])
        corner, inward = min(radius, (end - start - 3) // 2), 1 if side < 2 else -1
        depth = min(slack, (room.height if side % 2 else room.width) // 4)
        places = (room[side] - (side > 1) + inward * np.arange(-2, depth + 1)).clip(0, len(plane) - 1)
        steps = np.diff(plane[places, start + corner : end - corner], axis=0)
        shares = np.maximum((steps >= _FAINTEST).mean(axis=1), (steps <= -_FAINTEST).mean(axis=1))
        sides.append(bool((shares > 0.85).any()))
        if sides[-1]:
            edges[side] += inward * max(0, int((shares > 0.85).argmax()) - 1)
    return _Outline(Box(*edges), tuple(sides))


class _Labeller:
    def __init__(self, screen: Screen, image: Pixels) -> None:
        self._screen, self._image = screen, image
        self._grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.int16)
        self._frameless: set[int] = set()
        self._captioned: dict[int, Box] = {}
        self._parts: dict[int, list[Node]] = defaultdict(list)
        for node in screen.nodes:
            if node.parent is not None:
                self._parts[id(screen.nodes[node.parent])].append(node)

    def marks(self) -> Iterator[Mark]:
        yield from (Mark(UNSURE, box) for box in self._screen.ignore)
        for node in self._screen.nodes:
            if node.role == "textarea" and (covers := self._covering(node)):
                # Only its largest free part has a label.
                window = [node, *self._screen.ancestors(node)][-1]
                yield from uncovered(Mark(UNSURE_FRAME, window.box), covers[0])
            elif node.box.area and (mark := self._mark(node)) and mark.box.area:
                yield mark
            yield from self._unlabelled_parts(node)

    def _unlabelled_parts(self, node: Node) -> Iterator[Mark]:
        if node.role in ("item", "cell") and [part.role for part in self._parts[id(node)]] == ["text"]:
            above = node.box._replace(y2=self._parts[id(node)][0].box.y1 - 2)
            yield from [Mark(UNSURE, above)] * (above.height > 32)  # a large icon
        if (id(node) in self._frameless or node.role == "input") and (parts := self._parts[id(node)]):
            # A button's drop-down arrow or a spin box's minus may have no label.
            rest = node.box._replace(x1=max(part.box.x2 for part in parts) + 4)
            if rest.width > 8 and (arrow := ink_box(self._image, rest.grown(-3))).area:
                yield Mark(UNSURE, arrow)

    def _covering(self, node: Node) -> list[Box]:
        own = set(map(id, self._screen.ancestors(node)))
        tops = (n for n in self._screen.nodes if n.role in _FLOATING and id(n) not in own)
        return [top.box for top in tops if -3 <= max(top.box.apart(node.box)) <= 12]

    def _mark(self, node: Node) -> Mark | None:
        owner = next((each for each in self._screen.ancestors(node) if each.role in CONTROLS), None)
        mark = Mark(node.role, node.box, node.disabled or bool(owner and owner.disabled))
        match node.role:
            case "text":
                return mark._replace(kind=self._caption(node, owner))
            case "icon" if owner and owner.role in ("select", "menuitem"):
                is_arrow = node.box.x1 > max(owner.box.centre[0], owner.box.x2 - 1.5 * owner.box.height)
                may_be_a_tick = owner.checked or all(_outline(self._grey, node.box, 1).sides)
                return mark._replace(kind=UNSURE) if is_arrow or may_be_a_tick else mark
            case "image":
                return self._picture(mark)
            case "hint" | "dots" | "icon" | "thumb" | "cross" | "swatch":
                return mark
            case "thumbnail":
                return mark._replace(kind=UNSURE_FRAME) if self._parts[id(node)] else mark
            case "expander":
                told = (each.expanded for each in (node, owner) if each and each.expanded is not None)
                return mark._replace(checked=next(told, node.box.width > node.box.height))
            case "checkbox" | "radio" | "switch":
                return mark._replace(checked=node.checked)
            case "slider" | "scrollbar":
                return self._track(node, mark)
            case "button" | "input" | "select" | "textarea" | "cell" | "column_header" | "row_header":
                return self._framed(node, mark)
        return self._container(node)

    def _container(self, node: Node) -> Mark | None:
        if node.role in ("list", "tree", "table") and not self._parts[id(node)]:
            return Mark(UNSURE_FRAME, node.box.grown(4))  # it looks just like an empty text area
        if node.role == "titlebar":
            is_dialog = any(each.role == "dialog" for each in self._screen.ancestors(node))
            return Mark("dialog" if is_dialog else "window", node.box)
        return Mark(node.role, node.box) if node.role in ("menu", "toolbar") else None

    def _track(self, node: Node, mark: Mark) -> Mark:
        """Without a thumb, it may be a scroll bar that shows only under the pointer."""
        if not (thumbs := [part.box for part in self._parts[id(node)] if part.role == "thumb"]):
            return Mark(UNSURE, node.box.at_least(24 if node.role == "slider" else 0))
        shown = ink_box(self._image, node.box, of_frame=True)
        return mark._replace(box=Box.around([shown if shown.area else node.box, *thumbs]))

    def _caption(self, node: Node, owner: Node | None) -> str:
        if owner is None:
            return "text"
        if owner.role == "input" and not owner.disabled and np.ptp(self._grey[node.box.slices]) < 150:
            return UNSURE  # it may be a placeholder
        first = self._captioned.setdefault(id(owner), node.box)
        if owner.role == "menuitem" and first != node.box:  # its shortcut
            return "text"
        return "flat" if id(owner) in self._frameless else _CAPTIONS.get(owner.role, "text")

    def _picture(self, mark: Mark) -> Mark:
        side = min(mark.box.width, mark.box.height) / self._screen.scale
        if side >= 36 and sum(_outline(self._grey, mark.box, 1).sides) >= 2:
            return mark._replace(kind="thumbnail")
        return mark._replace(kind="icon" if max(mark.box.width, mark.box.height) <= 100 else UNSURE)

    def _framed(self, node: Node, mark: Mark) -> Mark | None:
        """The tree gives every control a box, and the network learns only those that are drawn."""
        is_cell = node.role in ("cell", "column_header", "row_header")
        slack, radius = (1, 4) if is_cell else (round(6 * self._screen.scale), min(30, node.box.height // 2))
        outline = _outline(self._grey, node.box, slack, radius)
        left, top, right, bottom = outline.sides
        shown, unsure = sum(outline.sides), Mark(UNSURE_FRAME, node.box)
        if node.role == "cell":
            is_ruled = left and right and top and bottom
            return mark._replace(disabled=False) if is_ruled else unsure if shown > 2 else None
        if is_cell:
            return Mark("header", node.box) if (left or right) and (top or bottom) else unsure
        is_clear = all(part.box.grown(1).share_inside(outline.box) == 1 for part in self._parts[id(node)])
        if node.role == "button" and node.box.height > 80 * self._screen.scale:  # or a group with a tick
            return unsure
        if node.role == "button" and not (shown == 4 and is_clear):
            if shown > 2 or (top and bottom):
                self._frameless |= {id(node)} if shown < 4 else set()
                return unsure
            self._frameless.add(id(node))
            return None
        return mark._replace(box=outline.box) if shown or node.role == "select" else unsure


def page_of(screen: Screen) -> Page:
    image = screen.image()
    marks = list(_Labeller(screen, image).marks())
    return Page(image, marks if screen.toolkit == "web" else _checked(marks, image)).with_rows()


def _checked(marks: list[Mark], image: Pixels) -> list[Mark]:
    """Unlabels ink that was guessed wrongly. An app's tree doesn't say where a control's icon ends.

    A value's first digit that was learnt as an icon would be left out of what is read.
    """
    words = [
        mark.box for mark in marks if mark.kind in _WORDS or (mark.kind == UNSURE and mark.box.height < 40)
    ]
    doubted = {box for box in words if _has_a_hole(image[box.slices])}
    for icon in (mark.box for mark in marks if mark.kind in ("icon", "expander")):
        near = [box for box in words if box.same_line(icon) and box.apart(icon)[0] < 0.55 * box.height]
        is_plain = np.ptp(cv2.blur(image[icon.slices], (7, 5)), axis=2).std() < 12  # but for fringes
        lettered = [box for box in near if is_plain and icon.height <= box.height]
        if lettered or any(box.overlap(icon).area > 0.15 * icon.area for box in near):
            doubted |= {icon, *lettered}
        elif is_plain and 8 <= icon.height <= 14 and not 0.8 < icon.width / icon.height < 1.3:
            doubted.add(icon)
        elif icon.height > 40 and not any(max(box.apart(icon)) < 24 for box in words):
            doubted.add(icon)  # its caption may be in it
    return [Mark(UNSURE, mark.box) if mark.box in doubted else mark for mark in marks]


def _has_a_hole(line: Pixels) -> bool:
    """True if a box has more blank in it than any line of text has."""
    inked = (
        np.flatnonzero(np.ptp(line[1:-1, :, 1], axis=0) > 12) if len(line) > 4 else np.arange(line.shape[1])
    )
    return bool(np.diff([0, *inked, line.shape[1]]).max() > 2 * max(10, len(line)))


def _what_is_new(page: Page, seen: set[tuple[str, int]]) -> Page | None:
    """Most of a screen is as it was before a click. Learning from each alike would teach that by heart."""
    marks, keys = [], []
    for mark in page.marks:
        is_learnt = mark.kind in INK_KINDS + FRAME_KINDS
        keys.append((mark.kind, zlib.crc32(page.image[mark.box.slices].tobytes()) if is_learnt else 0))
        marks.append(mark._replace(repeated=keys[-1] in seen or not is_learnt))
        seen.add(keys[-1])
    new = [mark.box for mark in marks if not mark.repeated]
    return Page(page.image, marks).cropped(Box.around(new).grown(_MARGIN)) if len(new) > 1 else None


def convert(harvest: Path, folder: Path) -> None:
    """Leaves out the apps that are held back, and the runs that are converted already."""
    folder.mkdir(parents=True, exist_ok=True)
    for run, paths in groupby(sorted(harvest.glob("train/*/[0-9]*.json")), lambda path: path.parent):
        screens, seen = list(paths), set[tuple[str, int]]()
        if (done := folder / f"{run.name}.{len(screens)}.done").exists():
            continue
        for screen in map(Screen.load, screens):
            if page := _what_is_new(page_of(screen), seen):
                source, app = "sites" if screen.toolkit == "web" else "apps", screen.app.replace("-", "_")
                page.save(folder / f"{source}-{app}-{run.name}-{screen.path.stem}".replace(".", "_"))
        done.touch()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
