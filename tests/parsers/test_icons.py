import io
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from deskhand.core.settings import EMBEDDER
from deskhand.desktop.frame import Frame
from deskhand.engine.store.icon_names import LearntIcons, with_learnt_names
from deskhand.engine.view import Snapshot, View
from deskhand.ranking.models import Embedder
from deskhand.ranking.purposes import purposes
from deskhand.risk.policy import assess
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons import namer as icons
from deskhand_parsers.icons.colours import COLOURS, swatch_name
from deskhand_parsers.icons.crop import SIDE, surroundings, tile
from deskhand_parsers.icons.namer import IconNamer, Vocabulary
from deskhand_parsers.parse_cache import Recent
from deskhand_parsers.screen import Element, Screen, Window

LENS = ["ring 2 2 17 17", "15 15 22 22"]
# Strokes on a 24 px grid. They come from no icon set, so the model has seen none of them.
DRAWINGS = {
    "search": LENS,
    "zoom in": [*LENS, "6 9.5 13 9.5", "9.5 6 9.5 13"],
    "zoom out": [*LENS, "6 9.5 13 9.5"],
    "add": ["3 12 21 12", "12 3 12 21"],
    "close": ["4 4 20 20", "20 4 4 20"],
    "back": ["3 12 21 12", "11 4 3 12 11 20"],
    "forward": ["3 12 21 12", "13 4 21 12 13 20"],
    "delete": ["3 6 21 6", "9 6 9 2 15 2 15 6", "5 6 6 22 18 22 19 6", "10 10 10 18", "14 10 14 18"],
    "save": ["3 3 17 3 21 7 21 21 3 21 3 3", "7 3 7 8 15 8 15 3", "7 21 7 13 17 13 17 21"],
    "home": ["2 12 12 2 22 12", "5 10 5 21 10 21 10 15 14 15 14 21 19 21 19 10"],
}
LIGHT, DARK, DISABLED = ("#f2f1f0", "#2e3436"), ("#303030", "#eeeeee"), ("#f2f1f0", "#b0b0b0")


