"""Joins text to what it names: an icon's caption, a wrapped label, and the label of a field or a box."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.recogniser import FIRST_EAST_ASIAN
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

_LARGE_ICON = 28
_MAX_LINES = 3
_ALIGNED = 4
_STATES = (
    "on",
    "off",
    "ein",
    "aus",
    "an",
    "activado",
    "desactivado",
    "activé",
    "désactivé",
    "ativado",
    "desativado",
)
_FARTHEST_LEFT = 24
"""In heights of the label: short labels in a column of long ones stand far from their fields."""


def join_captions(elements: list[Element]) -> list[Element]:
    """Joins one window's icons with the captions under them."""
    result = list(elements)
    for icon in filter(_is_a_picture, elements):
        whole, lines = icon.box, list[Element]()
        left, _, right, bottom = whole.grown(4)
        below = (e for e in result if e.box.y1 >= bottom - 8 and e.box.x1 < right and e.box.x2 > left)
        under = (e for e in below if _may_caption(e, icon))
        for line in sorted(under, key=lambda e: e.box.y1):
            if len(lines) < _MAX_LINES and _hangs_under(line.box, whole, close=bool(lines)):
                whole = Box.around([whole, line.box])
                lines.append(line)
        if lines:
            first, text = lines[0], " ".join(line.text for line in lines)
            drawn = tuple(own for line in lines for own in line.lines)
            joined = replace(icon, box=whole, text=text, state=first.state, lines=drawn)
            joined = replace(joined, tag="button" if first.tag == "button" else "icon")
            result = [joined if e is icon else e for e in result if e not in lines]
    tiles = [e for e in result if e.tag == "icon" and e not in elements]
    return [_as_a_tile(element, tiles, result) for element in result] if len(tiles) > 1 else result


def _is_a_picture(element: Element) -> bool:
    """True for an icon, even a large one that the recogniser took for one letter."""
    if element.tag == "icon" and not element.text:
        return element.role in ("", "thumbnail")
    box, is_bare = element.box, element.tag in ("icon", "text", "td")
    return is_bare and len(element.text) == 1 and element.text.isalpha() and min(box.width, box.height) >= 32


def _as_a_tile(caption: Element, tiles: list[Element], elements: list[Element]) -> Element:
    """Gives a caption its missed icon, if it stands under a free place in a column of such tiles."""
    box = caption.box
    column = [tile.box for tile in tiles if abs(tile.box.centre[0] - box.centre[0]) <= 3]
    if caption.tag != "text" or len(column) < 2:
        return caption
    height = min(tile.height for tile in column)
    steps = sorted(tile.y2 for tile in column)
    pitch = min(lower - upper for upper, lower in pairwise(steps))
    is_in_step = any(abs(abs(box.y2 - bottom) - pitch) <= 4 for bottom in steps)
    whole = box._replace(y1=max(0, box.y2 - height))
    is_free = not any(e is not caption and len(e.text) > 1 and whole.holds(e.box.centre) for e in elements)
    return (
        replace(caption, tag="icon", box=whole) if is_in_step and is_free and height > box.height else caption
    )


def _may_caption(line: Element, icon: Element) -> bool:
    if line is icon or not line.text or line.box.height > max(24, 0.7 * icon.box.height):
        return False
    is_large = max(icon.box.width, icon.box.height) >= _LARGE_ICON
    is_frameless = line.tag == "button" and line.box.height <= 20
    return is_frameless or (is_large and line.tag in ("text", "td", "a", "tab", "menuitem"))


