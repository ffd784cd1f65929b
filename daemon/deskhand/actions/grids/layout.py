"""Finds a table's columns and rows in the pixels, from its rules where it has them and else from its text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from rapidfuzz import fuzz

from deskhand.actions.misses import Miss
from deskhand.actions.widgets.items import as_drawn
from deskhand.core.text import quote, squashed
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.layout.rules import Span, level_edges, reach, upright_edges
from deskhand_parsers.screen import FIELD_TAGS, Element, Window

Line = list[Element]

NARROWEST_COLUMN = 9
LOWEST_ROW = 5
FILTER_HINTS = ("filter", "search", "suchen", "all", "any")
# A table that ends this near to its window's edge, a scroll bar apart, may go on behind it.
_NEAR_THE_EDGE = 48
_WIDEST_SCROLL_BAR = 34


class Column(NamedTuple):
    name: str
    left: int
    right: int
    ruled: bool = False
    """Whether a rule ends it, so that the app gave it a width that its text may not fit."""
    place: int | None = None
    """Its index in the whole table, where that is known."""


class Row(NamedTuple):
    top: int
    bottom: int
    sliced: bool = False
    """Whether the pane's edge cuts through its text."""
    number: int | None = None
    """The number that stands before it, or else its place in the whole table, where either is known."""


@dataclass(frozen=True)
class Grid:
    """The part of a table that is in view."""

    view: View
    window: Window
    header: Box
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    may_go_on: bool = False
    """Whether the last column may run on behind the pane's edge."""
    texts: Mapping[tuple[Row, Column], str] | None = field(default=None, repr=False)
    """Each cell's exact text, if this comes from the accessibility tree. A password's cell is left out."""
    is_sheet: bool = False
    """Whether its columns have letters and its rows numbers."""
    is_aligned: bool = True
    """Whether its boxes were seen to be where the pixels are."""

    def box(self, row: Row, column: Column) -> Box:
        return Box(column.left, row.top, column.right, row.bottom)

    @property
    def body(self) -> Box:
        top, bottom = (self.rows[0].top, self.rows[-1].bottom) if self.rows else (self.header.y2,) * 2
        return Box(self.header.x1, top, self.header.x2, bottom)

    @cached_property
    def elements(self) -> list[Element]:
        return _texts_in(self.view, self.window)


def find_grid(view: View, window: Window, headings: Line, rows: Sequence[Row] | None = None) -> Grid:
    """Finds the table that has these headings, among others. Its `rows` may be known already."""
    header, headings, has_edge = _header(view, window, list(map(as_text, headings)))
    rows = find_rows(view, window, header) if rows is None else rows
    grid = Grid(view, window, header, (), tuple(rows))
    columns = _columns(grid, headings)
    last = next((column for column in reversed(columns) if column.name), columns[-1])
    is_at_edge = has_edge or window.box.x2 - header.x2 < _NEAR_THE_EDGE
    may_go_on = is_at_edge and header.x2 - last.right <= _WIDEST_SCROLL_BAR
    return without_filter_row(replace(grid, columns=tuple(columns), may_go_on=may_go_on))


