from copy import copy
from dataclasses import replace

import pytest

from deskhand.ranking.stages import Stages
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Region
from tests.ranking.screens import FORM, TABLE, at, buttons, screen_of

COMMANDS = buttons("Open", "Paste", "Zoom In", "Zoom Out", "Print", "Preferences", "Quit", "About")


def icon(names, x, y=20, source="icon"):
    return replace(at("icon", "", x, y, names), source=source)


def first(ranking):
    return ranking.candidates[0].element


@pytest.mark.parametrize(
    ("words", "caption"),
    [
        ("make the text bigger", "Zoom In"),
        ("make the text smaller", "Zoom Out"),
        ("change my settings", "Preferences"),
        ("exit the program", "Quit"),
        ("I need this on paper", "Print"),
    ],
)
def test_a_purpose_is_found_but_is_not_literal(ranker, words, caption):
    ranking = ranker.locate(words, COMMANDS)
    assert (ranking.status, first(ranking).text, ranking.literal) == ("found", caption, False)
    assert not ranking.settled


@pytest.mark.parametrize(
    ("words", "caption"),
    [
        ("make the text bigger", "Zoom Out"),
        ("zoom in on the page", "Zoom Out"),
        ("export the data to a file", "Import"),
        ("go to the next page", "Previous Page"),
        ("upload my photo", "Download"),
        ("unlock the screen", "Lock Screen"),
        ("sort from largest to smallest", "Sort Ascending"),
        ("log out of my account", "Log in"),
        ("don't save the document", "Save"),
        ("save the document", "Don't Save"),
        ("print the page and close it", "Print"),
        ("open the Billing settings", "Settings"),
        ("close Atlas", "About Atlas"),
        ("order a pizza", "Sort"),
        ("delete this row", "Rows"),
        ("show the errors", "Remove Error Indicators"),
        ("collapse every block", "Unfold All"),
        ("turn the page clockwise", "Rotate left"),
        ("convert tabs into spaces", "Replace Spaces with Tabs"),
    ],
)
def test_an_opposite_or_a_part_of_the_wish_is_never_found(ranker, words, caption):
    assert ranker.locate(words, buttons(caption, "Help", "Paste")).status != "found"


def test_one_of_several_alike_is_never_found(ranker):
    ranking = ranker.locate("get rid of it", TABLE)
    assert ranking.status == "ambiguous"
    assert ranking.rivals > 1


def test_text_goes_into_no_field_that_is_only_meant(ranker):
    ranking = ranker.locate("my surname", FORM, wants="field")
    assert (ranking.status, first(ranking).label) == ("ambiguous", "Last name")


def test_putting_something_in_the_document_is_no_typing(ranker):
    screen = screen_of(at("button", "Insert Table", 20, 20), Element("textarea", Box(20, 60, 900, 700)))
    assert first(ranker.locate("put a table in the document", screen)).text == "Insert Table"


@pytest.mark.parametrize(
    ("words", "x"), [("the gear", 20), ("the scissors", 60), ("throw this away", 100), ("the cog icon", 20)]
)
def test_an_icon_by_its_look_or_purpose(ranker, words, x):
    names = ["settings / preferences / options", "cut", "delete / trash / remove", ""]
    screen = screen_of(*(icon(name, 20 + 40 * place) for place, name in enumerate(names)))
    assert first(ranker.locate(words, screen)).box.x1 == x


def test_written_words_beat_a_guessed_name_which_is_less_sure(ranker):
    guessed, written = icon("save", 20), at("menuitem", "Save", 200, 200)
    both, alone = (
        ranker.locate("Save", screen_of(guessed, written)),
        ranker.locate("Save", screen_of(guessed)),
    )
    assert (both.status, first(both), alone.status) == ("found", written, "found")
    assert alone.confidence < both.confidence


def test_an_icon_in_a_menu_is_part_of_its_entry(ranker):
    picture, entry = replace(icon("print", 20), region=0), at("menuitem", "Print…", 50, 20, region=0)
    screen = screen_of(picture, entry, regions=[Region(0, "menu", Box(0, 0, 300, 300))])
    assert [candidate.element for candidate in ranker.locate("get a hard copy", screen).candidates] == [entry]


def test_a_misread_letter_does_not_hide_a_standard_caption(ranker):
    assert first(ranker.locate("make it smaller", buttons("Zoom In", "Zoom Qut", "Help"))).text == "Zoom Qut"


def test_an_address_is_the_address_bar_and_not_its_words(ranker):
    bar, link = at("input", "https://example.org/?q=rain+boots", 200, 20), at("a", "Rain boots, red", 20, 200)
    assert first(ranker.locate("the address bar", screen_of(bar, link))) == bar
    assert first(ranker.locate("look at the rain boots", screen_of(bar, link))) == link


