"""Checks the network's frames against the pixels, which know better where a border runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from deskhand_parsers.detect.grid import FRAME_KINDS, TOGGLE_KINDS, Detection
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.layout.surfaces import Surface, rules_across, showing_part
from deskhand_parsers.screen import Pixels, Window

_ONE_LINE = ("button", "input", "select")
_LIKELY, _SURE, _VERY_SURE = 0.65, 0.75, 0.85


def settle_frames(
    image: Pixels,
    frames: list[Detection],
    ink: list[Detection],
    surfaces: list[Surface],
    windows: Sequence[Window],
) -> list[Detection]:
    """Corrects, splits and drops frames by the pixels, and returns them smallest first."""
    whole = Box.of(image)
    controls: list[Detection] = []
    frames = [_field_or_button(frame, ink) for frame in frames if not _is_a_row_of_a_menu(frame, windows)]
    frames = [replace(f, odds={"textarea": 1.0}) if _is_a_group(f, ink) else f for f in frames]
    # A doubtful frame would swallow what it holds, which is surely there.
    frames = [
        f for f in frames if f.kind not in _ONE_LINE or f.confidence > _LIKELY or not _ink_in(f.box, ink)
    ]
    for frame in frames:
        if frame.kind in _ONE_LINE:
            room = showing_part(frame.box._replace(x1=0, x2=whole.x2), frame.window, windows)
            room = Box.around([room, frame.box]) if frame.box.share_inside(room) == 1 else frame.box
            longer = _along_its_borders(image, frame.box, room)
            if _is_a_toolbar(longer, ink) and (frame.kind != "button" or not _ink_in(frame.box, ink)):
                continue
            frame = frame if _swallows(frame, longer, frames, ink) else replace(frame, box=longer)
            is_repeat = any(frame.box.share_inside(other.box) > 0.8 for other in controls)
            if not is_repeat and not _is_really_a_bar(frame, ink):
                controls += _split(image, frame, ink)
        elif frame.kind != "textarea" and not _is_really_ink(frame, ink):
            controls.append(frame)
    toggles = [each.box for each in controls if each.kind in TOGGLE_KINDS and each.confidence > _SURE]
    controls = [each for each in controls if not any(_is_a_focus_ring(each, box) for box in toggles)]
    for area in _text_areas(frames, controls + ink, surfaces, whole, windows):
        covered = [
            each for each in controls if each.window == area.window and area.box.holds(each.box.centre)
        ]
        controls = [each for each in controls if each not in covered or each.confidence > _SURE]
        controls.append(area)
    return sorted(controls, key=lambda frame: frame.box.area)


def _field_or_button(frame: Detection, ink: list[Detection]) -> Detection:
    """Settles a close call by the words, which a button centres."""
    if frame.kind != "input" or frame.odds.get("button", 0) < 0.25 or not (words := _ink_in(frame.box, ink)):
        return frame
    is_centred = abs(Box.around(run.box for run in words).centre[0] - frame.centre[0]) <= 3
    return frame.other_than("input") if is_centred else frame


def _is_a_group(frame: Detection, ink: list[Detection]) -> bool:
    """True for a box around three lines or more, which must stay apart."""
    if frame.kind not in _ONE_LINE or frame.box.height < 36 or frame.confidence > _VERY_SURE:
        return False
    words = [run for run in _ink_in(frame.box, ink) if run.kind != "icon"]
    return len(in_lines(words, lambda run: run.box)) >= 3


def _is_a_row_of_a_menu(frame: Detection, windows: Sequence[Window]) -> bool:
    """True for a menu's row, which its highlight or arrow makes look like a button or a drop-down."""
    window = windows[frame.window] if frame.window < len(windows) else None
    if not (window and window.kind == "menu"):
        return False
    # A wide list's rows may come out as fields that run from its edge to just past their text.
    is_flush_field = frame.kind in ("input", "select") and frame.box.x1 - window.box.x1 < 4
    return is_flush_field or frame.box.width > 0.85 * window.box.width


def _is_a_focus_ring(frame: Detection, toggle: Box) -> bool:
    """True for the ring around a checkbox and its label, which looks like a button."""
    box = frame.box
    starts_there = box.x1 + 2 < toggle.x2 < box.x1 + 2 * toggle.width < box.x2
    return frame.kind == "button" and starts_there and box.y1 <= toggle.y1 and toggle.y2 <= box.y2


def _along_its_borders(image: Pixels, box: Box, room: Box) -> Box:
    """Extends a box as far as its top and bottom look the same: a long field can come out in pieces."""
    if box.height < 12:
        return box
    rows = np.r_[box.y1 - 2 : box.y1 + 4, box.y2 - 4 : box.y2 + 2].clip(0, len(image) - 1)
    rims = image[rows, room.x1 : room.x2, 1].astype(np.int16)
    middle = box.centre[0] - room.x1
    if min(np.ptp(rims[:6, middle]), np.ptp(rims[6:, middle])) < 8:
        return box
    breaks = np.flatnonzero(np.abs(rims - rims[:, middle, None]).max(axis=0) > 4) + room.x1
    left = int(max(breaks[breaks < box.centre[0]][-1:], default=room.x1))
    right = int(min(breaks[breaks > box.centre[0]][:1], default=room.x2 - 1)) + 1
    return box._replace(x1=left if left < box.x1 - 3 else box.x1, x2=right if right > box.x2 + 3 else box.x2)


