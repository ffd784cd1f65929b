"""Turns detections into elements: captions go into their buttons, and values into their fields."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from deskhand_parsers.detect.grid import TOGGLE_KINDS, Detection
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.layout.entries import is_a_floating_label, is_a_list, marks_beside_captions
from deskhand_parsers.layout.surfaces import rules_across, showing_part
from deskhand_parsers.lines import Line
from deskhand_parsers.ocr.recogniser import UNREAD, Reading, Recogniser
from deskhand_parsers.ocr.scripts import UNREADABLE
from deskhand_parsers.ocr.strokes import Ink, Strokes, lift, split_at_wide_gaps
from deskhand_parsers.parse_cache import Memory
from deskhand_parsers.screen import SKIMMED, Element, Pixels, State, Tag, Window

_SURE = 0.75
_SMALLEST_ICON = 10
_BAND = 16
_COLOURED = 30  # levels between a pixel's channels
_STANDS_OUT = 70  # grey levels; the tint under a pointer is fainter
_LONGEST_CAPTION = 10  # in heights of its line
_SHORTEST_SWITCH = 1.2  # in its own heights
_SIGNS = frozenset("+-=×÷*/%.,()<>")
_MASKS = frozenset("*•●·∙")
_ARROWS = " ▼▾▽⌄∨√"


@dataclass
class _Run:
    """A piece of ink, and the frame around it if there is one."""

    found: Detection
    frame: Detection | None
    strokes: Strokes | None = None
    reading: Reading = UNREAD

    @property
    def box(self) -> Box:
        return self.strokes.box if self.strokes else self.found.box

    @property
    def line(self) -> Line:
        return Line(self.reading.text, self.box, self.strokes.inked if self.strokes else b"")

    @property
    def is_text(self) -> bool:
        text, confidence = self.reading
        if UNREADABLE in text:
            return self.found.kind != "icon"
        if self.found.kind != "icon":
            least = 0.6 if not text.isascii() and len(text) < 3 else 0.3 if len(text) < 3 else 0
            return bool(text) and (confidence > least or self.frame is not None)
        return confidence > 0.8 and (text in _SIGNS or (text.isascii() and self.found.odds["icon"] < 0.5))


def build_elements(
    image: Pixels,
    ink: list[Detection],
    frames: list[Detection],
    windows: Sequence[Window],
    recogniser: Recogniser,
    memory: Memory | None = None,
    *,
    skim: bool = False,
) -> list[Element]:
    """Reads the ink and joins it with the frames, which come smallest first."""
    whole = Box.of(image)
    runs = [_Run(found, _frame_around(found, frames)) for found in ink]
    runs += [_Run(_middle_of(frame), frame) for frame in frames if _is_bare_button(frame, runs)]

    def strokes_of(run: _Run, left: int = 0) -> Strokes | None:
        box, frame = run.found.box, run.frame
        room = frame.box.grown(-1) if frame else showing_part(box.grown(40), run.found.window, windows)
        in_field = bool(frame and frame.kind in ("input", "textarea"))
        room = Box.around([room, box])
        return lift(image, box, room._replace(x1=max(room.x1, left)), in_field=in_field, memory=memory)

    for run in filter(_may_be_text, runs):
        run.strokes = strokes_of(run)
    runs = _rejoined(_without_repeats([part for run in runs for part in _parts(run)]), strokes_of)
    for run in (run for run in runs if run.strokes and run.frame and run.frame.kind == "button"):
        if (box := _after_the_picture(image, run.box)) != run.box and run.found.kind != "icon":
            run.found = replace(run.found, box=box)
            run.strokes = strokes_of(run, box.x1)
    arrows_of_menus = _settle_menu_marks(runs, windows)
    for run in filter(_is_prose, runs if skim else ()):
        run.reading = Reading(SKIMMED, 1.0)
    unread = [run for run in runs if run.reading is UNREAD]
    lifted = [(run, _on_its_line(run.strokes, run.frame)) for run in unread if run.strokes]
    minor = {at for at, (run, _) in enumerate(lifted) if run.box in arrows_of_menus or _is_cut(run, windows)}
    for (run, _), reading in zip(lifted, recogniser.read([line for _, line in lifted], minor), strict=True):
        run.reading = reading
    frames = [kept for frame in frames if (kept := _without_others_text(frame, runs))]
    framed = [
        _toggle(image, frame)
        if frame.kind in TOGGLE_KINDS
        else _framed(frame, [run for run in runs if run.frame is frame])
        for frame in frames
    ]
    loose = [
        _loose(run, showing_part(run.box.grown(_SMALLEST_ICON), run.found.window, windows).overlap(whole))
        for run in runs
        if _stands_alone(run, runs)
    ]
    arrows = [_arrow_button(image, frame) for frame in frames if frame.kind == "select"]
    return [element for element in framed + loose + arrows if element and element.box.area]


def _without_others_text(frame: Detection, runs: list[_Run]) -> Detection | None:
    """Sets free what isn't a frame's own: the lines of a list, or a label inside a field's upper edge."""
    if frame.kind not in ("button", "input"):
        return frame
    own = [run for run in runs if run.frame is frame]
    lines = in_lines([run for run in own if run.is_text and run.found.kind != "icon"], lambda run: run.box)
    boxes = [Box.around(run.box for run in line) for line in lines]
    if frame.kind == "button" and is_a_list(boxes, frame.box):
        for run in own:
            run.frame = None
            run.found = run.found if run.found.kind == "icon" else replace(run.found, odds={"menuitem": 1.0})
        return None
    if frame.kind == "input" and boxes and is_a_floating_label(boxes[0], frame.box):
        rest = replace(frame, box=frame.box._replace(y1=boxes[0].y2 + 2))
        for run in own:
            run.frame = None if run in lines[0] else rest
        return rest
    return frame


