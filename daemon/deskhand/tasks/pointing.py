"""One step on one control: among those on view, then those with only a tooltip, then those out of sight."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deskhand.actions.execute import execute, locator_for
from deskhand.actions.locator import Locator
from deskhand.actions.menu_titles import menu_buttons, titles_of
from deskhand.actions.popups import escape
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group, stripped_of
from deskhand.actions.words import WordMatcher
from deskhand.core.command import Command
from deskhand.core.targets import Target
from deskhand.engine.screen_reader import is_found_in_menu
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, has_open_menu
from deskhand.language.clauses import unquoted
from deskhand.tasks.menus import Menus, menus_of
from deskhand.tasks.search import bring_into_view, is_a_page
from deskhand.tasks.steps import matcher_for, take, with_tooltips
from deskhand_parsers.screen import Element

# A later step's target may be in a menu or dialog that the step before is still opening.
NEXT_TARGET_TIMEOUT = 4.0
_MENU_ENTRY = re.compile(r"(?:the )?(.+?)(?: (?:menu (?:item|entry|option)|command))?", re.I)


def point(runner: StepRunner, command: Command) -> StepResult:
    """Executes a command on the control that its words name, wherever the window keeps that."""
    if command.words is None:
        return take(runner, command, locator_for(runner, command, runner.plan.earlier or runner.look()))
    words = matcher_for(runner, command)
    view = _await_target(runner, words)
    if _has_suggestions(runner, view) and not words.best(view):
        escape(runner)
        view = runner.settled()
    if not words.shows(view) and (button := _menu_button(command.words, view)):
        return take(
            runner, command, Locator.by(lambda now: _menu_button(command.words or "", now) or button, view)
        )
    if words.best(view):
        return take(runner, command, Locator.by_words(words, with_tooltips(runner, words, view)))
    return _out_of_sight(runner, words, view)


def _out_of_sight(runner: StepRunner, words: WordMatcher, view: View) -> StepResult:
    """Tries the index, tooltips, menus, tabs and lists. On a page, its own length comes before the menus."""
    command, said = words.command, words.command.words or ""
    entry = _MENU_ENTRY.fullmatch(said) if command.action == "click" else None
    names = [unquoted(entry[1])] if entry else []
    if not (names and Menus(runner, view).listed(names, exactly=True)):
        may_be_an_icon = any(each.element.tag == "icon" for each in words.rank(view)[1].candidates[:3])
        with runner.searching(0.6 if may_be_an_icon else 0.3):
            view = with_tooltips(runner, words, view)
    if is_a_page(view) and not words.best(view):
        with runner.searching(0.8):
            view = bring_into_view(runner, view, words.shows, said) or runner.look()
    if not words.best(view):
        with menus_of(runner, view) as menus, runner.searching(1 if is_a_page(view) else 0.7):
            if names and (found := menus.find(names, exactly=True)):
                return menus.choose(found)
        view = runner.look()
        view = view if is_a_page(view) else bring_into_view(runner, view, words.shows, said) or runner.look()
    return take(runner, command, Locator.by_words(words, view))


def _menu_button(words: str, view: View) -> Element | None:
    """Returns the window's main menu button, if the words ask for that and no more."""
    is_meant = group("main_menu").are(stripped_of(words, "control_kinds", "glue"))
    return next(iter(menu_buttons(view)), None) if is_meant and not titles_of(view) else None


def follow(runner: StepRunner, names: Sequence[str]) -> None:
    """Follows "File > Export > PDF". Its first name may itself be out of sight."""
    first = Command.click(f'"{names[0]}"', after_verb=True)
    if not (words := matcher_for(runner, first)).shows(_await_target(runner, words)):
        point(runner, first)
        names = names[1:]
    execute(runner, Command(action="menu", path=tuple(Target(text=unquoted(name)) for name in names)))


def _has_suggestions(runner: StepRunner, view: View) -> bool:
    """Whether the last step's typing opened a list, which may cover the next control."""
    last = runner.steps[-1].proposal if runner.steps else None
    return bool(last and last.step.writes and has_open_menu(view) and not has_open_menu(last.view))


def _newly_opened(runner: StepRunner) -> View | None:
    """Returns a look at a menu that the last step opened. In an older one, a loose match may mislead."""
    last = runner.steps[-1].proposal if runner.steps else None
    if (
        last
        and (view := runner.look_in_menus())
        and view.snapshot.windows[0] not in last.view.snapshot.windows
    ):
        return view
    return None


def _await_target(runner: StepRunner, words: WordMatcher) -> View:
    """Uses the earlier view if it will do, but only a fresh one can show that the target is absent."""
    if (view := runner.plan.earlier) and words.rank(view)[1].literal:
        return view
    if (view := _newly_opened(runner)) and is_found_in_menu(words.rank(view)[1], view):
        return view
    view = runner.look()
    return (
        view if words.shows(view) or not runner.steps else runner.await_view(words.shows, NEXT_TARGET_TIMEOUT)
    )
