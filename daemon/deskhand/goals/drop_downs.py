"""Choosing an option that only shows once its drop-down is open."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from deskhand.desktop.keys import Direction
from deskhand.engine.proposal import Proposal, quote
from deskhand.engine.view import View
from deskhand.errors import DeskhandError, NotFoundError
from deskhand.goals.fitting import fit
from deskhand.goals.popups import Popup, await_popup, escape
from deskhand.goals.scrolling import Scroller
from deskhand.goals.sight import is_called
from deskhand.goals.walk import StuckError, Walk, in_front
from deskhand.tasks.step import Step
from deskhand_parsers.screen import Element

MOST_OPENED = 6
SHOW_PATIENCE = 2.0


def drop_downs(view: View) -> list[Element]:
    """A field that ends in an arrow is one too."""
    elements = [e for e in in_front(view) if "disabled" not in e.state]
    arrows = [e.box.centre for e in elements if e.tag == "icon" and e.label.startswith("down")]
    return [
        e if e.tag == "select" else replace(e, tag="select")
        for e in elements
        if e.tag == "select"
        or (e.tag == "input" and any(e.box.holds(at) and at > e.box.centre for at in arrows))
    ]


def choose_option(walk: Walk, view: View, selects: Sequence[Element], option: str) -> bool:
    """From the first of these that has it. The others are closed again."""
    if shown := next((select for select in selects if is_called(select.text, option)), None):
        walk.said.append(f"The drop-down shows {quote(shown.text)} already.")
        return True
    return any(
        _choose_from(walk, view if not n else walk.look(), select, option)
        for n, select in enumerate(selects[:MOST_OPENED])
    )


def require_option(walk: Walk, view: View, select: Element, option: str) -> None:
    if not choose_option(walk, view, [select], option):
        raise NotFoundError(
            f"The drop-down {quote(select.name)} has no {quote(option)}. Use an option's own words."
        )


def _choose_from(walk: Walk, closed: View, select: Element, option: str) -> bool:
    box = select.box
    # Where one may also type, only the arrow opens the list.
    arrow = box.x2 - min(box.height, box.width) // 3, box.centre[1]
    window = Proposal.at(step := Step("click", select.name), closed, select).window
    opener = Proposal(step, closed, window, select, arrow)
    if not (opener.only_looks and walk.peek(opener)) or not (
        opened := await_popup(walk, closed.snapshot, box)
    ):
        return False
    popup, view = opened
    try:
        if (listing := _scrolled_to(walk, popup, view, option)) is None:
            return False
        walk.note_way([opener])
        pick = Step("click", option)
        result = walk.act(
            pick, lambda now: ([Proposal.at(pick, now, _the_row(popup, now, option))], False), listing
        )
    finally:
        with suppress(DeskhandError):
            walk.settled()
            if popup.shows(walk, view.snapshot, closed.snapshot):
                escape(walk)
    assert result.proposal is not None and result.proposal.target is not None
    caption = result.proposal.target.text

    def shows_it(now: View) -> bool:
        texts = [e.text.rstrip("….") for e in now.screen.elements if e.text and box.holds(e.box.centre)]
        return any(
            is_called(caption, text) or (len(text) > 5 and is_called(caption[: len(text) - 1], text[:-1]))
            for text in texts
        )

    if not shows_it(walk.await_view(shows_it, SHOW_PATIENCE)):
        result.verified = False
        raise StuckError(
            f"{quote(caption)} was chosen, but the drop-down doesn't show it. Check that the app accepts it."
        )
    return True


def _rows(popup: Popup, view: View, option: str) -> list[Element]:
    rows = popup.rows(view)
    return [row for row in rows if is_called(row.text, option)] or [
        r for r in rows if fit(option, [r.text]).sure
    ]


def _the_row(popup: Popup, view: View, option: str) -> Element:
    if len(rows := _rows(popup, view, option)) != 1:
        raise NotFoundError(
            f"The list has {len(rows)} options that fit {quote(option)}. Use one's own words."
        )
    return rows[0]


def _scrolled_to(walk: Walk, popup: Popup, view: View, option: str) -> View | None:
    if _rows(popup, view, option):
        return view
    scroller = Scroller(walk, popup.box, view)
    directions: tuple[Direction, ...] = ("down", "up")
    found = any(scroller.until(way, lambda now: _rows(popup, now, option)) for way in directions)
    return scroller.view if found else None