def test_the_cross_of_a_tab(ranker):
    tabs = [at("tab", name, 20 + 120 * n, 20, width=80) for n, name in enumerate(["alpha", "beta", "gamma"])]
    crosses = [icon("close / remove", 102 + 120 * n) for n in range(3)]
    assert (
        first(ranker.locate("the close button of the second tab", screen_of(*tabs, *crosses))) == crosses[1]
    )


def test_another_embedder_ranks_but_finds_nothing_by_meaning(ranker):
    other, embedder = copy(ranker), copy(ranker.stages.embedder)
    embedder.adapted = False
    stages = Stages(embedder)
    other._load = lambda: stages
    ranking = other.locate("exit the program", COMMANDS)
    assert (ranking.status, first(ranking).text) == ("ambiguous", "Quit")
    assert other.locate("Quit", COMMANDS).status == "found"


@pytest.mark.parametrize("tag", ["input", "textarea", "select"])
def test_a_field_is_found_by_its_label_only_as_a_field(ranker, tag):
    screen = screen_of(at("text", "No", 10, 10), at(tag, "", 10, 40, "No"), at("text", "yes", 10, 200))
    assert ranker.locate("the No field", screen).status == "found"
    for words in ('the "No" button', "click on the No button", "the No icon", "the No link"):
        assert ranker.locate(words, screen).status != "found", words


def test_a_caption_that_differs_in_one_word_is_found_only_for_a_synonym(ranker):
    screen = buttons("Save window position", "Delete selected rows", "Help")
    assert ranker.locate("save the toolbar position", screen).status != "found"
    assert ranker.locate("remove the selected rows", screen).status == "found"


def test_what_people_say_for_a_control_is_no_other_caption(ranker):
    screen = screen_of(icon("bold", 20), icon("italic", 60), icon("underline", 100))
    ranking = ranker.locate("make it bold", screen)
    assert (ranking.status, first(ranking).label) == ("found", "bold")


def test_a_plus_is_not_found_for_whatever_adds_something(ranker):
    screen = screen_of(icon("add / new / plus", 20), icon("home", 60))
    assert ranker.locate("insert a pin beside each of the larger towns", screen).status != "found"


@pytest.mark.parametrize("words", ["jump to the next difference", "zum nächsten Unterschied springen"])
def test_next_may_be_either_of_two_arrows(ranker, words):
    screen = screen_of(icon("down / down arrow", 20), icon("forward / next / right arrow", 60))
    assert ranker.locate(words, screen).status != "found"


def test_a_count_across_plain_text_is_only_offered(ranker):
    kinds = [("tab", "alpha"), ("text", "beta"), ("tab", "gamma")]
    tabs = [at(tag, name, 20 + 120 * n, 20, width=80) for n, (tag, name) in enumerate(kinds)]
    crosses = [icon("close / remove", 102 + 120 * n) for n in range(3)]
    assert ranker.locate("the close button of the second tab", screen_of(*tabs, *crosses)).status != "found"


def test_the_icon_of_a_letter_is_no_column(ranker):
    column = replace(at("td", "B", 200, 80), role="header")
    assert ranker.locate("the B icon", screen_of(icon("bold", 20), column)).status != "found"


def test_a_word_within_a_name_counts(ranker):
    screen = screen_of(*(at("icon", name, 20, 20 + 80 * n) for n, name in enumerate(["Mail", "QTerminal"])))
    assert first(ranker.locate("open the terminal", screen)).text == "QTerminal"


def test_a_synonym_is_not_found_beside_a_caption_that_has_the_word(ranker):
    ranking = ranker.locate("Brightness", buttons("Exposure", "Brightness-Contrast", "Levels"))
    assert ranking.status != "found"


def test_the_cross_of_another_tab_does_not_stand_in(ranker):
    tabs = [at("tab", name, 20 + 120 * n, 20, width=80) for n, name in enumerate(["alpha", "beta"])]
    screen = screen_of(*tabs, icon("close / remove", 102))
    assert ranker.locate("the close button on the alpha tab", screen).status == "found"
    assert ranker.locate("the close button on the beta tab", screen).status != "found"
    assert ranker.locate("the second tab", screen_of(tabs[0], icon("new tab", 140))).status != "found"


def test_a_neighbour_is_only_offered_across_room_for_a_missed_one(ranker):
    keys = {name: at("button", name, 20 + 28 * n, 20) for n, name in enumerate("789")}
    assert ranker.locate("the key right of 7", screen_of(*keys.values())).status == "found"
    assert ranker.locate("the key right of 7", screen_of(keys["7"], keys["9"])).status != "found"


def test_the_word_for_a_kind_is_not_a_control_of_that_kind(ranker):
    screen = screen_of(at("text", "Letters", 20, 20), at("text", "folder", 90, 20))
    assert ranker.locate("the folder after Letters", screen).status != "found"
