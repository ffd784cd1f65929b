"""The driver for sliders: drags the thumb until the slider's own number is the one that was asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group
from deskhand.core.errors import BadInputError, DeskhandError, NotFoundError
from deskhand.core.keys import Chord
from deskhand.core.text import quote, same_literal
from deskhand.core.values import number_in
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import View, front, in_front
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import FIELD_TAGS, Element, Pixels, Window

LEAST_CONTRAST = 10
SHORTEST_TRACK = 50
LEAST_REACH = 8  # half the height of a thin track's box
MAX_DRAGS = 12
MAX_KEYS = 120
MOVE_TIMEOUT = 0.6


class Slider(NamedTuple):
    track: Element
    thumb: Point
    value: Decimal
    limits: tuple[float, float] | None = None


def find_slider(reader: ScreenReader, view: View, name: str) -> Slider | None:
    """Returns the slider that those words label. It must tell its number, in the tree or beside it."""
    if group("sliders").are(name):
        return _only_slider(reader, view)
    labels = _labels(view, name)
    if len(labels) != 1 or (window := view.snapshot.window_at(labels[0].box.centre)) is None:
        return None
    label = labels[0]
    if (found := _track_by(label.box, name, view, window) or _parsed_track_by(label, view)) is None:
        return None
    return _with_number(reader, view, Element("input", found[0], label=name, region=label.region), found[1])


def _only_slider(reader: ScreenReader, view: View) -> Slider | None:
    """Returns the front window's one slider: the parse's, or else a track that ends at a lone number."""
    elements, window = in_front(view), front(view).box
    found = [(e.box, e.thumb.centre) for e in elements if e.tag == "slider" and e.thumb]
    for number in () if found else (e.box for e in elements if re.fullmatch(r"-?[\d.,]+ ?%?", e.text)):
        band = Box(window.x1, number.y1 - number.height // 2, number.x1 - 2, number.y2 + number.height // 2)
        found += filter(None, [find_track(view.snapshot.frame.image, band.overlap(window))])
    if len(found) != 1:
        return None
    return _with_number(reader, view, Element("input", found[0][0], label="slider"), found[0][1])


def _with_number(reader: ScreenReader, view: View, track: Element, thumb: Point) -> Slider | None:
    """Takes the number from the tree, from beside the track, or from the end of its label."""
    node, name = view.screen.node_at(thumb, "slider"), track.label
    if node and node.number is not None:
        return Slider(track, thumb, Decimal(f"{node.number:g}"), node.limits)
    if (value := _number_near(reader, track.box, view)) is None:
        ends = [e.text[len(name) :] for e in _labels(view, name) if not same_literal(e.text, name)]
        value = number_in(ends[0]) if len(ends) == 1 else None
    return None if value is None else Slider(track, thumb, value)


def _labels(view: View, name: str) -> list[Element]:
    whole = [e for e in view.screen.elements if e.tag not in FIELD_TAGS and same_literal(e.text, name)]
    return whole or [e for e in view.screen.elements if same_literal(re.sub(r"[\d\W_]+$", "", e.text), name)]


def _track_by(label: Box, name: str, view: View, window: Window) -> tuple[Box, Point] | None:
    """Seeks a level track in the pixels beside the label or beneath it."""
    height = label.height
    beside = Box(
        label.x1 + min(label.width, len(name) * height // 3),
        label.y1 - height // 2,
        window.box.x2 - 4,
        label.y2 + height // 2,
    )
    beneath = Box(label.x1 - height, label.y2, window.box.x2 - 4, label.y2 + 3 * height)
    image = view.snapshot.frame.image
    if found := find_track(image, beside.overlap(window.box)):
        return found
    found = find_track(image, beneath.overlap(window.box))
    # One that begins elsewhere is the next line's, with its own label.
    return found if found and abs(found[0].x1 - label.x1) <= height else None


def _parsed_track_by(label: Element, view: View) -> tuple[Box, Point] | None:
    """Returns the parse's slider that has this label, or that stands upright just above or below it."""

    def is_its(slider: Element) -> bool:
        box, words = slider.box, label.box
        is_in_its_column = words.x1 <= box.centre[0] <= words.x2 and box.apart(words)[1] <= 2 * words.height
        return is_in_its_column if _is_upright(box) else same_literal(slider.label, label.text)

    own = [e for e in view.screen.elements if e.tag == "slider" and is_its(e)]
    return (own[0].box, own[0].thumb.centre) if len(own) == 1 and own[0].thumb else None


def _is_upright(track: Box) -> bool:
    return track.height > track.width


