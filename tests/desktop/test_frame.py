import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.desktop.frame import Frame
from deskhand.desktop.input import corners
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window


def shot(span, scale, shade=1):
    return span, np.full((round(span.height * scale), round(span.width * scale), 3), shade, np.uint8)


def test_a_frame_twice_the_pointers_space():
    assert Frame.of([shot(Box(0, 0, 400, 300), 2)]).to_pointer((80, 510)) == (40, 255)


@st.composite
def two_monitors(draw):
    x, y = draw(st.integers(-300, 300)), draw(st.integers(-300, 300))
    first = Box(x, y, x + 40, y + 32)
    second = first.moved(draw(st.sampled_from([-40, 40])), draw(st.integers(-20, 20)))
    scales = st.sampled_from([1, 1.25, 1.5, 2])
    return [shot(first, draw(scales), 1), shot(second, draw(scales), 2)]


@given(two_monitors(), st.integers(0, 39), st.integers(0, 31))
def test_a_point_comes_back_from_its_own_monitors_pixels(shots, dx, dy):
    frame = Frame.of(shots)
    for shade, (span, _) in enumerate(shots, 1):
        x, y = span.x1 + dx, span.y1 + dy
        pixel = frame.box_to_pixels(Box(x, y, x + 1, y + 1))[:2]
        assert frame.image[pixel[1], pixel[0], 0] == shade
        assert frame.to_pointer(pixel) == (x, y)


boxes = st.builds(Box, *[st.integers(-20, 20)] * 4)


@given(boxes, boxes, st.tuples(st.integers(-20, 20), st.integers(-20, 20)))
def test_an_overlap_holds_what_both_boxes_hold(first, second, point):
    assert first.overlap(second).holds(point) == (first.holds(point) and second.holds(point))
    assert 0 <= first.iou(second) == second.iou(first) <= 1


def test_a_window_across_two_scales_holds_its_pixels_on_both():
    frame = Frame.of([shot(Box(-400, 0, 0, 300), 1), shot(Box(0, 0, 400, 300), 2)])
    window = frame.box_to_pixels(Box(-50, 100, 200, 200))
    for x, y in ((-50, 100), (-1, 199), (0, 100), (199, 199)):
        assert window.holds(frame.box_to_pixels(Box(x, y, x + 1, y + 1))[:2])


def test_a_corner_is_where_the_pointer_can_go_no_further():
    found = corners([Box(-100, 50, 0, 100), Box(0, 0, 200, 100)])
    assert set(found) == {(-100, 50), (-100, 99), (0, 0), (199, 0), (199, 99)}


@pytest.mark.parametrize(("top", "scale", "title_bar"), [(10, 1, 20), (-12, 1, 8), (-40, 1, 0), (10, 2, 40)])
def test_only_the_part_of_a_title_bar_that_shows_counts(top, scale, title_bar):
    frame = Frame.of([(Box(0, 0, 200, 100), np.zeros((100 * scale, 200 * scale, 3), np.uint8))])
    window = frame.window_to_pixels(Window(1, Box(5, top, 90, 80), title_bar=20, menu_bar=Box(0, 0, 200, 9)))
    assert (window.box.y1, window.title_bar) == (max(0, top) * scale, title_bar)
    assert window.menu_bar == Box(0, 0, 200 * scale, 9 * scale)
