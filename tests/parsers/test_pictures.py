"""The real detector and recogniser, on pictures that the tests draw."""

import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand_parsers.detect.grid import Detection
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.controls import build_elements
from deskhand_parsers.parser import Parser

LIGHT, DARK = ("#f0f0f0", "white", "#202020"), ("#2b2b2b", "#1c1c1c", "#e8e8e8")


@pytest.fixture(scope="module")
def parser():
    return Parser("cpu")


class Sheet:
    def __init__(self, size=(520, 260), colours=LIGHT, family="DejaVu Sans", scale=1):
        self.paper, self.face, self.ink = colours
        self.scale = scale
        self.image = Image.new("RGB", size, self.paper)
        self.pen = ImageDraw.Draw(self.image)
        file = subprocess.check_output(["fc-match", "-f", "%{file}", family], text=True)
        self.font = ImageFont.truetype(file, 14 * scale)

    def text(self, x, y, words):
        self.pen.text((x * self.scale, y * self.scale), words, self.ink, self.font, "lm")

    def frame(self, *box, face=None):
        corners = [edge * self.scale for edge in box]
        self.pen.rounded_rectangle(corners, 3 * self.scale, face or self.face, "#8a8a8a", self.scale)

    def field(self, label, y, x=0):
        self.text(x + 20, y, label)
        self.frame(x + 200, y - 14, x + 440, y + 14)

    def button(self, caption, x, y):
        width = self.font.getlength(caption) / self.scale
        self.frame(
            x, y - 15, x + round(width) + 36, y + 15, face="#dcdcdc" if self.face == "white" else "#444"
        )
        self.text(x + 18, y, caption)

    def controls(self, parser):
        return [(e.tag, e.name) for e in parser.parse(np.array(self.image)).elements if e.interactive]


@pytest.mark.parametrize("colours", [LIGHT, DARK])
@pytest.mark.parametrize(
    ("family", "label", "caption"),
    [
        ("DejaVu Sans", "Prénom de l'élève", "Größe wählen"),
        ("WenQuanYi Micro Hei", "用户名称", "保存设置"),
        ("WenQuanYi Micro Hei", "ファイル名", "キャンセル"),
    ],
)
def test_labels_and_captions_are_read(parser, colours, family, label, caption):
    sheet = Sheet(colours=colours, family=family)
    sheet.field(label, 50)
    sheet.button(caption, 200, 110)
    assert sheet.controls(parser) == [("input", label), ("button", caption)]


def test_a_label_that_wraps_is_one_name(parser):
    sheet = Sheet()
    sheet.text(20, 41, "Address to which we")
    sheet.text(20, 59, "send the invoice")
    sheet.frame(200, 36, 440, 64)
    sheet.field("City", 100)
    sheet.field("Country", 135)
    names = [name for _, name in sheet.controls(parser)]
    assert names == ["Address to which we send the invoice", "City", "Country"]


def test_neighbouring_menu_titles_stay_apart(parser):
    sheet, x, titles = Sheet(), 8, ["File", "Edit", "View", "Go", "Tools", "Help"]
    for title in titles:
        sheet.text(x, 13, title)
        x += round(sheet.font.getlength(title)) + 13
    assert [e.text for e in parser.parse(np.array(sheet.image)).elements] == titles


@pytest.mark.parametrize("shade", [0, 128, 255])
@pytest.mark.parametrize("size", [(1, 1), (3, 500), (600, 800)])
def test_a_blank_screen_has_nothing(parser, shade, size):
    assert parser.parse(np.full((*size, 3), shade, np.uint8)).elements == ()


def test_a_screen_with_no_text_still_has_its_controls(parser):
    sheet = Sheet()
    sheet.frame(100, 40, 340, 68)
    assert sheet.controls(parser) == [("input", "")]


def test_a_4k_screen_parses_across_its_tiles(parser):
    sheet = Sheet((3840, 2160), scale=2)
    sheet.field("Customer", 500, x=700)
    sheet.button("Export", 1700, 1024)
    elements = [e for e in parser.parse(np.array(sheet.image)).elements if e.interactive]
    assert [e.name for e in elements] == ["Customer", "Export"]
    assert elements[0].box.iou(Box(1800, 972, 2280, 1028)) > 0.85


@pytest.mark.parametrize("family", ["Liberation Sans", "DejaVu Sans"])
@pytest.mark.parametrize("value", ["347.75", "477", "17", "T7T", "4"])
def test_no_stem_is_taken_for_a_caret(parser, family, value):
    sheet = Sheet((300, 80), family=family)
    sheet.frame(20, 26, 260, 54)
    sheet.text(28, 40, value)
    assert parser.read(np.array(sheet.image), Box(20, 26, 261, 55)).text == value


@pytest.mark.parametrize("caption", ["Fold All", "Open", "Pay gym"])
def test_an_underline_that_touches_its_letter_does_not_change_it(parser, caption):
    sheet = Sheet()
    sheet.pen.text((40, 60), caption, sheet.ink, sheet.font, "ls")
    sheet.pen.line((40, 60, 39 + sheet.font.getlength(caption[0]), 60), sheet.ink)
    assert [e.text for e in parser.parse(np.array(sheet.image)).elements] == [caption]


def test_a_caption_that_was_seen_in_overlapping_pieces_is_read_once(parser):
    sheet = Sheet()
    sheet.button("Log in", 200, 110)

    def seen(kind, *box):
        return Detection(Box(*box), {"icon": 0.0, kind: 1.0}, 0.9, 0, 0, 0)

    ink, frame = (
        [seen("text", 218, 104, 250, 119), seen("text", 246, 104, 261, 116)],
        seen("button", 200, 95, 278, 126),
    )
    (button,) = build_elements(np.array(sheet.image), ink, [frame], (), parser._recogniser)
    assert button.text == "Log in"


@pytest.mark.parametrize(("colours", "faint"), [(LIGHT, "#9c9c9c"), (DARK, "#808080")])
def test_only_the_button_with_a_faint_caption_is_disabled(parser, colours, faint):
    sheet = Sheet(colours=colours)
    sheet.field("Name", 50)
    sheet.button("Cancel", 200, 110)
    sheet.ink = faint
    sheet.button("Apply", 320, 110)
    elements = parser.parse(np.array(sheet.image)).elements
    assert {e.name: "disabled" in e.state for e in elements if e.interactive} == {
        "Name": False,
        "Cancel": False,
        "Apply": True,
    }


def test_a_wide_tinted_field_with_no_border_is_found(parser):
    sheet = Sheet((1000, 120))
    sheet.text(8, 40, "Title:")
    sheet.pen.rounded_rectangle((60, 23, 990, 57), 6, "#dedede")
    sheet.text(70, 40, "Minutes")
    (field,) = (e for e in parser.parse(np.array(sheet.image)).elements if e.interactive)
    assert (field.tag, field.label, field.text) == ("input", "Title", "Minutes")
    assert field.box.iou(Box(60, 23, 991, 58)) > 0.85
