"""Finding a command or a control that is out of sight, and leaving all else as it was."""

import json
import sqlite3

import pytest
from PIL import Image, ImageDraw

from deskhand.actions.captions import differs_in_weight, drops_a_name, fit, heads_of
from deskhand.actions.menu_bar import MenuBar
from deskhand.actions.menu_titles import menu_buttons
from deskhand.engine.store.menus import TABLE, Entry, MenuMemory
from deskhand.language.intents import Intent
from deskhand.server import open_menus
from deskhand.server.presenter import _free_place
from deskhand.tasks import settings
from deskhand.tasks.invoking import button_in_row, invoke_entry, invoke_on, only_selects
from deskhand.tasks.menu_index import chord_of, meant
from deskhand.tasks.menus import listed
from deskhand.tasks.search import bring_into_view
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element
from tests.support.menu_app import MENUS, MenuApp, TabbedApp, runner_for
from tests.support.painted import at, painted


def test_with_a_tree_only_the_entry_s_own_menus_are_opened():
    runner = runner_for(app := MenuApp(), tree=True)
    assert invoke_entry(runner, ["flip the picture vertically"]).path[0] == "Image"
    assert app.chosen == ["Image > Transform > Flip Vertically"]
    assert app.opened == [("Image",), ("Image", "Transform")]
    assert invoke_entry(runner, ["bake a cake"]) is None and len(app.opened) == 2


def test_the_index_tells_a_shortcut_and_a_state_without_any_input():
    runner = runner_for(app := MenuApp(), tree=True)
    save = listed(runner, view := runner.look(), ["Speichern", "Save"])
    assert (save.path, save.shortcut, save.enabled) == (("File", "Save"), ("ctrl", "s"), False)
    assert listed(runner, view, ["Undo"]).path == ("Edit", "Undo: Typing")
    assert listed(runner, view, ["Close"]) is None and not app.received


def test_without_a_tree_the_usual_home_comes_first():
    runner = runner_for(app := MenuApp())
    invoke_entry(runner, ["flip horizontally"])
    assert app.chosen == ["Image > Transform > Flip Horizontally"]
    assert ("View",) not in app.opened


def test_a_search_that_finds_nothing_closes_the_menus():
    assert invoke_entry(runner_for(app := MenuApp()), ["bake a cake"]) is None
    assert len(set(app.opened)) == 8 and (app.open, app.chosen) == ((), [])


def test_a_search_ends_with_its_time():
    runner = runner_for(app := MenuApp())
    runner.plan.search_ends = 0
    assert invoke_entry(runner, ["line numbers"]) is None and not app.received


@pytest.mark.parametrize(
    ("words", "path", "is_chosen"),
    [
        ("keep my work", "File > Save", True),
        ("keep my work", "File > Save All", False),
        ("keep report.txt", "File > Save", False),
        ("mirror it vertically", "Image > Transform > Flip Horizontally", False),
    ],
)
def test_the_best_by_meaning_is_chosen_unless_it_differs_in_weight(words, path, is_chosen):
    runner = runner_for(app := MenuApp(), tree=True, chances={path: 0.95})
    invoke_entry(runner, [words], meaning=words)
    assert app.chosen == [path] * is_chosen


def test_a_setting_s_entry_is_chosen_only_if_its_tick_is_wrong():
    runner = runner_for(app := MenuApp(), tree=True)
    for goal in ("off", "on", "on"):
        settings.switch(runner, Intent("switch", f"turn {goal} line numbers", name="line numbers", goal=goal))
    settings.set_value(
        runner, Intent("set", "make the tab size 4", name="the tab size", value="4", goal="set")
    )
    assert (app.chosen, app.open) == (["View > Line Numbers", "View > Tab Size > 4"], ())


@pytest.mark.parametrize(
    ("words", "chosen"),
    [
        ("turn on track changes", "Edit > Track Changes > Record"),
        ("show track changes", "View > Show Tracked Changes"),
    ],
)
def test_showing_a_feature_s_marks_is_not_turning_it_on(words, chosen, monkeypatch):
    monkeypatch.setitem(MENUS, "Edit", {"Track Changes": {"Record": None, "Manage": None}})
    monkeypatch.setitem(MENUS, "View", {"Show Tracked Changes": None})
    runner = runner_for(app := MenuApp(), tree=True)
    settings.switch(runner, Intent("switch", words, name="track changes", goal="on"))
    assert app.chosen == [chosen]


