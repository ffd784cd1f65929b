"""A harvest's labels must be where the pixels are, and what isn't labelled must be ignored."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from deskhand_parsers.geometry import Box
from training.detector.materials import font
from training.harvest import contents, pixels, records, web
from training.harvest.apps import APPS, HELD_OUT
from training.harvest.records import Click, Node, Screen
from training.harvest.widgets import Widget

FAMILY, EM = "DejaVu Sans", 13
WINDOW = Box(0, 0, 320, 160)


class Drawing:
    def __init__(self):
        self.picture = Image.new("RGB", (WINDOW.width, WINDOW.height), "#f0f0f0")
        self.pen = ImageDraw.Draw(self.picture)

    @property
    def image(self):
        return np.array(self.picture)

    def frame(self, box, fill="#fafafa"):
        self.pen.rectangle((box.x1, box.y1, box.x2 - 1, box.y2 - 1), fill, "#777")
        return box

    def text(self, x, y, words):
        self.pen.text((x, y), words, "black", font(FAMILY, EM))
        return Box(*self.pen.textbbox((x, y), words, font(FAMILY, EM)))

    def label(self, *widgets, above=()):
        windows = [Widget("window", WINDOW, children=list(widgets)), *above]
        return contents.label(self.image, windows, FAMILY, EM, 1)


def only(labels, role):
    (node,) = (node for node in labels.nodes if node.role == role)
    return node


def test_a_caption_is_told_from_the_icon_beside_it():
    drawing = Drawing()
    room = drawing.frame(Box(20, 20, 140, 50))
    icon, caption = drawing.frame(Box(28, 27, 44, 43), "teal"), drawing.text(49, 27, "Save all")
    labels = drawing.label(Widget("button", room, "Save all", disabled=True))
    text = only(labels, "text")
    assert only(labels, "icon").box == icon
    assert text.box.iou(caption) > 0.85
    assert [word for word, _ in text.words] == ["Save", "all"]
    assert text.disabled and labels.nodes[text.parent].role == "button"
    assert labels.finish() == []


def test_a_button_whose_name_does_not_show_has_only_an_icon():
    drawing = Drawing()
    icon = drawing.frame(Box(28, 27, 44, 43), "teal")
    labels = drawing.label(Widget("button", Box(20, 20, 52, 50), "Cut"))
    assert [(node.role, node.box) for node in labels.nodes[2:]] == [("icon", icon)]


def test_a_check_box_is_its_mark_however_long_its_caption():
    drawing, caption = Drawing(), "Replace within the whole selection"
    mark = drawing.frame(Box(22, 23, 38, 39))
    drawing.text(43, 23, caption)
    labels = drawing.label(Widget("checkbox", Box(20, 20, 300, 42), caption, checked=True))
    assert (only(labels, "checkbox").box, only(labels, "checkbox").checked) == (mark, True)
    assert only(labels, "text").name == caption


def test_what_is_covered_scrolled_away_or_not_drawn_is_dropped():
    drawing = Drawing()
    drawing.text(25, 25, "Open")
    drawing.text(25, 125, "Below")
    scrolled = Widget(
        "list", Box(0, 60, 150, 100), children=[Widget("item", Box(20, 120, 100, 145), "Below")]
    )
    covered, absent = (
        Widget("button", Box(20, 20, 80, 45), "Open"),
        Widget("button", Box(200, 20, 260, 45), "No"),
    )
    labels = drawing.label(covered, scrolled, absent, above=[Widget("menu", Box(10, 10, 100, 50))])
    assert {node.role for node in labels.nodes} == {"window", "list", "menu"}


def test_of_stacked_pages_only_the_one_that_shows_is_labelled():
    drawing = Drawing()
    room = drawing.text(25, 25, "Appearance").grown(2)
    hidden = [Widget("text", room, value="Network and sharing"), Widget("input", Box(20, 80, 200, 110))]
    pages = [
        Widget(None, WINDOW, children=own) for own in (hidden, [Widget("text", room, value="Appearance")])
    ]
    labels = drawing.label(Widget(None, WINDOW, stacked=True, children=pages))
    assert [node.name for node in labels.nodes[1:]] == ["Appearance"]


def test_the_start_of_a_misplaced_row_s_caption_is_no_arrow():
    drawing = Drawing()
    drawing.pen.polygon([(26, 24), (32, 29), (26, 34)], "black")
    drawing.text(42, 22, "Letters")
    drawing.text(28, 52, "Memos")
    rows = [Widget("item", Box(40, y, 200, y + 20), "", expanded=False) for y in (20, 50)]
    assert only(drawing.label(*rows), "expander").box == Box(26, 24, 33, 35)


def test_ink_with_no_label_is_ignored_and_a_rule_is_not():
    drawing = Drawing()
    stray = drawing.text(25, 25, "Unlisted")
    drawing.pen.line((0, 100, 320, 100), "black")
    (ignored,) = drawing.label().finish()
    assert ignored.iou(stray) > 0.6


@pytest.mark.parametrize(("fraction", "top"), [(0, 14), (0.5, 60), (1, 106)])
def test_a_scroll_bars_thumb_is_found_wherever_it_is(fraction, top):
    drawing = Drawing()
    drawing.pen.rectangle((302, top, 311, top + 39), "#999")
    assert pixels.scroll_thumb(drawing.image, Box(300, 0, 314, 160), fraction) == Box(300, top, 314, top + 40)


def test_a_sliders_thumb_is_where_its_track_is_thickest():
    drawing = Drawing()
    drawing.pen.rectangle((20, 48, 219, 51), "#999")
    thumb = drawing.frame(Box(120, 41, 136, 59))
    assert pixels.slider_parts(drawing.image, Box(10, 30, 230, 70)) == (Box(20, 41, 220, 59), thumb)


def test_a_page_keeps_its_parents_when_a_node_is_dropped():
    drawing = Drawing()
    drawing.frame(Box(20, 20, 140, 50))
    caption = drawing.text(40, 27, "Send")
    measured = [
        {"role": "icon", "box": [100, 50, 110, 60], "parent": None},
        {"role": "button", "box": [10, 10, 70, 25], "parent": None},
        {"role": "text", "box": [18, 12, 40, 23], "parent": 1, "name": "Send"},
    ]
    labels = web.label(drawing.image, measured, scale=2)
    labels.finish()
    button, text = labels.nodes
    assert (button.name, text.parent) == ("Send", 0)
    assert text.box.iou(caption) > 0.85


def test_screens_read_back_as_they_were_saved(tmp_path):
    nodes = [Node("item", Box(0, 0, 9, 9), expanded=False), Node("text", Box(1, 1, 8, 8), "Zoë", parent=0)]
    nodes[1].words = [("Zoë", Box(1, 1, 8, 8))]
    first = Screen(tmp_path / "train/app.en.0/0000.png", "app", "qt", "train", nodes=nodes)
    second = Screen(
        first.path.with_stem("0001"), "app", "qt", "train", ignore=[WINDOW], click=Click("0000", 0)
    )
    for screen in (first, second):
        screen.save(Drawing().image)
    assert list(records.screens(tmp_path)) == [first, second]
    assert list(records.screens(tmp_path, "validation")) == []
    assert second.before() == first


def test_every_held_out_app_is_one_that_is_harvested():
    assert {app.name for app in APPS if app.split == "validation"} == HELD_OUT
