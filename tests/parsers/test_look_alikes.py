import numpy as np
import pytest
from PIL import Image, ImageDraw

from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.context import settle_bare_text
from deskhand_parsers.layout.look_alikes import told_apart
from deskhand_parsers.lines import Line
from deskhand_parsers.screen import Element


@pytest.mark.parametrize(
    ("tag", "text", "left", "told"),
    [
        ("select", "mm/dd/yyy", 8, "input"),
        ("button", "TT.MM.JJJJ", 30, "input"),
        ("button", "03/04/2027", 8, "input"),
        ("button", "03/04/2027", 30, "button"),
        ("select", "2027-03-04", 8, "select"),
        ("button", "Today", 8, "button"),
    ],
)
def test_a_date_field_is_told_from_a_button_and_a_list_of_dates(tag, text, left, told):
    line = Line(text, Box(left, 8, left + 80, 22), b"")
    assert told_apart([Element(tag, Box(0, 0, 140, 30), text, lines=(line,))])[0].tag == told


@pytest.mark.parametrize(("lefts", "tags"), [((4, 4, 5), ["menuitem"] * 3), ((4, 20, 12), ["button"])])
def test_lines_that_begin_under_each_other_are_a_list(lefts, tags):
    lines = tuple(Line("Word", Box(x, 20 * n, x + 40, 20 * n + 12), b"") for n, x in enumerate(lefts))
    assert [e.tag for e in told_apart([Element("button", Box(0, 0, 90, 60), "Words", lines=lines)])] == tags


@pytest.mark.parametrize(("shape", "tag"), [("rectangle", "checkbox"), ("ellipse", "icon")])
def test_a_lone_option_is_a_checkbox_only_if_it_is_square(shape, tag):
    picture = Image.new("RGB", (60, 60), "#d9d9d9")
    getattr(ImageDraw.Draw(picture), shape)((20, 20, 32, 32), "white", "grey")
    (settled,) = settle_bare_text(np.array(picture), [Element("radio", Box(20, 20, 33, 33))], None)
    assert settled.tag == tag
