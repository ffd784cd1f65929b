import itertools
from dataclasses import replace
from functools import partial
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.engine import last_look, recheck
from deskhand.engine.inputs import Input
from deskhand.engine.last_look import Watch
from deskhand.engine.proposal import Proposal
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Region, Window
from tests.support.painted import WINDOW, at, painted

SAVE = at("button", "Save", 200, 100)


def change(before, target, after):
    proposal = Proposal.at(Input("click", target.text), before, target)
    if moved := recheck.window_change(proposal, after.snapshot):
        return moved
    return (
        "" if recheck.looks_untouched(proposal, after.snapshot) else recheck.content_change(proposal, after)
    )


def test_a_target_that_the_second_parse_misses_is_judged_in_that_parse_s_regions():
    target, regions = replace(SAVE, region=1), tuple(Region(n, "panel", WINDOW.box) for n in (0, 1))
    before, after = painted(target), painted(target)
    before = replace(before, screen=replace(before.screen, regions=regions))
    after = replace(after, screen=replace(after.screen, elements=()))
    assert recheck.content_change(Proposal.at(Input("click", "Save"), before, target), after) == ""


def test_hover_colours_and_a_far_clock_are_no_change():
    before = painted(SAVE, at("text", "12:00", 400, 360))
    assert change(before, SAVE, painted(SAVE, at("text", "12:01", 400, 360), button="#80b0ff")) == ""


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        (painted(replace(SAVE, text="Send")), "moved or changed"),
        (painted(at("button", "Save", 200, 150)), "moved or changed"),
        (painted(replace(SAVE, state=frozenset({"disabled"}))), "disabled"),
        (painted(SAVE, paper="grey"), "most of its window"),
        (painted(SAVE, windows=()), "closed"),
        (painted(SAVE, windows=[replace(WINDOW, id=2)]), "closed"),
        (painted(SAVE, windows=[replace(WINDOW, title="Payroll")]), "Payroll"),
        (painted(SAVE, windows=[Window(2, Box(150, 50, 400, 200)), WINDOW]), "covers"),
    ],
)
def test_changes_are_named(after, reason):
    assert reason in change(painted(SAVE), SAVE, after)


@given(st.permutations([1001, 1004, 1007, 1008]), st.integers(0, 3), st.sampled_from([(-150, 0), (0, -32)]))
def test_a_record_that_changed_beside_or_above_its_button_is_noticed(order, index, offset):
    buttons = [at("button", "Open", 200, 50 + 80 * row) for row in range(4)]

    def listing(numbers):
        names = [
            at("text", f"Invoice {n}", b.box.x1 + offset[0], b.box.y1 + offset[1])
            for n, b in zip(numbers, buttons, strict=True)
        ]
        return painted(*buttons, *names)

    if order[index] != sorted(order)[index]:
        assert change(listing(sorted(order)), buttons[index], listing(order)) == "the text around it changed"


@given(st.integers(0, 9), st.integers(0, 9))
def test_one_digit_of_the_target_itself_counts(first, second):
    target = at("button", f"Order 10{first}", 200, 100)
    after = painted(replace(target, text=f"Order 10{second}"))
    assert bool(change(painted(target), target, after)) == (first != second)


def test_keys_need_the_same_focus():
    proposal = Proposal.at_focus(Input("press", keys=("f5",)), painted(SAVE))
    assert "keyboard" in recheck.window_change(proposal, painted(SAVE, focus=7).snapshot)


@pytest.mark.parametrize(("owner", "reason"), [(1, "a dialog opened"), (9, "")])
def test_a_dialog_of_the_app_counts_wherever_it_opens(owner, reason):
    dialog = Window(2, Box(400, 300, 590, 390), kind="dialog", owner=owner)
    assert change(painted(SAVE), SAVE, painted(SAVE, windows=[dialog, WINDOW])) == reason


def test_a_box_that_the_pointer_lights_up_is_the_same_but_a_filled_one_is_not():
    def drawn(around, inside, tag):
        view = painted(Element(tag, box, label="Urgent" * (tag == "checkbox")), paper="#d0d0d0")
        view.snapshot.crop(Box(90, 90, 220, 124))[:] = around
        view.snapshot.crop(box)[:] = 0
        view.snapshot.crop(box.grown(-1))[:] = inside
        return view

    box = Box(100, 100, 114, 114)
    before = drawn(208, 255, "checkbox")
    assert change(before, before.screen.elements[0], drawn(245, 255, "icon")) == ""
    assert change(before, before.screen.elements[0], drawn(208, 200, "icon")) == "it moved or changed"


def watching(*views):
    shots = iter(views)
    return Watch(
        lambda box: next(shots).snapshot.crop(box), views[0].snapshot.frame, views[0].screen.elements
    )


@pytest.mark.parametrize(("number", "same"), [("1001", True), ("1004", False)])
def test_the_last_look_minds_the_row_and_not_the_colours(number, same):
    before = painted(SAVE, at("text", "1001", 20, 100))
    after = painted(SAVE, at("text", number, 20, 100), button="#80b0ff")
    assert watching(before, after).is_unchanged() == same


@pytest.mark.parametrize(
    ("marks", "elsewhere"),
    [
        (["  ", "| "], False),
        (["  "], True),
        (["x "], False),
        (["x ", "x|", "x "], True),
        (["x ", "x|", "| "], False),
    ],
)
def test_keys_wait_for_the_caret_to_reach_their_field(monkeypatch, marks, elsewhere):
    monkeypatch.setattr(last_look, "time", Mock(monotonic=partial(next, itertools.count(0, 0.5))))
    marks = [*marks, *marks[-1:] * 12]
    views = [painted(at("input", own, 200, 50), at("input", other, 200, 100)) for own, other in marks]
    assert last_look.caret_stayed_elsewhere(watching(*views), lambda: None) == elsewhere
