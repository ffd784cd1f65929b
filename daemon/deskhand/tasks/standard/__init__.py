"""The commands that most apps have, such as Undo and Save: gives each in the quickest safe way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from deskhand.actions.app_names import Name
from deskhand.actions.execute import execute, locator_for
from deskhand.actions.grids.selection import sheet_in_front
from deskhand.actions.locator import Locator
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.documents import document_in
from deskhand.actions.widgets.styles import STYLES, gain
from deskhand.actions.wording import group
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.keys import Chord, Direction
from deskhand.desktop.apps import kinds_of
from deskhand.desktop.clipboard import Clipboard
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import NO_GUESSING, captions_of, chord_for, is_called
from deskhand.tasks import answers
from deskhand.tasks.invoking import invoke_entry
from deskhand.tasks.menus import listed
from deskhand.tasks.standard import aims, ends, proofs
from deskhand.tasks.standard.proofs import Given
from deskhand.tasks.steps import Handler, click, take
from deskhand_parsers.screen import FIELD_TAGS, Element

PROOFS: dict[Goal, Callable[[Given], None]] = {
    **dict.fromkeys(("undo", "redo", "paste", "delete", "select_all"), proofs.changed),
    **dict.fromkeys(("bold", "italic", "underline"), proofs.restyled),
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
_ON_THE_SELECTION = ("cut", "copy", "delete", *STYLES)
_ON_A_PAGE = ("back", "forward", "new_tab", "close_tab", "next_tab", "previous_tab")
_HAVE_A_HISTORY = frozenset({"browser", "file_manager"})
_WHEEL_ZOOMS = frozenset({"office", "image_editor"})


def give(runner: StepRunner, key: str, ahead: Sequence[str] = ()) -> StepResult | None:
    """Sends a command of the table of usual ones, and proves nothing. None if the app has no such command.

    It takes the app's own shortcut, or else the usual one, a button on view, or an entry of the menus.
    """
    view, captions = _view(runner), captions_of(key, runner.plan.language)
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
    goal, view = intent.goal, _view(runner)
    if goal == "save" and "browser" in _kinds(view) and not group("a_page").are(intent.words.split()[-1]):
        return _save_form(runner, intent)
    button = _button(view, goal) if goal in STYLES else None
    if button and "checked" in button.state and aims.wants_the_style(intent):
        runner.said.append(f"{_name(goal)} is on already.")
        return True
    stamp = Clipboard().stamp() if goal in ("cut", "copy") else None
    was_full = goal == "full_screen" and proofs.is_full_screen(runner, front(view))
    key = "new_document" if goal == "new_tab" and _new_is_a_tab(runner) else goal
    if (result := give(runner, key)) is None:
        return False
    line = len(runner.said) - 1
    PROOFS[goal](Given(runner, goal, view, result, _kinds(view), stamp, was_full))
    runner.said[line] = result.report
    if goal in STYLES:
        _toggle_back_if_so(runner, intent, view)
    return True


def _toggle_back_if_so(runner: StepRunner, intent: Intent, before: View) -> None:
    """Gives a style's command again where the text was as wanted already, and has now lost that."""
    sheet = sheet_in_front(runner, before)
    if (area := sheet.body if sheet else document_in(before)) is None:
        return
    now = runner.settled()
    change = gain(STYLES[intent.goal], before.snapshot.crop(area), now.snapshot.crop(area))
    if change == (-1 if aims.wants_the_style(intent) else 1) and (result := give(runner, intent.goal)):
        proofs.restyled(Given(runner, intent.goal, now, result, _kinds(now)))
        runner.said[-1] = result.report


def _save_form(runner: StepRunner, intent: Intent) -> bool:
    """A browser's own Save keeps a copy of the page, and none of what was entered in it."""
    if not answers.submit(runner, replace(intent, words=captions_of("save", intent.language)[0])):
        raise NotFoundError(
            "The page has no button that saves.", fix="Name its button, or say “save the page”."
        )
    return True


