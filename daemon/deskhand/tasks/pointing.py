"""One step on one control: among those on view, then those with only a tooltip, then those out of sight."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from deskhand.engine.engine import LOOK_AGAIN_AFTER, NEXT_TARGET_TIMEOUT, Offer, offer_of
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import is_found_in_menu
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, has_open_menu
from deskhand.language.clauses import unquoted
from deskhand.ranking.results import Candidate, Ranking
from deskhand.tasks.crosses import asks_to_close, with_close_buttons
from deskhand.tasks.fitting import is_negated
from deskhand.tasks.hiding_places import bring_into_view, in_sections
from deskhand.tasks.menu_bar import SUBMENU_TIMEOUT
from deskhand.tasks.menus import menus_of
from deskhand.tasks.popups import Popup, await_popup, escape
from deskhand.tasks.sight import is_called, named, narrowed, with_links, without_echo
from deskhand.tasks.walk import Walk
from deskhand_parsers.screen import Element

_LINK = re.compile(r"\b(?:hyper)?link\b", re.I)
_MENU_ENTRY = re.compile(r"(?:the )?(.+?)(?: (?:menu (?:item|entry|option)|command))?", re.I)


class Aim:
    """What a step's words mean on a view."""

    def __init__(self, walk: Walk, step: Input, purpose: str = "") -> None:
        self._walk, self.step = walk, step
        self._closes = asks_to_close(step.target or "", purpose)
        self._last: tuple[View, tuple[View, Ranking]] | None = None

    def surely(self, view: View) -> tuple[View, list[Element]]:
        """Takes a closer look only if the parse alone doesn't answer."""
        view = without_echo(view, self._walk.goal, self.step)
        if self._closes:
            closer = with_close_buttons(view)
            if crosses := [e for e in closer.screen.elements if e not in view.screen.elements]:
                return closer, crosses
        elements = named(self.step, view)
        wants_link = _LINK.search(self.step.target or "")
        if not self.step.writes and (not elements or (wants_link and elements[0].tag != "a")):
            closer = with_links(view, self._walk.engine.reader)
            if links := [e for e in named(self.step, closer) if e.tag == "a"]:
                return closer, links
        return view, elements

    def shows(self, view: View) -> bool:
        return bool(self.surely(view)[1])

    def rank(self, view: View) -> tuple[View, Ranking]:
        if self._last is None or self._last[0] is not view:
            self._last = view, self._rank(view)
        return self._last[1]

    def offer(self, view: View) -> Offer:
        if self.step.target is None:
            return [Proposal.at_focus(self.step, view)], False
        view, ranking = self.rank(view)
        ranking = self._walk.engine.reconsider(self.step, self._walk.task, view.screen, ranking)
        choices, unsure = offer_of(self.step, view, ranking)
        return choices, unsure or is_negated(self.step.query, ranking.candidates[0].element.name)

    def with_tooltips(self, view: View) -> View:
        engine, walk = self._walk.engine, self._walk
        rank = partial(engine.rank, self.step, list(walk.task.history))
        if self.step.writes or not engine.tooltips.explore(view, self.rank(view)[1], walk.task, rank):
            return view
        engine.reader.forget()
        return walk.look()

    def _rank(self, view: View) -> tuple[View, Ranking]:
        view = without_echo(view, self._walk.goal, self.step)
        closer, elements = self.surely(view)
        if closer is view:
            ranking = self._walk.engine.rank(self.step, list(self._walk.task.history), view)
            if ranking.literal:
                rivals = [candidate.element for candidate in ranking.candidates[: ranking.rivals or 1]]
                elements = narrowed(rivals, self.step, view)
                elements = elements if len(elements) < len(rivals) else []
            if not elements:
                return view, ranking
        candidates = tuple(Candidate(element, 1.0) for element in elements[:9])
        ranking = Ranking("found", 1 / len(elements), candidates, literal=True)
        return closer, ranking if len(elements) == 1 else replace(
            ranking, status="ambiguous", rivals=len(candidates)
        )


def point(walk: Walk, step: Input, *, purpose: str = "", sections: str = "") -> StepResult:
    aim = Aim(walk, step, purpose)
    view = _await_target(walk, aim)
    if step.target is not None:
        if _has_suggestions(walk, view) and not is_settled(aim.rank(view)[1]):
            escape(walk)
            view = walk.settled()
        if sections and not aim.shows(view):
            view = in_sections(walk, view, sections, aim.shows) or walk.look()
        view = aim.with_tooltips(view)
        if not is_settled(aim.rank(view)[1]):
            if step.action == "click" and (entry := _MENU_ENTRY.fullmatch(step.target)):
                with menus_of(walk, view) as menus:
                    if found := menus.find([unquoted(entry[1])], exactly=True):
                        return menus.choose(found)
            view = bring_into_view(walk, walk.look(), aim.shows) or walk.look()
    return walk.act(step, aim.offer, view)


def follow(walk: Walk, names: Sequence[str]) -> None:
    """ "File > Export > PDF". An entry is pointed at first, since a click may choose it and not open it."""
    opened: Popup | None = None
    for number, name in enumerate(names, 1):
        step = Input("click", f'"{name}"', after_verb=True)
        view = _await_target(walk, aim := Aim(walk, step))
        rows = [row for row in opened.rows(view) if is_called(row.text, name)] if opened else []
        rows = rows or aim.surely(view)[1]
        if len(rows) != 1:
            point(walk, step)
            opened = None
            continue
        found = None
        if ahead := names[number:]:
            walk.navigate(hover := Proposal.at(replace(step, action="hover"), view, rows[0]))
            apart = [opened.box] if opened else []
            found = await_popup(walk, view.snapshot, rows[0].box, apart, SUBMENU_TIMEOUT)
            walk.record_navigation([hover] if found else [])
        if not found:
            walk.act_on(step, view, rows[0], ahead)
            found = await_popup(walk, view.snapshot, rows[0].box) if ahead else None
        opened = found[0] if found else None


def is_settled(ranking: Ranking) -> bool:
    """Whether what is on view answers the words, so that nothing out of sight could do better."""
    return ranking.literal or ranking.status == "found"


def _has_suggestions(walk: Walk, view: View) -> bool:
    """A list that the last step's typing opened, and that may cover the next control."""
    last = walk.outcome.steps[-1].proposal if walk.outcome.steps else None
    return bool(last and last.step.writes and has_open_menu(view) and not has_open_menu(last.view))


def _newly_opened(walk: Walk) -> View | None:
    """In a menu that was open before the last step, a loose match may be the way to one still to open."""
    last = walk.outcome.steps[-1].proposal if walk.outcome.steps else None
    if last and (view := walk.look_in_menus()) and view.snapshot.windows[0] not in last.view.snapshot.windows:
        return view
    return None


def _await_target(walk: Walk, aim: Aim) -> View:
    """Uses the earlier view if it will do, but only a fresh one can show that the target is absent."""
    if (view := walk.earlier) and (aim.step.target is None or aim.rank(view)[1].literal):
        return view
    if aim.step.target and (view := _newly_opened(walk)) and is_found_in_menu(aim.rank(view)[1], view):
        return view
    deadline = time.monotonic() + NEXT_TARGET_TIMEOUT * bool(walk.outcome.steps)
    while True:
        last_look, view = time.monotonic() >= deadline, walk.look()
        if last_look or aim.step.target is None or aim.shows(view):
            return view
        time.sleep(LOOK_AGAIN_AFTER)