def number_of(reader: ScreenReader, view: View, slider: Element) -> Decimal:
    """Returns where a slider of the parse stands. Raises Miss unless the tree or a text beside it tells."""
    if (node := view.screen.node_at(slider.box.centre, "slider")) and node.number is not None:
        return Decimal(f"{node.number:g}")
    middle, reach = slider.box.centre[1], max(LEAST_REACH, slider.box.height // 2)
    value = _number_near(reader, slider.box._replace(y1=middle - reach, y2=middle + reach), view)
    if value is None:
        fix = "Turn on the app's accessibility support."
        raise Miss(f"The slider {quote(slider.label)} shows no number", fix, marks=[slider.box])
    return value


def is_meant(reader: ScreenReader, view: View, name: str, fields: Sequence[Element], wanted: Decimal) -> bool:
    """Whether that name is a slider's. The parser may take a track for a field, and its thumb for letters."""
    if len(fields) > 1 or any(f.tag != "input" or not re.fullmatch(r"\D{0,2}", f.text) for f in fields):
        return False
    if (slider := find_slider(reader, view, name)) is None or not fields or slider.limits:
        return slider is not None
    # If it is a field after all, the number beside it is another's. Only seeing that move proves otherwise.
    return fields[0].box.holds(slider.thumb) and slider.value != wanted


def find_track(image: Pixels, band: Box) -> tuple[Box, Point] | None:
    """Returns a track's box and its thumb: a long run of columns that are all alike, and what ends it."""
    if band.width < SHORTEST_TRACK or band.height < 6:
        return None
    picture = image[band.slices].astype(int)
    # Measured against each row's own ends, so that a rule across the whole band is no track.
    paper = np.median(np.concatenate([picture[:, :2], picture[:, -3:]], axis=1), axis=1, keepdims=True)
    ink = np.abs(picture - paper).max(axis=2) > LEAST_CONTRAST
    marked = ink.any(axis=0)
    # The dashes of a focus ring change a row above the track and one below.
    same = marked[1:] & ((np.abs(np.diff(picture, axis=1)).max(axis=2) > 2 * LEAST_CONTRAST).sum(axis=0) <= 2)
    if not (runs := _runs(same)):
        return None
    start, end = max(runs, key=lambda run: run[1] - run[0])
    bridged = np.convolve(marked, np.ones(3), "same") > 0
    left, right = next(run for run in _runs(bridged) if run[0] <= start < run[1])
    # At the track's own end, only its rounding lies beyond the run.
    before, after = start - left, right - end
    rows = np.flatnonzero(ink[:, start])
    if right - left < SHORTEST_TRACK or 3 * (end - start) < right - left or max(before, after) < 9:
        return None
    # The thumb begins where the run ends, and is at least as wide as half a line is high.
    inset = min(max(before, after) // 2, band.height // 4)
    x = end + inset if after > before else start - inset
    y = band.y1 + int(rows[0] + rows[-1]) // 2
    reach = max(LEAST_REACH, int(rows[-1] - rows[0]) // 2 + 2)
    return Box(band.x1 + left, y - reach, band.x1 + right, y + reach), (band.x1 + x, y)


def _runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(np.concatenate([[0], flags, [0]])))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def _number_near(reader: ScreenReader, track: Box, view: View) -> Decimal | None:
    """Returns the one number at the track's end or just above it. Two would be its limits."""
    near = Box(
        track.x1 - 5 * track.height, track.y1 - track.height, track.x2 + 5 * track.height, track.y2 + 6
    )
    if _is_upright(track):
        near = track.grown(2 * track.width)
    beside = (e for e in view.screen.elements if near.holds(e.box.centre) and not track.holds(e.box.centre))
    parts = [e for e in beside if e.tag not in FIELD_TAGS or e.box.same_line(track)]
    numbers = [number for e in parts if (number := number_in(e.text)) is not None]
    if not numbers:  # pale, it may pass for an icon
        texts = (reader.examine_cell(view.snapshot, e.box.grown(3)).text for e in parts if not e.text)
        numbers = [number for text in texts if (number := number_in(text)) is not None]
    return numbers[0] if len(numbers) == 1 else None


def set_slider(runner: StepRunner, name: str, wanted: Decimal) -> None:
    find = partial(_find, runner.reader, name)

    def drag(step: Input, view: View) -> Offer:
        """An upright one is only taken hold of, which gives it the keyboard."""
        start = replace(Proposal.at(step, view, (now := find(view)).track), spot=now.thumb)
        end = now.thumb if _is_upright(now.track.box) else (_aim(now, wanted, seen), now.thumb[1])
        return [replace(start, destination=replace(start, spot=end))], False

    slider = runner.wait_for(find)
    seen = {slider.thumb[0]: slider.value}
    if slider.value == wanted:
        runner.said.append(f"The slider {quote(name)} is at {wanted} already.")
    elif slider.limits and not slider.limits[0] <= wanted <= slider.limits[1]:
        problem = f"The slider {quote(name)} goes from {slider.limits[0]:g} to {slider.limits[1]:g}."
        raise BadInputError(problem, fix="Give a value between those.")
    else:
        with runner.sending(Input("drag", name, str(wanted)), Locator(drag)) as (result, done, _):
            outcomes: list[tuple[int, Decimal]] = []
            while True:
                assert done.destination is not None and done.destination.spot is not None
                runner.await_view(partial(_has_moved, runner.reader, name, slider.value), MOVE_TIMEOUT)
                slider, x = runner.prove(find), done.destination.spot[0]
                outcomes.append((x, slider.value))
                is_futile = outcomes.count(outcomes[-1]) > 1 or len(outcomes) == MAX_DRAGS
                if slider.value == wanted or is_futile or _is_upright(slider.track.box):
                    break
                seen[x] = slider.value
                if _aim(slider, wanted, seen) in seen:
                    seen = _from_the_thumb(slider, wanted, seen)
                if _aim(slider, wanted, seen) in seen:
                    break
                done = runner.wait_for(partial(Locator(drag).proposal, replace(done.step, follows_up=True)))
                runner.navigate(done, retry=False)
            if slider.value != wanted:
                slider = _by_arrow_keys(runner, done.window, slider, wanted)
            if slider.value != wanted:
                problem = (
                    f"The slider {quote(name)} was moved, but stands at {slider.value} and not {wanted}."
                )
                raise DeskhandError(problem, fix="Give a value that it can take.")
            result.verified = True
    runner.read_back = str(slider.value)

    def with_its_text(view: View) -> Element:
        now = find(view)
        return replace(now.track, text=str(wanted if now.value == wanted else now.value))

    proven = Proposal.at(Input("drag", name), runner.look(), slider.track)
    runner.run.note_setting(proven, str(wanted), with_its_text)


def _by_arrow_keys(runner: StepRunner, window: Window, start: Slider, wanted: Decimal) -> Slider:
    """Learns from one key how far a step goes, and takes the others. A step may be finer than a pixel."""
    less, more = (("down",), ("up",)) if _is_upright(start.track.box) else (("left",), ("right",))
    onward, back = (more, less) if start.value < wanted else (less, more)
    # Once a key has drawn a focus ring around it, the track is hard to find again.
    in_place = partial(_with_number, runner.reader, track=start.track, thumb=start.thumb)

    def press(keys: Chord, times: int, arrived: Callable[[Decimal], bool]) -> Slider | None:
        runner.follow_up(window, *[keys] * times)
        view = runner.await_view(lambda view: (now := in_place(view)) and arrived(now.value), MOVE_TIMEOUT)
        return in_place(view)

    slider = press(onward, 1, start.value.__ne__)
    if slider and slider.value != start.value:
        count = (wanted - slider.value) / (slider.value - start.value)
        if not count % 1 and 0 < abs(count) <= MAX_KEYS:
            slider = press(onward if count > 0 else back, int(abs(count)), wanted.__eq__)
    return slider or runner.prove(partial(_find, runner.reader, start.track.label))


def _find(reader: ScreenReader, name: str, view: View) -> Slider:
    if slider := find_slider(reader, view, name):
        return slider
    raise Miss(f"The slider {quote(name)} or its number can't be seen", "Bring it into view.", NotFoundError)


def _has_moved(reader: ScreenReader, name: str, old: Decimal, view: View) -> bool:
    return (slider := find_slider(reader, view, name)) is not None and slider.value != old


def _from_the_thumb(slider: Slider, wanted: Decimal, seen: Mapping[int, Decimal]) -> dict[int, Decimal]:
    """Starts afresh, with only the scale kept. A thumb is never held at quite the same point twice."""
    (first, last), x = (min(seen), max(seen)), slider.thumb[0]
    if seen[first] == seen[last]:
        return dict(seen)
    way = round(float((wanted - slider.value) / (seen[last] - seen[first])) * (last - first))
    way = way or (1 if wanted > slider.value else -1)
    return {x: slider.value, x + 2 * way: 2 * wanted - slider.value}


def _aim(slider: Slider, wanted: Decimal, seen: Mapping[int, Decimal]) -> int:
    """Returns where to drag to, judging by the numbers that were seen at other places on the track."""
    box = slider.track.box
    lower = max((x for x, value in seen.items() if value < wanted), default=None)
    higher = min((x for x, value in seen.items() if value > wanted), default=None)
    first, last = (lower, higher) if lower is not None and higher is not None else (min(seen), max(seen))
    if seen[first] != seen[last]:
        x = first + float((wanted - seen[first]) / (seen[last] - seen[first])) * (last - first)
    elif slider.limits and len(seen) == 1:
        x = first + float(wanted - slider.value) / (slider.limits[1] - slider.limits[0]) * box.width
    else:
        x = last + box.width / 5 if higher is None else first - box.width / 5
    least, most = box.x1 if lower is None else lower + 1, box.x2 if higher is None else higher - 1
    return max(box.x1, min(box.x2, most, max(least, round(x))))
