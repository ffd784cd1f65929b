from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.ui.placement import emptiest_spot, move_clear, place_labels
from deskhand_parsers.geometry import Box

SCREEN = Box(-1920, 0, 0, 1080)
LABEL = 29, 15


def grid(width, height, gap, columns, rows):
    first = Box(SCREEN.x1, 0, SCREEN.x1 + width, height)
    return [first.moved(x * (width + gap), y * (height + gap)) for y in range(rows) for x in range(columns)]


@settings(max_examples=40)
@given(st.integers(32, 120), st.integers(18, 60), st.integers(0, 8))
def test_in_a_full_grid_each_label_is_alone_and_on_its_own_control(width, height, gap):
    controls = grid(width, height, gap, 6, 5)
    labels = place_labels(controls, [LABEL] * len(controls), SCREEN)
    assert not any(a.overlap(b).area for a, b in combinations(labels, 2))
    for label, own in zip(labels, controls, strict=True):
        assert label.share_inside(SCREEN) == 1
        assert [control for control in controls if label.overlap(control).area] == [own]


def test_icons_narrower_than_their_labels_still_get_labels_that_are_clear_of_each_other():
    controls = [box.moved(0, 100) for box in grid(16, 16, 2, 40, 2)]
    labels = place_labels(controls, [LABEL] * len(controls), SCREEN)
    assert not any(a.overlap(b).area for a, b in combinations(labels, 2))


@given(st.integers(-1920, -10), st.integers(0, 1070), st.integers(10, 900), st.integers(10, 500))
def test_the_prompt_moves_just_when_it_would_cover_the_outline(x, y, width, height):
    spot, ring = Box(-1290, 240, -630, 440), Box(x, y, x + width, y + height).overlap(SCREEN)
    moved = move_clear(spot, 350, [ring], SCREEN)
    assert not moved.overlap(ring).area and moved.share_inside(SCREEN) == 1
    assert moved == spot or spot.overlap(ring.grown(10)).area


def test_among_the_numbers_the_prompt_hides_none_and_can_be_sent_elsewhere():
    controls = [box.moved(0, 540) for box in grid(60, 24, 4, 30, 19)]
    first = emptiest_spot((500, 160), controls, None, SCREEN)
    assert not any(first.overlap(control).area for control in controls)
    assert not emptiest_spot((500, 160), controls, first, SCREEN).overlap(first).area
