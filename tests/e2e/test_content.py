"""Content in real apps, judged by what they did or saved."""

import sys
from itertools import chain
from unittest import mock

import pytest

import deskhand
from tests.e2e.test_real_apps import launch  # noqa: F401
from tests.support import library_app
from tests.support.person import until


@pytest.fixture
def library(launch, tmp_path):  # noqa: F811
    (events := tmp_path / "events").write_text("")
    launch("Library", sys.executable, library_app.__file__, events)
    return lambda: events.read_text().splitlines()


def test_pages_are_turned_and_a_doubtful_cell_is_copied(person, library):
    with mock.patch.dict("os.environ", person.env), deskhand.connect(yes=True, window="Library") as desk:
        rows = desk.read_table("Code", "Pages", next_page="Next", clipboard=True)
    assert [(row.cells["Code"], int(row.cells["Pages"])) for row in rows] == [*chain(*library_app.PAGES)]
    assert not any(row.doubtful for row in rows)


def test_a_list_is_sorted_and_a_trees_row_is_expanded_and_opened(person, library):
    person.do_all("sort by Pages, biggest first", "expand Fiction", "open Dune")
    assert library()[-3:] == ["1 DescendingOrder", "expanded Fiction", "opened Dune"]


def test_words_are_deleted_with_their_space(person, launch, tmp_path):  # noqa: F811
    (note := tmp_path / "note.txt").write_text("Please send your notes by Friday, not later.\n")
    launch("note.txt", "mousepad", "--disable-server", note)
    person.do_all('delete the words "your notes"', "press ctrl+s")
    assert until(lambda: "your" not in note.read_text() and note.read_text())
    assert note.read_text() == "Please send by Friday, not later.\n"