def _after_the_picture(image: Pixels, box: Box) -> Box:
    """Returns the grey rest of a caption that begins in colour, where an icon touches it. Else all of it."""
    coloured = np.flatnonzero((np.ptp(image[box.slices], axis=2) > _COLOURED).any(axis=0))
    start = box.x1 + int(coloured[-1]) + 2 if len(coloured) else box.x1
    is_a_picture = box.height / 2 < start - box.x1 < min(2 * box.height, box.width - box.height / 2)
    return box._replace(x1=start) if is_a_picture else box


def _settle_menu_marks(runs: list[_Run], windows: Sequence[Window]) -> set[Box]:
    """Makes icons of the marks in a menu's column of icons, and returns the marks that end a row."""
    after: set[Box] = set()
    for place in (place for place, window in enumerate(windows) if window.kind == "menu"):
        own = {run.box: run for run in runs if run.found.window == place and run.strokes and not run.frame}
        known = [run.box for run in runs if run.found.window == place and run.found.kind == "icon"]
        icons, arrows = marks_beside_captions(own, known)
        after.update(arrows)
        for run in (own[box] for box in icons):
            run.found, run.strokes = replace(run.found, odds={"icon": 1.0}), None
    return after


def _is_prose(run: _Run) -> bool:
    """True for a long line of a document."""
    is_in_a_document = run.frame is not None and run.frame.kind == "textarea" and run.strokes is not None
    return is_in_a_document and run.box.width > _LONGEST_CAPTION * run.box.height


def _is_cut(run: _Run, windows: Sequence[Window]) -> bool:
    """True if a window lies over a part of the text, so that no reading can give all of it."""
    return any(run.box.grown(1).overlap(window.box).area for window in windows[: run.found.window])


