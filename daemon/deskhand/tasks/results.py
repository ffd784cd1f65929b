"""The nth result of a search, which may be further down or on a later page."""

from __future__ import annotations

import re

from deskhand.actions.locator import Locator
from deskhand.actions.runner import StepRunner
from deskhand.actions.scrolling import Scroller
from deskhand.actions.wording import group
from deskhand.actions.words import with_links
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.engine.view import View, again, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.numbers import ordinal_in
from deskhand.tasks.dialogs import await_effect, unseen
from deskhand.tasks.forms import fields_of
from deskhand.tasks.steps import Handler, take
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

RESULTS_TIMEOUT = 4.0


def result_number(intent: Intent) -> int | None:
    """Returns the 5 of "the fifth result"."""
    is_a_result = len(intent.name.split()) <= 4 and group("results").occur_in(intent.name)
    return ordinal_in(intent.name, intent.language) if is_a_result else None


def open_result(runner: StepRunner, intent: Intent) -> bool:
    """Opens that result. False, with nothing sent, if the screen shows no list of links."""
    if not (number := result_number(intent)):
        return False
    view = runner.await_view(lambda now: _titles(runner, now)[1], RESULTS_TIMEOUT * bool(runner.steps))
    passed, page = 0, 1
    if not _titles(runner, view)[1]:
        return False
    while True:
        view, seen = _read_page(runner, view, number - passed)
        view, titles = _titles(runner, view)
        if passed + len(seen) >= number:
            _click(runner, view, titles[len(titles) - (len(seen) - (number - passed)) - 1], [])
            return True
        passed, page = passed + len(seen), page + 1
        if not titles or (onward := _way_on(view, titles[-1].box, page)) is None:
            raise NotFoundError(f"There are only {passed} results. Ask for one of those.")
        _click(runner, view, onward, [f"Open result {number}"])
        view = runner.settled()


def _click(runner: StepRunner, view: View, link: Element, ahead: list[str]) -> None:
    later = Locator.by(lambda now: again(link, view, with_links(now, runner.reader))).offer
    result = take(runner, Command.click(link.name), Locator.picked(view, link, later), ahead)
    if not await_effect(runner, view, link.box):
        result.verified = False
        raise unseen(f"the click on “{link.name}”")


def _read_page(runner: StepRunner, view: View, wanted: int) -> tuple[View, list[str]]:
    """Scrolls until that many have been seen. The last of them are those now on view."""
    titles = _titles(runner, view)[1]
    seen = [title.text for title in titles]

    def has_enough(now: View) -> bool:
        shown = [title.text for title in _titles(runner, now, seen_before=titles[0].box.x1)[1]]
        shared = max(n for n in range(min(len(seen), len(shown)) + 1) if seen[len(seen) - n :] == shown[:n])
        seen.extend(shown[shared:])
        return len(seen) >= wanted

    if titles and len(seen) < wanted:
        scroller = Scroller(runner, Box.around(title.box for title in titles), view)
        runner.record_navigation(scroller.until("down", has_enough) or [])
        view = scroller.view
    return view, seen


def _titles(runner: StepRunner, view: View, seen_before: int | None = None) -> tuple[View, list[Element]]:
    """Returns the most links that stand under each other below the search field, without page numbers."""
    view = with_links(view, runner.reader)
    top = min((field.box.y2 for field in fields_of(view) if field.tag == "input"), default=0)
    links = [
        e for e in in_front(view) if e.tag == "a" and e.box.y1 >= top and re.search(r"[^\W\d]{2}", e.text)
    ]
    links = [
        e for e in links if not re.match(r"https?:|www\.", e.text) and not group("next_page").are(e.text)
    ]
    margins = [seen_before] if seen_before is not None else [link.box.x1 for link in links]
    columns = [[link for link in links if abs(link.box.x1 - margin) <= 3] for margin in margins]
    longest: list[Element] = max(columns, key=len, default=[])
    return view, sorted(longest, key=lambda link: link.box.y1)


def _way_on(view: View, last: Box, page: int) -> Element | None:
    below = [e for e in in_front(view) if e.box.y1 >= last.y2 and "disabled" not in e.state]
    numbered = [e for e in below if e.text == str(page) and e.interactive]
    return next(iter(numbered or [e for e in below if group("next_page").are(e.text)]), None)


HANDLERS: dict[Goal, Handler] = dict.fromkeys(("open", "click", "choose", "select", "go_to"), open_result)
