import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from deskhand.core.settings import ModelSettings
from deskhand.ranking.predictor import CHANNELS, GRID, Predictor, conditions, encode
from deskhand.server.models import Models
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Screen

TITLES = {name: Box(x, 30, x + 50, 54) for name, x in [("File", 10), ("View", 330), ("Help", 650)]}


def window(opened=None):
    picture = Image.new("RGB", (1000, 700), "white")
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, 0, 1000, 90), "#e4e4e4")
    for name, box in TITLES.items():
        draw.text((box.x1 + 6, box.y1 + 4), name, "black", font_size=14)
    if opened:
        x, _, _, y = TITLES[opened]
        draw.rectangle((x, y, x + 200, y + 220), "#efefef", "grey")
        for row in range(9):
            draw.text((x + 20, y + 6 + 24 * row), f"Entry number {row}    Ctrl+{row}", "black", font_size=14)
    return np.asarray(picture)


@pytest.fixture(scope="module")
def predictor():
    return Predictor.load()


@pytest.mark.parametrize("clicked", TITLES)
def test_a_menu_is_predicted_to_open_under_the_title_that_was_clicked(predictor, clicked):
    before = encode(window())
    predicted = predictor.predict(before, conditions(window(), before, "menuitem", TITLES[clicked]))
    assert min(TITLES, key=lambda name: np.square(encode(window(name)) - predicted).sum()) == clicked


@settings(max_examples=15)
@given(
    st.integers(1, 60),
    st.integers(1, 60),
    st.lists(st.tuples(*[st.integers(0, 80)] * 4), min_size=1, max_size=3),
)
def test_any_picture_and_boxes_get_finite_scores_with_a_mean_of_zero(predictor, width, height, places):
    image = np.random.default_rng(width).integers(0, 256, (height, width, 3), np.uint8)
    elements = [Element("button", Box(0, 0, w, h).moved(x - 10, y - 10)) for x, y, w, h in places]
    assert encode(image).shape == (GRID * GRID, CHANNELS)
    scores = predictor.scores(image, elements, np.full(384, 384**-0.5, np.float32))
    assert scores.shape == (len(elements),)
    assert scores.sum() == pytest.approx(0, abs=1e-4)


def test_it_counts_in_a_ranking_only_where_the_setting_is_on():
    screen = Screen((1000, 700), tuple(Element("menuitem", box, name) for name, box in TITLES.items()))

    def scores(models, image):
        ranking = models.ranker.locate("read the manual", screen, image=image)
        assert ranking.candidates[0].element.text == "Help"
        return [candidate.score for candidate in ranking.candidates]

    off, on = Models(ModelSettings(device="cpu")), Models(ModelSettings(device="cpu", predictor=True))
    assert scores(off, window()) == scores(off, None) == scores(on, None) != scores(on, window())


def test_missing_weights_are_explained(tmp_path):
    with pytest.raises(ModelError, match="Install Deskhand again"):
        Predictor.load(tmp_path / "predictor.npz")
