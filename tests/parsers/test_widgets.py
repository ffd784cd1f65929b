"""From detections to sliders, scroll bars, switches, cells and pictures, with no model."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand_parsers.detect import grid
from deskhand_parsers.detect.grid import Detection
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.cells import Cells
from deskhand_parsers.layout.controls import _after_the_picture, build_elements, is_masked
from deskhand_parsers.layout.entries import is_a_floating_label, is_a_list
from deskhand_parsers.layout.frames import settle_frames
from deskhand_parsers.layout.labels import attach_labels
from deskhand_parsers.layout.pictures import with_pictures
from deskhand_parsers.layout.surfaces import Surface
from deskhand_parsers.layout.tracks import build_tracks, off_the_thumbs
from deskhand_parsers.ocr.recogniser import Reading
from deskhand_parsers.screen import Element


def seen(kind, *box, confidence=0.9, **others):
    odds = dict.fromkeys(grid.INK_KINDS, 0.0) | others | {kind: 0.8}
    return Detection(Box(*box), odds, confidence, 0, 0, 0)


def text(words, x, y, tag="text"):
    return Element(tag, Box(x, y, x + 8 * len(words), y + 16), words)


@given(st.integers(40, 160), st.integers(0, 20))
def test_a_track_in_pieces_is_one_slider(cut, gap):
    pieces = [seen("slider", 0, 10, cut, 26), seen("slider", cut + gap, 11, 240, 25)]
    (slider,) = build_tracks(pieces, [seen("thumb", 10, 10, 26, 26)])
    assert (slider.tag, slider.box, slider.thumb) == ("slider", Box(0, 10, 240, 26), Box(10, 10, 26, 26))


def test_two_sliders_in_a_line_stay_two():
    tracks = [seen("slider", x, 10, x + 100, 26) for x in (0, 115)]
    thumbs = [seen("thumb", x, 10, x + 16, 26) for x in (40, 150)]
    assert [track.thumb.x1 for track in build_tracks(tracks, thumbs)] == [40, 150]


def test_a_track_with_no_thumb_is_no_slider_and_a_long_thumb_alone_is_a_scroll_bar():
    assert build_tracks([seen("slider", 0, 10, 200, 26)], []) == []
    assert [each.tag for each in build_tracks([], [seen("thumb", 90, 0, 100, 120)])] == ["scrollbar"]
    assert build_tracks([], [seen("thumb", 0, 0, 16, 16)]) == []


def test_a_thumb_s_grip_is_no_icon_but_a_button_at_the_track_s_end_is():
    bars = build_tracks([seen("scrollbar", 200, 0, 216, 300)], [seen("thumb", 200, 40, 216, 120)])
    grip, button = seen("icon", 204, 76, 212, 84), seen("icon", 202, 286, 214, 298)
    assert off_the_thumbs([grip, button], bars) == [button]


def test_a_switch_takes_its_row_s_title_and_a_slider_no_number():
    switch = Element("checkbox", Box(600, 14, 644, 36), role="switch")
    row = [text("Night light", 10, 6), text("Warmer colours", 10, 26), text("Off", 565, 17), switch]
    assert attach_labels(row)[-1].label == "Night light"
    slider = Element("slider", Box(140, 10, 300, 26))
    assert attach_labels([text("Volume", 10, 10), text("40%", 100, 10), slider])[-1].label == "Volume"
    assert attach_labels([text("Volume", 140, -12), text("40", 310, 10), slider])[-1].label == "Volume"


def sheet(titles):
    frames = [
        seen("cell" if row and column else "header", 60 * column, 20 * row, 60 * column + 60, 20 * row + 20)
        for row in range(3)
        for column in range(3)
    ]
    texts = [text(title, 62 + 60 * at, 2) for at, title in enumerate(titles)]
    cells = Cells(frames)
    return cells, cells.settle([*texts, text("1", 40, 22), text("2", 40, 42), text("250", 62, 22)])


def test_empty_cells_are_named_by_their_headers():
    cells, elements = sheet("AB")
    assert [(e.tag, e.role, e.box.x1, e.box.x2) for e in elements[-2:]] == [
        ("td", "header", 0, 60),
        ("td", "", 60, 120),
    ]
    assert [cell.label for cell in cells.empty(elements)] == ["", "B1", "A2", "B2"]
    cells, elements = sheet(["Price", "Tax"])
    assert [cell.label for cell in cells.empty(elements)] == ["", "Tax, 1", "Price, 2", "Tax, 2"]


def test_a_row_s_number_is_parted_from_its_first_cell_only_where_a_rule_shows():
    cells, image, run = sheet("AB")[0], np.full((60, 180, 3), 255, np.uint8), seen("td", 48, 25, 100, 35)
    assert list(cells.parted(image, [run])) == [run]
    image[:, 60] = 180
    assert [(part.box.x1, part.box.x2) for part in cells.parted(image, [run])] == [(48, 59), (62, 100)]


def test_overlapping_cells_cut_a_run_once():
    frames = [seen("cell", 0, 20, 60, 40), seen("header", 30, 20, 61, 40), seen("cell", 60, 20, 120, 40)]
    image = np.full((60, 180, 3), 255, np.uint8)
    image[:, 60] = 180
    assert len(list(Cells(frames).parted(image, [seen("td", 48, 25, 100, 35)]))) == 2


def test_a_lone_cell_is_what_else_it_looks_like():
    assert [frame.kind for frame in Cells([seen("cell", 0, 0, 80, 24, input=0.15)]).others] == ["input"]


def test_a_thumbnail_replaces_its_icon_and_a_backdrop_is_none():
    picture, icon = seen("thumbnail", 0, 0, 90, 60), Element("icon", Box(4, 2, 88, 58))
    assert [(e.role, e.box) for e in with_pictures([icon], [picture])] == [("thumbnail", picture.box)]
    button = Element("button", Box(10, 10, 60, 30), "Buy")
    assert with_pictures([button], [picture]) == [button]


def test_a_page_with_a_button_among_its_lines_is_no_text_area():
    image, page = np.full((400, 600, 3), 255, np.uint8), Box(0, 40, 600, 400)
    lines = [seen("text", 20, y, 300, y + 12) for y in range(60, 200, 20)]

    def kinds(*frames):
        settled = settle_frames(image, [seen("textarea", *page), *frames], lines, [Surface(page, True)], [])
        return [frame.kind for frame in settled]

    assert [kinds(), kinds(seen("button", 20, 220, 100, 250))] == [["textarea"], ["button"]]


def test_a_box_around_many_lines_does_not_make_them_one_caption():
    image, lines = (
        np.full((90, 200, 3), 255, np.uint8),
        [seen("text", 20, y, 90, y + 10) for y in (12, 28, 44)],
    )
    frame = seen("button", 10, 5, 100, 60, confidence=0.8)
    assert [each.kind for each in settle_frames(image, [frame], lines[:2], [], [])] == ["button"]
    assert "button" not in [each.kind for each in settle_frames(image, [frame], lines, [], [])]


def test_a_grey_slider_is_not_called_disabled():
    track = replace(seen("slider", 0, 10, 240, 26), disabled=0.9)
    assert [each.state for each in build_tracks([track], [seen("thumb", 10, 10, 26, 26)])] == [frozenset()]


def test_an_empty_time_or_date_is_no_password():
    texts = ["--:-- --", "--/--/----", "•••••", "-----"]
    assert [is_masked(seen("dots", 0, 0, 60, 8), Reading(each, 0.8)) for each in texts] == [
        False,
        False,
        True,
        True,
    ]


def test_a_switch_with_no_room_for_a_track_is_a_checkbox():
    frames = [seen("switch", 10, 10, 20, 22), seen("switch", 10, 40, 50, 60)]
    boxes = build_elements(np.zeros((80, 80, 3), np.uint8), [], frames, (), Mock(read=lambda *_: []))
    assert [(box.tag, box.role) for box in boxes] == [("checkbox", ""), ("checkbox", "switch")]


def test_a_list_s_lines_are_no_button_s_caption():
    frame = Box(0, 0, 60, 54)
    assert is_a_list([Box(4, 4, 24, 14), Box(4, 21, 34, 31), Box(5, 38, 30, 48)], frame)
    assert not is_a_list([Box(10, 12, 50, 22), Box(11, 29, 49, 39)], frame)  # centred
    assert not is_a_list([Box(4, 12, 24, 22), Box(4, 24, 44, 34)], frame)  # one wrapped caption


def test_a_label_may_float_inside_its_field():
    assert is_a_floating_label(Box(12, 8, 80, 20), Box(0, 0, 200, 56))
    assert not is_a_floating_label(Box(12, 22, 80, 34), Box(0, 0, 200, 56))
    assert not is_a_floating_label(Box(12, 8, 80, 20), Box(0, 0, 200, 160))


def test_a_box_s_caption_that_passed_for_a_button_is_its_label():
    radio = Element("radio", Box(10, 14, 23, 27))
    bare, framed = (Element("button", Box(29, y1, 90, y2), "Express") for y1, y2 in ((11, 30), (6, 36)))
    assert [(e.tag, e.name) for e in attach_labels([radio, bare])] == [
        ("radio", "Express"),
        ("text", "Express"),
    ]
    assert attach_labels([radio, framed]) == [radio, framed]


def test_a_coloured_picture_that_touches_a_caption_is_left_unread():
    image, box = np.full((20, 60, 3), 220, np.uint8), Box(0, 2, 42, 18)
    image[4:16, 22:40] = 0
    assert _after_the_picture(image, box) == box
    image[4:16, 0:18] = (60, 90, 200)
    assert _after_the_picture(image, box).x1 == 19
    image[4:16, 22:40] = (60, 90, 200)
    assert _after_the_picture(image, box) == box


@pytest.mark.parametrize(
    ("paper", "fill", "is_ticked"),
    [
        ((217, 217, 217), (74, 105, 132), True),
        ((40, 40, 40), (120, 170, 240), True),
        ((217, 217, 217), (255, 255, 255), False),
        ((255, 255, 255), (216, 230, 250), False),  # under the pointer
        ((30, 60, 130), (255, 255, 255), False),
        ((30, 60, 130), (20, 45, 100), False),
    ],
)
def test_a_box_that_is_filled_with_a_colour_is_ticked(paper, fill, is_ticked):
    image = np.full((60, 60, 3), paper, np.uint8)
    image[24:36, 24:36] = fill
    box = Detection(Box(24, 24, 36, 36), {"checkbox": 0.9}, 0.9, 0, 0, 0)
    (found,) = build_elements(image, [], [box], [], Mock(read=lambda *_: []))
    assert ("checked" in found.state) == is_ticked


def test_an_empty_box_in_a_lit_row_is_not_ticked():
    image = np.full((60, 60, 3), 255, np.uint8)
    image[22:38] = (53, 132, 228)
    box = Detection(Box(24, 24, 36, 36), {"checkbox": 0.9}, 0.9, 0, 0, 0)
    (found,) = build_elements(image, [], [box], [], Mock(read=lambda *_: []))
    assert "checked" not in found.state