def picture(name, size=24, theme=LIGHT, framed=False):
    """An icon with half its size of room on each side, and the icon's box."""
    paper, ink = theme
    large = Image.new("RGB", (384, 384), paper)
    draw = ImageDraw.Draw(large)
    if framed:
        draw.rounded_rectangle((40, 40, 343, 343), 20, outline="#999999", width=8)
    for stroke in DRAWINGS[name]:
        points = [96 + 8 * float(number) for number in stroke.removeprefix("ring").split()]
        if stroke.startswith("ring"):
            draw.ellipse(points, outline=ink, width=16)
        else:
            draw.line(points, ink, 16, "curve")
    image = np.array(large.resize((2 * size, 2 * size), Image.Resampling.BOX))
    return image, Box(0, 0, size, size).moved(size // 2, size // 2)


def plainest(namer, image, box):
    return namer.name(image, [box])[0].split(" / ")[0]


@pytest.fixture(scope="module")
def namer():
    return IconNamer("cpu")


@pytest.mark.parametrize("name", DRAWINGS)
def test_names_an_icon_in_any_theme_and_size(namer, name):
    for size, theme in [(16, LIGHT), (24, LIGHT), (24, DARK), (24, DISABLED), (48, DARK), (96, LIGHT)]:
        assert plainest(namer, *picture(name, size, theme)) == name, (size, theme)


@pytest.mark.parametrize("name", DRAWINGS)
def test_names_an_icon_from_its_buttons_box(namer, name):
    image, box = picture(name, framed=True)
    assert plainest(namer, image, box.grown(7)) == name


def test_jpeg_may_make_an_icon_unsure_but_never_another(namer):
    said = {}
    for name in DRAWINGS:
        image, box = picture(name, framed=True)
        packed = io.BytesIO()
        Image.fromarray(image).save(packed, "JPEG", quality=80)
        said[name] = plainest(namer, np.asarray(Image.open(packed)), box)
    assert all(answer in (name, "") for name, answer in said.items())
    assert sum(map(bool, said.values())) >= 9


def test_a_frame_a_neighbour_or_a_menu_arrow_is_left_out_of_the_tile():
    plain, box = picture("save")
    expected = tile(surroundings(plain, box))
    framed, _ = picture("save", framed=True)
    crowded = plain.copy()
    crowded[:, :8] = 0
    split = np.pad(plain, ((0, 0), (0, 8), (0, 0)), "edge")
    split[23:26, 42:48] = 60
    for image, loose in [(framed, box.grown(7)), (crowded, box.grown(5)), (split, box._replace(x2=50))]:
        assert np.array_equal(tile(surroundings(image, loose)), expected)


def test_what_is_no_icon_stays_unnamed(namer):
    image = np.full((300, 300, 3), 240, np.uint8)
    image[100:124, :24] = np.random.default_rng(0).integers(0, 255, (24, 24, 3))
    image[100:124, 50:74] = (40, 120, 200)
    text = Image.fromarray(image)
    ImageDraw.Draw(text).text((100, 100), "k7e", "black", font_size=16)
    boxes = [Box(x, 100, x + 28, 124) for x in (0, 48, 98, 200)] + [Box(0, 0, 300, 300), Box(9, 9, 3, 3)]
    assert namer.name(np.asarray(text), boxes) == [""] * len(boxes)
    assert namer.name(image, []) == []


def test_an_icon_cut_by_the_edge_of_the_image_stays_unnamed(namer):
    image, box = picture("close")
    assert namer.name(image[:, :24], [box]) == [""]


@given(st.integers(0, 99), st.lists(st.builds(Box, *[st.integers(-20, 70)] * 4), max_size=5))
def test_any_box_gets_an_answer(namer, seed, boxes):
    image = (np.random.default_rng(seed).random((40, 50, 3)) < seed / 500).astype(np.uint8) * 200
    assert len(namer.name(image, boxes)) == len(boxes)


@given(st.integers(1, 40), st.integers(1, 90), st.integers(0, 99))
def test_a_tile_is_always_the_same_size(height, width, seed):
    patch = (np.random.default_rng(seed).random((height, width, 3)) < seed / 500).astype(np.uint8) * 200
    square = tile(patch)
    assert square is None or square.shape == (SIDE, SIDE, 3)


def test_names_are_remembered_by_pixels_and_only_so_many(monkeypatch):
    namer, judged = IconNamer("cpu"), []
    monkeypatch.setattr(namer, "_known", Recent(2))
    monkeypatch.setattr(icons, "tile", lambda patch: judged.append(patch) or tile(patch))
    names = ["save", "home", "save", "add"]
    toolbar = np.hstack([picture(name)[0] for name in names])
    boxes = [picture("add")[1].moved(48 * place, 0) for place in range(4)]
    assert [name.split(" / ")[0] for name in namer.name(toolbar, boxes)] == names
    assert len(judged) == 3
    assert (plainest(namer, *picture("add")), len(judged)) == ("add", 3)
    assert (plainest(namer, *picture("save")), len(judged)) == ("save", 4)


def test_only_nameless_icons_and_buttons_are_labelled(namer):
    image, box = picture("save")
    kept = [
        Element("icon", box, label="Store", source="tree"),
        Element("button", box, "OK"),
        Element("checkbox", box),
        Element("icon", Box(0, 0, 8, 8)),
    ]
    assert namer.label(image, [*kept, Element("icon", box)]) == [
        *kept,
        Element("icon", box, label="save", source="icon"),
    ]


def test_every_icon_gets_its_look_whether_or_not_it_has_a_name(namer):
    image, box = picture("save")
    elements = [Element("icon", box, label="Store", source="tree"), Element("button", box)]
    *icons_, captioned = namer.label(image, [*elements, Element("button", box, "OK")])
    (look,) = namer.looks(image, [box])
    assert np.linalg.norm(look) == pytest.approx(1, abs=1e-3)
    assert all(np.array_equal(icon.look, look) for icon in icons_)
    assert captioned.look is None
    assert namer.looks(image, [Box(0, 0, 8, 8)]) == [None]


def test_words_for_a_picture_or_its_colour_are_nearest_to_its_look(namer):
    embedder = Embedder(EMBEDDER, "cpu")

    def nearest(words, pictures):
        vector = purposes().unadapted(embedder.vectors([words])[0])
        return max(pictures, key=lambda key: namer.looks(pictures[key][0], [pictures[key][1]])[0] @ vector)

    shapes = {name: picture(name) for name in DRAWINGS}
    said = {"floppy disk": "save", "the little house": "home", "trash can": "delete", "la casa": "home"}
    assert {words: nearest(words, shapes) for words in said} == said
    inks = {ink: picture("add", theme=("white", ink)) for ink in ("red", "green", "blue")}
    assert [nearest(f"the {ink} plus", inks) for ink in inks] == list(inks)


@pytest.mark.parametrize(
    ("colour", "name"),
    [
        *(
            (name, name)
            for name in ("red", "orange", "yellow", "blue", "cyan", "pink", "black", "white", "grey")
        ),
        *[("lime", "green"), ("navy", "dark blue"), ("maroon", "dark red"), ("saddlebrown", "brown")],
        *[("lightblue", "light blue"), ("blueviolet", "purple"), ("#404040", "dark grey")],
    ],
)
def test_a_swatch_is_named_by_its_colour(namer, colour, name):
    palette = Image.new("RGB", (60, 20), "gold")
    ImageDraw.Draw(palette).rectangle((20, 0, 39, 19), colour, outline="#777777")
    (swatch,) = namer.label(np.asarray(palette), [Element("icon", Box(19, 0, 41, 20), role="swatch")])
    assert (swatch.label, swatch.source) == (name, "icon")


@given(st.tuples(*[st.integers(0, 255)] * 3), st.integers(1, 9))
def test_every_colour_has_a_plain_name(colour, side):
    assert swatch_name(np.full((side, side, 3), colour, np.uint8)).split()[-1] in COLOURS


def test_a_name_in_a_released_store_beats_the_models_guess_and_the_look_stays(namer, tmp_path):
    image, box = picture("save")
    store = Path(shutil.copy(Path(__file__).parents[1] / "released/home/learnt.sqlite", tmp_path))
    with closing(sqlite3.connect(store)) as database, database:
        row = "Export", box.width, image[box.slices].tobytes()
        database.execute("UPDATE icons SET name = ?, width = ?, pixels = ?", row)
    (guessed,) = namer.label(image, [Element("icon", box)])
    snapshot = Snapshot(Frame.of([(Box.of(image), image)]), (Window(1, Box.of(image), app="mousepad"),))
    view = with_learnt_names(View(snapshot, Screen((48, 48), (guessed,))), LearntIcons(store))
    (icon,) = view.screen.elements
    assert (guessed.label, icon.label, icon.source) == ("save", "Export", "tooltip")
    assert icon.look is guessed.look is not None


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ([0.9, 0, 0, 0.1], "sort ascending / sort"),
        ([0.5, 0.45, 0, 0.05], "sort"),
        ([0.6, 0, 0, 0.4], ""),
        ([0.95, 0, 0.05, 0], ""),
        ([0.1, 0, 0.9, 0], "close / remove"),
        ([0, 0, 0, 1], ""),
    ],
)
def test_only_names_beyond_doubt_are_said(chances, expected):
    concepts = ["sort ascending / sort", "sort descending / sort", "close / remove", "(other)"]
    assert Vocabulary(concepts, ["remove"], 0.8, 0.02).names(np.array([chances], np.float32)) == [expected]


