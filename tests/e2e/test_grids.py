"""A Qt grid with row numbers and a filter row, longer and wider than its window, worked from pixels."""

import json
from unittest import mock

import pytest

import deskhand
from benchmarks.grids.apps import TITLE, showing
from benchmarks.grids.sheets import Sheet

ROWS = [[f"K-{200 + n}", ["paid", "", "x"][n % 3], "Spare", f"{37.5 * n - 200:.2f}"] for n in range(11)]
SHEET = Sheet(["Item", "Mark", "Note", "Balance"], ROWS, numbered=True, filters=True, size=(480, 330))


@pytest.fixture
def grid(person, tmp_path):
    with (
        showing(person.desktop, tmp_path, "qt", SHEET, tree=False) as edits,
        mock.patch.dict("os.environ", person.env),
        deskhand.connect(yes=True, window=TITLE) as desk,
    ):
        yield desk, lambda: [*map(json.loads, edits.read_text().splitlines())]


def test_a_grid_is_read_to_its_end_and_an_empty_cell_is_filled(grid):
    desk, edits = grid
    rows = desk.read_table("Item", "Mark", "Balance", to_end=True)
    assert [[*row.cells.values()] for row in rows] == [
        [item, mark, balance] for item, mark, _, balance in ROWS
    ]
    assert not any(row.clipped or row.doubtful for row in rows)
    desk.fill({"cell": {"row": "K-201", "column": "Mark"}}, "late")
    assert edits() == [[1, 1, "late"]]
