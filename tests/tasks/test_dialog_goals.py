"""Replacing, saving and making, through the dialogs that they bring up."""

from unittest.mock import Mock

import pytest

from deskhand.actions.misses import StuckError
from deskhand.core.errors import AmbiguousError
from deskhand.language.intents import Intent, read_intents
from deskhand.language.values import Value
from deskhand.tasks import commands, finding, saving
from tests.support.menu_app import MENUS, Editor, MenuApp, runner_for
from tests.support.painted import at, painted

REPLACE = [
    ("input", "Search"),
    ("input", "Find"),
    ("input", "Replace with"),
    ("button", "Replace AIl"),
    ("button", "Close"),
]
FILE = [("input", "Name", "notes.txt"), ("button", "Cancel"), ("button", "Save")]
OPTIONS = [("checkbox", "Progressive"), ("button", "Cancel"), ("button", "OK")]
FORMAT = [
    ("text", "Some formatting cannot be saved in it."),
    ("button", "Use ODF Format!"),
    ("button", "Use Word!"),
]
OVERWRITE = [("text", "It exists. Replace it?"), ("button", "Cancel"), ("button", "OK")]
CHANGE = Intent("command", "change every Smith to Jones", goal="replace", old="Smith", new="Jones")


@pytest.fixture(autouse=True)
def no_long_waits(monkeypatch):
    for name in ("NEXT_DIALOG_TIMEOUT", "PICTURE_OPTIONS_TIMEOUT"):
        monkeypatch.setattr(saving, name, 0)
    monkeypatch.setattr(finding, "HIT_TIMEOUT", 0)


def save_as(name, goal="save_as"):
    return Intent("command", f"{goal.replace('_as', '')} it as {name}", goal=goal, value=name)


def takes_its_name(app, button):
    app.title = app.fields.get("Name", app.title)


@pytest.mark.parametrize("obeys", [True, False])
def test_replacing_is_done_only_once_the_text_has_changed(obeys):
    def act(app, button):
        if button == "Replace AIl":
            app.text = (
                app.text.replace(app.fields["Find"], app.fields["Replace with"]) if obeys else f"{app.text}!"
            )
        return button == "Replace AIl"

    runner = runner_for(app := Editor([REPLACE], act))
    if obeys:
        assert finding.replace_text(runner, CHANGE) and app.text == "Jones met Jones"
    else:
        with pytest.raises(StuckError, match="still has “Smith”"):
            finding.replace_text(runner, CHANGE)
    assert app.dialog is None


def test_the_caption_of_a_ticked_box_is_not_taken_for_its_button(monkeypatch):
    box, button = at("checkbox", "", 10, 10, 20, label="Replace all in"), at("button", "Replace All", 10, 90)
    runner, press = Mock(settled=lambda: painted(at("button", "Replace all in:", 10, 10), button)), Mock()
    for name, stand_in in {"set_toggle": Mock(), "await_effect": Mock(), "_press": press}.items():
        monkeypatch.setattr(finding, name, stand_in)
    finding._replace_all(runner, painted(box, button), box)
    assert press.call_args.args[2] == button


@pytest.mark.parametrize(
    ("intent", "dialogs", "pressed", "name"),
    [
        (save_as("a.docx"), [FILE, FORMAT], ["Save As", "Save", "Use Word!"], "a.docx"),
        (save_as("small.jpg"), [FILE, OPTIONS], ["Export", "Save", "OK"], "small.jpg"),
        (save_as("PDF", "export"), [OPTIONS, FILE], ["Export", "OK", "Save"], "notes.pdf"),
    ],
)
def test_a_file_is_written_through_its_options(intent, dialogs, pressed, name):
    assert saving.save(runner_for(app := Editor(dialogs, takes_its_name)), intent)
    assert (app.pressed, app.fields, app.dialog) == (pressed, {"Name": name}, None)


def test_a_question_about_overwriting_is_left_to_the_person():
    with pytest.raises(StuckError, match="Replace it"):
        saving.save(runner_for(app := Editor([FILE, OVERWRITE])), save_as("a.txt"))
    assert app.dialog == OVERWRITE


def test_a_window_that_keeps_its_old_name_was_not_saved():
    with pytest.raises(StuckError, match="isn't called “list"):
        saving.save(runner_for(Editor([FILE])), save_as("list.txt"))


@pytest.mark.parametrize("name", ["March", ""])
def test_a_new_thing_gets_its_name_or_the_suggested_one(name):
    def act(app, button):
        app.text = app.fields.get("Name", "Sheet2") if button == "OK" else app.text

    values = (Value(name, 19, 24, "name"),) * bool(name)
    words = "add a sheet" + f" called {name}" * bool(name)
    intent = Intent("command", words, name="a sheet", goal="create", value=name, values=values)
    app = Editor([[("input", "Name", "Sheet2"), ("button", "Cancel"), ("button", "OK")]], act)
    assert commands.create(runner_for(app), intent)
    assert (app.text, app.dialog) == (name or "Sheet2", None)


@pytest.mark.parametrize("words", ["add a new layer", "create a new mask", "create a new layer called Sky"])
def test_a_plain_new_makes_nothing_of_another_kind(words, monkeypatch):
    monkeypatch.setitem(MENUS, "File", {"New...": None, "Save": None})
    with pytest.raises(AmbiguousError):
        commands.create(runner_for(app := MenuApp()), read_intents(words)[0])
    assert app.chosen == []


def test_a_file_is_opened_in_the_folder_that_is_named():
    def act(app, button):
        app.title = button if button == "list.txt" else app.title

    places, files = ([("td", name), ("button", "Cancel")] for name in ("Documents", "list.txt"))
    intent = Intent("command", "open list.txt in my Documents", name="list.txt in my Documents", goal="open")
    assert saving.open_file(runner_for(app := Editor([places, files], act)), intent)
    assert app.pressed == ["Open", "Documents", "list.txt"]
