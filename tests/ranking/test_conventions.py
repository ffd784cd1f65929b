"""What a person knows about browsers, results and captions, though the screen doesn't say it."""

from dataclasses import replace

import pytest

from deskhand.ranking.conventions import entries_of
from deskhand.ranking.scene import Scene
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Region
from tests.ranking.screens import at, screen_of


def icon(names, x, y):
    return replace(at("icon", "", x, y, names), source="icon" if names else "pixels")


def line(text, y, pitch=7, x=100):
    return Element("text", Box(x, y, x + pitch * len(text), y + 2 * pitch + 4), text)


def result(title, site, y):
    snippet = "Opening hours, prices and directions, with a map of all our gardens"
    return line(title, y, 10), line(f"https://www.{site}.example/visit", y + 28), line(snippet, y + 50)


CLOSE, MENU = icon("", 1170, 0), icon("", 1170, 64)
ADDRESS = at("input", "https://find.example/search?q=tulip+parks", 200, 64, width=700)
BOX = at("input", "tulip parks", 100, 120, "Findly", width=400)
RESULTS = [
    result("Where tulips grow in spring", "blooms", 200),
    result("Parks worth a day's journey", "wanderwell", 300),
    result("公园里的郁金香什么时候开花", "huayuan", 400),
]
RESULTS[2] = (replace(RESULTS[2][0], box=Box(100, 400, 386, 424)), *RESULTS[2][1:])
BROWSER = screen_of(
    at("text", "tulip parks - Browser", 500, 2),
    *(icon("", 1110, 0), icon("", 1140, 0), CLOSE),
    *(icon("search / find", 4, 32), at("text", "tulip parks", 32, 32), icon("close / remove", 160, 32)),
    *(icon(name, 10 + 40 * n, 64) for n, name in enumerate(["back", "forward", "refresh / reload"])),
    *(ADDRESS, MENU, BOX, icon("search / find", 470, 120)),
    *(each for lines in RESULTS for each in lines),
)


def best(ranker, words, screen):
    ranking = ranker.locate(words, screen)
    return ranking.status, ranking.candidates[0].element


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("open the first search result", RESULTS[0][0]),
        ("the second result", RESULTS[1][0]),
        ("read the last article", RESULTS[2][0]),
        ("go to the website of wanderwell", RESULTS[1][0]),
        ("the search box of this site", BOX),
        ("the browser's main menu", MENU),
        ("close the window", CLOSE),
        ("close the browser", CLOSE),
    ],
)
def test_a_browser_is_understood_but_nothing_is_found_by_convention(ranker, words, meant):
    assert best(ranker, words, BROWSER) == ("ambiguous", meant)


@pytest.mark.parametrize(
    ("text", "inside", "is_one"),
    [("https://find.example/", "", True), ("", "lock", True), ("", "search / find", False)],
)
def test_an_address_bar_after_two_buttons(text, inside, is_one):
    field = at("input", text, 100, 64, width=700)
    screen = screen_of(icon("back", 10, 64), icon("refresh", 50, 64), field, icon(inside, 104, 64))
    assert bool(Scene.of(screen).chrome.address) == is_one


def test_the_emblem_of_a_tab_is_no_search_button(ranker):
    assert best(ranker, "the search icon", BROWSER)[1].box.x1 == 470


def test_options_above_an_address_field_are_no_emblems():
    tools = [icon("", 10 + 40 * n, 64) for n in range(3)]
    option = at("checkbox", "", 4, 32, "Follow redirects")
    scene = Scene.of(screen_of(option, at("text", "Follow redirects", 32, 32), *tools, ADDRESS))
    assert option in [item.element for item in scene.items]


def test_a_wrapped_headline_is_one_entry_and_prose_is_none():
    title, _, snippet = RESULTS[0]
    prose = [replace(snippet, box=snippet.box.moved(0, 22 * n)) for n in range(3)]
    wrapped = Scene.of(screen_of(title, line("and where they do not", 225, 10), *prose))
    assert [entry.headline.element for entry in entries_of(wrapped)] == [title]
    assert entries_of(Scene.of(screen_of(*prose))) == []


def test_a_value_tells_what_its_field_is_for_but_takes_no_typing(ranker):
    font, size = at("select", "Noto Sans", 20, 20), at("select", "11 pt", 200, 20, width=90)
    arrow, bold = icon("down / down arrow", 266, 20), icon("bold", 294, 20)
    screen = screen_of(font, size, arrow, bold)
    assert best(ranker, "the font size", screen) == ("ambiguous", size)
    assert best(ranker, "the arrow next to the font size", screen) == ("ambiguous", arrow)
    assert ranker.locate("font size", screen, wants="field").status == "ambiguous"


def test_a_menu_bar_is_not_in_front_as_an_open_menu_is():
    title, entry = at("menuitem", "File", 0, 0, region=0), at("menuitem", "Open", 0, 30, region=1)
    regions = [Region(0, "menu", Box(0, 0, 300, 24)), Region(1, "menu", Box(0, 26, 200, 300))]
    assert [item.in_front for item in Scene.of(screen_of(title, entry, regions=regions)).items] == [
        False,
        True,
    ]
