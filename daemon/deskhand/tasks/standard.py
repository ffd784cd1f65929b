"""The commands that most apps have, such as Undo and Save: gives each in the quickest safe way."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from deskhand.actions.app_names import Name
from deskhand.actions.execute import execute, locator_for
from deskhand.actions.runner import StepRunner
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.keys import Chord, Direction
from deskhand.core.text import words_of
from deskhand.desktop.apps import kinds_of
from deskhand.desktop.clipboard import Clipboard
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import NO_GUESSING, captions_of, chord_for, is_called
from deskhand.tasks import ends, proofs
from deskhand.tasks.invoking import invoke_entry
from deskhand.tasks.menus import listed
from deskhand.tasks.proofs import Given
from deskhand.tasks.steps import Handler, click, take
from deskhand_parsers.screen import FIELD_TAGS, Element

PROOFS: dict[Goal, Callable[[Given], None]] = {
    **dict.fromkeys(("undo", "redo", "paste", "delete", "select_all"), proofs.changed),
    **dict.fromkeys(("bold", "italic", "underline"), proofs.changed),
    **dict.fromkeys(
        ("new_tab", "close_tab", "next_tab", "previous_tab", "back", "forward"), proofs.shows_another
    ),
    **dict.fromkeys(("zoom_in", "zoom_out", "zoom_reset"), proofs.zoomed),
    **dict.fromkeys(("cut", "copy"), proofs.copied),
    "new_document": proofs.shows_another,
    "save": proofs.saved,
    "print": proofs.opened_dialog,
    "reload": proofs.reloaded,
    "bookmark": proofs.bookmarked,
    "full_screen": proofs.resized,
}
STYLES = ("bold", "italic", "underline")
_ON_THE_SELECTION = ("cut", "copy", "delete", *STYLES)
_WHEEL_ZOOMS = frozenset({"office", "image_editor"})
# What a person calls the thing at hand, in English, German, Spanish, French and Portuguese.
_SELECTION = re.compile(r"sele[cç]\w+|highlighted|auswahl|ausgewahlt\w*|markier\w+|te?xt[eo]?|it|isso|eso|ca")
_EVERYTHING = re.compile(r"all|everything|whole|entire|alles?|ganze[ns]?|tod[oa]|toute?|tudo")
_PAGE = re.compile(r"(?:web)?(?:pag(?:e|ina)|seite|site)|tab|reiter|pestana|onglet|aba|guia|separador|one")
_DOCUMENT = re.compile(
    rf"{_PAGE.pattern}|{_SELECTION.pattern}|{_EVERYTHING.pattern}|do[ck]ument[eo]?|doc|file|datei|ar[cq][hu]ivo"
    r"|fich(?:ier|eiro|ero)|changes|anderungen|cambios|modifications|alteracoes|work|arbeit|trabajo|travail|trabalho"
    r"|(?:spread)?sheet|workbook|presentation|letter|notes?|view|ansicht|vista|vue|folder|zoom|size|blank|empty"
)


def give(runner: StepRunner, key: str, ahead: Sequence[str] = ()) -> StepResult | None:
    """Sends a command of the table of usual ones, and proves nothing. None if the app has no such command.

    It takes the app's own shortcut, or else the usual one, a button on view, or an entry of the menus.
    """
    view, captions = runner.plan.earlier or runner.look(), captions_of(key, runner.plan.language)
    if key in ("cut", "copy", "paste"):
        runner.engine.sender.return_clipboard()  # typing may have borrowed it
    button, kinds = _button(view, key), _kinds(view)
    entry = listed(runner, view, captions) if front(view).kind == "window" else None
    # In a form or a list, the Delete key seldom does what its Delete button does.
    usual = None if key == "delete" and button and button.text else chord_for(key, kinds)
    if chord := (entry and entry.shortcut) or usual:
        return _press(runner, view, key, chord, ahead)
    if key in ("zoom_in", "zoom_out") and _WHEEL_ZOOMS.intersection(kinds):
        way: Direction = "up" if key == "zoom_in" else "down"
        turn = Command(action="scroll", direction=way, notches=1, held=("mod",), caption=_name(key))
        return take(runner, turn, locator_for(runner, turn, view), ahead)
    if button:
        return click(runner, view, button, ahead)
    return runner.steps[-1] if invoke_entry(runner, captions, ahead) else None


def run(runner: StepRunner, intent: Intent) -> bool:
    """Gives the command for what is selected or shown, and waits for its goal."""
    if not _aim(runner, intent):
        return False
    view = runner.plan.earlier = runner.plan.earlier or runner.look()
    if intent.goal in STYLES and (button := _button(view, intent.goal)) and "checked" in button.state:
        runner.said.append(f"{_name(intent.goal)} is on already.")
        return True
    stamp = Clipboard().stamp() if intent.goal in ("cut", "copy") else None
    state = proofs.state_of(runner, front(view)) if intent.goal == "full_screen" else None
    if (result := give(runner, intent.goal)) is None:
        return False
    given = Given(runner, intent.goal, view, result, _kinds(view), stamp, state)
    PROOFS[intent.goal](given)
    runner.said[-1:] = [result.report, *given.remarks]
    return True


def full_screen(runner: StepRunner, intent: Intent) -> bool:
    """Takes the app's own way in or out where it has a shortcut, and otherwise the desktop's."""
    view = runner.plan.earlier = runner.plan.earlier or runner.look()
    if Name.of(intent.name).key and not _is_only(_PAGE, intent.name):
        return False
    if listed(runner, view, captions_of("full_screen")) or chord_for("full_screen", _kinds(view)):
        return run(runner, intent)
    is_full = proofs.state_of(runner, front(view)) == "full_screen"
    execute(runner, Command(action="arrange", arrangement="restore" if is_full else "full_screen"))
    return True


def go_to_end(runner: StepRunner, intent: Intent) -> bool:
    view = runner.plan.earlier or runner.look()
    pane = _the_one_called(intent.place, view)
    kinds, direction = _kinds(view), ends.DIRECTIONS[intent.goal]
    if not pane and (chord := chord_for(intent.goal, kinds)):
        result = _press(runner, view, intent.goal, chord)
        # Nothing moves if it is there already, or if a toolbar's box has the caret. The wheel tells which.
        if "spreadsheet" in kinds or runner.differs(view.snapshot, runner.snapshot(), front(view).box):
            result.verified, runner.said[-1] = True, replace(result, verified=True).report
            return True
        del runner.said[-1]
    ends.scroll_to_end(runner, direction, _name(intent.goal), pane)
    return True


def _aim(runner: StepRunner, intent: Intent) -> bool:
    """Selects what the command is for, where the words name that. False if they name something else."""
    goal, name = intent.goal, intent.name
    if goal in _ON_THE_SELECTION:
        if intent.value or not _is_only(_DOCUMENT, intent.place):
            return False
        if any(map(_EVERYTHING.fullmatch, words_of(name))):
            return _is_only(_DOCUMENT, name) and give(runner, "select_all", [_name(goal)]) is not None
        return _is_only(_SELECTION, name)
    if intent.value:
        return False
    if goal in ("paste", "select_all"):
        is_here = _is_only(_DOCUMENT, intent.place)
        return is_here or _click_on(runner, intent.place, lambda e: e.tag in FIELD_TAGS, goal)
    if goal == "close_tab" and (Name.of(name).says_other or not _is_only(_PAGE, name)):
        return _click_on(runner, name, lambda e: e.tag == "tab", goal)
    if goal in ("back", "forward", "next_tab", "previous_tab", "new_tab"):
        return _is_only(_PAGE, name)
    titled = set(Name.of(name).words) <= set(Name.of(front(runner.plan.earlier or runner.look()).title).words)
    return goal in ("undo", "redo") or titled or _is_only(_DOCUMENT, name)


def _is_only(pattern: re.Pattern[str], name: str) -> bool:
    return all(map(pattern.fullmatch, Name.of(name).words))


def _click_on(runner: StepRunner, words: str, fits: Callable[[Element], bool], goal: Goal) -> bool:
    view = runner.plan.earlier or runner.look()
    if (element := _the_one_called(words, view)) is None or not fits(element):
        return False
    click(runner, view, element, [_name(goal)], words)
    return True


def _the_one_called(words: str, view: View) -> Element | None:
    found = named(Command.click(words, after_verb=True), view) if Name.of(words).key else []
    return found[0] if len(found) == 1 and found[0] in in_front(view) else None


def _press(runner: StepRunner, view: View, key: str, chord: Chord, ahead: Sequence[str] = ()) -> StepResult:
    command = Command(action="press", text="+".join(chord), caption=_name(key))
    return take(runner, command, locator_for(runner, command, view), ahead)


def _kinds(view: View) -> tuple[str, ...]:
    """An app's chords are for its documents, and not for its dialogs."""
    window = front(view)
    return tuple(kind for kind in kinds_of(window) if window.kind == "window" or kind in NO_GUESSING)


def _button(view: View, key: str) -> Element | None:
    """Returns the only control on view that has the command's name. A name guessed from a look is none."""
    usable = (e for e in in_front(view) if e.source != "icon" and "disabled" not in e.state)
    found = [e for e in usable if e.tag in ("button", "icon", "a", "checkbox") and is_called(key, e.name)]
    return found[0] if len(found) == 1 else None


def _name(key: str) -> str:
    return captions_of(key)[0]


HANDLERS: dict[Goal, Handler] = {
    **dict.fromkeys(PROOFS, run),
    "full_screen": full_screen,
    "top": go_to_end,
    "bottom": go_to_end,
}