def _hangs_under(line: Box, above: Box, close: bool) -> bool:
    is_centred = abs(line.centre[0] - above.centre[0]) <= max(5, above.width // 8)
    return is_centred and -4 <= line.y1 - above.y2 <= (0.3 if close else 0.9) * line.height


def join_wrapped(elements: list[Element]) -> list[Element]:
    """Joins the lines of a wrapped label beside a control. Prose and lists stay lines."""
    controls = [e for e in elements if e.tag in FIELD_TAGS or e.tag in TOGGLE_TAGS]
    if not controls:
        return elements
    lines = sorted((e for e in elements if e.tag == "text"), key=lambda e: e.box.y1)
    result = [e for e in elements if e.tag != "text"]
    while lines:
        label = lines.pop(0)
        while (line := next(_continuations(label, lines, controls), None)) is not None:
            lines.remove(line)
            gap = "" if min(label.text[-1], line.text[0]) >= FIRST_EAST_ASIAN else " "
            box = Box.around([label.box, line.box])
            label = Element("text", box, label.text + gap + line.text, lines=label.lines + line.lines)
        result.append(label)
    return result


def _continuations(label: Element, lines: list[Element], controls: list[Element]) -> Iterator[Element]:
    if label.text.endswith((":", "：", ".", "?", "。")):
        return
    upper = label.box
    for line in lines:
        lower = line.box
        is_aligned = min(abs(upper.x1 - lower.x1), abs(upper.x2 - lower.x2)) <= _ALIGNED
        if not is_aligned or not -4 <= lower.y1 - upper.y2 <= 0.5 * max(lower.height, 14):
            continue
        both = Box.around([upper, lower])
        beside = [control.box for control in controls if _stands_beside(control, both)]
        runs_on = line.text[0].islower() or line.text[0] >= FIRST_EAST_ASIAN
        if beside:
            # A line of help under a label begins with a capital, and the control stays level with the label.
            is_centred = abs(beside[0].centre[1] - both.centre[1]) <= _ALIGNED
            if all(box.same_line(beside[0]) for box in beside) and (runs_on or is_centred):
                yield line
        elif runs_on and any(_stands_under(control, both) for control in controls):
            yield line


def _stands_beside(control: Element, text: Box) -> bool:
    box = control.box
    if min(box.y2, text.y2) - max(box.y1, text.y1) < 5:
        return False
    return -3 <= box.x1 - text.x2 <= 150 if control.tag in FIELD_TAGS else -3 <= text.x1 - box.x2 <= 30


def _stands_under(control: Element, text: Box) -> bool:
    box = control.box
    return control.tag in FIELD_TAGS and abs(box.x1 - text.x1) <= 14 and -3 <= box.y1 - text.y2 <= 24


def attach_labels(elements: list[Element]) -> list[Element]:
    """Labels one window's fields, toggles and sliders. A text names only the control that it fits best."""
    offers = sorted(
        (cost, target, source)
        for target, control in enumerate(elements)
        if control.tag in FIELD_TAGS or control.tag in TOGGLE_TAGS or control.tag == "slider"
        for source, text in enumerate(elements)
        if text.text
        and (text.tag in ("text", "td", "a", "menuitem", "tab") or _is_its_caption(text, control))
        if (cost := _cost(control, text, elements)) is not None
    )
    result, used, folded = list(elements), set(), set()
    for _, target, source in offers:
        if target in used or source in used:
            continue
        used |= {target, source}
        control, text = elements[target], elements[source]
        if text.tag == "menuitem" and control.tag in TOGGLE_TAGS and _is_in_menu(text, elements):
            result[source] = replace(text, state=text.state | (control.state & {"checked"}))
            folded.add(target)
        else:
            result[target] = replace(control, label=text.text.rstrip(" :：*") or text.text)
            # A tab or menu title that only stands near a field must stay a control of that name.
            if text.tag in ("menuitem", "tab", "button") and (
                control.tag in TOGGLE_TAGS or text.text.endswith(":")
            ):
                result[source] = replace(text, tag="text", state=frozenset())
    return [element for index, element in enumerate(result) if index not in folded]


def _is_its_caption(button: Element, toggle: Element) -> bool:
    """True for words right after a box that passed for a button, but are too low to have a button's frame."""
    gap, height = button.box.x1 - toggle.box.x2, toggle.box.height
    is_close = toggle.box.same_line(button.box) and -3 <= gap <= 0.7 * height
    return (
        button.tag == "button" and toggle.tag in TOGGLE_TAGS and is_close and button.box.height < 1.6 * height
    )


def _is_in_menu(item: Element, elements: list[Element]) -> bool:
    others = (e.box for e in elements if e is not item and e.tag == "menuitem")
    return any(abs(b.x1 - item.box.x1) < 5 and abs(b.y1 - item.box.y1) < 4 * item.box.height for b in others)


def _cost(control: Element, text: Element, elements: list[Element]) -> float | None:
    """Rates a text as a control's label: lower is likelier, and None is impossible."""
    box, label = control.box, text.box
    unit, is_toggle = max(label.height, 14), control.tag in TOGGLE_TAGS
    doubt = 0 if text.tag == "text" else 2
    if control.role == "switch" or control.tag == "slider":
        if _shows_its_state(text):
            return None
        if (cost := _cost_in_a_row(control, text, elements)) is not None:
            return doubt + cost
        if box.same_line(label):
            return None
        is_toggle = False  # their labels may stand above them
    if box.same_line(label):
        if is_toggle and -3 <= label.x1 - box.x2 <= 2 * unit:
            return (label.x1 - box.x2) / unit / 4 - 1
        gap, is_tall = box.x1 - label.x2, box.height > 4 * unit
        is_near = gap < 4 * unit and box.height < 4 * unit
        if not (-3 <= gap <= _FARTHEST_LEFT * unit and (text.tag == "text" or is_near)):
            return None
        between = label._replace(x1=label.x2 + 2, x2=box.x1 - 2)
        if any(e.box.overlap(between).area for e in elements if e.tag != "icon" and e is not control):
            return None
        return doubt + min(gap / unit / 8, 1.2) - text.text.endswith(":") / 2 + is_tall / 2
    gap = box.y1 - label.y2
    is_centred = box.x1 <= label.x1 and label.x2 <= box.x2 and abs(label.centre[0] - box.centre[0]) <= unit
    is_above = (is_centred or abs(label.x1 - box.x1) <= unit) and -3 <= gap <= 1.5 * unit
    may_label = text.tag == "text" or (text.tag in ("td", "a") and box.height < 4 * unit)
    return doubt + 1.3 + gap / unit if is_above and may_label and not is_toggle else None


def _shows_its_state(text: Element) -> bool:
    """True for the On beside a switch, or the number beside a slider."""
    return text.text.casefold() in _STATES or sum(map(str.isalpha, text.text)) <= 2 * any(
        map(str.isdigit, text.text)
    )


def _cost_in_a_row(control: Element, text: Element, elements: list[Element]) -> float | None:
    """As `_cost`, for a switch or slider, which may end a row whose title has a second line under it."""
    box, label, unit = control.box, text.box, max(text.box.height, 14)
    if box.height > box.width or box.apart(label)[1] > 0:
        return None
    if control.role == "switch" and -3 <= label.x1 - box.x2 <= unit:
        return (label.x1 - box.x2) / unit / 4
    between = label._replace(x1=label.x2 + 2, x2=box.x1 - 2)
    others = (e for e in elements if e.tag != "icon" and e is not control and e.box.x1 >= label.x2)
    if label.x2 > box.x1 + 3 or any(
        e.box.overlap(between).area and (e.tag != "text" or not _shows_its_state(e)) for e in others
    ):
        return None
    is_second = any(
        e.tag == "text"
        and abs(e.box.x1 - label.x1) < 5
        and e.box.y1 < label.y1 - 4
        and e.box.apart(box)[1] <= 0
        for e in elements
    )
    return min((box.x1 - label.x2) / unit / 8, 0.8) + is_second
