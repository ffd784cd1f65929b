"""Giving a command, wherever the app keeps it: on view, in a menu, behind a tooltip or further down."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deskhand.actions.captions import fit
from deskhand.actions.locator import Locator
from deskhand.actions.menu_bar import titles_of
from deskhand.actions.runner import StepRunner
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.text import quote, words_of
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, in_front, is_behind_a_dialog
from deskhand.tasks.menus import Found, menus_of
from deskhand.tasks.search import bring_into_view
from deskhand.tasks.steps import matcher_for, take, with_tooltips
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import TOGGLE_TAGS, Element


@dataclass(frozen=True)
class Invoked:
    before: View
    caption: str
    button: Box | None = None
    entry: Found | None = None

    @property
    def path(self) -> tuple[str, ...]:
        return self.entry.path if self.entry else (self.caption,)

    @classmethod
    def by(cls, result: StepResult) -> Invoked:
        proposal = result.proposal
        assert proposal is not None and proposal.target is not None
        return cls(
            proposal.view, proposal.target.name, proposal.box if proposal.target.tag == "button" else None
        )

    @classmethod
    def from_menu(cls, before: View, entry: Found) -> Invoked:
        return cls(before, entry.path[-1], entry=entry)


def invoke(
    runner: StepRunner,
    view: View,
    wordings: Sequence[str],
    command: Command,
    ahead: Sequence[str] = (),
    *,
    on: bool | None = None,
) -> Invoked:
    """Clicks the control or the menu entry for these wordings.

    `command` is the click that the ranker is asked about. `on` is how a setting is to end up.
    """
    words = matcher_for(runner, command)

    def offer(step: Input, now: View) -> Offer:
        choices, unsure = Locator.by_words(words).offer(step, now)
        target = choices[0].target
        return choices, unsure or bool(
            target and target.tag in TOGGLE_TAGS and _may_undo(target, wordings[0], on)
        )

    def is_there(now: View) -> bool:
        return (
            (element := words.best(now)) is not None
            and element.source != "icon"
            and _may_command(element, now)
        )

    if not is_there(view):
        if button := _button_for(view, wordings):
            return Invoked.by(take(runner, command, Locator.picked(view, button), ahead))
        with menus_of(runner, view) as menus:
            found = menus.find(wordings)
            if found and on is not None and _may_undo(menus.item(found, runner.look()), wordings[0], on):
                found = replace(found, sure=False)
            if found and found.sure:
                menus.choose(found, ahead)
                return Invoked.from_menu(view, found)
        if not is_there(view := with_tooltips(runner, words, runner.look())):
            shown = bring_into_view(runner, view, lambda now: any(e.interactive for e in named(command, now)))
            view = shown or runner.look()
        if found and not is_there(view):
            with menus_of(runner, view) as menus:
                if menus.bar.open(found.path[:-1]):
                    menus.choose(found, ahead)
                    return Invoked.from_menu(view, found)
        if (element := words.best(view)) and not _may_command(element, view):
            raise NotFoundError(f"No command here matches {quote(command.words or '')}. Use its own words.")
    return Invoked.by(take(runner, command, Locator(offer, view), ahead))


def invoke_by_name(runner: StepRunner, words: str, ahead: Sequence[str] = ()) -> Invoked | None:
    """Chooses the menu entry that says these words, if there is one."""
    with menus_of(runner, view := runner.look()) as menus:
        if (found := menus.find([words], by_meaning=False)) is None or not found.sure:
            return None
        menus.choose(found, ahead)
    return Invoked.from_menu(view, found)


def is_ticked(runner: StepRunner, entry: Found) -> bool | None:
    """Opens the entry's menu to see its tick. None if it has gone, as Show Sidebar does for Hide Sidebar."""
    with menus_of(runner, runner.settled()) as menus:
        bar = menus.bar
        is_open = bar.titles and bar.open(entry.path[:-1])
        row = bar.row(entry.path, view := runner.look()) if is_open else None
    return "checked" in row.state or _has_a_tick_icon(row, view) if row else None


def _has_a_tick_icon(row: Element, view: View) -> bool:
    """Whether its tick or dot was parsed as an icon. On Apply or Record, that is only a picture."""
    gutter = row.box._replace(x1=row.box.x1 - 3 * row.box.height, x2=row.box.x1)
    looks = (
        set(words_of(e.label)) for e in view.screen.elements if e.tag == "icon" and gutter.holds(e.box.centre)
    )
    return any(look & {"check", "record"} and look.isdisjoint(words_of(row.text)) for look in looks)


def _may_undo(control: Element, words: str, on: bool | None) -> bool:
    """Whether a click might undo what is asked: a match by meaning doesn't tell what its tick stands for."""
    return ("checked" in control.state) == on and not fit(words, [control.name]).sure


def _may_command(element: Element, view: View) -> bool:
    """Whether it can be a command. A word in a document is none, and a menu's title only leads to them."""
    documents = (e.box for e in in_front(view) if e.tag == "textarea" and e != element)
    return not (
        any(box.holds(element.box.centre) for box in documents)
        or any(title.box == element.box for title in titles_of(view))
        or is_behind_a_dialog(element, view)
    )


def _button_for(view: View, wordings: Sequence[str]) -> Element | None:
    buttons = [e for e in in_front(view) if e.tag in ("button", "a") and e.name and "disabled" not in e.state]
    fitting = ([b for b in buttons if b.source != "icon" and fit(words, [b.name]).sure] for words in wordings)
    return next((found[0] for found in fitting if len(found) == 1), None)