def _ink_in(box: Box, ink: list[Detection]) -> list[Detection]:
    x1, y1, x2, y2 = box
    return [run for run in ink if y1 <= run.centre[1] < y2 and x1 <= run.centre[0] < x2]


def _is_a_toolbar(box: Box, ink: list[Detection]) -> bool:
    """True if the box holds many icons and hardly a word. A toolbar's empty end looks like a field."""
    kinds = [run.kind for run in _ink_in(box, ink)]
    return kinds.count("icon") >= 3 + 3 * (len(kinds) - kinds.count("icon") - kinds.count("flat"))


def _swallows(frame: Detection, longer: Box, frames: list[Detection], ink: list[Detection]) -> bool:
    """True if the longer box takes in a neighbour, as it does along a toolbar's rules."""
    if longer == frame.box:
        return False
    if frame.kind == "button" and frame.confidence < _VERY_SURE and longer.width > 2 * frame.box.width:
        return True
    others = [other for other in _ink_in(longer, frames) if abs(other.box.height - frame.box.height) > 4]
    others += _ink_in(longer, ink) if frame.kind == "button" else []
    return any(not frame.box.holds(other.centre) for other in others)


def _split(image: Pixels, frame: Detection, ink: list[Detection]) -> list[Detection]:
    """Splits buttons that share a thin border and came out as one, whose middle would be neither's."""
    if frame.kind != "button":
        return [frame]
    box = frame.box
    faces = sorted(_ink_in(box, ink), key=lambda run: run.box)
    cuts = []
    for before, after in pairwise(faces):
        gap = Box(before.box.x2 + 1, box.y1 + 4, after.box.x1 - 1, box.y2 - 4)
        if rules := rules_across(image, gap):
            cuts.append(rules[len(rules) // 2])
        elif before.kind == after.kind == "icon" and gap.width >= 6 and before.box.same_line(after.box):
            cuts.append(gap.centre[0])
    return [replace(frame, box=box._replace(x1=x1, x2=x2)) for x1, x2 in pairwise([box.x1, *cuts, box.x2])]


def _is_really_a_bar(field: Detection, ink: list[Detection]) -> bool:
    """True for a menu bar or a table's header that was taken for a field."""
    words = [run for run in _ink_in(field.box, ink) if run.kind != "icon"]
    odds = [run.odds["menuitem"] + run.odds["td"] + run.odds["tab"] for run in words]
    return field.kind == "input" and bool(odds) and min(odds) > field.confidence - 0.25


def _is_really_ink(toggle: Detection, ink: list[Detection]) -> bool:
    """True for a toggle that is a square icon, or a round letter at the start of a word."""
    return any(
        toggle.box.iou(run.box) > 0.3 if run.kind == "icon" else toggle.box.share_inside(run.box) > 0.5
        for run in ink
        if run.confidence > toggle.confidence and (run.kind == "icon" or toggle.confidence < _SURE)
    )


def _text_areas(
    frames: list[Detection],
    others: list[Detection],
    surfaces: list[Surface],
    whole: Box,
    windows: Sequence[Window],
) -> list[Detection]:
    """Finds each text area as the flat surface within its rim, which is all that the network sees."""
    pieces: dict[tuple[Surface, int], list[Detection]] = {}
    for frame in frames:
        # A drop-down's list is a flat surface with a rim too, and its options must stay apart.
        is_elsewhere = windows and (frame.window == len(windows) or windows[frame.window].kind == "menu")
        if frame.kind == "textarea" and not is_elsewhere:
            around = (surface for surface in surfaces if frame.box.share_inside(surface.box) > 0.6)
            pieces.setdefault((next(around, Surface(frame.box, True)), frame.window), []).append(frame)
    areas = []
    for (surface, window), seen in pieces.items():
        touched = sum(abs(a - b) < 2 for a, b in zip(surface.box, whole, strict=True))
        is_wallpaper = touched >= (4 if surface.is_rectangle else 2)
        box = showing_part(surface.box, window, windows)
        inside = [each for each in others if each.window == window and box.holds(each.box.centre)]
        widgets = sum(each.kind not in ("text", "hint", "a") and each.confidence > _SURE for each in inside)
        spanned = Box.around(piece.box for piece in seen).overlap(box)
        is_enclosed = spanned.width > 0.6 * box.width or spanned.height > 0.6 * box.height
        is_roomy = min(box.width, box.height) >= 30 and widgets <= 0.3 * len(inside)
        is_a_page = any(each.kind in FRAME_KINDS and each.confidence > _VERY_SURE for each in inside)
        if is_enclosed and is_roomy and not (is_wallpaper or is_a_page):
            areas.append(replace(max(seen, key=lambda piece: piece.box.area), box=box))
    boxes = [area.box for area in areas]
    return [a for a in areas if not any(b.area > a.box.area and a.box.share_inside(b) > 0.8 for b in boxes)]
