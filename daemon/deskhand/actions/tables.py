"""Reading a table by its headers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from deskhand.actions.matching import Matcher
from deskhand.actions.misses import Miss
from deskhand.actions.reading import is_cut_off
from deskhand.actions.runner import StepRunner
from deskhand.core.command import TableRow
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.targets import Target
from deskhand.core.text import quote, shapes
from deskhand.engine.pixels import ink_extent
from deskhand.engine.view import Snapshot
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import Element, Pixels

Line = list[Element]

EDGE = 4
# Text that leaves less of its column free than this has probably been cut at the edge.
LEAST_ROOM = 13


def read_table(runner: StepRunner, now: Matcher, columns: Sequence[str]) -> tuple[TableRow, ...]:
    wanted, header = find_header(now, columns)
    lines = body_lines(now, header)
    spans = column_spans(header, lines)
    snapshot, rows = now.view.snapshot, []
    usual_height = median(_around(line).height for line in lines) if lines else 0
    for line in lines:
        band = _around(line)
        cells, clipped = {}, []
        for name, heading in wanted.items():
            left, right = spans[header.index(heading)]
            parts = [e for e in line if left <= e.box.centre[0] < right]
            # An empty cell is read too, since the detector can overlook a lone digit.
            box = _around(parts) if parts else Box(left + EDGE, band.y1, right - EDGE, band.y2)
            text = " ".join(e.text for e in parts) if parts else runner.reader.read(snapshot, box).text
            cell = Element("td", box, text)
            sliced = band.height < 0.6 * usual_height
            cells[name] = text if sliced else sure_text(runner, snapshot, cell)
            extent = text_width(snapshot.crop(Box(left + 2, box.y1 + 2, right - 2, box.y2 - 2)))
            if (
                sliced
                or (text and extent > right - left - LEAST_ROOM)
                or is_cut_off(snapshot, cell, cells[name])
            ):
                clipped.append(name)
        rows.append(TableRow(cells=cells, clipped=tuple(clipped)))
    return tuple(rows)


def text_width(cell: Pixels) -> int:
    """In a narrow column the tops of digits fill over half of a line, and would pass for the background."""
    margin = np.broadcast_to(np.median(cell, axis=(0, 1)).astype(cell.dtype), cell.shape)
    return ink_extent(np.hstack([cell, margin]))


def find_header(now: Matcher, columns: Sequence[str]) -> tuple[dict[str, Element], Line]:
    """The wanted headings, and all the headings on their line."""
    matches = {name: [e for e in now.find(Target(text=name), "see") if e.text] for name in columns}
    options = []
    for first in matches[columns[0]]:
        level = {name: [e for e in found if e.box.same_line(first.box)] for name, found in matches.items()}
        if all(len(found) == 1 for found in level.values()):
            options.append({name: found[0] for name, found in level.items()})
    if len(options) > 1:
        marks = [option[columns[0]].box for option in options]
        raise Miss(
            "Several tables have those headers",
            "Name a column that only one has.",
            AmbiguousError,
            marks=marks,
        )
    if not options:
        missing = [name for name, found in matches.items() if not found] or columns
        problem = f"No table shows the headers {', '.join(map(quote, missing))}"
        raise Miss(
            problem, "Write them as the screen does, and make sure that they are in view.", NotFoundError
        )
    first = options[0][columns[0]]
    window = now.view.snapshot.window_at(first.box.centre)
    around = now.view.elements_in(window) if window else now.view.screen.elements
    line = sorted((e for e in around if e.box.same_line(first.box)), key=lambda e: e.box.x1)
    places = [line.index(heading) for heading in options[0].values()]
    start, end = min(places), max(places) + 1
    while start and line[start - 1].tag == line[start].tag:
        start -= 1
    while end < len(line) and line[end].tag == line[end - 1].tag:
        end += 1
    return options[0], [element for element in line[start:end] if element.text]


def body_lines(now: Matcher, header: Line) -> list[Line]:
    """The evenly spaced lines under the header, as far as they look like its rows."""
    top, window_at = _around(header), now.view.snapshot.window_at
    below = [
        e
        for e in now.view.screen.elements
        if e.text
        and e.box.centre[1] > top.y2
        and window_at(e.box.centre) == window_at(top.centre)
        and (e.tag == "td" or (e.box.x2 > top.x1 and e.box.x1 < top.x2))
    ]
    lines = in_lines(below, lambda element: element.box)
    rows: list[Line] = []
    for line in lines:
        gap = _level(line) - _level(rows[-1] if rows else header)
        pitch = (
            _level(rows[1]) - _level(rows[0]) if len(rows) > 1 else 2 * max(top.height, _around(line).height)
        )
        alike = not rows or _is_like(line, rows)
        if alike and rows and 1.4 * pitch < gap < 3.4 * pitch and _share_of_cells(line) > 0.5:
            raise Miss(
                "The table has a gap where a row may be", "Make the text larger.", marks=[_around(line)]
            )
        if not alike or gap > 1.4 * pitch or all(e.tag == "button" for e in line):
            break
        rows.append(line)
    return rows


def column_spans(header: Line, lines: list[Line]) -> list[tuple[int, int]]:
    """Each heading's stretch of x. Columns are parted by a gap that no text crosses."""
    boxes = [e.box for line in (header, *lines) for e in line]
    edges = []
    for first, second in pairwise(header):
        if second.box.x1 - first.box.x2 <= EDGE:  # headings that touch show their columns exactly
            edges.append((first.box.x2 + second.box.x1) // 2)
            continue
        starts = sorted({box.x1 for box in boxes if first.box.x2 <= box.x1 <= second.box.x1})
        gaps = [(start - max(b.x2 for b in boxes if b.x1 < start), start) for start in starts]
        if not (gaps := [gap for gap in gaps if gap[0] >= 0]):
            problem = f"The columns {quote(first.text)} and {quote(second.text)} run into each other"
            raise Miss(problem, "Widen them.", marks=[first.box, second.box])
        edges.append(_parting(gaps, lines, first, second))
    whole = Box.around(boxes)
    exact = len(header) > 1 and header[-1].box.x1 - header[-2].box.x2 <= EDGE
    return list(pairwise([whole.x1 - 1, *edges, whole.x2 + (1 if exact else LEAST_ROOM)]))


def _parting(gaps: list[tuple[int, int]], lines: list[Line], first: Element, second: Element) -> int:
    """Numbers at the right of a wide column stand nearer to the next heading than to their own."""

    def crowding(start: int) -> int:
        left = (sum(e.box.x2 > first.box.x1 and e.box.x1 < start for e in line) for line in lines)
        right = (sum(start <= e.box.x1 < second.box.x2 for e in line) for line in lines)
        return sum(count > 1 for count in (*left, *right))

    return min(gaps, key=lambda gap: (crowding(gap[1]), -gap[0]))[1] - 1


def _is_like(line: Line, rows: list[Line]) -> bool:
    earlier = [element for row in rows for element in row]
    new_buttons = any(e.tag == "button" for e in line) and not any(e.tag == "button" for e in earlier)
    return not new_buttons and (
        _share_of_cells(line) > 0 or _share_of_cells(earlier) < 0.8 or len(line) == len(rows[-1])
    )


def _share_of_cells(line: Line) -> float:
    return sum(element.tag == "td" for element in line) / len(line)


def _around(line: Line) -> Box:
    return Box.around(element.box for element in line)


def _level(line: Line) -> float:
    return median(element.box.centre[1] for element in line)


def sure_text(runner: StepRunner, snapshot: Snapshot, element: Element) -> str:
    """Two readings must agree, and the careful one must be sure of every character."""
    if "password" in element.state:
        raise Miss("The field is masked", "Read another target.", marks=[element.box])
    text, confidence = runner.reader.read(snapshot, element.box)
    if confidence < 0.75 or shapes(text) != shapes(element.text):
        fix = "Make the text larger, or raise the remote desktop's picture quality."
        raise Miss(
            f"The text is in doubt (it may be {quote(text or element.text)})", fix, marks=[element.box]
        )
    return text
