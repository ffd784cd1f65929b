"""Work that is skipped only where it can't matter."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand.ranking.checkpoints import BASE
from deskhand.ranking.models import Embedder
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Scene
from deskhand.ranking.stages import Stages
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.entries import marks_beside_captions
from deskhand_parsers.ocr.recogniser import Recogniser, _is_beyond_doubt
from deskhand_parsers.ocr.strokes import lift
from deskhand_parsers.screen import Element, Screen
from deskhand_parsers.tree.worker import describe


@pytest.mark.parametrize(
    ("text", "odds", "marks", "settled"),
    [
        ("1001", 0.99, 4, True),
        ("1001", 0.93, 4, False),
        ("Save", 0.93, 4, True),
        ("101", 1, 4, False),
        ("10096", 1, 4, False),
        ("Fil", 1, 4, False),
        ("Print..", 1, 7, False),
        ("Go o...", 1, 5, False),
        ("Propertis.", 1, 9, False),
        ("1", 1, 1, False),
        ("3月", 1, 2, False),
    ],
)
def test_which_quick_readings_stand(text, odds, marks, settled):
    ink = np.tile(np.array([0, 255, 0], np.uint8), (9, marks))
    assert _is_beyond_doubt([(character, odds) for character in text], ink) == settled


def test_an_ellipsis_costs_a_caption_no_letter():
    captions = [f"{words}..." for words in ("Go to", "Save As", "Print", "Edit", "Font", "Sign up", "Tools")]
    recogniser = Recogniser()
    for name, size in product(("DejaVuSans.ttf", "LiberationSans-Regular.ttf"), (12, 13, 15)):
        font, lines = ImageFont.truetype(name, size), []
        for caption in captions:
            pen = ImageDraw.Draw(picture := Image.new("RGB", (220, 40), "white"))
            pen.text((20, 12), caption, "#202020", font)
            lines.append(
                lift(np.array(picture), Box(*pen.textbbox((20, 12), caption, font)), Box(0, 0, 220, 40)).ink
            )
        read = [reading.text.rstrip(".…") for reading in recogniser.read(lines)]
        assert read == [caption.rstrip(".") for caption in captions], (name, size)


def test_a_menu_s_mark_goes_unread_only_in_a_column_of_icons():
    marks = [Box(10, y, 22, y + 12) for y in range(0, 120, 30)]
    captions, arrow = [Box(40, y, 140, y + 12) for y in range(0, 120, 30)], Box(200, 2, 205, 10)
    assert marks_beside_captions([*marks, *captions, arrow], []) == ([], [arrow])
    assert marks_beside_captions([marks[0], *captions], marks[1:]) == ([marks[0]], [])


def node(name, children=(), role="menu_item", x=0):
    return SimpleNamespace(
        **{"role": role, "name": name, "children": lambda: children},
        **{"visible": True, "enabled": True, "checked": None, "expanded": None},
        **dict.fromkeys(("value", "numeric_value", "min_value", "max_value", "focused")),
        bounds=SimpleNamespace(x=x, y=0, width=9, height=9),
        raw={},
    )


def test_a_walk_for_menus_ends_with_the_open_one_wherever_it_hangs():
    case = node("Case", [node("Upper", x=150)], x=100)
    bar = node("", [node("Edit", [node("Undo", x=100), case]), node("Help", x=300)], "menu_bar")
    keypad = node("", [node("7", role="button"), node("", [node("Oslo", x=300)], "menu")], "group")
    app = node("", [node("Sums", [node("", [keypad], "group"), bar], "window")], "application")

    def names(menus):
        return {row["name"] for row in describe(app, 1, menus)}

    assert names((100, 0, 200, 50)) == {"Edit", "Undo", "Case", "Upper", "Help"}
    assert "Oslo" in names((300, 0, 400, 50))  # a drop-down that covers a title of the bar
    assert names((900, 0, 999, 50)) == names(())


def test_few_names_are_embedded_and_the_meant_one_is_among_them():
    names = [f"Parcel {number} left the depot" for number in range(200)] + ["Zoom In", "Feed the cat"]
    elements = tuple(
        Element("button", Box(0, 30 * at, 200, 30 * at + 24), name) for at, name in enumerate(names)
    )
    stages, scene = Stages(Embedder(BASE, "cpu")), Scene.of(Screen((200, 7000), elements))
    for words, index in [("make it bigger", 200), ("give the cats food", 201)]:
        assert stages.run(Request(words), scene).scores.argmax() == index
    assert len(stages.embedder._cache) < 65
