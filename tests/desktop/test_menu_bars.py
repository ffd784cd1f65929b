"""Finding the menu bars that Windows and macOS draw themselves, on constructed window stacks."""

from dataclasses import replace
from unittest import mock

from deskhand.actions.menu_bar import MenuBar
from deskhand.actions.menu_titles import titles_of
from deskhand.actions.scope import windows_in_scope
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.support.painted import WINDOW, at, painted

BAR = Window(2, Box(0, 0, 600, 30), owner=1, client=7)
CLOCK = Window(3, Box(500, 0, 600, 30))
NOTES = Window(1, Box(50, 80, 500, 380), "Notes", client=7, menu_bar=BAR.box)


def line(captions, x, y):
    return [at("text", caption, x + 70 * place, y, 60) for place, caption in enumerate(captions.split())]


def test_the_global_bar_is_searched_and_clicked_as_a_window_of_its_own():
    words = (*line("Notes File Edit", 30, 1), *line("Monday", 510, 1), *line("File Share", 60, 90))
    view = painted(*words, windows=[CLOCK, BAR, NOTES])
    assert [(title.text, title.box.y1) for title in titles_of(view)] == [
        ("Notes", 1),
        ("File", 1),
        ("Edit", 1),
    ]
    runner = mock.Mock(look=lambda: view, navigate=mock.Mock(return_value=False))
    assert MenuBar(runner, view).open(("File",)) is None
    (click,) = runner.navigate.call_args.args
    assert (click.window, click.target.text) == (BAR, "File")


def test_a_job_that_is_held_to_a_window_may_use_its_global_bar():
    snapshot = painted(windows=[CLOCK, BAR, NOTES]).snapshot
    assert windows_in_scope(snapshot, mock.Mock(fits=lambda title: title == "Notes")) == [BAR, NOTES]


def test_a_native_bar_needs_no_usual_titles():
    words = (*line("Orders Stock", 5, 31), *line("Post Void", 5, 70))
    window = replace(WINDOW, title_bar=30, menu_bar=Box(0, 30, 600, 60))
    assert [title.text for title in titles_of(painted(*words, windows=[window]))] == ["Orders", "Stock"]
    assert not titles_of(painted(*words, windows=[replace(window, menu_bar=None)]))