def new_tab(runner: StepRunner, intent: Intent) -> bool:
    """Opens an empty tab, or a link or a folder in a tab of its own, as the middle button does."""
    if aims.names_only(aims.PAGE, intent.name):
        return run(runner, intent)
    view = _view(runner)
    if _HAVE_A_HISTORY.isdisjoint(_kinds(view)) or not (link := aims.the_one_called(intent.name, view)):
        return False
    command = Command(action="middle_click", words=link.name, after_verb=True)
    result = take(runner, command, Locator.picked(view, link))
    proofs.has_another_tab(Given(runner, intent.goal, view, result, _kinds(view)))
    runner.said[-1] = result.report
    return True


def full_screen(runner: StepRunner, intent: Intent) -> bool:
    """Takes the app's own way in or out where it has one, and otherwise the desktop's."""
    view, wanted = _view(runner), aims.turns_on(intent)
    if not aims.names_the_document(intent.name, view):
        return False
    if proofs.is_full_screen(runner, front(view)) == wanted:
        runner.said.append(
            "It has the full screen already." if wanted else "It doesn't have the full screen."
        )
    elif listed(runner, view, captions_of("full_screen")) or chord_for("full_screen", _kinds(view)):
        return run(runner, intent)
    else:
        execute(runner, Command(action="arrange", arrangement="full_screen" if wanted else "restore"))
    return True


def go_to_end(runner: StepRunner, intent: Intent) -> bool:
    view = _view(runner)
    pane = None if aims.names_only(aims.DOCUMENT, intent.place) else aims.the_one_called(intent.place, view)
    if not pane and (chord := chord_for(intent.goal, kinds := _kinds(view))):
        result = _press(runner, view, intent.goal, chord)
        # Nothing moves if it is there already, or if a toolbar's box has the caret. The wheel tells which.
        if "spreadsheet" in kinds or runner.differs(view.snapshot, runner.snapshot(), front(view).box):
            result.verified = True
            runner.said[-1] = result.report
            return True
        del runner.said[-1]
    ends.scroll_to_end(runner, ends.DIRECTIONS[intent.goal], _name(intent.goal), pane)
    return True


def _aim(runner: StepRunner, intent: Intent) -> bool:
    """Selects what the command is for, where the words name that. False if they name something else."""
    goal, name, is_here = intent.goal, intent.name, aims.names_only(aims.DOCUMENT, intent.place)
    if intent.value:
        return False
    if goal in ("paste", "select_all"):
        return is_here or _click_on(runner, intent.place, FIELD_TAGS, goal)
    if goal in _ON_THE_SELECTION and is_here and aims.is_for_everything(intent):
        return aims.names_only(aims.DOCUMENT, name) and give(runner, "select_all", [_name(goal)]) is not None
    if goal in _ON_THE_SELECTION:
        is_named = aims.names_some_text(intent, _view(runner))
        return is_here and aims.names_only(aims.SELECTION, name) and not is_named
    if goal == "close_tab" and (aims.is_for_everything(intent) or Name.of(name).says_other):
        return False
    # The next page of a document or of some results is not the next in the history.
    if goal in ("back", "forward") and Name.of(intent.words).says_other:
        has_history = not _HAVE_A_HISTORY.isdisjoint(_kinds(_view(runner)))
        return goal == "back" and has_history and aims.names_only(aims.PAGE, name)
    if goal in _ON_A_PAGE:
        return aims.names_only(aims.PAGE, name) or (
            goal == "close_tab" and _click_on(runner, name, {"tab"}, goal)
        )
    return goal in ("undo", "redo") or aims.names_the_document(name, _view(runner))


def _new_is_a_tab(runner: StepRunner) -> bool:
    """Whether it is an editor whose menus have a New, but no New Tab."""
    if "text_editor" not in _kinds(view := _view(runner)) or _button(view, "new_tab"):
        return False
    has_tab, has_new = (listed(runner, view, captions_of(key)) for key in ("new_tab", "new_document"))
    return bool(has_new and not has_tab)


def _click_on(runner: StepRunner, words: str, tags: Collection[str], goal: Goal) -> bool:
    if (element := aims.the_one_called(words, view := _view(runner))) is None or element.tag not in tags:
        return False
    click(runner, view, element, [_name(goal)], words)
    return True


def _view(runner: StepRunner) -> View:
    """Looks once for all that comes before the next input."""
    runner.plan.earlier = runner.plan.earlier or runner.settled()
    return runner.plan.earlier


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
    "new_tab": new_tab,
    "full_screen": full_screen,
    "top": go_to_end,
    "bottom": go_to_end,
}
