"""Controls that are set by clicking: checkboxes, drop-downs and menus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from deskhand.actions.attempt import Attempt
from deskhand.actions.matching import Matcher
from deskhand.actions.misses import Miss, the_one
from deskhand.actions.moves import Propose, on, on_focus, send, words_of
from deskhand.core.errors import DeskhandError, NotFoundError
from deskhand.core.keys import Direction
from deskhand.core.targets import Target
from deskhand.core.text import quote, same_literal
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.screen import Element, Window

MAX_SCROLLS = 200
MAX_OPENINGS = 3
FEWEST_TO_SCROLL = 3


class _ListClosedError(DeskhandError):
    """Another window closed the list before an option was chosen. A step lets no other kind of error out."""


def set_checked(attempt: Attempt, target: Target, wanted: bool) -> None:
    def box(now: Matcher) -> Element:
        if not now.find(target, "toggle"):
            _step_aside(attempt, now, now.find(target, "see"))
        return the_one(now, target, "toggle")

    def is_right(now: Matcher) -> bool:
        return ("checked" in box(now).state) == wanted

    def check(now: Matcher) -> None:
        if not is_right(now):
            _step_aside(attempt, now, [box(now)])
            problem = f"The box is still {'empty' if wanted else 'ticked'}"
            raise Miss(problem, "Check that the app lets it change.", marks=attempt.run.marks)

    def propose(step: Input, now: Matcher) -> Proposal:
        return Proposal.at(step, now.view, box(now))

    if not attempt.wait_for(is_right):
        with attempt.sending(Input("click", words_of(target)), propose) as (result, _, _):
            attempt.wait_for(check)
            result.verified = True


def _step_aside(attempt: Attempt, now: Matcher, elements: Sequence[Element]) -> None:
    """Lit up by the pointer, a checkbox and its caption can look like one button."""
    engine, snapshot = attempt.run.engine, now.view.snapshot
    for element in elements:
        lit = snapshot.frame.box_to_pointer(element.box.grown(2 * element.box.height))
        if lit.holds(engine.sender.pointer()) and (window := snapshot.window_at(element.box.centre)):
            spot = window.box.centre[0], window.box.y1 + max(2, window.title_bar // 2)
            aside = Proposal(Input("hover"), now.view, window, None, spot=spot)
            if window.kind != "menu":
                engine.sender.hover(engine.gate.permit_looking(aside), attempt.run.task.checkpoint)


def choose_menu_item(attempt: Attempt, path: Sequence[Target]) -> None:
    opened: Proposal | None = None
    for number, item in enumerate(path, 1):
        propose = _on_new(item, opened) if opened else on(item)
        opened = send(attempt, Input("click", words_of(item)), propose, last=number == len(path))


def select(attempt: Attempt, target: Target, option: str) -> None:
    def shown(now: Matcher) -> str:
        return the_one(now, target, "write").text

    def check(now: Matcher) -> None:
        if not same_literal(shown(now), option):
            problem = f"The drop-down shows {quote(shown(now))} and not {quote(option)}"
            raise Miss(problem, "Check that the app accepts that option.", marks=[closed.box])

    def on_arrow(step: Input, now: Matcher) -> Proposal:
        """Where one may also type, only the arrow opens the list."""
        proposal = on(target, "write")(step, now)
        box = proposal.box
        return replace(proposal, spot=(box.x2 - min(box.height, box.width) // 3, box.centre[1]))

    def choose(closed: Proposal) -> None:
        item, open_list = Target(text=option), _list_of(attempt, closed)

        def on_item(step: Input, now: Matcher) -> Proposal:
            return Proposal.at(step, now.view, the_one(open_list(now), item, "press"))

        try:
            _scroll_to(attempt, item, open_list)
            with attempt.sending(Input("click", option), on_item) as (result, _, _):
                attempt.wait_for(check)
                result.verified = True
        except NotFoundError:
            # Left open, it would swallow the next click.
            if _new_part(attempt.look(), closed).view.screen.elements:
                send(attempt, Input("press", keys=("escape",)), on_focus(attempt), last=False)
            raise

    for _ in range(MAX_OPENINGS):
        if same_literal(attempt.wait_for(shown), option):
            return
        closed = send(attempt, Input("click", words_of(target)), on_arrow, last=False)
        with suppress(_ListClosedError):
            choose(closed)
            return
    raise DeskhandError(
        f"Other windows closed the drop-down {MAX_OPENINGS} times; input was sent.",
        fix="Stop what opens them.",
        says_if_sent=True,
    )


def _list_of(attempt: Attempt, closed: Proposal) -> Callable[[Matcher], Matcher]:
    """Gives a probe for the list that the click on `closed` opened."""
    interrupted, was_window = attempt.interrupted, False

    def open_list(now: Matcher) -> Matcher:
        nonlocal was_window
        snapshot, part = now.view.snapshot, _new_part(now, closed)
        is_window = bool(_new_menus(snapshot, closed.view))
        was_window |= is_window
        focused = snapshot.window(snapshot.focus)
        lost_keyboard = focused is not None and focused.client != closed.window.client
        if not is_window and (was_window or lost_keyboard or attempt.interrupted > interrupted):
            raise _ListClosedError
        if not part.view.screen.elements:
            raise Miss("The drop-down didn't open", "Check that it is a drop-down; otherwise use `fill`.")
        return part

    return open_list


def _scroll_to(attempt: Attempt, item: Target, open_list: Callable[[Matcher], Matcher]) -> None:
    def over_list(step: Input, now: Matcher) -> Proposal:
        items = open_list(now).view.screen.elements
        return Proposal.at(step, now.view, items[len(items) // 2])

    directions: list[Direction] = ["up", "down"]
    for _ in range(MAX_SCROLLS):
        part = attempt.wait_for(open_list)
        # A word or two may be anything, and the wheel changes the value of a closed drop-down.
        if part.find(item, "see") or not directions or len(part.view.screen.elements) < FEWEST_TO_SCROLL:
            return
        over = send(attempt, Input("scroll", direction=directions[-1], notches=1), over_list, last=False)
        if not differ(
            over.view.snapshot.crop(over.window.box), attempt.still_snapshot().crop(over.window.box)
        ):
            directions.pop()


def _on_new(item: Target, opener: Proposal) -> Propose:
    return lambda step, now: Proposal.at(step, now.view, the_one(_new_part(now, opener), item, "press"))


def _new_menus(snapshot: Snapshot, before: View) -> list[Window]:
    return [w for w in snapshot.windows if w.kind == "menu" and not before.snapshot.window(w.id)]


def _new_part(now: Matcher, opener: Proposal) -> Matcher:
    """What a click opened: a new menu window, or, as on a remote desktop, whatever wasn't there before."""
    before = opener.view
    snapshot, earlier = now.view.snapshot, before.screen.elements
    menus = _new_menus(snapshot, before)
    more = Counter(e.text for e in now.view.screen.elements) - Counter(e.text for e in earlier)

    def is_new(element: Element) -> bool:
        if menus:
            return snapshot.window_at(element.box.centre) in menus
        window = snapshot.window_at(element.box.centre)
        if window and (
            element.box.centre[1] < window.box.y1 + window.title_bar
            or (window.id != opener.window.id and before.snapshot.window(window.id))
        ):
            return False
        # Words that have only moved, with their window or their row, are no more numerous than before.
        stood_there = any(old.text == element.text and old.box.iou(element.box) > 0.5 for old in earlier)
        return bool(element.text) and not stood_there and (element.text in more or opened(element))

    def opened(element: Element) -> bool:
        """A list may hide the same words as it shows, but it then brings others too, above or below them."""
        return any(
            other.text in more and abs(other.box.x1 - element.box.x1) < element.box.height
            for other in now.view.screen.elements
            if other.text
        )

    return now.among([element for element in now.view.screen.elements if is_new(element)])
