from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from deskhand.actions.grids.cells import in_sequence
from deskhand.actions.grids.layout import find_grid
from deskhand.actions.grids.pages import joined, overlap, skips_rows
from deskhand.core.cells import addresses, column_index, column_letters
from deskhand.core.command import Command, TableRow
from deskhand.core.errors import DeskhandError
from deskhand.desktop.frame import Frame
from deskhand.engine.view import Snapshot, View
from deskhand.language.cells import cell_command
from deskhand_parsers.geometry import Box
from deskhand_parsers.lines import Line
from deskhand_parsers.screen import Element, Screen, Window

WINDOW = Window(1, Box(0, 0, 500, 300))


def drawn(rows, *, ruled, pitch=24, pane_ends=300, first_tag="td", overrun=0):
    """A table of 100-pixel columns, from 40,40. Its texts are only elements, and its rules only pixels."""
    image, elements = np.full((300, 500, 3), 255, np.uint8), []
    image[40 : 40 + pitch, 40:340] = 225
    for down, cells in enumerate(rows):
        top = 40 + down * pitch
        if ruled:
            image[top + pitch - 1, 40:340] = image[top : top + pitch, 139:340:100] = 180
        for across, text in enumerate(cells):
            box = Box(
                44 + 100 * across,
                top + pitch // 2 - 7,
                44 + 100 * across + 8 * len(text),
                top + pitch // 2 + 7,
            )
            if text and box.y1 + 4 < pane_ends:
                tag = first_tag if down == 1 else "td"
                elements.append(Element(tag, box._replace(y2=min(box.y2, pane_ends)), text))
    if overrun:
        elements = [
            replace(e, box=e.box._replace(x2=e.box.x1 + overrun), lines=(Line(e.text, e.box.grown(-2), b""),))
            for e in elements
        ]
    image[pane_ends:] = 200
    elements.append(Element("text", Box(40, 280, 120, 294), "3 records"))
    view = View(Snapshot(Frame(image, ()), (WINDOW,)), Screen((500, 300), tuple(elements)))
    return find_grid(view, WINDOW, elements[:1] if rows[0][0] else elements[:2])


def texts(grid):
    boxes = [[grid.box(row, column) for column in grid.columns if column.name] for row in grid.rows]
    return [
        ["".join(e.text for e in grid.elements if box.holds(e.box.centre)) for box in row] for row in boxes
    ]


HEADER, BODY = ["Item", "Sum", "Mark"], [["K-1", "-5", "x"], ["K-2", "", ""], ["K-3", "7", "paid"]]


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("pitch", [18, 24, 34])
def test_rows_and_columns_are_found_with_rules_or_without(ruled, pitch):
    grid = drawn([HEADER, *BODY], ruled=ruled, pitch=pitch)
    assert [column.name for column in grid.columns] == HEADER
    assert texts(grid) == BODY
    assert not any(row.sliced for row in grid.rows)


@pytest.mark.parametrize("overrun", [103, 210])
def test_a_cell_whose_parsed_box_runs_over_a_rule_stays_in_its_column(overrun):
    grid = drawn([HEADER, *BODY], ruled=True, overrun=overrun)
    assert ([column.name for column in grid.columns], texts(grid)) == (HEADER, BODY)


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize(("filters", "tag"), [(["Filter"] * 3, "td"), (["K", "5", "pa"], "input")])
def test_a_filter_row_is_no_data(ruled, filters, tag):
    assert texts(drawn([HEADER, filters, *BODY], ruled=ruled, first_tag=tag)) == BODY


@pytest.mark.parametrize("ruled", [True, False])
def test_row_numbers_are_no_part_of_the_first_column(ruled):
    numbered = [[str(number), *row[:2]] for number, row in enumerate(BODY, 1)]
    assert texts(drawn([["", *HEADER[:2]], *numbered], ruled=ruled)) == [row[:2] for row in BODY]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_row_that_the_pane_cuts_is_marked(ruled):
    grid = drawn([HEADER, *BODY, BODY[0]], ruled=ruled, pane_ends=40 + 4 * 24 + 13)
    assert [row.sliced for row in grid.rows] == [False, False, False, True]


