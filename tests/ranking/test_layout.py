from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.text import Match, likeness, match
from deskhand.ranking.layout import distance, gap, misplacement, reading_order
from deskhand_parsers.geometry import Box

BOXES = st.builds(
    lambda x, y, width, height: Box(x, y, x + width, y + height),
    *[st.integers(-200, 200)] * 2,
    *[st.integers(1, 200)] * 2,
)


@given(BOXES, BOXES)
def test_a_box_is_never_on_two_opposite_sides(box, anchor):
    assert None in (gap("left", box, anchor), gap("right", box, anchor))
    assert None in (gap("above", box, anchor), gap("below", box, anchor))
    assert distance(box, anchor) == distance(anchor, box) >= 0


@given(BOXES, st.integers(0, 99))
def test_a_gap_is_the_space_between(box, space):
    assert gap("right", box.moved(box.width + space, 0), box) == space
    assert gap("above", box.moved(0, -box.height - space), box) == space


@given(st.lists(BOXES, max_size=12))
def test_reading_order_keeps_every_box(boxes):
    assert sorted(reading_order(boxes)) == list(range(len(boxes)))


def test_reading_order_forgives_an_uneven_line():
    assert reading_order([Box(50, 0, 70, 20), Box(0, 40, 20, 60), Box(0, 3, 20, 23)]) == [2, 0, 1]


@given(BOXES, BOXES, st.sampled_from([(1, -1), (None, 1), (0, 0), (-1, None)]))
def test_misplacement_is_a_share(box, frame, place):
    assert 0 <= misplacement(box, place, frame) <= 1


@given(st.lists(st.text("abcdefé123", min_size=1, max_size=6), min_size=1, max_size=4))
def test_spaces_case_and_endings_do_not_change_a_name(words):
    assert match(" ".join(words), "".join(words).upper() + "…:") == Match.EXACT


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_other_numbers_never_match(one, other):
    assert bool(match(f"Invoice {one}", f"Invoice {other}")) == (one == other)


@given(st.text(max_size=20), st.text(max_size=20))
def test_likeness_is_a_share(one, other):
    assert 0 <= likeness(one, other) <= 1