def test_a_caption_that_lacks_the_menu_which_the_words_name_is_not_sure(monkeypatch):
    monkeypatch.setitem(MENUS, "File", {"New...": None})
    monkeypatch.setitem(MENUS, "Layer", {"Merge Down": None})
    runner = runner_for(app := MenuApp(), tree=True, chances={"File > New...": 0.95})
    invoke_entry(runner, ["new layer"], meaning="new layer")
    assert app.chosen == []


def test_a_context_menu_is_searched_and_closed():
    runner = runner_for(app := MenuApp())
    file = (view := runner.look()).screen.elements[-1]
    assert invoke_on(runner, view, file, ["burn"]) is None and app.open == ()
    assert invoke_on(runner, runner.look(), file, ["send to archive"])
    assert app.chosen == ["context > Send To > Archive"]
    assert runner.with_steps_done("No.").endswith("Right-click cell “notes.txt”; Click menu item “Archive”.")


def test_a_menu_is_closed_for_the_prompt_and_opened_again():
    runner = runner_for(app := MenuApp())
    MenuBar(runner, runner.look()).open(path := ("File", "Export"))
    before = runner.look()
    pictures = open_menus.put_aside(runner.engine, runner.task, before.snapshot, lambda: bool(app.open))
    assert (len(pictures), app.open) == (2, ())
    open_menus.bring_back(runner.services, runner.task, before)
    assert (app.open, app.chosen) == (path, [])


def test_tabs_the_scroll_position_and_the_caret_are_put_back():
    runner = runner_for(app := TabbedApp())
    seen = set()
    assert not bring_into_view(
        runner, runner.look(), lambda now: seen.update(e.text for e in now.screen.elements)
    )
    assert {"All about Fonts", "Town 0", "Town 39"} <= seen
    assert (app.tab, app.top, app.has_caret) == ("Places", 6, True)


@pytest.mark.parametrize(
    ("words", "top"),
    [
        ("reserve the Oak room", 50),
        ("please reserve Birch", 0),
        ("reserve a room", None),
        ("reserve Oak and Birch", None),
        ("reserve Oak 3", None),
        ("don't reserve Oak", None),
        ("rename Oak", None),
    ],
)
def test_a_row_s_button_is_found_by_the_row_s_name(words, top):
    rows = [
        (at("td", name, 0, y), at("button", "Reserve", 200, y)) for name, y in (("Birch", 0), ("Oak", 50))
    ]
    button = button_in_row(painted(*rows[0], *rows[1]), words)
    assert (button and button.box.y1) == top


def test_the_file_that_a_command_is_for_is_not_the_command():
    file = at("icon", "plan.txt", 0, 0)
    assert only_selects(file, "throw plan.txt away") and not only_selects(file, "open plan.txt")
    assert not only_selects(at("button", "Archive", 0, 0), "archive that message")


def drawn(*shapes):
    view = painted(Element("icon", Box(500, 10, 520, 30)))
    picture = Image.fromarray(view.snapshot.frame.image)
    for method, points in shapes:
        getattr(ImageDraw.Draw(picture), method)(points, "black")
    view.snapshot.frame.image[:] = picture
    return view


def bars(*widths):
    return [("rectangle", (503, 13 + 4 * n, 503 + width, 14 + 4 * n)) for n, width in enumerate(widths)]


@pytest.mark.parametrize(
    ("shapes", "is_a_menu"),
    [
        (bars(13, 13, 13), True),
        ([("ellipse", (570, 13 + 5 * n, 572, 15 + 5 * n)) for n in range(3)], True),  # which the parse missed
        ([("polygon", [(505, 18), (515, 18), (510, 23)])], True),
        (bars(13, 13, 13, 13), False),  # justify
        (bars(13, 8, 13), False),  # align left
        ([*bars(13, 13, 13), *(("rectangle", (499, 13 + 4 * n, 500, 14 + 4 * n)) for n in range(3))], False),
        (
            [("polygon", [(505, 20), (515, 20), (510, 25)]), ("rectangle", (509, 12, 511, 20))],
            False,
        ),  # download
    ],
)
def test_only_a_menu_s_button_is_clicked_to_look(shapes, is_a_menu):
    assert len(menu_buttons(drawn(*shapes))) == is_a_menu