def find_rows(view: View, window: Window, header: Box) -> list[Row]:
    """The rows under a header, blank ones included."""
    image = view.snapshot.frame.image
    below = Box(header.x1, header.y2 + 1, header.x2, window.box.y2)
    edges = [(header.y2, header.y2), *level_edges(image, below), (below.y2, below.y2)]
    inside = [e for e in _texts_in(view, window) if below.holds(e.box.centre) and e.box.height < 80]
    texts = [e.box.height for e in inside if e.text and e.tag in ("td", "text", "a")]
    text_height = median(texts[:30]) if texts else 14
    rows = _ruled_rows(view, below, edges) or _rows_of_text(inside, edges, text_height)
    if len(rows) > 2 and rows[-1].bottom - rows[-1].top < rows[-2].bottom - rows[-2].top - 2:
        # The arrows of a scroll bar under the table may read as characters.
        last = [e for e in inside if rows[-1].top <= e.box.centre[1] < rows[-1].bottom]
        rows = rows if any(len(e.text) > 1 for e in last) else rows[:-1]
    inner = sorted(row.bottom - row.top for row in rows[1:-1] or rows)
    least = (inner[len(inner) // 4] + text_height) / 2 - 1 if inner else 0
    return [
        row._replace(sliced=row in (*rows[:2], rows[-1]) and row.bottom - row.top < min(least, inner[-1] - 2))
        for row in rows
    ]


def without_filter_row(grid: Grid) -> Grid:
    """Drops a first row of filter fields, which a row of data doesn't have or has on every row."""

    def inside(row: Row) -> Line:
        band = Box(grid.header.x1, row.top, grid.header.x2, row.bottom)
        return [element for element in grid.elements if band.holds(element.box.centre)]

    if not grid.rows or not grid.is_aligned:
        return grid
    first, *later = (inside(row) for row in grid.rows[:3])
    fields, *others = (sum(e.tag in FIELD_TAGS for e in line) for line in (first, *later))
    # One field alone may be an open editor.
    has_fields = fields > max(others, default=fields) and (fields > 1 or not any(e.text for e in first))
    hints = [_is_filter_hint(e.text or e.label) for e in first if e.text or e.tag in FIELD_TAGS]
    has_hints = (
        len(hints) > 1
        and 4 * sum(map(bool, hints)) >= 3 * len(hints)
        and not any(_is_filter_hint(e.text) for line in later for e in line)
    )
    return replace(grid, rows=grid.rows[1:]) if has_fields or has_hints else grid


def _texts_in(view: View, window: Window) -> Line:
    return list(map(as_text, view.elements_in(window)))


def as_text(element: Element) -> Element:
    """Shrinks a cell to its text. The parse's own guess at its bounds may run over a rule."""
    return as_drawn(element, margin=2) if element.tag == "td" else element


def _is_filter_hint(text: str) -> bool:
    """A hint is faint, and so often misread by a letter."""
    key = squashed(text)
    return any(fuzz.ratio(key[:6] if len(hint) > 3 else key, hint) >= 80 for hint in FILTER_HINTS)


def _header(view: View, window: Window, known: Line) -> tuple[Box, Line, bool]:
    """The header's box and all its headings, and whether an edge under it showed how wide the table is."""
    image, text = view.snapshot.frame.image, _around(known)
    line = [e for e in _texts_in(view, window) if e.text and e.box.same_line(known[0].box)]
    line.sort(key=lambda element: element.box.x1)
    room = window.box.grown(-1)
    for y1, y2 in ((text.centre[1] + 4, text.y2 + text.height), (text.y1 - text.height, text.centre[1] - 4)):
        # A little wider than the headings, so that no letter's own bar counts.
        edges = level_edges(image, Box(text.x1 - 3, y1, text.x2 + 8, y2).overlap(room), 0.8)
        for edge in edges if y1 > text.y1 else reversed(edges):
            left, right = reach(image, edge, text.centre[0], room)
            if left <= text.x1 + 6 and right >= text.x2 - 6 and right - left > known[0].box.width + 12:
                bottom = edge[1] if y1 > text.y1 else text.y2 + 2
                headings = [e for e in line if left <= e.box.centre[0] < right]
                return Box(left, text.y1, right, bottom), headings, True
    places = [index for index, element in enumerate(line) if element in known]
    start, end = min(places), max(places) + 1
    while start and line[start - 1].tag == line[start].tag:
        start -= 1
    while end < len(line) and line[end].tag == line[end - 1].tag:
        end += 1
    box = _around(line[start:end])
    # The cells may be wider than their headings.
    under = [e.box for e in _texts_in(view, window) if e.box.y1 >= box.y2 and e.tag == "td"]
    wide = Box.around([box, *(cell for cell in under if cell.x2 > box.x1 and cell.x1 < box.x2)]).grown(6)
    return Box(wide.x1, box.y1, wide.x2, box.y2 + 1).overlap(room), line[start:end], False


def _ruled_rows(view: View, below: Box, edges: list[Span]) -> list[Row]:
    """The bands between horizontal edges, as far as vertical rules run through them."""
    bands = [Row(upper[1], lower[0]) for upper, lower in pairwise(edges) if lower[0] - upper[1] >= LOWEST_ROW]

    def rules(band: Row) -> set[int]:
        inner = Box(below.x1 + 4, band.top + 1, below.x2 - 4, band.bottom - 1)
        return {start for start, end in upright_edges(view.snapshot.frame.image, inner, 1) if end > start}

    found = [rules(band) for band in bands]
    first = [own for own, band in zip(found, bands, strict=True) if band.bottom - band.top > 2 * LOWEST_ROW][
        :5
    ]
    usual = {x for own in first for x in own if sum(x in other for other in first) >= min(3, len(first) - 1)}
    usual = {x for x in usual if below.x1 + 24 < x < below.x2 - 24}  # not the sides of a scroll bar
    heights = [band.bottom - band.top for band, own in zip(bands, found, strict=True) if own & usual]
    rows: list[Row] = []
    for index, (band, own) in enumerate(zip(bands, found, strict=True)):
        is_ruled = 2 * len(own & usual) >= len(usual) > 0
        # A selected row's colour may hide the rules, and a filter row may have none.
        is_between = any(other & usual for other in found[index + 1 : index + 2])
        if not is_ruled and not (
            heights and (is_between or abs(band.bottom - band.top - median(heights)) <= 1)
        ):
            break
        rows.append(band)
    # Vertical rules alone make one tall band, and two with a selected row.
    lines = [as_text(e).box for e in view.screen.elements if e.text and below.holds(e.box.centre)]
    counts = [len(in_lines((b for b in lines if r.top <= b.centre[1] < r.bottom), lambda b: b)) for r in rows]
    return rows if len(rows) > 1 and max(counts) <= (6 if len(rows) > 3 else 1) else []


def _rows_of_text(elements: Line, edges: list[Span], text_height: float) -> list[Row]:
    """The evenly spaced lines, as far as they look like rows, and the blank rows between them."""
    lines = in_lines((e for e in elements if e.text or e.tag in FIELD_TAGS), lambda element: element.box)
    lines = _joined_if_wrapped(lines, edges)
    top = edges[0][1]
    if not lines or _level(lines[0]) - top > 4 * text_height:
        return []
    steps = [_level(lower) - _level(upper) for upper, lower in pairwise(lines[:6])]
    pitch = min(sorted(steps)[len(steps) // 3], 4.5 * text_height) if steps else 2 * (_level(lines[0]) - top)
    rules = [(start, end) for start, end in edges if end > start]
    kept: list[Line] = []
    levels: list[float] = []
    for line in lines:
        gap = (_level(line) - levels[-1]) / pitch if levels else 1
        is_in_step = abs(gap - round(gap)) < 0.15 or _around(line).height < 0.8 * text_height
        # A label under the pane may be in step with the rows by chance.
        is_past_frame = (
            len(kept) > 1
            and _is_between(rules, levels[-1], _level(line))
            and not _is_between(rules, levels[-2], levels[-1])
        )
        is_full = (
            not kept
            or 2 * len(line) > median(map(len, kept))
            or (is_in_step and gap < 1.4 and not is_past_frame)
        )
        is_near = gap < 1.4 or (is_in_step and gap < 3.4 and _share_of_cells(line) > 0.5)
        is_ruled_off = (
            len(kept) > 1
            and _is_between(edges, levels[-2], levels[-1])
            and gap < 3.4
            and len(line) >= len(kept[-1]) > 1
        )
        if all(e.tag == "button" for e in line) or not (
            is_full and (is_near or is_ruled_off) and _is_like(line, kept)
        ):
            break
        if is_in_step and not is_ruled_off:
            levels += [levels[-1] + step * pitch for step in range(1, round(gap))]
        kept.append(line)
        levels.append(_level(line))
    rows = []
    for level in levels:
        half = max([pitch / 2, *(_around(line).height / 2 for line in kept if _level(line) == level)])
        upper = max(end for _, end in edges if end <= max(top, level))
        lower = min(start for start, _ in edges if start > level)
        rows.append(Row(max(upper, round(level - half)), min(lower, round(level + half))))
    return rows


def _joined_if_wrapped(lines: list[Line], edges: list[Span]) -> list[Line]:
    """Where edges part the rows, close lines with no edge between them are one row."""
    pairs = [(_level(b) - _level(a), _is_between(edges, _level(a), _level(b))) for a, b in pairwise(lines)]
    parted = [step for step, is_parted in pairs if is_parted]
    if len(parted) < 3:
        return lines
    joined = lines[:1]
    for line, (step, is_parted) in zip(lines[1:], pairs, strict=True):
        joined.append(joined.pop() + line if not is_parted and step < 0.85 * median(parted) else line)
    return joined


def _is_between(edges: list[Span], upper: float, lower: float) -> bool:
    return any(upper < start < lower for start, _ in edges)


def _is_like(line: Line, rows: list[Line]) -> bool:
    if not (earlier := [element for row in rows for element in row]):
        return True
    new_buttons = any(e.tag == "button" for e in line) and not any(e.tag == "button" for e in earlier)
    return not new_buttons and (
        _share_of_cells(line) > 0 or _share_of_cells(earlier) < 0.8 or len(line) == len(rows[-1])
    )


def _columns(grid: Grid, headings: Line) -> list[Column]:
    """The stretches between rules, each parted further where it has several headings."""
    header, body, image = grid.header, grid.body, grid.view.snapshot.frame.image
    lines = [
        [
            e
            for e in grid.elements
            if e.text and Box(body.x1, row.top, body.x2, row.bottom).holds(e.box.centre)
        ]
        for row in grid.rows
    ]
    middle = median(e.box.centre[1] for e in headings) if headings else header.centre[1]
    half = min(header.y2 - 2 - int(middle), 7)
    in_header = upright_edges(image, Box(header.x1, int(middle) - half, header.x2, int(middle) + half), 1)
    words = [e.box.grown(-1) if e.tag in ("text", "td", "a") else e.box.grown(-5) for e in headings]
    rules = [rule for rule in in_header if not any(box.x1 <= rule[0] < box.x2 for box in words)]
    if len(grid.rows) > 1:
        rules += upright_edges(image, body, 0.8)
    ends = [(header.x1, header.x1), *sorted(rules), (header.x2, header.x2)]
    columns = []
    for (_, left), (right, _) in pairwise(ends):
        if right - left >= NARROWEST_COLUMN:
            own = [e for e in headings if left <= e.box.centre[0] < right]
            if len(ends) > 3:  # a mark for sorting may read as a letter
                own = _joined_if_touching([e for e in own if len(e.text) > 1] or own)
            inside = [[e for e in line if left <= e.box.centre[0] < right] for line in lines]
            is_ruled = len(own) <= 1 and len(ends) > 3
            columns += _parted(Column("", left, right, is_ruled), own, inside)
    return columns


def _joined_if_touching(headings: Line) -> Line:
    """The parse may give one heading in pieces, above all where the pane cuts it."""
    joined = headings[:1]
    for heading in headings[1:]:
        if heading.box.x1 - joined[-1].box.x2 < 2:
            first = joined.pop()
            heading = replace(first, box=_around([first, heading]), text=f"{first.text} {heading.text}")
        joined.append(heading)
    return joined


def _parted(stretch: Column, headings: Line, lines: list[Line]) -> list[Column]:
    """Columns without rules are parted by a gap that no text crosses."""
    if stretch.ruled or not headings:
        return [stretch._replace(name=" ".join(heading.text for heading in headings))]
    boxes = [element.box for line in (headings, *lines) for element in line]
    edges = [stretch.left]
    for first, second in pairwise(headings):
        starts = sorted({box.x1 for box in boxes if first.box.x2 - 2 <= box.x1 <= second.box.x1})
        gaps = [(start - max(b.x2 for b in boxes if b.x1 < start), start) for start in starts]
        if not (gaps := [gap for gap in gaps if gap[0] >= -2]):
            problem = f"The columns {quote(first.text)} and {quote(second.text)} run into each other"
            raise Miss(problem, "Widen them.", marks=[first.box, second.box])
        width, start = _parting(gaps, lines, first, second)
        edges.append(start - min(6, max(0, width) // 2))
    columns = [
        Column(e.text, *span) for e, span in zip(headings, pairwise([*edges, stretch.right]), strict=True)
    ]
    # Row numbers have no heading, and stand before the first column's own text.
    firsts = [[e for e in line if e.box.centre[0] < columns[0].right] for line in lines]
    numbers = [own[0].box.x2 for own in firsts if own[1:] and own[0].text.isdigit()]
    if 3 * len(numbers) > len(lines) and max(numbers) < headings[0].box.x1:
        edge = max(numbers) + 1
        return [Column("", stretch.left, edge), columns[0]._replace(left=edge), *columns[1:]]
    return columns


def _parting(
    gaps: list[tuple[int, int]], lines: list[Line], first: Element, second: Element
) -> tuple[int, int]:
    """The gap that leaves one text a cell. Numbers at a column's right stand near the next heading."""

    def crowding(start: int) -> int:
        left = (sum(e.box.x2 > first.box.x1 and e.box.x1 < start for e in line) for line in lines)
        right = (sum(start <= e.box.x1 < second.box.x2 for e in line) for line in lines)
        return sum(count > 1 for count in (*left, *right))

    return min(gaps, key=lambda gap: (crowding(gap[1]), -gap[0]))


def _share_of_cells(line: Line) -> float:
    return sum(element.tag == "td" for element in line) / len(line)


def _around(line: Line) -> Box:
    return Box.around(element.box for element in line)


def _level(line: Line) -> float:
    return median(element.box.centre[1] for element in line)