def test_every_risky_name_needs_a_person():
    vocabulary = Vocabulary.load(icons.VOCABULARY)
    risky = [name for name in vocabulary.concepts if vocabulary.is_risky(name) and not name.startswith("(")]
    assert {"delete / trash / remove", "close / remove", "pay / credit card"} <= set(risky)
    for name in risky:
        target = Element("icon", Box(0, 0, 24, 24), label=name, source="icon")
        assert assess(action="click", words="the icon", target=target, screen=Screen((99, 99), (target,))), (
            name
        )


def test_torch_and_onnx_agree():
    tiles = np.stack([tile(surroundings(*picture(name))) for name in DRAWINGS])
    assert np.allclose(icons._on_torch("cpu")(tiles), icons._on_cpu()(tiles), atol=1e-3)


def test_naming_on_a_cpu_does_not_import_torch():
    script = """
import sys, numpy
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons.namer import IconNamer
IconNamer("cpu").name(numpy.eye(24, dtype="uint8")[..., None].repeat(3, 2) * 255, [Box(0, 0, 24, 24)])
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_missing_weights_are_explained(monkeypatch, tmp_path):
    monkeypatch.setattr(icons, "WEIGHTS", tmp_path / "icons.safetensors")
    with pytest.raises(ModelError, match="Install Deskhand again"):
        IconNamer("cpu")
