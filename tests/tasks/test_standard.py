"""Standard commands: which chord each app gets, and what counts as proof."""

import sys
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

import pytest

from deskhand.actions.execute import execute
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError
from deskhand.desktop.clipboard import Clipboard
from deskhand.language.intents import Intent, read_intents
from deskhand.language.usual import LANGUAGES, _table, captions_of, chord_for
from deskhand.tasks import passages, standard
from deskhand.tasks.standard import aims, ends, proofs
from deskhand_parsers.geometry import Box
from deskhand_parsers.lines import Word
from tests.support.in_memory import App, handle, run_on
from tests.support.installed import install
from tests.support.painted import WINDOW, at, painted

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the chords are those of Linux")


class Editor(App):
    """Shows `text`, and after an input whatever `reaction` has made of it."""

    def __init__(self, app, title="notes.txt", reaction=lambda self: None, extras=()):
        super().__init__()
        self.app, self.title, self.reaction, self.extras = app, title, reaction, extras
        self.text, self.copies = "Dear Ada", 0

    def view(self):
        window = replace(WINDOW, app=self.app, title=self.title)
        return painted(at("text", self.text, 20, 100, 300), *self.extras, windows=[window])

    def receive(self, proposal):
        self.reaction(self)


def edits(app):
    app.text += "!?"


@pytest.fixture(autouse=True)
def _quick(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch)
    monkeypatch.setattr(standard, "listed", lambda *_: None)
    monkeypatch.setattr(standard, "invoke_entry", lambda *_: None)
    monkeypatch.setattr("deskhand.actions.execute.STIR_TIMEOUT", 0)
    monkeypatch.setattr("deskhand.actions.runner.EFFECT_TIMEOUT", 0)
    monkeypatch.setattr("deskhand.actions.runner.PLANNER_STILL_FOR", 0)
    monkeypatch.setattr(proofs, "poll", lambda probe, seconds: probe())
    monkeypatch.setattr(ends, "MOVE_TIMEOUT", 0)


def say(app, goal, **spans):
    handled, _ = handle(run_on(app), standard.HANDLERS, goal, **spans)
    return [proposal.summary for proposal in app.received] if handled else app.received or None


def test_every_chord_of_the_table_can_be_read_and_each_goal_has_five_languages():
    kinds = {kind for row in _table().values() for kind in row.get("chords", ())}
    assert all(chord_for(key, [kind]) != () for key in _table() for kind in kinds)
    assert all(set(LANGUAGES) <= set(_table()[goal]) for goal in standard.PROOFS)
    assert captions_of("undo", "de")[:2] == ["Rückgängig", "Undo"]


@pytest.mark.parametrize(
    ("app", "goal", "proposed"),
    [
        ("Tk", "undo", "Undo (Ctrl+Z)"),
        ("Pad", "redo", "Redo (Ctrl+Shift+Z)"),
        ("suite-writer", "redo", "Redo (Ctrl+Y)"),
        ("suite-writer", "bold", "Bold (Ctrl+B)"),
        ("Surf", "zoom_in", "Zoom In (Ctrl+Plus)"),
        ("suite-calc", "zoom_out", "Zoom Out (Ctrl+Wheel)"),
    ],
)
def test_the_usual_chord_is_proposed_as_what_it_is(app, goal, proposed):
    assert say(Editor(app, reaction=edits), goal) == [proposed]


@pytest.mark.parametrize(
    ("app", "goal"),
    [
        ("Term", "copy"),
        ("Far", "undo"),
        ("Pad", "reload"),
        ("Pad", "new_tab"),
        ("Burrow", "bookmark"),
        ("Surf", "bold"),
    ],
)
def test_no_chord_is_guessed_where_it_may_mean_something_else(app, goal, monkeypatch):
    monkeypatch.setattr(Clipboard, "stamp", lambda _: 0)
    assert say(Editor(app, reaction=edits), goal) is None


def test_the_apps_own_shortcut_is_no_guess_even_in_a_terminal(monkeypatch):
    monkeypatch.setattr(standard, "listed", lambda *_: SimpleNamespace(shortcut=("ctrl", "shift", "v")))
    assert say(Editor("Term", reaction=edits), "paste") == ["Paste (Ctrl+Shift+V)"]


@pytest.mark.parametrize(
    ("goal", "spans"),
    [
        ("print", {"name": "page 2"}),
        ("save", {"name": "the picture"}),
        ("bold", {"value": "Ada"}),
        ("back", {"words": "go to the previous page"}),
        ("delete", {"name": "all the rows of May"}),
        ("close_tab", {"name": "the other tabs"}),
    ],
)
def test_words_that_name_something_else_are_left_to_others(goal, spans):
    app = Editor(
        "Surf" if goal == "close_tab" else "suite-writer", "Letter", edits, [at("button", "Back", 0, 0)]
    )
    assert say(app, goal, **spans) is None


def test_a_link_opens_in_a_tab_by_the_middle_button():
    link, tab = at("a", "Terms", 20, 300), at("tab", "Terms of sale", 200, 0)
    with pytest.raises(DeskhandError, match="nothing was seen to change"):
        say(Editor("Surf", extras=[link]), "new_tab", name="Terms")
    app = Editor("Surf", reaction=lambda app: app.extras.append(tab), extras=[link])
    assert say(app, "new_tab", name="Terms") == ["Middle-click link “Terms”"]


