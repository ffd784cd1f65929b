"""The boxes that the ranker answers with: whole entries, and icons that the detector missed."""

import numpy as np
import pytest

from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.context import settle_bare_text
from deskhand_parsers.layout.labels import join_captions
from deskhand_parsers.screen import Element, Window

MENU = Box(50, 40, 300, 160)


def picture(*inks):
    image = np.full((300, 600, 3), 200, np.uint8)
    image[MENU.slices] = 255
    for box in inks:
        image[box.slices] = 0
    return image


def stack(tag):
    return [Element(tag, Box(70, 50 + 25 * n, 110 + 10 * n, 66 + 25 * n), f"Entry {n}") for n in range(4)]


@pytest.mark.parametrize("window", [None, Window(1, MENU, kind="menu")])
def test_an_entry_reaches_to_its_arrow_or_to_the_side_of_its_menu(window):
    settled = settle_bare_text(picture(Box(280, 79, 286, 87)), stack("menuitem"), window)
    assert [element.box.x2 for element in settled] == pytest.approx([300, 280, 300, 300], abs=3)


@pytest.mark.parametrize(("tag", "window"), [("td", None), ("menuitem", Window(1, Box(0, 0, 600, 300)))])
def test_what_may_be_links_keeps_its_boxes(tag, window):
    assert settle_bare_text(picture(), stack(tag), window) == stack(tag)


@pytest.mark.parametrize(("tops", "tag"), [((50,), "icon"), ((50, 80), "radio")])
def test_a_radio_button_is_never_alone(tops, tag):
    marks = [Element("radio", Box(60, y, 74, y + 14)) for y in tops]
    assert {element.tag for element in settle_bare_text(picture(), marks, None)} == {tag}


def test_a_caption_between_two_tabs_is_a_tab():
    tags = ("tab", "text", "tab")
    line = [Element(tag, Box(20 + 120 * n, 20, 70 + 120 * n, 36), "Notes") for n, tag in enumerate(tags)]
    assert {element.tag for element in settle_bare_text(picture(), line, None)} == {"tab"}


def test_a_desktop_icon_that_was_misread_or_missed_still_has_its_caption():
    names = ["Notes", "Music", "Letters", "Games"]
    captions = [
        Element("text", Box(20, 60 + 100 * n, 100, 76 + 100 * n), name) for n, name in enumerate(names)
    ]
    icons = [Element("icon", Box(36, 8 + 100 * n, 84, 56 + 100 * n)) for n in range(2)]
    misread, far = Element("text", Box(36, 208, 84, 256), "n"), Element("text", Box(20, 520, 100, 536), "Hi")
    joined = join_captions([*icons, misread, *captions, far])
    assert [(e.tag, e.text, e.box.y1) for e in joined] == [
        *(("icon", name, 8 + 100 * n) for n, name in enumerate(names)),
        ("text", "Hi", 520),
    ]