def _arrow_button(image: Pixels, select: Detection) -> Element | None:
    """Finds the ruled-off button at a drop-down's end, by which alone one that takes typing opens."""
    box = select.box
    end = Box(max(box.centre[0], box.x2 - 3 * box.height // 2), box.y1 + 4, box.x2 - 12, box.y2 - 4)
    rules = rules_across(image, end)
    return Element("icon", box._replace(x1=rules[-1]), state=_state(select.disabled)) if rules else None


def _parts(run: _Run) -> list[_Run]:
    if run.frame or not run.strokes or run.found.kind == "icon":
        return [run]
    return [replace(run, strokes=strokes) for strokes in split_at_wide_gaps(run.strokes)]


def _without_repeats(runs: list[_Run]) -> list[_Run]:
    """Drops runs whose rough boxes led to the same strokes."""
    kept: list[_Run] = []
    by_band: dict[int, list[Box]] = defaultdict(list)
    for run in sorted(runs, key=lambda each: -each.box.area):
        box, centre = run.box, run.box.centre
        if not any(
            other.holds(centre) and box.share_inside(other) > 0.7 for other in by_band[centre[1] // _BAND]
        ):
            kept.append(run)
            for band in range(box.y1 // _BAND, box.y2 // _BAND + 1) if run.strokes else ():
                by_band[band].append(box)
    return kept


def _rejoined(runs: list[_Run], strokes_of: Callable[[_Run], Strokes | None]) -> list[_Run]:
    """Joins the pieces of a control's line that share a letter, which would be read twice."""
    kept: list[_Run] = []
    by_frame: dict[int, list[_Run]] = defaultdict(list)
    for run in runs:
        if run.frame and run.strokes and run.found.kind != "icon":
            own = by_frame[id(run.frame)]
            if first := next(
                (r for r in own if r.box.overlap(run.box).area and r.box.same_line(run.box)), None
            ):
                first.found = replace(first.found, box=Box.around([first.box, run.box]))
                first.strokes = strokes_of(first)
                continue
            own.append(run)
        kept.append(run)
    return kept


def _frame_around(found: Detection, frames: list[Detection]) -> Detection | None:
    around = (frame for frame in frames if frame.box.holds(found.centre) and frame.window == found.window)
    return next((frame for frame in around if found.box.share_inside(frame.box) > 0.6), None)


def _is_bare_button(frame: Detection, runs: list[_Run]) -> bool:
    return frame.kind == "button" and not any(run.frame is frame for run in runs)


def _middle_of(frame: Detection) -> Detection:
    """Stands in for a caption as small as a full stop, which can escape the network."""
    return replace(
        frame, box=frame.box.grown(-min(frame.box.height, frame.box.width) // 4), odds={"text": 1.0}
    )


def _may_be_text(run: _Run) -> bool:
    if run.found.kind == "icon":
        return run.found.odds["icon"] < 0.5 or bool(run.frame and run.frame.kind == "button")
    return not (run.frame and run.frame.kind in TOGGLE_KINDS)


def _on_its_line(strokes: Strokes, frame: Detection | None) -> Ink:
    """Pads a small mark to its frame's line. Blown up to a line's height, it would be a blot."""
    box = strokes.box
    if not frame or box.height > 7 or frame.kind == "textarea":
        return strokes.ink
    middle = frame.box.centre[1]
    above, below = (min(8, max(0, gap)) for gap in (box.y1 - middle + 6, middle + 6 - box.y2))
    return np.pad(strokes.ink, ((above, below), (0, 0)))


def _stands_alone(run: _Run, runs: list[_Run]) -> bool:
    if run.frame is None:
        return True
    if run.found.kind != "icon" or run.is_text:
        return run.frame.kind == "textarea"
    if run.frame.kind != "button" and run.frame.confidence < min(_SURE, run.found.confidence):
        return True
    # An icon after a caption, such as a tab's cross, does something else than the caption does.
    follows_caption = any(r.frame is run.frame and r.is_text and r.box.x2 <= run.box.x1 for r in runs)
    return run.frame.kind in ("input", "textarea") or (run.frame.kind == "button" and follows_caption)


def _state(disabled: float, *others: State) -> frozenset[State]:
    return frozenset(("disabled", *others) if disabled > 0.5 else others)


def _loose(run: _Run, room: Box) -> Element | None:
    kind, box = run.found.kind, run.found.box
    if not run.is_text:
        if kind != "icon":
            return None
        icon = Element("icon", box.at_least(_SMALLEST_ICON).overlap(room), state=_state(run.found.disabled))
        if run.found.role == "expander":
            icon = replace(icon, label="collapse" if run.found.checked > 0.5 else "expand", source="icon")
        return replace(icon, role=run.found.role)
    tags: dict[str, Tag] = {"flat": "button", "menuitem": "menuitem", "tab": "tab", "td": "td", "a": "a"}
    tag = "text" if run.frame else "icon" if kind == "icon" else tags.get(kind, "text")
    state = _state(0 if tag in ("text", "td") else run.found.disabled)
    return Element(tag, run.box.grown(2).overlap(room), run.reading.text, state=state, lines=(run.line,))


def _toggle(image: Pixels, frame: Detection) -> Element:
    has_a_track = frame.box.width > _SHORTEST_SWITCH * frame.box.height
    is_on = frame.checked > 0.5 or (not has_a_track and _is_filled_with_colour(image, frame.box))
    state = _state(frame.disabled, "checked") if is_on else _state(frame.disabled)
    if frame.kind == "switch":
        return Element("checkbox", frame.box, state=state, role="switch" if has_a_track else "")
    return Element(cast(Tag, frame.kind), frame.box, state=state)


def _is_filled_with_colour(image: Pixels, box: Box) -> bool:
    """Whether a box has a strong colour of its own. Some themes show no more than that for a tick."""
    whole, step = Box.of(image), min(box.width, box.height) // 3
    middle = box.grown(-step)
    # An empty box in a lit row shows the row's colour, so the paper is what lies right beside it.
    beside = [Box(x, middle.y1, x + step, middle.y2) for x in (box.x1 - step, box.x2)]
    patches = [image[part.overlap(whole).slices] for part in (middle, *beside)]
    if not all(patch.size for patch in patches):
        return False
    colour, *papers = (np.median(patch, axis=(0, 1)) for patch in patches)
    stands_out = all(abs(colour.mean() - paper.mean()) >= _STANDS_OUT for paper in papers)
    return stands_out and bool(np.ptp(colour) >= _COLOURED)


def _framed(frame: Detection, runs: list[_Run]) -> Element | None:
    tag, texts = cast(Tag, frame.kind), [run for run in runs if run.is_text]
    texts = [run for run in texts if run.found.kind != "icon"] or texts
    lines = in_lines(texts, lambda run: run.box)
    text = ("\n" if tag == "textarea" else " ").join(
        " ".join(run.reading.text for run in line) for line in lines
    )
    drawn = tuple(run.line for line in lines for run in line)
    state = _state(frame.disabled)
    if tag in ("button", "select"):
        text = text.rstrip(_ARROWS) or text
    if tag == "button":
        is_blank = not text and not any(run.found.kind == "icon" or run.strokes for run in runs)
        if is_blank and frame.confidence < 0.8:
            return None
        return Element("button" if text else "icon", frame.box, text, state=state, lines=drawn)
    is_a_form = any(_is_a_blank_form(run.reading.text) for run in runs)
    if tag != "textarea" and not is_a_form and any(is_masked(run.found, run.reading) for run in runs):
        return Element("input", frame.box, state=_state(frame.disabled, "password"))
    shows_a_hint = texts and all(run.strokes and is_hint(run.found, run.strokes) for run in texts)
    if tag == "input" and shows_a_hint and frame.disabled < 0.5:
        return Element(tag, frame.box, label=text)
    return Element(tag, frame.box, text, state=state, lines=drawn)


def is_masked(found: Detection, reading: Reading) -> bool:
    shown = set(reading.text) - {" "}
    if found.kind == "dots":
        is_text = reading.confidence > 0.9 and any(c.isalnum() for c in shown) and len(shown) > 1
        return not (_is_a_blank_form(reading.text) or is_text)
    return bool(shown) and shown <= _MASKS and len(reading.text) > 2


def _is_a_blank_form(text: str) -> bool:
    """True for such as a time's --:--"""
    return "-" in text and (":" in text or "/" in text)


def is_hint(found: Detection, strokes: Strokes) -> bool:
    return found.odds.get("hint", 0) > 0.35 and strokes.contrast < 165
