import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.actions.widgets import dragging
from deskhand.actions.words import ranking_of
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError
from deskhand.desktop.input import drag_legs
from deskhand.engine.engine import Engine
from tests.support.in_memory import App, perform, run_on
from tests.support.painted import at, painted

POINTS = st.tuples(st.integers(-3000, 3000), st.integers(-3000, 3000))
FILE, NEXT, FOLDER = (
    at("td", "scan 1.png", 20, 20),
    at("td", "scan 2.png", 20, 60),
    at("td", "Archive", 300, 20),
)


class Files(App):
    def __init__(self, *after):
        super().__init__()
        self.after = after

    def view(self):
        return painted(*self.after, paper="#cde") if self.received else painted(FILE, NEXT, FOLDER)


@settings(max_examples=40)
@given(POINTS, POINTS)
def test_a_drag_starts_gently_stays_on_its_line_and_ends_on_its_end(start, end):
    lifting, *_ = legs = drag_legs(start, end)
    points = [point for leg in legs for point in leg]
    assert points[-1] == end and all(math.dist(a, b) < 8 for a, b in pairwise([start, *lifting]))
    assert all(math.dist(start, p) + math.dist(p, end) < math.dist(start, end) + 2 for p in points)


def drag(app):
    perform(run_on(app), "drag", target="scan 1.png", to_words="Archive", held="ctrl")
    return [proposal.summary for proposal in app.received]


@pytest.fixture(autouse=True)
def _by_name(monkeypatch):
    monkeypatch.setattr(dragging, "PROOF_TIMEOUT", 0)
    monkeypatch.setattr(Engine, "rank", lambda *_: ranking_of([FOLDER]))


@pytest.mark.parametrize(
    "after",
    [(at("td", "scan 2.png", 20, 20), FOLDER), (FILE, NEXT, FOLDER, at("td", "scan 1.png", 300, 200))],
    ids=["the next takes its place", "a copy comes"],
)
def test_a_drag_is_done_once_the_thing_has_moved(after):
    assert drag(Files(*after)) == ["Ctrl+Drag cell “scan 1.png” to cell “Archive”"]


def test_a_drag_that_only_highlights_is_not_done():
    with pytest.raises(DeskhandError, match="still where it was"):
        drag(Files(at("button", "scan 1.pnq", 20, 20), NEXT, FOLDER, at("text", "scan 1.png", 20, 370)))


def test_held_keys_are_read_in_any_spelling_and_others_are_refused():
    assert Command(action="click", held="Shift + control").held == ("ctrl", "shift")
    with pytest.raises(ValueError, match="can't be held"):
        Command(action="click", held=["a"])