@pytest.mark.parametrize(
    ("keys", "chord"),
    [
        ("w;<Alt>f:w;<Primary><Shift>n", ("ctrl", "shift", "n")),
        ("n;<Alt>v:n;<Primary>plus", ("ctrl", "+")),
        ("Ctrl++", ("ctrl", "+")),
        ("Strg+Umschalt+S", ("ctrl", "shift", "s")),
        ("F3", ("f3",)),
        ("u;<Alt>v:u;", ()),
        ("Alt+M", ()),
        ("Ctrl+K, Ctrl+C", ()),
    ],
)
def test_shortcuts_are_read_as_each_toolkit_writes_them(keys, chord):
    assert chord_of(keys) == chord


@pytest.mark.parametrize(
    ("words", "path"),
    [
        ("die Zeilennummern anzeigen", "Ansicht > Zeilennummern"),
        ("muestra la barra de estado", "Ver > Barra de estado"),
        ("afficher la barre d'état", "Affichage > Barre d'état"),
        ("inserir uma tabela", "Inserir > Tabela…"),
    ],
)
def test_words_fit_a_caption_in_their_own_language(words, path):
    assert fit(words, path.split(" > ")).sure


@pytest.mark.parametrize(
    ("words", "caption"),
    [
        ("turn it counter-clockwise", "Rotate Clockwise"),
        ("nach links drehen", "Rotate Right"),
        ("add a row", "Insert Columns"),
        ("get rid of this tab", "Close Other Tabs"),
        ("delete my account", "Delete"),
        ("delete all the layers", "Delete Layer"),
        ("lock the first three rows", "Freeze First Row"),
    ],
)
def test_a_match_by_meaning_takes_no_other_side_and_adds_nothing(words, caption):
    assert differs_in_weight(words, ["Edit", caption])


def test_a_risky_caption_does_not_fit_words_about_another_thing():
    assert not fit("delete this file", ["Edit", "Delete Selection"]).sure
    assert fit("delete this file", ["Edit", "Delete"]).sure
    assert fit("delete the current layer", ["Layer", "Delete Layer"]).sure


@pytest.mark.parametrize(
    ("words", "path", "fits"),
    [
        ("convert the text to a table", "Text to Table…", True),
        ("convert the text to a table", "Table to Text…", False),
        ("change the rows to columns", "Rows and Columns", False),
        ("make a copy of this sheet", "Copy Sheet", False),
        ("save a copy of it", "Save a Copy…", True),
        ("show the comments", "Insert > Comment", False),
        ("add a comment", "Insert > Comment", True),
        ("drawing", "View > Toolbars > Drawing", False),
        ("show the drawing toolbar", "View > Toolbars > Drawing", True),
        ("dessin", "Affichage > Barres d'outils > Dessin", False),
        ("Symbolleiste Zeichnung", "Ansicht > Symbolleisten > Zeichnung", True),
    ],
)
def test_the_same_words_may_say_another_thing(words, path, fits):
    assert fit(words, path.split(" > ")).sure == fits


def test_a_toolbar_is_not_meant_by_the_name_of_its_feature():
    chances = {("View", "Toolbars", "Drawing"): 0.99}
    assert not meant("let me draw", chances, "en").sure and meant("the bar for drawing", chances, "en").sure


def test_one_command_in_two_menus_adds_up_but_one_caption_under_two_submenus_does_not():
    twice = {("View", "Transition"): 0.5, ("Slide", "Transition…"): 0.45}
    rivals = {("Format", "Rows", "Hide"): 0.7, ("Format", "Columns", "Hide"): 0.29}
    assert meant("add an effect", twice, "en").sure and not meant("put it away", rivals, "en").sure


def test_a_german_noun_is_no_name_but_an_english_capital_is():
    assert drops_a_name("compress the Photos folder", ["Compress"], "en")
    assert not drops_a_name("spiegle das Bild", ["Flip"], "de")


def test_a_command_s_name_ends_before_its_values():
    assert heads_of("scale the image to a width of") == ["scale the image to a width", "scale the image"]


def test_menus_that_were_stored_without_shortcuts_still_open(tmp_path):
    with sqlite3.connect(path := tmp_path / "menus") as database:
        database.executescript(f"{TABLE}; PRAGMA user_version = 1")
        database.execute(
            "INSERT INTO menus VALUES ('A', ?, ?, 0)", (json.dumps(["File"]), '[["Save", false]]')
        )
    database.close()
    assert MenuMemory(path).recall("A") == {("File",): [Entry("Save", False, "")]}


def test_the_working_pill_covers_no_control():
    view = painted(at("tab", "Shop", 170, 0), at("text", "Title", 400, 0))
    assert not _free_place(view).overlap(view.screen.elements[0].box).area
