"""From cells and elements to a Screen, with no model."""

from html.parser import HTMLParser

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from deskhand_parsers.detect import grid
from deskhand_parsers.detect.grid import Detection, link
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.frames import settle_frames
from deskhand_parsers.layout.labels import attach_labels, join_captions, join_wrapped
from deskhand_parsers.layout.regions import arrange
from deskhand_parsers.layout.surfaces import Surface, showing_part, window_at
from deskhand_parsers.markup import screen_html
from deskhand_parsers.screen import Element, Window
from training.detector import samples
from training.detector.page import Mark, Page

WHOLE = Box(0, 0, 800, 600)
boxes = st.builds(
    lambda x, y, width, height: Box(x, y, x + width, y + height),
    st.integers(0, 400),
    st.integers(0, 300),
    st.integers(1, 400),
    st.integers(1, 120),
)
tags = st.sampled_from(["button", "icon", "input", "textarea", "checkbox", "menuitem", "td", "text"])
elements = st.lists(st.builds(Element, tags, boxes, st.text(max_size=8), st.text(max_size=8)), max_size=25)


def text(words, x, y, tag="text"):
    return Element(tag, Box(x, y, x + 8 * len(words), y + 16), words)


def field(x, y):
    return Element("input", Box(x, y - 4, x + 150, y + 20))


def labels(*given_elements):
    return [e.label for e in attach_labels(list(given_elements)) if e.interactive]


@given(
    st.integers(0, 40),
    st.integers(0, 40),
    st.lists(st.integers(18, 300), min_size=1, max_size=3),
    st.integers(18, 70),
)
def test_perfect_cells_give_back_touching_boxes_of_any_width(x, y, widths, height):
    edges = np.cumsum([x, *widths]).tolist()
    wanted = [Box(left, y, left + width, y + height) for left, width in zip(edges, widths, strict=False)]
    page = Page(np.zeros((128, 960, 3), np.uint8), [Mark("input", box) for box in wanted])
    target = samples.targets(page)[1]
    cells = np.zeros((grid.CHECKED + 1, *target.shape[1:]), np.float32)
    cells[grid.EDGES], cells[grid.PRESENCE] = target[:4], 12 * target[samples.PRESENT] - 6
    cells[grid.FIRST_KIND + 1] = 9
    found = link(cells, grid.FRAME_KINDS, np.zeros(target.shape[1:], np.int32), (0, 0))
    assert sorted((each.box, each.kind) for each in found) == [(box, "input") for box in wanted]


@given(boxes, st.lists(boxes, max_size=4), st.integers(0, 4))
def test_a_showing_part_belongs_to_one_window(box, frames, owner):
    windows = [Window(index, frame) for index, frame in enumerate(frames)]
    owner = min(owner, len(windows))
    part = showing_part(box, owner, windows)
    if part.area:
        corners = [(x, y) for x in (part.x1, part.x2 - 1) for y in (part.y1, part.y2 - 1)]
        assert {window_at(corner, windows) for corner in [*corners, part.centre]} == {owner}
        assert part.share_inside(box) == 1


@given(elements, st.lists(boxes, max_size=4))
def test_every_element_gets_one_region(given_elements, rectangles):
    surfaces = [Surface(box, True) for box in sorted(rectangles, key=lambda box: box.area)]
    screen = arrange((800, 600), WHOLE, [given_elements], (), surfaces)
    assert sorted(e.box for e in screen.elements) == sorted(e.box for e in given_elements)
    assert all(screen.regions_of(e)[-1].kind == "window" for e in screen.elements)
    assert [region.id for region in screen.regions] == list(range(len(screen.regions)))


@given(elements)
def test_screen_text_stays_text_in_html(given_elements):
    hostile = Element("button", Box(0, 500, 50, 520), "</window><script>", '"><b>')
    screen = arrange((800, 600), WHOLE, [[*given_elements, hostile], []], [Window(1, WHOLE, '"><i>')], [])
    opened, reader = [], HTMLParser()
    reader.CDATA_CONTENT_ELEMENTS = reader.RCDATA_CONTENT_ELEMENTS = ()
    reader.handle_starttag = lambda tag, _: opened.append(tag)
    reader.feed(screen_html(screen))
    assert sorted(opened) == sorted([e.tag for e in screen.elements] + [r.kind for r in screen.regions])


def test_a_field_takes_the_label_beside_it_before_the_one_above():
    assert labels(text("Details", 100, 10), text("Name:", 10, 40), field(100, 40)) == ["Name"]
    assert labels(text("Email", 10, 10), field(10, 36), text("Phone", 10, 66), field(10, 92)) == [
        "Email",
        "Phone",
    ]


def test_a_label_names_one_control_and_reaches_past_none():
    assert labels(text("From", 10, 10), field(60, 10), field(220, 10)) == ["From", ""]


def test_checkboxes_take_the_text_on_their_right():
    first, second = (Element("checkbox", Box(x, 11, x + 14, 25)) for x in (10, 70))
    assert labels(first, text("Cash", 30, 10), second, text("Card", 90, 10)) == ["Cash", "Card"]


