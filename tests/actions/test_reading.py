import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand.actions.reading import exact, settle
from deskhand.core.errors import BadInputError
from deskhand.core.targets import WindowTitle
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.doubts import Examined, Font
from deskhand_parsers.ocr.readback import examine_cell
from deskhand_parsers.ocr.recogniser import Recogniser


@pytest.fixture(scope="module")
def read():
    recogniser = Recogniser()

    def read(text, family="Liberation Sans", pattern=None, font=None):
        file = subprocess.check_output(["fc-match", "-f", "%{file}", family], text=True)
        picture = Image.new("RGB", (160, 28), "white")
        ImageDraw.Draw(picture).text((8, 6), text, font=ImageFont.truetype(file, 14), fill="black")
        return settle(examine_cell(np.asarray(picture), Box(0, 0, 160, 28), recogniser, font), pattern)

    return read


@pytest.mark.parametrize("family", ["Liberation Sans", "DejaVu Sans"])
def test_numbers_and_words_are_not_in_doubt(read, family):
    texts = [
        "100110",
        "-1,010.50",
        "2031-01-10",
        "0",
        "1",
        "-",
        "Invoice total",
        "Oslo",
        "billed",
        "K-2010",
        "",
    ]
    assert [(value.text, value.doubt) for value in (read(text, family) for text in texts)] == [
        (t, "") for t in texts
    ]


@pytest.mark.parametrize("family", ["Liberation Sans", "DejaVu Sans", "DejaVu Sans Mono"])
@pytest.mark.parametrize("text", ["4052O6", "39I5O2", "lIO771", "x", "Липецк 40", "Сорока", "Хорс"])
def test_what_pixels_leave_open_is_right_or_in_doubt(read, text, family):
    value = read(text, family)
    assert value.text == text or (value.doubt and value.problem and value.fix)


def test_a_pattern_settles_look_alikes(read):
    assert read("39I502").doubt == "look_alikes"
    assert read("39I502", pattern=r"\d\d[A-Z]\d+") == settle(Examined("39I502", tuple("39I502")))
    assert read("39I502", pattern=r"\w+").doubt == "look_alikes"
    assert read("39I502", pattern=r"K-\d+").doubt == "pattern"


def test_the_height_of_the_font_tells_the_case_of_a_lone_letter(read):
    values = [read(text, font=Font(cap_height=10)) for text in "xX"]
    assert [(value.text, value.doubt) for value in values] == [("x", ""), ("X", "")]


def test_an_exact_text_is_never_bent_to_a_pattern():
    assert exact("7O", "tree", r"\d+").doubt == "pattern"
    assert exact("", "tree", r"\d*").doubt == ""


def test_a_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr("deskhand.core.patterns.TIMEOUT", 0.05)
    with pytest.raises(BadInputError, match="takes over"):
        exact("a" * 60 + "!", "tree", r"(a|aa)+")
    with pytest.raises(BadInputError, match="takes over"):
        WindowTitle(regex=r"^(a|aa)+$").fits("a" * 60 + "!")
