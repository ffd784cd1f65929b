"""Giving a command, wherever the app keeps it: on view, in a menu, behind a tooltip or further down."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deskhand.core.errors import NotFoundError
from deskhand.core.text import quote, words_of
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, in_front, is_behind_a_dialog
from deskhand.tasks.fitting import fit
from deskhand.tasks.hiding_places import bring_into_view
from deskhand.tasks.menu_bar import titles_of
from deskhand.tasks.menus import Found, menus_of
from deskhand.tasks.pointing import Aim, is_settled
from deskhand.tasks.sight import named
from deskhand.tasks.walk import Walk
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
    walk: Walk,
    view: View,
    wordings: Sequence[str],
    step: Input,
    ahead: Sequence[str] = (),
    *,
    on: bool | None = None,
) -> Invoked:
    """`step` is the click that the ranker is asked about. `on` is how a setting is to end up."""
    aim = Aim(walk, step)

    def offer(now: View) -> Offer:
        choices, unsure = aim.offer(now)
        target = choices[0].target
        return choices, unsure or bool(
            target and target.tag in TOGGLE_TAGS and _may_undo(target, wordings[0], on)
        )

    def best(now: View) -> Element | None:
        ranking = aim.rank(now)[1]
        return ranking.candidates[0].element if is_settled(ranking) else None

    def is_there(now: View) -> bool:
        return (element := best(now)) is not None and element.source != "icon" and _may_command(element, now)

    if not is_there(view):
        if button := _button_for(view, wordings):
            return Invoked.by(walk.act_on(step, view, button, ahead))
        with menus_of(walk, view) as menus:
            found = menus.find(wordings)
            if found and on is not None and _may_undo(menus.item(found, walk.look()), wordings[0], on):
                found = replace(found, sure=False)
            if found and found.sure:
                menus.choose(found, ahead)
                return Invoked.from_menu(view, found)
        if not is_there(view := aim.with_tooltips(walk.look())):
            shown = bring_into_view(walk, view, lambda now: any(e.interactive for e in named(step, now)))
            view = shown or walk.look()
        if found and not is_there(view):
            with menus_of(walk, view) as menus:
                if menus.bar.open(found.path[:-1]):
                    menus.choose(found, ahead)
                    return Invoked.from_menu(view, found)
        if (element := best(view)) and not _may_command(element, view):
            raise NotFoundError(f"No command here matches {quote(step.target or '')}. Use its own words.")
    return Invoked.by(walk.act(step, offer, view, ahead))


def invoke_by_name(walk: Walk, words: str, ahead: Sequence[str] = ()) -> Invoked | None:
    """From a menu whose entry says these words. Otherwise nothing is chosen."""
    with menus_of(walk, view := walk.look()) as menus:
        if (found := menus.find([words], by_meaning=False)) is None or not found.sure:
            return None
        menus.choose(found, ahead)
    return Invoked.from_menu(view, found)


def is_ticked(walk: Walk, entry: Found) -> bool | None:
    """Opens its menu again to see. None if it has gone, as Show Sidebar does when it becomes Hide Sidebar."""
    with menus_of(walk, walk.settled()) as menus:
        bar = menus.bar
        is_open = bar.titles and bar.open(entry.path[:-1])
        row = bar.row(entry.path, view := walk.look()) if is_open else None
    return "checked" in row.state or _has_a_tick_icon(row, view) if row else None


def _has_a_tick_icon(row: Element, view: View) -> bool:
    """A bare tick or a radio's dot may be parsed as an icon. On Apply or Record, it is only a picture."""
    gutter = row.box._replace(x1=row.box.x1 - 3 * row.box.height, x2=row.box.x1)
    looks = (
        set(words_of(e.label)) for e in view.screen.elements if e.tag == "icon" and gutter.holds(e.box.centre)
    )
    return any(look & {"check", "record"} and look.isdisjoint(words_of(row.text)) for look in looks)


def _may_undo(control: Element, words: str, on: bool | None) -> bool:
    """Words that fit only in meaning don't tell whether its tick stands for them, or for their opposite."""
    return ("checked" in control.state) == on and not fit(words, [control.name]).sure


def _may_command(element: Element, view: View) -> bool:
    """A word in a document is no command, and a menu's title only leads to them."""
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
