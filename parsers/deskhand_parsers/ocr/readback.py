"""The careful reading of one field or cell."""

from __future__ import annotations

from deskhand_parsers.detect.detector import Detector
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.layout.controls import is_hint, is_masked
from deskhand_parsers.ocr.recogniser import UNREAD, Reading, Recogniser
from deskhand_parsers.ocr.strokes import lift
from deskhand_parsers.screen import Pixels


def read_content(image: Pixels, box: Box, detector: Detector, recogniser: Recogniser) -> Reading:
    ink, frames, _ = detector.detect(image, box, ())
    frame = next((frame for frame in frames if frame.box.iou(box) > 0.5), None)
    runs = [run for run in ink if run.odds["icon"] < 0.8]
    room = box.grown(-1) if frame else box.grown(2)
    if not runs:
        return _unnoticed(image, box, recogniser, has_arrow=bool(ink or (frame and frame.kind == "select")))
    readings, seen = [], list[Box]()
    for line in in_lines(runs, lambda run: run.box):
        strokes = lift(
            image, Box.around(run.box for run in line), room, in_field=not frame or frame.kind != "select"
        )
        if not strokes or any(strokes.box.share_inside(box) > 0.5 for box in seen):
            continue
        seen.append(strokes.box)
        reading = recogniser.read_carefully(strokes.ink)
        if is_masked(line[0], reading):
            return UNREAD
        if frame and frame.kind == "input" and frame.disabled < 0.5 and is_hint(line[0], strokes):
            return Reading("", line[0].odds["hint"])
        readings.append(reading)
    return Reading("\n".join(text for text, _ in readings), min((sure for _, sure in readings), default=1.0))


def _unnoticed(image: Pixels, box: Box, recogniser: Recogniser, has_arrow: bool) -> Reading:
    """Empty is claimed only when the pixels agree: the detector can miss a lone dot or dash."""
    inner = box.grown(-min(4, box.height // 4))
    if has_arrow:
        inner = inner._replace(x2=inner.x2 - box.height)
    strokes = lift(image, inner, inner, in_field=True)
    if not strokes or strokes.contrast < 60:
        return Reading("", 1.0)
    return recogniser.read_carefully(strokes.ink)
