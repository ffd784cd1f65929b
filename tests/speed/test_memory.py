"""What is remembered makes a parse faster, and never different."""

import weakref
from random import Random
from types import SimpleNamespace
from unittest.mock import Mock, patch

import numpy as np
import pytest

from deskhand.core.settings import AccessibilitySettings
from deskhand.desktop.frame import Frame
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.store.icon_names import LearntIcons
from deskhand.engine.view import Snapshot
from deskhand_parsers.detect import detector, grid, incremental
from deskhand_parsers.geometry import Box
from deskhand_parsers.parse_cache import Memory, Recent
from deskhand_parsers.parser import Parser
from deskhand_parsers.screen import Screen, TreeNode
from tests.speed.desks import SIZE, Desk


@pytest.mark.parametrize("seed", [1, 2])
def test_a_cached_parse_is_a_fresh_one(parser, seed):
    random, memory, fresh = Random(seed), Memory(), Parser("cpu")
    desk = Desk(random)
    for change in [desk.edit, *random.sample([desk.edit, desk.move, desk.speck, *[desk.toggle_menu] * 2], 5)]:
        change()
        fresh._recogniser._known = Recent(99)
        fresh._namer._known.clear()
        expected = fresh.parse(desk.picture(), windows=desk.windows)
        assert parser.parse(desk.picture(), windows=desk.windows, memory=memory) == expected
        assert len(expected.elements) >= 4


def test_each_stage_redoes_all_that_a_change_can_reach(monkeypatch):
    random, memory, cells = np.random.default_rng(0), Memory(), detector._on_cpu()
    picture = random.integers(0, 256, (768, 832, 3), np.uint8)
    cells(picture, memory)
    for x, y in [(384, 352), (31, 767), (831, 32), (415, 383)]:  # each at the rim of its block
        picture = picture.copy()
        picture[y, x] ^= 128
        kept = cells(picture, memory)
    np.testing.assert_allclose(kept, cells(picture, Memory()), rtol=0, atol=1e-5)
    monkeypatch.setattr(incremental, "_TILE", (224, 192))
    np.testing.assert_allclose(kept, cells(picture, Memory()), rtol=0, atol=1e-5)


def test_a_small_change_is_little_work_even_in_the_same_array(parser, monkeypatch):
    desk, memory, seen, features = Desk(Random(0)), Memory(), [], grid.features
    picture = desk.picture()
    parser.parse(picture, memory=memory)
    desk.values[0] = "1004"
    picture[...] = desk.picture()
    monkeypatch.setattr(grid, "features", lambda patch: seen.append(patch.size) or features(patch))
    assert "1004" in [element.text for element in parser.parse(picture, memory=memory).elements]
    assert 0 < sum(seen) < picture.size / 10


def test_the_end_of_a_task_drops_every_picture(parser, tmp_path):
    no_tree, learnt = AccessibilitySettings(enabled=False), LearntIcons(tmp_path / "learnt")
    reader = ScreenReader(parser, SimpleNamespace(), no_tree, learnt)
    image = reader.parse(
        Snapshot(Frame.of([(Box(0, 0, *SIZE), Desk(Random(0)).picture())]))
    ).snapshot.frame.image
    (maps,) = reader._memory.maps._values.values()
    lines = [strokes.ink for strokes in reader._memory.strokes._values.values() if strokes]
    kept = [weakref.ref(each) for each in (image, maps.picture, *maps.answers.values(), *lines)]
    del image, maps, lines
    assert all(each() is not None for each in kept)
    reader.forget()
    assert all(each() is None for each in kept)


def test_a_thin_change_is_a_caret_unless_input_was_sent(tmp_path):
    parser = Mock(parse=Mock(return_value=Screen(SIZE, ())))
    no_tree, learnt = AccessibilitySettings(enabled=False), LearntIcons(tmp_path / "learnt")
    reader, picture = ScreenReader(parser, SimpleNamespace(), no_tree, learnt), Desk(Random(0)).picture()
    stroked = picture.copy()
    stroked[10:26, 30] = ~stroked[10:26, 30]
    first, second = (Snapshot(Frame.of([(Box(0, 0, *SIZE), each)])) for each in (picture, stroked))
    with patch("deskhand.engine.screen_reader.CALM", 99):
        reader.parse(first)
    reader.parse(second)
    assert parser.parse.call_count == 1
    reader.expect_change()
    reader.parse(second)
    assert parser.parse.call_count == 2


def test_a_parse_ahead_serves_only_the_very_same_picture_and_never_a_tree(tmp_path):
    parser, whole = Mock(parse=Mock(return_value=Screen(SIZE, ()))), Box(0, 0, 400, 300)
    no_tree, learnt = AccessibilitySettings(enabled=False), LearntIcons(tmp_path / "learnt")
    reader, picture = ScreenReader(parser, SimpleNamespace(), no_tree, learnt), Desk(Random(0)).picture()
    stroked = picture.copy()
    stroked[10:26, 30] = ~stroked[10:26, 30]
    old, new, typed = (
        Snapshot(Frame.of([(Box(0, 0, *SIZE), each)])) for each in (~picture, picture, stroked)
    )

    def parses_after_ahead(final):
        reader.parse(old, whole)
        before = parser.parse.call_count
        reader.parse_ahead(new, whole)
        ahead = parser.parse.call_count
        reader.parse(final, whole)
        return ahead - before, parser.parse.call_count - ahead

    assert parses_after_ahead(new) == (1, 0)
    assert parses_after_ahead(typed) == (1, 1)
    parser.parse.return_value = Screen(SIZE, (), nodes=(TreeNode("input", "", whole),))
    assert parses_after_ahead(new) == (0, 1)


def test_a_field_is_read_again_once_its_pixels_change(parser):
    desk, memory = Desk(Random(0)), Memory()
    box = next(e.box for e in parser.parse(desk.picture()).elements if e.text == desk.values[0])
    for desk.values[0] in ("1004", "1005"):
        assert parser.read(desk.picture(), box, memory).text == desk.values[0]