def rows(*values, first=None, **flaws):
    return [
        TableRow(cells={"A": value}, number=first and first + at, **flaws) for at, value in enumerate(values)
    ]


def test_row_numbers_keep_like_rows_apart():
    assert overlap(rows("x", "x", "x", first=1), rows("x", "x", "x", first=3)) == 1
    assert overlap(rows("x", "x", first=1), rows("x", "x", first=3)) == 0
    assert skips_rows(rows("a", "b", first=1), rows("e", "f", first=5))
    with pytest.raises(DeskhandError, match="so alike"):
        overlap(rows("x", "x", "x"), rows("x", "x", "y"))


def test_pages_that_each_count_from_one_are_joined_by_their_content():
    old, page = rows("a", "b", "c", first=1), rows("c", "d", "e", first=1)
    assert (overlap(old, page), skips_rows(old, page)) == (1, False)


def test_a_second_sighting_mends_a_doubtful_cell():
    old, page = [*rows("a", "b"), *rows("C0", doubtful=("A",))], rows("b", "CO", "d")
    assert joined(old, page, overlap(old, page)) == rows("a", "b", "CO", "d")


def test_a_misread_row_number_is_mended_but_never_across_hidden_rows():
    assert in_sequence([None, 2, 3, 44, 5, 6]) == [1, 2, 3, 4, 5, 6]
    assert in_sequence([1, 2, None, 9, 10]) == [1, 2, None, 9, 10]
    assert in_sequence([2, 3, 7, 11, 12]) == [2, 3, 7, 11, 12]


@given(st.integers(0, 16383))
def test_column_letters_and_indexes_agree(index):
    assert column_index(column_letters(index)) == index


def test_a_range_lists_its_cells_row_by_row():
    assert [[*map(str, row)] for row in addresses("$aa$3:Z2")] == [["Z2", "AA2"], ["Z3", "AA3"]]


@pytest.mark.parametrize(
    "fields",
    [
        {"target": {"cell": "C0"}},
        {"target": {"cell": "A1:Z9999"}},
        {"target": {"cell": "C4", "text": "Sum"}},
        {"target": {"below": {"cell": "C4"}}},
        {"target": "Save", "then": {"equals": {"target": {"cell": "C4"}, "value": "1"}}},
    ],
)
def test_a_cell_is_refused_where_it_would_match_anything(fields):
    with pytest.raises(ValidationError, match="cell"):
        Command(action="click", **fields)


@pytest.mark.parametrize(
    ("words", "meaning"),
    [
        ("put 250 in C4", ("fill", "C4", "250")),
        ('type "made in B2" into cell b7', ("fill", "B7", "made in B2")),
        ("set D2 to =B2*C2", ("fill", "D2", "=B2*C2")),
        ("fill A1:C1 with Name, Age and City", ("fill", "A1:C1", "Name\tAge\tCity")),
        ("clear B2", ("fill", "B2", "")),
        ("select cells A1 to C1", ("click", "A1:C1", "")),
        ("put 250 in Amount", None),
        ("fill A1:C1 with one and two", None),
    ],
)
def test_words_for_cells(words, meaning):
    command = cell_command(words)
    assert (command and (command.action, command.target.cell, command.text)) == meaning


def test_a_scroll_bars_arrows_are_no_row():
    grid = drawn([HEADER, *BODY, ["1", "", "1"]], ruled=False, pane_ends=40 + 4 * 24 + 13)
    assert texts(grid) == BODY


def test_a_cell_that_reads_differently_on_two_pages_is_in_doubt():
    old, page = rows(*"abcdef"), rows(*"cdXfgh")
    assert joined(old, page, overlap(old, page)) == [
        *rows(*"abcd"),
        *rows("e", doubtful=("A",)),
        *rows(*"fgh"),
    ]
