import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand_parsers.geometry import Box
from deskhand_parsers.published.merging import Found, merge, tag_for
from deskhand_parsers.screen import Element

FRAME, CAPTION = Box(0, 0, 100, 30), Box(30, 8, 70, 22)


@pytest.mark.parametrize(
    ("kind", "tag"),
    [
        ("icon", None),
        ("AXButton", "button"),
        ("radio_button", "radio"),
        ("Text Field", "input"),
        ("toolbar-button", "button"),
        ("radio label", "text"),
        ("dialog", "text"),
        ("giraffe", None),
    ],
)
def test_class_names(kind, tag):
    assert tag_for(kind) == tag


def test_text_inside_a_box_names_it_and_a_box_without_text_is_an_icon():
    found = [Found(FRAME, "icon"), Found(Box(200, 0, 220, 20), "icon")]
    assert set(merge(found, [Element("text", CAPTION, "Save")])) == {
        Element("button", FRAME, "Save"),
        Element("icon", Box(200, 0, 220, 20)),
    }


def test_a_box_inside_text_is_dropped():
    line = Element("text", FRAME, "Terms of use")
    assert merge([Found(CAPTION, "icon")], [line]) == [line]


def test_a_control_that_only_we_saw_is_left_as_text():
    assert merge([], [Element("button", FRAME, "Save")]) == [Element("text", FRAME, "Save")]


def test_a_box_around_two_buttons_is_no_control():
    read = [Element("button", FRAME, "Keep"), Element("button", FRAME.moved(110, 0), "Delete")]
    assert not any(element.interactive for element in merge([Found(Box(0, 0, 210, 30), "icon")], read))


def test_a_password_field_stays_one():
    field = Element("input", FRAME, state=frozenset({"password"}))
    [merged] = merge([Found(FRAME.grown(1), "dropdown")], [field])
    assert (merged.tag, merged.state) == ("input", {"password"})


corners, sides = st.integers(0, 40), st.integers(1, 40)
boxes = st.builds(
    lambda x, y, width, height: Box(x, y, x + width, y + height), corners, corners, sides, sides
)


@given(
    st.lists(st.builds(Found, boxes, st.sampled_from(["icon", "checkbox", "input", "panel"])), max_size=6),
    st.lists(st.tuples(st.sampled_from(["text", "button", "input", "td"]), boxes), max_size=6),
)
def test_no_text_is_lost_or_repeated(found, seen):
    read = [Element(tag, box, f"word{number}") for number, (tag, box) in enumerate(seen)]
    words = [word for element in merge(found, read) for word in f"{element.text} {element.label}".split()]
    assert sorted(words) == [element.text for element in read]
