"""Work that is skipped only where it can't matter."""

from types import SimpleNamespace

import numpy as np
import pytest

from deskhand.ranking import meanings
from deskhand.ranking.checkpoints import BASE, PURPOSES
from deskhand.ranking.models import Embedder
from deskhand.ranking.purposes import Purposes
from deskhand.ranking.scene import Scene
from deskhand_parsers.geometry import Box
from deskhand_parsers.recogniser import _is_beyond_doubt
from deskhand_parsers.screen import Element, Screen
from deskhand_parsers.tree_worker import describe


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
        ("Go o...", 1, 6, False),
        ("1", 1, 1, False),
        ("3月", 1, 2, False),
    ],
)
def test_which_quick_readings_stand(text, odds, marks, settled):
    ink = np.tile(np.array([0, 255, 0], np.uint8), (9, marks))
    assert _is_beyond_doubt([(character, odds) for character in text], ink) == settled


def test_only_an_open_gtk_menu_is_walked():
    def node(name, children=(), selected=False):
        return SimpleNamespace(
            **{"role": "menu_item", "name": name, "children": lambda: children, "selected": selected},
            **{"visible": True, "enabled": True, "checked": None, "expanded": None},
            bounds=SimpleNamespace(x=0, y=0, width=9, height=9),
            raw={"atspi_role": "menu" if children else "menu item"},
        )

    app = node("", [node("File", [node("Quit")]), node("Edit", [node("Undo")], selected=True)])
    assert {row[1] for row in describe(app, 1)} == {"File", "Edit", "Undo"}


def test_few_names_are_embedded_and_the_near_ones_are_among_them():
    names = [f"Parcel {number} left the depot" for number in range(200)] + ["Zoom In", "Feed the kittens"]
    elements = tuple(
        Element("button", Box(0, 30 * at, 200, 30 * at + 24), name) for at, name in enumerate(names)
    )
    embedder = Embedder(BASE, "cpu")
    meant = meanings.Meanings(Scene.of(Screen((200, 7000), elements)), embedder, Purposes.load(PURPOSES))
    for words, index in [("make it bigger", 200), ("give the cats food", 201)]:
        assert meant.to(words).name.argmax() == index
    assert len(embedder._cache) < 60