def test_everything_is_selected_first():
    for spans in ({"name": "all of this text"}, {"words": "mach alles kursiv"}):
        said = say(Editor("suite-writer", reaction=edits), "italic", **spans)
        assert said == ["Select All (Ctrl+A)", "Italic (Ctrl+I)"]


@pytest.mark.parametrize(
    ("words", "goal"),
    [
        ("copy the whole document", "copy"),
        ("kopiere den gesamten Text", "copy"),
        ("the print dialog", "print"),
        ("copy all layers", "command"),
        ("copy", "command"),
        ("delete all", "command"),
    ],
)
def test_a_caption_that_the_reader_missed_is_recognised(words, goal):
    assert aims.recognised(Intent("command", words)).goal == goal


def test_a_word_of_the_document_is_not_taken_for_the_selection(monkeypatch):
    monkeypatch.setattr(standard.aims, "words_in", lambda _: [Word("flat", Box(0, 0, 30, 12))])
    assert say(Editor("suite-writer", reaction=edits), "bold", words="make every flat bold") is None
    assert say(Editor("suite-writer", reaction=edits), "bold", words="make this bold, not flat")


def test_an_entry_for_the_list_gets_a_line_at_its_end():
    app = Editor("Pad", reaction=edits)
    runner = StepRunner(run_on(app), Command(action="do", timeout=0))
    with mock.patch.object(passages, "copy_selection", return_value="a"):
        assert passages.add_to_list(runner, read_intents("add tea to my shopping list")[0])
    assert (app.received[0].step.keys, app.received[-1].step.text) == (("ctrl", "end"), "\ntea")
    assert not passages.add_to_list(runner, read_intents("type tea")[0])


def test_a_style_that_is_on_is_not_turned_off():
    bold = at("button", "Bold", 0, 0, state=frozenset({"checked"}))
    assert say(Editor("suite-writer", extras=[bold]), "bold") == []
    assert say(Editor("suite-writer", reaction=edits, extras=[bold]), "bold", words="quita la negrita")


def test_a_style_that_only_lights_its_button_is_not_done():
    app = Editor("suite-writer", extras=[at("button", "B", 0, 0)])
    app.reaction = lambda app: setattr(app, "extras", [at("button", "[B]", 0, 0)])
    with pytest.raises(DeskhandError, match="Select the text first"):
        say(app, "bold")


def test_the_full_screen_is_not_entered_by_words_that_leave_it():
    assert say(Editor("Surf"), "full_screen", words="exit full screen") == []


def test_a_command_that_changes_nothing_is_not_done():
    with pytest.raises(DeskhandError, match="nothing was seen to change"):
        say(Editor("Pad"), "undo")


def test_a_copy_is_proven_by_the_clipboard_and_not_by_the_screen(monkeypatch):
    app = Editor("Pad", reaction=edits)
    monkeypatch.setattr(Clipboard, "stamp", lambda _: app.copies)
    with pytest.raises(DeskhandError, match="nothing came into the clipboard"):
        say(app, "copy")
    app.reaction = lambda app: setattr(app, "copies", 1)
    assert say(app, "copy")


@pytest.mark.parametrize(
    "title", ["*notes.txt - Pad", "notes.txt * — Pad", "• notes.txt", "notes.txt [modified]"]
)
def test_a_save_is_proven_by_the_titles_mark(title):
    with pytest.raises(DeskhandError, match="mark of unsaved work"):
        say(Editor("Pad", title, edits), "save")
    assert say(Editor("Pad", title, lambda app: setattr(app, "title", "notes.txt")), "save") == [
        "Save (Ctrl+S)"
    ]


def test_a_save_after_typing_must_show_somewhere():
    def type_and_save(app):
        runner = StepRunner(run_on(app), Command(action="do", timeout=0))
        execute(runner, Command(action="type", text="hello", verify="none"))
        return standard.run(runner, Intent("command", "save", goal="save"))

    assert type_and_save(Editor("suite-writer", reaction=edits))
    with pytest.raises(DeskhandError, match="nothing was seen to change"):
        type_and_save(Editor("suite-writer"))


def test_in_a_browser_save_is_the_page_s_own_button():
    button = at("button", "Save changes", 20, 200)
    assert say(Editor("chromium", reaction=edits, extras=[button]), "save") == ["Click button “Save changes”"]
    with pytest.raises(DeskhandError, match="no button that saves"):
        say(Editor("chromium"), "save")


def test_without_a_mark_a_save_must_bring_no_question_and_no_complaint():
    assert say(Editor("suite-writer"), "save", name="my changes")
    for extra in (at("button", "Cancel", 20, 200), at("text", "Error: the disk is full", 20, 200, 300)):
        with pytest.raises(DeskhandError, match="Stuck"):
            say(Editor("suite-writer", reaction=lambda app, e=extra: setattr(app, "extras", [e])), "save")


@pytest.mark.parametrize("length", [0, 3])
def test_the_wheel_turns_until_nothing_moves_whatever_the_title_does(length):
    def scrolls(app):
        place = min(len(app.received), length)
        app.text, app.title = ("Dear Ada", "notes.txt") if not place else ("W" * 3 * place, f"At {place}")

    app = Editor("Surf", reaction=scrolls, extras=[at("select", "Size", 250, 300)])
    assert say(app, "bottom") == ["Go to the bottom (Wheel)"] * (length + 1)
    assert not any(250 <= proposal.point[0] < 360 for proposal in app.received)
