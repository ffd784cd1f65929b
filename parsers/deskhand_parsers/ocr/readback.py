"""The careful reading of one field or cell."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from deskhand_parsers.detect.detector import Detector
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.layout.controls import is_hint, is_masked
from deskhand_parsers.ocr.doubts import Examined, Font, examine_line
from deskhand_parsers.ocr.recogniser import UNREAD, Reading, Recogniser
from deskhand_parsers.ocr.strokes import Ink, bounds, lift
from deskhand_parsers.screen import Pixels

_LEAST_CONTRAST = 45
_LOWEST_LINE = 6
_WIDEST_BAR = 12


def read_content(image: Pixels, box: Box, detector: Detector, recogniser: Recogniser) -> Reading:
    """Reads what a field shows. A placeholder counts as nothing, and a mask gives UNREAD."""
    if (lines := _lines_of_field(image, box, detector, recogniser)) is None:
        return UNREAD
    readings = [reading for _, reading in lines]
    return Reading("\n".join(text for text, _ in readings), min((sure for _, sure in readings), default=1.0))


def examine_content(image: Pixels, box: Box, detector: Detector, recogniser: Recogniser) -> Examined:
    """As `read_content`, with what is uncertain about the text."""
    if (lines := _lines_of_field(image, box, detector, recogniser)) is None:
        return Examined("", flaw="masked")
    return _joined([examine_line(*line) for line in lines], "\n")


def examine_cell(image: Pixels, box: Box, recogniser: Recogniser, font: Font | None) -> Examined:
    """Reads all the ink in a box that holds no rule or border. Wrapped lines are joined with spaces."""
    lifted = (lift(image, line, box) for line in ink_lines(image, box))
    inks = [strokes.ink for strokes in lifted if strokes]
    return _joined([examine_line(ink, recogniser.read_carefully(ink), font) for ink in inks], " ")


def ink_lines(image: Pixels, box: Box) -> list[Box]:
    """The lines of text in a box, without a focus frame around them or a scroll bar over their side."""
    if box.width < 3 or box.height < 5:
        return []
    grey = cv2.cvtColor(image[box.slices], cv2.COLOR_RGB2GRAY).astype(np.int16)
    marked = np.abs(grey - np.median(grey)) > _LEAST_CONTRAST
    rim = np.array([0, 1, -2, -1])
    marked[rim[marked[rim].mean(axis=1) > 0.85]] = False
    near_side = np.minimum(np.arange(box.width), np.arange(box.width)[::-1]) < _WIDEST_BAR
    # A scroll bar runs through the whole cell, or from its top or bottom to where the bar ends.
    is_bar = marked[2:-2].all(axis=0) if box.height > 3 * _LOWEST_LINE else False
    at_end = (marked[:3].all(axis=0) | marked[-3:].all(axis=0)) & (np.arange(box.width) >= box.width - 8)
    marked[:, near_side & (is_bar | (at_end & (box.width > 40) & ~marked[:, -14:-8].any()))] = False
    runs = np.flatnonzero(np.diff(marked.any(axis=1), prepend=False, append=False)).reshape(-1, 2)
    lines: list[Box] = []
    for top, bottom in runs.tolist():
        line = bounds(marked[top:bottom]).moved(box.x1, box.y1 + top)
        # Accents, and the two bars of =, lie apart from the rest of their line.
        if lines and min(line.height, lines[-1].height) < _LOWEST_LINE and line.y1 - lines[-1].y2 <= 4:
            line = Box.around([lines.pop(), line])
        lines.append(line)
    return lines


def _joined(lines: Sequence[Examined], separator: str) -> Examined:
    options = [each for line in lines for each in (separator, *line.options)][1:]
    return Examined(
        separator.join(line.text for line in lines),
        tuple(options),
        max((line.flaw for line in lines), default=""),
        lines[0].font if lines else Font(),
    )


def _lines_of_field(
    image: Pixels, box: Box, detector: Detector, recogniser: Recogniser
) -> list[tuple[Ink, Reading]] | None:
    """Each line's ink and reading, or None for a masked field."""
    ink, frames, *_ = detector.detect(image, box, ())
    frame = next((frame for frame in frames if frame.box.iou(box) > 0.5), None)
    runs = [run for run in ink if run.odds["icon"] < 0.8]
    room = box.grown(-1) if frame else box.grown(2)
    if not runs:
        return _unnoticed(image, box, recogniser, has_arrow=bool(ink or (frame and frame.kind == "select")))
    lines, seen = [], list[Box]()
    for line in in_lines(runs, lambda run: run.box):
        strokes = lift(
            image, Box.around(run.box for run in line), room, in_field=not frame or frame.kind != "select"
        )
        if not strokes or any(strokes.box.share_inside(box) > 0.5 for box in seen):
            continue
        seen.append(strokes.box)
        reading = recogniser.read_carefully(strokes.ink)
        if is_masked(line[0], reading):
            return None
        if frame and frame.kind == "input" and frame.disabled < 0.5 and is_hint(line[0], strokes):
            return []
        lines.append((strokes.ink, reading))
    return lines


def _unnoticed(image: Pixels, box: Box, recogniser: Recogniser, has_arrow: bool) -> list[tuple[Ink, Reading]]:
    """Empty is claimed only when the pixels agree: the detector can miss a lone dot or dash."""
    inner = box.grown(-min(4, box.height // 4))
    if has_arrow:
        inner = inner._replace(x2=inner.x2 - box.height)
    strokes = lift(image, inner, inner, in_field=True)
    if not strokes or strokes.contrast < 60:
        return []
    return [(strokes.ink, recogniser.read_carefully(strokes.ink))]