def test_a_tick_in_a_menu_is_its_item_s_state():
    tick = Element("checkbox", Box(10, 11, 24, 25), state=frozenset({"checked"}))
    result = attach_labels([tick, text("Wrap", 30, 10, "menuitem"), text("Zoom", 30, 34, "menuitem")])
    assert [(e.text, set(e.state)) for e in result] == [("Wrap", {"checked"}), ("Zoom", set())]


def test_rows_are_named_after_their_text():
    rows = [
        e
        for y, n in ((10, 1001), (40, 1004))
        for e in (text(f"Invoice {n}", 10, y), text("Delete", 300, y, "button"))
    ]
    screen = arrange((800, 600), WHOLE, [rows, []], [Window(1, WHOLE, "Ledger")], [])
    chains = [[region.name for region in screen.regions_of(e)] for e in screen.elements if e.tag == "button"]
    assert chains == [["Invoice 1001", "Ledger"], ["Invoice 1004", "Ledger"]]


def test_only_the_lines_of_one_label_are_joined():
    box = Element("checkbox", Box(0, 10, 14, 24))

    def joined(*lines):
        return sorted(e.text for e in join_wrapped([box, *lines]) if e.text)

    assert joined(text("Keep files", 20, 9), text("up to date", 20, 26)) == ["Keep files up to date"]
    assert joined(text("Keep", 20, 0), text("Backups", 20, 17)) == ["Keep Backups"]
    assert joined(text("Sync", 20, 9), text("Uses your data", 20, 26)) == ["Sync", "Uses your data"]
    assert joined(text("first line", 200, 9), text("second", 200, 26)) == ["first line", "second"]


def detection(kind, box):
    return Detection(box, dict.fromkeys(grid.INK_KINDS, 0.0) | {kind: 1.0}, 0.9, 0, 0, 0)


def test_two_icons_in_one_frame_are_two_buttons():
    ink = [detection("icon", Box(10, 8, 26, 24)), detection("icon", Box(44, 8, 60, 24))]
    frames = settle_frames(
        np.zeros((40, 80, 3), np.uint8), [detection("button", Box(0, 0, 70, 32))], ink, [], []
    )
    assert sorted(frame.box for frame in frames) == [Box(0, 0, 35, 32), Box(35, 0, 70, 32)]


def test_a_ring_around_a_checkbox_is_no_button_but_one_beside_it_is():
    def kinds(left):
        frames = [detection("checkbox", Box(10, 10, 28, 28)), detection("button", Box(left, 2, 130, 36))]
        return [frame.kind for frame in settle_frames(np.zeros((40, 140, 3), np.uint8), frames, [], [], [])]

    assert [kinds(4), kinds(22), kinds(30)] == [["checkbox"], ["checkbox"], ["checkbox", "button"]]


def test_a_detected_title_bar_makes_a_dialog():
    body, bar = Box(100, 130, 400, 300), detection("dialog", Box(100, 108, 400, 130))
    shown = [
        text("Export", 220, 111),
        text("Ready", 120, 150),
        text("OK", 300, 260, "button"),
        text("Far", 0, 0),
    ]
    screen = arrange(WHOLE[2:], WHOLE, [shown], [], [Surface(body, True)], [bar])
    (dialog,) = (region for region in screen.regions if region.kind == "dialog")
    assert (dialog.name, [e.text for e in screen.members(dialog)]) == ("Export", ["Export", "Ready", "OK"])


def test_a_large_icon_takes_the_lines_of_its_caption():
    icon = Element("icon", Box(26, 0, 74, 48))
    parts = [icon, text("Annual", 26, 52), text("report", 26, 69), text("Next row", 18, 120)]
    assert [(e.tag, e.text) for e in join_captions(parts)] == [
        ("icon", "Annual report"),
        ("text", "Next row"),
    ]


def test_a_menu_with_separators_is_one_region():
    items = [text(f"Item {y}", 120, y, "menuitem") for y in (105, 130, 165, 190)]
    sections = [Surface(Box(100, top, 300, top + 58), True) for top in (100, 160)]
    screen = arrange(WHOLE[2:], WHOLE, [[*items, text("Far", 500, 500)]], [], sections)
    assert [len(screen.members(region)) for region in screen.regions if region.kind == "menu"] == [4]


def test_a_tab_or_menu_item_is_not_lost_to_a_field_near_it():
    for tag in ("tab", "menuitem"):
        above = attach_labels([text("Send", 10, 10, tag), field(10, 34)])
        beside = attach_labels([text("Help", 10, 10, tag), field(60, 10)])
        assert (above[0].tag, above[1].label, beside[0].tag) == (tag, "", tag)


def test_the_empty_end_of_a_toolbar_is_no_field_and_hides_no_icon():
    image = np.full((60, 600, 3), 240, np.uint8)
    image[[10, 45]] = 120
    icons = [detection("icon", Box(x, 20, x + 16, 36)) for x in (10, 40, 70, 100)]
    for kind in ("select", "input", "button"):
        assert settle_frames(image, [detection(kind, Box(300, 10, 500, 46))], icons, [], []) == []
