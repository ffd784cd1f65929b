from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from ruamel.yaml import YAML

from deskhand.actions.execute import preview
from deskhand.actions.matching import Matcher
from deskhand.actions.misses import Miss, the_one
from deskhand.actions.runner import StepRunner
from deskhand.actions.scope import windows_in_scope
from deskhand.actions.selectors import unique_target, written
from deskhand.core.command import Command
from deskhand.core.targets import Target, WindowTitle
from deskhand.core.text import same_literal
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Region, Window
from tests.support.in_memory import Still, run_on
from tests.support.painted import at, painted

DISABLED = frozenset({"disabled"})
ELEMENTS = {
    "save as": at("button", "Save as…", 10, 10, region=0),
    "top post": at("button", "Post", 130, 10, region=0),
    "name label": at("text", "Name:", 10, 60, region=1),
    "name": at("input", "Post", 130, 60, label="Name", region=1),
    "amount label": at("text", "Amount", 130, 95, region=1),
    "1001": at("text", "Invoice 1001", 10, 130, region=1),
    "first amount": at("input", "", 130, 130, region=1),
    "first edit": at("button", "Edit", 260, 130, region=1),
    "1004": at("text", "Invoice 1004", 10, 170, region=1),
    "last amount": at("input", "5", 130, 170, region=1),
    "last edit": at("button", "Edit", 260, 170, region=1),
    "post": at("button", "Post", 10, 220, region=1),
}
REGIONS = (
    Region(0, "toolbar", Box(0, 0, 600, 45)),
    Region(1, "panel", Box(0, 50, 600, 260), "Invoice details"),
)


def matcher(*elements):
    view = painted(*elements or ELEMENTS.values())
    return Matcher(replace(view, screen=replace(view.screen, regions=REGIONS)), None)


@pytest.mark.parametrize(
    ("target", "purpose", "names"),
    [
        ("Save", "press", []),
        ("saveAS", "press", ["save as"]),
        ({"contains": "save"}, "press", ["save as"]),
        ("Invoice 1002", "see", []),
        ({"regex": r"100[4-9]$"}, "see", ["1004"]),
        ("Post", "press", ["top post", "post"]),
        ("Post", "write", []),
        ({"text": "Post", "inside": "Invoice details"}, "press", ["post"]),
        ("Name", "press", ["name"]),
        ("Name", "read", ["name"]),
        ({"text": "Edit", "row_with": "Invoice 1004"}, "press", ["last edit"]),
        ({"text": "Edit", "row_with": "Invoice 1002"}, "press", []),
        ({"text": "Edit", "below": "Amount"}, "press", []),
        ({"text": "Edit", "nth": 3}, "press", []),
        ({"below": "Amount"}, "write", ["first amount", "last amount"]),
        ({"below": "Amount", "nth": "last"}, "write", ["last amount"]),
        ({"above": "Amount", "tag": "button"}, "press", ["top post"]),
    ],
)
def test_targets(target, purpose, names):
    assert matcher().find(Target.model_validate(target), purpose) == [ELEMENTS[name] for name in names]


def test_reading_a_direction_takes_the_nearest():
    assert the_one(matcher(), Target(right_of="Invoice 1004"), "read") is ELEMENTS["last amount"]
    assert the_one(matcher(), Target(below="Amount"), "read") is ELEMENTS["first amount"]


@pytest.mark.parametrize(
    ("seen", "wanted", "same"),
    [
        ("Totalrevenue", "Total revenue", True),
        ("lnvoice", "Invoice", True),
        ("Don’t save", "Don't Save", True),
        ("Retum", "Return", True),
        ("Modern", "Modem", False),
        ("List", "Iist", False),
        ("1.10", "110", False),
        ("-5", "5", False),
        ("l00", "100", False),
        ("*", "...", False),
    ],
)
def test_texts(seen, wanted, same):
    assert same_literal(seen, wanted) == same


def test_an_ambiguous_target_lists_its_matches_and_a_fix_that_works():
    with pytest.raises(Miss) as caught:
        the_one(matcher(), Target(text="Post"), "press")
    lines = str(caught.value.error(10, False)).splitlines()
    assert lines[0] == "“Post” is ambiguous after 10 s; no input was sent."
    assert lines[2].startswith("  2. button “Post”")
    assert "{text: Post, inside: Invoice details}" in lines[3]


def test_a_disabled_twin_is_passed_over_and_a_disabled_target_is_waited_for():
    off, on = at("button", "Post", 10, 10, state=DISABLED), at("button", "Post", 10, 90)
    assert the_one(matcher(off, on), Target(text="Post"), "press") is on
    with pytest.raises(Miss) as caught:
        the_one(matcher(off), Target(text="Post"), "press")
    assert "disabled" in caught.value.problem


def test_a_picture_finds_its_control_and_keeps_its_words(tmp_path):
    screen, wanted = matcher(), ELEMENTS["save as"]
    Image.fromarray(screen.view.snapshot.crop(wanted.box)).save(tmp_path / "it.png")
    (found,) = screen.find(Target(image=tmp_path / "it.png"), "press")
    assert (found.box, found.text) == (wanted.box, wanted.text)


captions = st.sampled_from(["Edit", "Save", "", "a: b", "#1", "No", '"x", {y}', "007", "Zoë"])


@given(
    st.lists(
        st.tuples(st.sampled_from(["button", "text", "input", "icon"]), captions), min_size=1, max_size=9
    )
)
def test_every_element_has_a_printed_target_that_finds_it_alone(parts):
    elements = [at(tag, text, 10 + 120 * (i % 3), 10 + 40 * (i // 3)) for i, (tag, text) in enumerate(parts)]
    screen = matcher(*elements)
    for element in elements:
        target = Target.model_validate(YAML(typ="base").load(written(unique_target(element, screen))))
        assert screen.find(target, "write" if element.tag == "input" else "press") == [element]


def test_a_window_brings_its_dialogs_and_menus_but_not_other_documents():
    box = Box(0, 0, 9, 9)
    windows = [
        Window(1, box, "a.txt - Editor", "Editor", client=7),
        Window(2, box, "Save As", "Editor", "dialog", owner=1, client=7),
        Window(3, box, "", "Editor", "menu", client=7),
        Window(4, box, "b.txt - Editor", "Editor", client=7),
        Window(5, box, "Replace?", "Editor", "dialog", owner=4, client=7),
        Window(6, box, "", "Notifier", "menu", client=8),
    ]
    scope = windows_in_scope(painted(windows=windows).snapshot, WindowTitle(contains="A.TXT"))
    assert [window.id for window in scope] == [1, 2, 3]


def test_a_dry_run_of_focus_looks_for_a_field_as_the_step_does():
    command = Command(action="focus", target="Save as")
    assert not preview(StepRunner(run_on(Still(matcher().view)), command))[0]
