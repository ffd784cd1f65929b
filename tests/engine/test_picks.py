import sqlite3
from dataclasses import replace

import pytest

from deskhand.core.secrets import Secrets
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.picks import Picks
from deskhand.ranking.results import Candidate, Ranking
from tests.support.painted import WINDOW, at, painted

UNSURE = Ranking("ambiguous", 0.3, (), 2)


def rows(*names, caption="Edit", app="Office"):
    lines = [
        (at("text", name, 20, 40 * y), at("button", caption, 200, 40 * y)) for y, name in enumerate(names)
    ]
    return painted(*(e for line in lines for e in line), windows=[replace(WINDOW, app=app)])


@pytest.fixture
def picks(tmp_path):
    picks, view = Picks(tmp_path / "learnt.sqlite"), rows("Ash", "Birch")
    picks.learn("click Edit", False, view, view.screen.elements[3], Secrets())
    return picks


def test_a_pick_is_found_wherever_its_row_is(picks):
    view = rows("Birch", "Ash", "Cedar")
    ranking = picks.prefer("  EDIT", False, view, UNSURE)
    assert (ranking.status, ranking.candidates[0].element) == ("found", view.screen.elements[1])


@pytest.mark.parametrize(
    ("words", "writes", "view"),
    [
        ("Edit", False, rows("Ash", "Cedar")),
        ("Edit", False, rows("Birch", "Birch")),
        ("Edit", False, rows("Ash", "Birch", app="Payroll")),
        ("Edit", True, rows("Ash", "Birch")),
        ("Change", False, rows("Ash", "Birch")),
    ],
)
def test_a_pick_says_nothing_elsewhere(picks, words, writes, view):
    assert picks.prefer(words, writes, view, UNSURE) == UNSURE


def test_words_that_name_one_control_outrank_a_pick(picks):
    named = Ranking("found", 0.95, (Candidate(at("button", "Edit", 400, 0), 1.0),), literal=True)
    assert picks.prefer("Edit", False, rows("Ash", "Birch"), named) == named


def test_a_pick_lowers_no_risk(picks):
    view = rows("Ash", "Birch", caption="Delete")
    picks.learn("tidy", False, view, view.screen.elements[3], Secrets())
    chosen = picks.prefer("tidy", False, view, UNSURE).candidates[0].element
    assert Proposal.at(Input("click", "tidy"), view, chosen).risk


def test_a_newer_file_is_left_whole_and_only_ignored(picks, tmp_path):
    with sqlite3.connect(tmp_path / "learnt.sqlite") as database:
        database.execute("PRAGMA user_version = 99")
    assert picks.prefer("Edit", False, rows("Ash", "Birch"), UNSURE) == UNSURE
    assert database.execute("SELECT count(*) FROM picks").fetchone() == (1,)


def test_twins_that_nothing_tells_apart_and_secrets_are_not_learnt(tmp_path):
    picks = Picks(tmp_path / "learnt.sqlite")
    for view in (rows("Ash", "Ash"), rows("Ash", "hunter2x")):
        picks.learn("Edit", False, view, view.screen.elements[3], Secrets(["hunter2x"]))
    assert picks.listed() == []
